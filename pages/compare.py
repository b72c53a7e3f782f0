import streamlit as st

from mixcore import ui
from mixcore.catalogue import label_of
from mixcore.charts import timelines
from mixcore.charts.regret import caption, regret
from mixcore.charts.style import Figure, expert_colours
from mixcore.errors import require
from mixcore.game.losses import LOSSES
from mixcore.jit import in_parallel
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


def drawn(under: Study) -> tuple[Figure, str]:
    def draw() -> tuple[Figure, str]:
        found = regrets(under, algorithms, against)
        return regret(found), caption(found)

    return ui.kept(under, ("regret", algorithms, against), draw)


charts = in_parallel(drawn, [study.with_settings(loss=loss) for loss in LOSSES])
with sentence:
    ui.answer(verdict(study, algorithms))
for column, loss, (figure, text) in zip(st.columns(2, gap="large"), LOSSES, charts, strict=True):
    with column:
        st.subheader(f"Regret in {LOSS_NAMES[loss]}", anchor=False, help=f"{ui.HELP['regret']} {ui.HELP[loss]}")
        ui.chart(figure, f"regret-{loss}")
        ui.note(text)

st.subheader("Standings", anchor=False)
ui.note(
    f"In order of {LOSS_NAMES[study.settings.loss]} a match against the plain average, each on its own matches. "
    "Brier, log loss and RPS can be compared only between rows with the same matches. Among this many rows a finding"
    " can be chance; the Bookmakers page allows for that."
)
ui.table(standings(study, algorithms), "standings")

st.subheader("Bookmakers' weights", anchor=False, help=ui.HELP["weight"])
weigher = ui.choice("Under", {label_of(name): name for name in algorithms}, "weights", width=200)
ui.chart(timelines.weights(weights(study, weigher), expert_colours(study.matches.experts)), "weights-chart")
