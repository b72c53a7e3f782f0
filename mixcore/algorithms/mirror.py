"""The generalised aggregating algorithm's solver, for any separable entropy.

It works on slopes z = φ′(q). There Mix(ℓ, q) = (Φ*(z) − Φ*(z − ηℓ))/η, and the update is z − ηℓ.
For Tsallis' entropy it is compiled and `entropy` is the exponent a; with an `Entropy` it runs as Python.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numba.extending
import numpy as np

from mixcore.arrays import Floats, Ints
from mixcore.game.entropies import Entropy, Tsallis
from mixcore.game.steps import Board, charge, correct, loss_of, mix_gains, substitute, weigh
from mixcore.jit import kernel, step

# Below this joint weight of those present, rounding swamps the equation and its first guess stands.
_FAINT = 1e-8


class Mirror(NamedTuple):
    entropy: Any
    rate: float
    highest: float  # φ′(1)
    lowest: float  # φ′(1/K): the largest slope of any weights lies between these two


def solver[F: Callable[..., Any]](function: F, entropy: Entropy, rate: float, experts: int) -> tuple[F, Mirror]:
    """One of this file's kernels as it suits the entropy, and its first argument."""
    slopes = float(entropy.slope(1.0)), float(entropy.slope(1 / experts))
    if isinstance(entropy, Tsallis):
        return function, Mirror(float(entropy.a), rate, *slopes)
    return np.errstate(divide="ignore")(function.py_func), Mirror(entropy, rate, *slopes)  # type: ignore[attr-defined]


def _dual(entropy: Any, z: float) -> tuple[float, float, float]:
    return entropy.dual(z)  # type: ignore[no-any-return]


@numba.extending.overload(_dual, jit_options={"error_model": "numpy"})  # type: ignore[untyped-decorator]
def _tsallis_dual(entropy: Any, z: float) -> Callable[[float, float], tuple[float, float, float]]:
    def dual(entropy: Any, z: float) -> tuple[float, float, float]:
        power = entropy / ((entropy - 1) * z)  # q^(1 − a)
        if power == 0:
            return 0.0, 0.0, 0.0
        q = power * power if entropy == 0.5 else power ** (1 / (1 - entropy))
        return q / power, q, q * power / entropy

    return dual


@step
def _conjugate(mirror: Mirror, z: Floats, level: float, q: Floats) -> tuple[float, float]:
    """Φ*(z), and the level at which the weights q of z − level sum to 1. Newton's method in a bracket."""
    top = -math.inf
    for k in range(len(z)):
        top = max(top, z[k])
    low, high = top - mirror.highest, top - mirror.lowest
    level = min(max(level, low), high)
    value = 0.0
    for _ in range(100):
        value, excess, growth = level, -1.0, 0.0
        for k in range(len(z)):
            term, q[k], change = _dual(mirror.entropy, min(z[k] - level, mirror.highest))
            value += term
            excess += q[k]
            growth += change
        if abs(excess) < 1e-12:
            break
        low, high = (level, high) if excess > 0 else (low, level)
        level += excess / growth
        if not low <= level <= high:
            level = (low + high) / 2
    return value, level


@step
def _generalised_prediction(mirror: Mirror, board: Board, t: int, z: Floats, work: Floats, g: Floats) -> None:
    """G for each outcome: the m that solves m = Mix(losses with the absent set to m, q)."""
    q, w, moved, present = work[0], work[1], work[2], board.present[t]
    before, _ = _conjugate(mirror, z, 0.0, q)
    awake = 0.0
    for k in range(len(z)):
        awake += q[k] * present[k]
    weigh(q, present, w)
    mix_gains(board, t, w, g)
    for x in range(len(g)):
        # AA's answer is the first guess. The equation is convex in ηm, so Newton's method converges.
        shift = -math.log(g[x]) if g[x] > 0 else math.inf
        if awake > _FAINT and shift < math.inf:
            for k in range(len(z)):
                if present[k]:
                    w[k] = z[k] - mirror.rate * loss_of(board.advice[t, k], x, board.brier)
            level = 0.0
            for _ in range(100):
                for k in range(len(z)):
                    moved[k] = w[k] + shift if present[k] else z[k]
                after, level = _conjugate(mirror, moved, level, q)
                share = 0.0
                for k in range(len(z)):
                    share += q[k] * present[k]
                if abs(after - before) < 4e-15 * (1 + abs(before)) or share == 0:
                    break
                move = (after - before) / share
                shift -= move
                level -= move * share
                if abs(move) < 1e-7:
                    break
        g[x] = shift / mirror.rate


@kernel
def learn_slopes(mirror: Mirror, board: Board, alpha: float, v: Floats, slopes: Floats, weights: Floats) -> None:
    """Fill every row of `slopes` and `weights` from their first."""
    T, K, N = board.advice.shape
    work, p, charged, totals = np.empty((3, K)), np.empty(N), np.empty(K), np.zeros(K)
    n = 0
    for t in range(T):
        z = slopes[t + 1]
        for k in range(K):
            z[k], weights[t + 1, k] = slopes[t, k], weights[t, k]
        if board.outcomes[t] < 0:
            continue
        n += 1
        own = 0.0
        if not board.present[t].all():
            _generalised_prediction(mirror, board, t, z, work, p)
            substitute(p, board.brier)
            own = loss_of(p, board.outcomes[t], board.brier)
        charge(board, t, own, charged)
        if (alpha or len(v)) and own < math.inf:
            correct(charged, totals, alpha / n, v, t)
        survivors, level = 0, 0.0
        for k in range(K):
            z[k] -= mirror.rate * charged[k]
            if z[k] > -math.inf:
                survivors += 1
                level -= mirror.rate * charged[k] * weights[t, k]
        if not survivors:
            for k in range(K):
                z[k], weights[t + 1, k] = -math.inf, 0.0
            continue
        _, level = _conjugate(mirror, z, level, weights[t + 1])
        for k in range(K):
            z[k] -= level


@kernel
def predict(mirror: Mirror, board: Board, slopes: Floats, known: Ints, out: Floats) -> None:
    """Write G for every row."""
    work, equal = np.empty((3, slopes.shape[1])), np.full(slopes.shape[1], mirror.lowest)
    for t in range(len(known)):
        z = slopes[known[t]]
        _generalised_prediction(mirror, board, t, z if z.max() > -math.inf else equal, work, out[t])


@kernel
def substitute_rows(g: Floats, brier: bool) -> None:
    for t in range(len(g)):
        substitute(g[t], brier)
