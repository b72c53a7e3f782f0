"""95% intervals that allow for matches of one day moving together."""

import math
from typing import NamedTuple

import numpy as np
lazy from scipy.special import stdtrit

from mixcore.arrays import Floats, Ints

# z(97.5%) + z(80%): how many standard errors an effect needs to be found four times in five.
_DETECTABLE = 1.959964 + 0.841621


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    matches: int
    error: float = math.nan

    @property
    def measurable(self) -> bool:
        return self.low > 1e-12 or self.high < -1e-12

    @property
    def infinite(self) -> bool:
        return self.matches > 0 and not math.isfinite(self.value)

    @property
    def matches_to_tell(self) -> float:
        """How many matches would show an effect of this size four times in five; inf if there is none."""
        if not abs(self.value) > 1e-12 or not self.error > 0:
            return math.inf
        return self.matches * (_DETECTABLE * self.error / self.value) ** 2


def clustered(values: Floats, days: Ints, weights: Floats | None = None) -> Estimate:
    """Σ values / Σ weights (by default the mean) with Student's interval, clustered by day.

    `days` must be in order. NaN values are left out. With fewer than two days there is no interval.

    >>> clustered(np.array([1.0, 3.0, 2.0, 6.0]), np.array([1, 1, 2, 2])).value
    3.0
    """
    kept = ~np.isnan(values)
    values, days = values[kept], days[kept]
    if not len(values):
        return Estimate(math.nan, math.nan, math.nan, 0)
    starts = np.flatnonzero(np.append(True, days[1:] != days[:-1]))
    sums = np.add.reduceat(values, starts)
    sizes = np.diff(starts, append=len(values)) if weights is None else np.add.reduceat(weights[kept], starts)
    value, groups = float(sums.sum() / sizes.sum()), len(starts)
    if groups < 2 or not math.isfinite(value):
        return Estimate(value, math.nan, math.nan, len(values))
    error = math.sqrt(groups / (groups - 1) * np.square(sums - value * sizes).sum()) / float(sizes.sum())
    reach = float(stdtrit(groups - 1, 0.975)) * error
    return Estimate(value, value - reach, value + reach, len(values), error)


def paired(losses: Floats, other: Floats, days: Ints) -> Estimate:
    """The mean of losses − other on the matches that both covered."""
    with np.errstate(invalid="ignore"):
        return clustered(np.where(losses == other, 0.0, losses - other), days)
