"""Are the probabilities calibrated?"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
lazy from scipy.special import bdtrc

from mixcore.arrays import Bools, Floats
from mixcore.catalogue import Spec
from mixcore.errors import require
from mixcore.evaluation import calibration
from mixcore.odds.matches import OUTCOMES
from mixcore.study import Study, remembered


def _by_outcome(study: Study, forecaster: Spec) -> Iterator[tuple[str, Floats, Bools]]:
    forecasts, outcomes = study.forecasts(forecaster), study.panel.outcomes
    rows = (outcomes >= 0) & ~np.isnan(forecasts[:, 0])
    require(rows.any(), "calibration needs played matches, and this forecaster has none")
    return ((name, forecasts[rows, x], outcomes[rows] == x) for x, name in enumerate(OUTCOMES))


@remembered
def reliability(study: Study, forecaster: Spec = "meta-aa") -> pd.DataFrame:
    """For each outcome and bin of forecasts: how often it happened, with a 95% band."""
    tables = {name: calibration.reliability(p, happened) for name, p, happened in _by_outcome(study, forecaster)}
    return pd.concat(tables, names=["outcome"]).reset_index(level=0).reset_index(drop=True)


@remembered
def brier_split(study: Study, forecaster: Spec = "meta-aa") -> pd.DataFrame:
    """Brier = miscalibration − discrimination + uncertainty, for each outcome and in all."""
    parts = {name: calibration.split_brier(p, happened) for name, p, happened in _by_outcome(study, forecaster)}
    table = pd.DataFrame(parts.values(), pd.Index(parts, name="outcome"))
    table.loc["all"] = table.sum()
    return table.reset_index()


def calibration_verdict(bins: pd.DataFrame) -> str:
    missed = int(((bins["forecast"] < bins["low"]) | (bins["forecast"] > bins["high"])).sum())
    counts = f"{missed} of {len(bins)} bands {'misses' if missed == 1 else 'miss'} the diagonal"
    if missed and bdtrc(missed - 1, len(bins), 0.05) < 0.05:
        return (
            f"These probabilities are measurably miscalibrated: {counts}, where chance would give about"
            f" {len(bins) / 20:.0f}."
        )
    return f"There is no measurable miscalibration: {counts}, and one in twenty would by chance."
