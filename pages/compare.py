import streamlit as st

from mixcore import ui
from mixcore.catalogue import label_of
from mixcore.charts import timelines
from mixcore.charts.regret import caption, regret
from mixcore.charts.style import Figure, expert_colours
from mixcore.errors import require
from mixcore.game.losses import LOSSES
from mixcore.questions.curves import regrets, weights
from mixcore.questions.differences import standings, verdict
from mixcore.questions.wording import LOSS_NAMES
from mixcore.report import html_report
from mixcore.study import Study
from mixcore.ui import comparing, datasets

study = ui.begin("Compare algorithms")
ui.need_results(study)
sentence, recipe = st.container(), datasets.current().recipe
with st.container(horizontal=True, vertical_alignment="bottom"):
    against = comparing.comparator(study)
    algorithms = comparing.algorithms()
    st.space("stretch")
    st.download_button(
        "Report",
        lambda: html_report(study, algorithms, recipe.names, recipe.flags),
        "report.html",
        "text/html",
        help="This comparison as one HTML file that opens offline.",
        icon=":material/description:",
        on_click="ignore",
        disabled=not algorithms,
    )
require(algorithms, "choose at least one algorithm")
with sentence:
    ui.answer(verdict(study, algorithms))


def drawn(under: Study) -> tuple[Figure, str]:
    found = regrets(under, algorithms, against)
    return regret(found), caption(found)


for column, loss in zip(st.columns(2, gap="large"), LOSSES, strict=True):
    under = study.with_settings(loss=loss)
    figure, text = ui.kept(under, ("regret", algorithms, against), lambda: drawn(under))  # noqa: B023
    with column:
        st.subheader(f"Regret in {LOSS_NAMES[loss]}", anchor=False, help=f"{ui.HELP['regret']} {ui.HELP[loss]}")
        ui.chart(figure, f"regret-{loss}")
        ui.note(text)

st.subheader("Standings", anchor=False)
ui.note(
    f"In order of {LOSS_NAMES[study.settings.loss]} a match against the plain average, each on its own matches. "
    "Brier, log loss and RPS can be compared only between rows with the same matches."
)
ui.table(standings(study, algorithms), "standings")

st.subheader("Bookmakers' weights", anchor=False, help=ui.HELP["weight"])
weigher = ui.choice("Under", {label_of(name): name for name in algorithms}, "weights", width=200)
ui.chart(timelines.weights(weights(study, weigher), expert_colours(study.matches.experts)), "weights-chart")
