"""From prices to probabilities."""

import math
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from mixcore.arrays import Bools, Floats, as_floats
from mixcore.errors import MixcoreError, require, require_choice
from mixcore.game.steps import normalise, project
from mixcore.jit import kernel, over_rows, step

type Margin = Literal["power", "proportional", "shin", "odds-ratio", "additive"]

MARGINS: tuple[Margin, ...] = ("power", "proportional", "shin", "odds-ratio", "additive")
LEAST_BOOK, GREATEST_BOOK = 0.98, 1.30


def book(prices: Floats) -> Floats:
    """The sum of three inverse prices along the last axis: 1 plus the margin."""
    with np.errstate(all="ignore"):
        return np.asarray(1 / prices[..., 0] + 1 / prices[..., 1] + 1 / prices[..., 2])


def usable(prices: Floats, least: float | Floats = LEAST_BOOK) -> Bools:
    """Whether each quote has three prices above 1 whose inverses have a plausible sum."""
    total, sound = book(prices), (prices > 1) & (prices < 1e300)
    return np.asarray(sound[..., 0] & sound[..., 1] & sound[..., 2] & (total >= least) & (total <= GREATEST_BOOK))


def remove_margin(prices: ArrayLike, method: Margin = "power", *, out: Floats | None = None) -> Floats:
    """Turn decimal prices into probabilities along the last axis.

    A quote with a missing price gives NaN for every outcome. `out`, which may be `prices`, takes the result.

    >>> remove_margin([2.0, 3.5, 4.0], "proportional").round(3)
    array([0.483, 0.276, 0.241])
    """
    require_choice("method", method, MARGINS)
    given = as_floats("prices", prices)
    require(given.ndim and given.shape[-1] >= 2, f"prices needs 2 or more outcomes on its last axis: {given.shape}")
    quotes = given.reshape(-1, given.shape[-1])
    require(
        out is None or (out.shape == given.shape and out.flags.c_contiguous),
        "out must be contiguous and shaped like prices",
    )
    results = np.empty_like(quotes) if out is None else out.reshape(quotes.shape)

    def fill(rows: slice) -> None:
        block, whole = results[rows], np.empty(rows.stop - rows.start, dtype=bool)
        if (fault := _invert(quotes[rows], block, whole)) >= 0:
            row = ", ".join(map(str, np.unravel_index(rows.start + fault, given.shape[:-1] or (1,))))
            raise MixcoreError(f"prices: row {row} is {quotes[rows][fault].tolist()}; prices must be above 1")
        if method != "power":
            _solve(block, whole, MARGINS.index(method))
        elif whole.all():
            block[:] = _power(block)
        else:
            kept = whole.nonzero()[0]
            block[kept] = _power(np.take(block, kept, axis=0))

    over_rows(fill, len(quotes), 16_384)
    return results.reshape(given.shape)


def _power(inverse: Floats) -> Floats:
    """r^k with Σ r^k = 1, by Newton's method on a whole block, as numpy's exp is the vectorised one."""
    logs = np.log(inverse.T, order="C")
    k = np.ones(len(inverse))
    for _ in range(200):
        p = np.exp(k * logs)
        total = p.sum(axis=0)
        if np.abs(total - 1).max(initial=0) < 1e-13:
            break
        # ln Σ r^k is convex and falling in k, so the steps close in from below after the first.
        k -= np.log(total) * total / np.einsum("ij,ij->j", p, logs)
    return np.asarray((p / total).T)


@kernel
def _invert(prices: Floats, out: Floats, whole: Bools) -> int:
    for i in range(len(prices)):
        whole[i] = True
        for x in range(prices.shape[1]):
            if prices[i, x] <= 1 or prices[i, x] == math.inf:
                return i
            whole[i] &= prices[i, x] > 1
        for x in range(prices.shape[1]):
            out[i, x] = 1 / prices[i, x] if whole[i] else np.nan
    return -1


@step
def _shin(r: float, total: float, z: float) -> tuple[float, float]:
    """Shin's probability and its derivative in z, in a form that does not cancel near z = 1."""
    c = r * r / total
    root = math.sqrt(z * z + 4 * (1 - z) * c)
    p = 2 * c / (root + z) if z > 0 else (root - z) / (2 * (1 - z))
    return p, p * (p - 1) / root


@step
def _odds_ratio(r: float, c: float) -> tuple[float, float]:
    p = r / (c + r - c * r)
    return p, -p * p * (1 - r) / r


@kernel
def _solve(rows: Floats, whole: Bools, method: int) -> None:
    """Turn inverse prices into probabilities in place. `method` is a place in MARGINS."""
    p = np.empty(rows.shape[1])
    for i in range(len(rows)):
        if not whole[i]:
            continue
        r = rows[i]
        if method == 4:
            project(r)
            continue
        if method > 1:
            total = 0.0
            for x in range(len(r)):
                total += r[x]
            # Σp falls as the parameter rises. A step that would leave its range goes half way there.
            value, low, high = (0.0, -math.inf, 1.0) if method == 2 else (1.0, 0.0, math.inf)
            for _ in range(200):
                excess, slope = -1.0, 0.0
                for x in range(len(r)):
                    p[x], change = _shin(r[x], total, value) if method == 2 else _odds_ratio(r[x], value)
                    excess += p[x]
                    slope += change
                if abs(excess) < 1e-13:
                    break
                low, high = (value, high) if excess > 0 else (low, value)
                moved = value - excess / slope
                value = moved if low < moved < high else (low + high) / 2
            for x in range(len(r)):
                r[x] = p[x]
        normalise(r)
