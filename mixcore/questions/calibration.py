"""Are the probabilities calibrated?"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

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
    """Four tests share the 5%: a shift or tilt in each outcome, and too many bands off the diagonal."""
    level, (missed, chance) = 0.05 / 4, calibration.missed_bands(bins)
    counts = f"{missed} of {len(bins)} bands {'misses' if missed == 1 else 'miss'} the diagonal"
    faults = [
        _fault(str(outcome), rows)
        for outcome, rows in bins.groupby("outcome", sort=False)
        if calibration.chance_of_tilt(rows) < level
    ]
    if chance < level:
        faults.append(f"{counts}, where chance would give about {len(bins) / 20:.0f}")
    if faults:
        return f"These probabilities are measurably miscalibrated: {'; '.join(faults)}."
    return f"There is no measurable miscalibration: no outcome is shifted or tilted, and {counts}."


def _fault(outcome: str, bins: pd.DataFrame) -> str:
    said, seen = (np.average(bins[name], weights=bins["matches"]) for name in ("forecast", "observed"))
    events = "draws" if outcome == "draw" else f"{outcome} wins"
    if len(bins) == 1 or abs(seen - said) > 2 * np.sqrt(said * (1 - said) / bins["matches"].sum()):
        return f"{events} were forecast at {said:.1%} on average and made up {seen:.1%}"
    slope = np.polyfit(bins["forecast"], bins["observed"], 1)[0]
    return f"the forecasts of {events} are too {'extreme' if slope < 1 else 'cautious'}"
