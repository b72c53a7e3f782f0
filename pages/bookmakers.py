import streamlit as st

from mixcore import ui
from mixcore.charts import timelines
from mixcore.charts.estimates import forest
from mixcore.charts.style import expert_colours
from mixcore.errors import require
from mixcore.questions import bookmakers
from mixcore.questions.wording import LOSS_NAMES
from mixcore.ui.glossary import SHARE_INTERVAL

study = ui.begin("Which bookmaker is sharp?")
sharpness, colours = bookmakers.sharpness(study), expert_colours(study.matches.experts)
require(len(sharpness), "there are only models here, and no bookmaker")
ui.answer(bookmakers.sharpness_verdict(sharpness))
ui.drift_flags(study)
loss = LOSS_NAMES[study.settings.loss]

accuracy, coverage, margins, longshots, closing = ui.tabs(
    ["Accuracy", "Coverage and drift", "Margins", "Longshots", "Early against closing"]
)
if accuracy.open:
    with accuracy:
        ui.chart(
            forest(sharpness, "bookmaker", f"Difference in {loss} a match (left is sharper)", colours=colours),
            "accuracy",
        )
        ui.note(
            "Each bookmaker against the mean loss of the others on the matches that they shared, with a 95% interval."
        )
        ui.table(sharpness, "sharpness")
if coverage.open:
    with coverage:
        ui.chart(timelines.coverage(bookmakers.by_month(study), drift := bookmakers.drift(study)), "coverage")
        ui.note(
            "Stronger colour means more matches quoted. A source drifts when its last three months are 1.5 times as"
            " far from the others as its twelve before."
        )
        if len(drift):
            ui.table(
                drift,
                "drift",
                {
                    "distance": ui.share("Distance from the others"),
                    "ratio": st.column_config.NumberColumn("Times its past", format="%.2f"),
                },
            )
if margins.open:
    with margins:
        ui.chart(timelines.margins(bookmakers.by_month(study), colours), "margins")
        ui.note(ui.HELP["margin"])
        ui.table(bookmakers.by_month(study).query("quotes > 0"), "margins")
if longshots.open:
    with longshots:
        ui.need_results(study)
        whose = ui.choice(
            "Prices of",
            {"All bookmakers": None} | {name: name for name in sorted(sharpness["bookmaker"])},
            "whose",
            width=240,
        )
        bias = bookmakers.longshot_bias(study, whose)
        ui.chart(forest(bias, "prices", "Return on a bet at every such price", "return", share=True), "longshots")
        ui.note(
            "If long prices return less than short ones, the margin falls mostly on longshots: the favourite–longshot"
            " bias."
        )
        ui.table(bias, "longshot-bias", SHARE_INTERVAL)
if closing.open:
    with closing:
        gains = bookmakers.closing_against_early(study)
        require(len(gains), "no bookmaker here has both early and closing prices for a played match")
        ui.chart(
            forest(gains, "bookmaker", f"Closing {loss} less early (left means closing is sharper)", colours=colours),
            "closing",
        )
        ui.table(gains, "closing-against-early")
