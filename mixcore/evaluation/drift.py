"""Whether a source has moved away from the market, judged against its own past."""

from typing import NamedTuple

import numpy as np

from mixcore.arrays import Bools, Floats, Ints
from mixcore.jit import kernel

RECENT, PAST = 3, 12  # months in which it quoted
LEAST_QUOTES = 60  # in each of the two windows
FACTOR = 1.5
_CAP = 0.05  # one mistyped quote must not pass for a month of drift


class Drift(NamedTuple):
    """(month, expert) each."""

    distance: Floats  # from the others' mean forecast, in total variation
    ratio: Floats  # of recent distance to past; NaN where either window is too thin
    flagged: Bools


def drift(forecasts: Floats, present: Bools, month: Ints) -> Drift:
    """`month` numbers the rows from 0. A source must have moved both in itself and relative to its peers."""
    counts, own, _ = sums = _monthly(forecasts, present, month)
    ratio = np.full(counts.shape, np.nan)
    for k in range(counts.shape[1]):
        months = np.flatnonzero(counts[:, k])
        running = np.pad(sums[:, months, k].cumsum(axis=1), ((0, 0), (1, 0)))
        end = np.arange(1, len(months) + 1)
        middle, start = np.maximum(end - RECENT, 0), np.maximum(end - RECENT - PAST, 0)
        recent, past = running[:, end] - running[:, middle], running[:, middle] - running[:, start]
        with np.errstate(all="ignore"):
            growth = recent[1] / past[1] * np.minimum(past[0] / recent[0], past[2] / recent[2])
        ratio[months, k] = np.where(np.minimum(recent[0], past[0]) >= LEAST_QUOTES, growth, np.nan)
    with np.errstate(invalid="ignore"):
        return Drift(own / counts, ratio, ratio >= FACTOR)


@kernel
def _monthly(forecasts: Floats, present: Bools, month: Ints) -> Floats:
    """For each month and expert: quotes, the sum of their distances, and the same for its peers' mean."""
    T, K, N = forecasts.shape
    sums, total, distance = np.zeros((3, month.max() + 1, K)), np.empty(N), np.empty(K)
    for t in range(T):
        n = 0
        for x in range(N):
            total[x] = 0.0
        for k in range(K):
            if present[t, k]:
                n += 1
                for x in range(N):
                    total[x] += forecasts[t, k, x]
        if n < 3:
            continue
        everyone = 0.0
        for k in range(K):
            if present[t, k]:
                gap = 0.0
                for x in range(N):
                    gap += abs(n * forecasts[t, k, x] - total[x])
                distance[k] = min(gap / (2 * n - 2), _CAP)
                everyone += distance[k]
        for k in range(K):
            if present[t, k]:
                sums[0, month[t], k] += 1
                sums[1, month[t], k] += distance[k]
                sums[2, month[t], k] += (everyone - distance[k]) / (n - 1)
    return sums
