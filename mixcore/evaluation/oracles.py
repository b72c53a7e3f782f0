"""The best that hindsight could have done. Where its expert is absent, an oracle pays the learner's loss."""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np
lazy from scipy.optimize import minimize

from mixcore.arrays import Floats, Ints
from mixcore.errors import require, require_whole
from mixcore.game.losses import score
from mixcore.game.run import Run
from mixcore.jit import kernel

_EXHAUSTIVE_STEPS = 3e8
_TRACEBACK_BYTES = 2e9
_CEILING = 1e6  # stands in for an infinite loss while searching


class Oracle(NamedTuple):
    losses: Floats  # (T,)
    path: Ints | None = None  # the expert followed in each round
    mixture: Floats | None = None
    exact: bool = True  # False where the search was too large to be exhaustive

    @property
    def total(self) -> float:
        return float(self.losses.sum())


def best_expert(run: Run) -> Oracle:
    return best_switching(run, 0)


def best_switching(run: Run, switches: int | None = None) -> Oracle:
    """The best sequence of experts with at most this many switches, or with any number."""
    losses = _filled(run)
    return _along(losses, losses.argmin(axis=1) if switches is None else _best_path(losses, switches))


def best_recurring(run: Run, switches: int, experts: int) -> Oracle:
    """The same among at most this many experts.

    Every subset is tried where that takes about a second. Beyond that, the pool grows by the best expert
    to add, and the result is marked as not exact.
    """
    require_whole("experts", experts, 1, 10_000)
    losses = _filled(run)
    free = _best_path(losses, switches)
    if len(used := np.unique(free).tolist()) <= experts:
        return _along(losses, free)
    rounds, everyone = losses.shape
    by_expert = np.ascontiguousarray(np.minimum(losses, _CEILING).T)

    def cost(pool: tuple[int, ...]) -> float:
        return _least_total(
            np.ascontiguousarray(by_expert[list(pool)].T),
            switches,
            np.empty((0, 0, 0), bool),
            np.empty((0, 0), np.int16),
        )[0]

    exact = math.comb(everyone, experts) * (rounds * experts * (switches + 1) + 20_000) <= _EXHAUSTIVE_STEPS
    pool: tuple[int, ...] = min(combinations(range(everyone), experts), key=cost) if exact else ()
    while len(pool) < experts:
        pool = min(((*pool, other) for other in used if other not in pool), key=cost)
    return _along(losses, np.array(pool)[_best_path(losses[:, pool], switches)])._replace(exact=exact)


def best_mixture(run: Run) -> Oracle:
    """The best constant weights for a weighted mean. An absent expert's share follows the learner."""
    game, rows = run.game, np.flatnonzero(run.game.played)
    advice, outcomes = np.where(game.present[..., None], game.advice, run.forecasts[:, None]), game.outcomes[rows]
    said = advice[rows, :, outcomes]
    if game.loss == "brier":
        gram, reward = np.tensordot(advice[rows], advice[rows], ((0, 2), (0, 2))), said.sum(axis=0)

    def objective(w: Floats) -> tuple[float, Floats]:
        if game.loss == "brier":
            return float(w @ gram @ w - 2 * reward @ w) + len(rows), 2 * (gram @ w - reward)
        mixed = np.maximum(said @ w, 1e-100)
        return float(-np.log(mixed).sum()), -((1 / mixed) @ said)

    def on_cone(w: Floats) -> tuple[float, Floats]:
        # Dividing by the sum turns the simplex into plain bounds, which L-BFGS-B solves reliably.
        total = max(w.sum(), 1e-12)
        value, gradient = objective(w / total)
        return value + (total - 1) ** 2, (gradient - gradient @ w / total) / total + 2 * (total - 1)

    start, bounds = np.full(game.experts, 1 / game.experts), [(0, None)] * game.experts
    found = minimize(
        on_cone, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-15, "gtol": 1e-7}
    ).x
    mixture = found / found.sum()
    losses = score(np.einsum("k,tkx->tx", mixture, advice), game.outcomes, game.loss)
    return Oracle(np.where(game.played, losses, 0.0), mixture=mixture)


def _filled(run: Run) -> Floats:
    return np.where(run.game.scored, run.game.losses, run.losses[:, None])


def _along(losses: Floats, path: Ints) -> Oracle:
    return Oracle(losses[np.arange(len(path)), path], path)


def _best_path(losses: Floats, switches: int) -> Ints:
    require_whole("switches", switches, 0, 10**9)
    rounds, experts = losses.shape
    if not switches or not rounds:
        return np.full(rounds, losses.sum(axis=0).argmin())
    if np.count_nonzero(np.diff(greedy := losses.argmin(axis=1))) <= switches:
        return np.asarray(greedy)
    size = rounds * (switches + 1) * (experts + 2)
    require(size <= _TRACEBACK_BYTES, f"{switches:,} switches over {rounds:,} matches is past the limit of 2 GB")
    switched, leaders = np.empty((rounds, switches + 1, experts), bool), np.empty((rounds, switches + 1), np.int16)
    _, last = _least_total(np.minimum(losses, _CEILING), switches, switched, leaders)
    return _trace_back(switched, leaders, last)


@kernel
def _least_total(losses: Floats, switches: int, switched: np.ndarray, leaders: np.ndarray) -> tuple[float, int]:
    """totals[s, k]: the least loss of a path that ends at k with at most s switches. Records if given room."""
    T, K = losses.shape
    totals, least, leader = np.zeros((switches + 1, K)), np.zeros(switches + 1), np.zeros(switches + 1, np.int64)
    for t in range(T):
        for s in range(switches, -1, -1):
            jump = least[s - 1] if s else math.inf
            if len(switched):
                leaders[t, s] = leader[max(s - 1, 0)]
                for k in range(K):
                    switched[t, s, k] = jump < totals[s, k]
            low, at = math.inf, 0
            for k in range(K):
                totals[s, k] = min(totals[s, k], jump) + losses[t, k]
                if totals[s, k] < low:
                    low, at = totals[s, k], k
            least[s], leader[s] = low, at
    return least[switches], leader[switches]


@kernel
def _trace_back(switched: np.ndarray, leaders: np.ndarray, expert: int) -> Ints:
    path, s = np.empty(len(switched), np.int64), switched.shape[1] - 1
    for t in range(len(path) - 1, -1, -1):
        path[t] = expert
        if switched[t, s, expert]:
            expert, s = leaders[t, s], s - 1
    return path
