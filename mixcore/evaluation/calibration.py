"""Whether things forecast at 30% happen 30% of the time."""

from typing import NamedTuple

import numpy as np
import pandas as pd
lazy from scipy.optimize import isotonic_regression
lazy from scipy.special import bdtrc, betaincinv, chdtrc

from mixcore.arrays import Bools, Floats


class Split(NamedTuple):
    """brier = miscalibration − discrimination + uncertainty."""

    brier: float
    miscalibration: float
    discrimination: float
    uncertainty: float


def reliability(forecasts: Floats, happened: Bools) -> pd.DataFrame:
    """Bins of equal size: the mean forecast, the frequency seen, and its exact 95% (Clopper–Pearson) band."""
    bins = int(np.clip(np.sqrt(len(forecasts) / 12), 1, 20))
    edges = np.unique(np.quantile(forecasts, np.linspace(0, 1, bins + 1)[1:-1]))
    place = np.searchsorted(edges, forecasts)
    filled = np.bincount(place) > 0
    matches, said, hits = (np.bincount(place, weights)[filled] for weights in (None, forecasts, happened))
    return pd.DataFrame(
        {
            "matches": matches,
            "forecast": said / matches,
            "observed": hits / matches,
            "low": np.where(hits > 0, betaincinv(np.maximum(hits, 1), matches - hits + 1, 0.025), 0),
            "high": np.where(hits < matches, betaincinv(hits + 1, np.maximum(matches - hits, 1), 0.975), 1),
        }
    )


def missed_bands(bins: pd.DataFrame) -> tuple[int, float]:
    """How many bands miss the diagonal, and the chance of so many if the forecasts were calibrated."""
    missed = int(((bins["forecast"] < bins["low"]) | (bins["forecast"] > bins["high"])).sum())
    return missed, float(bdtrc(missed - 1, len(bins), 0.05)) if missed else 1.0


def chance_of_tilt(bins: pd.DataFrame) -> float:
    """The p-value of the score test that one outcome's bins lie on the diagonal, against any other line."""
    matches, said, seen = (bins[name].to_numpy(float) for name in ("matches", "forecast", "observed"))
    terms = np.stack([np.ones(len(said)), said])
    gaps, variance = terms @ (matches * (seen - said)), terms * (matches * said * (1 - said)) @ terms.T
    return float(chdtrc(min(len(said), 2), gaps @ np.linalg.pinv(variance) @ gaps))


def split_brier(forecasts: Floats, happened: Bools) -> Split:
    """The Brier score of one outcome, split by the isotonic recalibration of its forecasts."""
    _, place, counts = np.unique(forecasts, return_inverse=True, return_counts=True)
    recalibrated = isotonic_regression(np.bincount(place, happened) / counts, weights=counts).x[place]
    given, best, constant = (float(np.mean((p - happened) ** 2)) for p in (forecasts, recalibrated, happened.mean()))
    return Split(given, given - best, constant - best, constant)
