from mixcore import ui
from mixcore.ui import lab

study = ui.begin("Lab: learning from experts", uses_data=False)
scenarios, one_round, mixability, sweep = ui.tabs(["Scenarios", "One round", "Mixability", "Sweep a parameter"])
for tab, draw in (
    (scenarios, lab.scenarios),
    (one_round, lab.one_round),
    (mixability, lab.mixability),
    (sweep, lambda: lab.parameter_sweep(study)),
):
    if tab.open:
        with tab:
            draw()
