import streamlit as st

from mixcore import ui
from mixcore.charts import timelines
from mixcore.charts.estimates import forest
from mixcore.charts.style import expert_colours
from mixcore.paths import SAMPLE_MODEL
from mixcore.questions.model import JUDGE, model_verdict
from mixcore.questions.wording import LOSS_NAMES
from mixcore.text import markdown
from mixcore.ui import datasets, uploads

study = ui.begin("Does my model add anything?")
recipe, simulated = datasets.current().recipe, study.matches.simulated
models = {expert.label: expert.name for expert in study.matches.experts if expert.kind == "model"}
with st.expander("Upload another model") if models else st.container():
    st.markdown(
        "One row a match, with the date, both teams and three probabilities, such as `date, home, away, p_home, p_draw,"
        " p_away`. Each must have been made before its match."
    )
    label = (
        "Your model's probabilities, together with the odds for those matches"
        if simulated
        else "Your model's probabilities"
    )
    uploads.uploader(label, None if simulated else recipe)
    if simulated and not models and st.button("Try it with a simulated model", icon=":material/science:"):
        uploads.attempt_load(recipe.plus([SAMPLE_MODEL]))
uploads.refusal("My model")
uploads.offer_corrections(datasets.current(), "My model", wanted=not models)

if models:
    with st.container(horizontal=True):
        model = ui.choice("Model", models, "model", width=240)
        judge = ui.algorithm("Aggregate by", "judge", JUDGE, width=200)
    found = model_verdict(study, model, judge)
    st.container(border=True).markdown(
        f"**{markdown(found.headline)}**\n" + "".join(f"\n- {markdown(each)}" for each in found.sentences)
    )
    with st.container(horizontal=True):
        for reason, count in found.rows.items():
            if count or reason == "used":
                ui.metric(f"Rows {reason}", f"{count:,}")
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("With 95% intervals", anchor=False, help=ui.HELP["difference"])
        short = found.table.assign(comparison=["Model alone", "Aggregate with it"])
        ui.chart(
            forest(short, "comparison", f"{LOSS_NAMES[study.settings.loss].capitalize()} less the market's"),
            "model-gaps",
        )
        ui.note("Left of zero is better than the market.")
        ui.table(found.table, "model", {"matches": None, "finding": None})
    with right:
        st.subheader("The weight that it earned", anchor=False, help=ui.HELP["weight"])
        ui.chart(timelines.weights(found.weight.to_frame(), expert_colours(study.matches.experts)), "model-weight")
