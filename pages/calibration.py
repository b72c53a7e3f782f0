import streamlit as st

from mixcore import ui
from mixcore.charts import estimates
from mixcore.odds.matches import OUTCOMES
from mixcore.questions.calibration import brier_split, calibration_verdict, reliability
from mixcore.ui.glossary import SHARE_INTERVAL

study = ui.begin("Are the probabilities calibrated?")
ui.need_results(study)
with st.columns(3)[0]:
    forecaster = ui.forecaster(study, "Forecaster", "forecaster", "meta-aa")
bins = reliability(study, forecaster)
ui.answer(calibration_verdict(bins))
for column, outcome in zip(st.columns(3, gap="large"), OUTCOMES, strict=True):
    with column:
        st.subheader(outcome.title(), anchor=False)
        ui.chart(estimates.reliability(bins, outcome), f"reliability-{outcome}")
ui.note("If things forecast at 30% happen 30% of the time, the line follows the diagonal. Shading is the 95% band.")

st.subheader("Where the Brier score comes from", anchor=False)
ui.note(
    "Brier = miscalibration − discrimination + uncertainty. On few matches, chance alone makes the first two look"
    " larger."
)
ui.table(brier_split(study, forecaster), "brier-split")
with st.expander("The points in the charts"):
    ui.table(bins, "reliability", SHARE_INTERVAL)
