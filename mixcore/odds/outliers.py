"""Quotes that are usable but far from the market: stale, mistyped, or with home and away swapped."""

import numpy as np

from mixcore.arrays import Bools, Floats
from mixcore.jit import kernel, step

FAR = 0.08  # in probability, from the median quote
FAR_RATIO, NOT_TINY = 1.4, 0.03  # or this many times the median, for longshots


@kernel
def lone_quotes(forecasts: Floats, present: Bools, average: Floats) -> Bools:
    """(T, K). The market's `average` forecast, if not NaN, has a vote where there are under three quotes.

    Of just two that disagree, both are flagged, as nothing says which is wrong.
    """
    T, K, N = forecasts.shape
    flagged, ordered = np.zeros((T, K), np.bool_), np.empty(K + 1)
    for t in range(T):
        for x in range(N):
            n = 0
            for k in range(K):
                if present[t, k]:
                    n = _insert(ordered, n, forecasts[t, k, x])
            if n < 3 and not np.isnan(average[t, x]):
                n = _insert(ordered, n, average[t, x])
            for k in range(K if n > 1 else 0):
                if present[t, k]:
                    p = forecasts[t, k, x]
                    market = ordered[0] + ordered[1] - p if n == 2 else (ordered[(n - 1) // 2] + ordered[n // 2]) / 2
                    gap = abs(p - market)
                    flagged[t, k] |= gap > FAR or (gap > NOT_TINY and max(p, market) > FAR_RATIO * min(p, market))
    return flagged


@step
def _insert(ordered: Floats, count: int, value: float) -> int:
    place = count
    while place and ordered[place - 1] > value:
        ordered[place] = ordered[place - 1]
        place -= 1
    ordered[place] = value
    return count + 1
