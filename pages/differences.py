import streamlit as st

from mixcore import ui
from mixcore.charts.estimates import forest
from mixcore.questions.differences import by_margin, describe, difference, split, survival
from mixcore.questions.wording import LOSS_NAMES

study = ui.begin("Is the difference real?")
ui.need_results(study)
left, right, _ = st.columns(3)
with left:
    one = ui.forecaster(study, "Compare", "one", "meta-aa")
with right:
    other = ui.forecaster(study, "With", "other", "mean")
ui.answer(describe(difference(study, one, other), study.label_of(one), study.label_of(other), study.settings.loss))
axis = f"Difference in {LOSS_NAMES[study.settings.loss]} a match (left of zero is better)"

seasons, leagues, margins = ui.tabs(["By season", "By league", "By margin method"])
for tab, by in ((seasons, "season"), (leagues, "league")):
    if tab.open:
        with tab:
            table = split(study, one, other, by)  # type: ignore[arg-type]
            ui.chart(forest(table, by, axis), f"by-{by}")
            ui.note("Bars are 95% intervals. With no real difference, one in twenty still misses zero.")
            ui.table(table, f"by-{by}")
if margins.open:
    with margins:
        table = by_margin(study, one, other)
        st.markdown(survival(table), help=ui.HELP["margin method"])
        ui.chart(forest(table, "margin", axis), "by-margin")
        ui.table(table, "by-margin", {"margin": "Margin removal"})
