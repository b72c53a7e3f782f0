"""Exponential weights over constant mixtures of experts."""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import Any, ClassVar, NamedTuple

import numpy as np

from mixcore.algorithms.weighted import Weighted, chosen_rate, empty_states, safe_rate
from mixcore.arrays import Floats
from mixcore.errors import require_whole
from mixcore.game.algorithm import Rival
from mixcore.game.game import Game
from mixcore.game.losses import EXP_CONCAVITY, score
from mixcore.game.run import Run
from mixcore.game.steps import FLOOR, LOG_FLOOR, Board, forecast, normalise, weigh
from mixcore.jit import kernel


class States(NamedTuple):
    log_mean: Floats  # (T + 1, K)
    mixtures: Floats  # (K, M)
    totals: Floats  # (M,): each mixture's loss


@dataclass(frozen=True)
class EWOO(Weighted):
    """Exponentially Weighted Online Optimisation (Hazan, Agarwal and Kale), over a grid of mixtures.

    The grid is the finest even one with at most `points` mixtures, or the single experts if they are more.
    Unlike a random sample, it treats all experts alike. An absent expert's share follows the learner.
    """

    competes_with: ClassVar = "rival"
    points: int = 500
    eta: float | None = None

    def learn(self, game: Game) -> States:
        require_whole("points", self.points, 1, 100_000)
        mixtures, states = simplex_grid(game.experts, self.points), empty_states(game)
        totals = _weigh_mixtures(game.board(), chosen_rate(self.eta, EXP_CONCAVITY[game.loss]), mixtures, states)
        return States(np.log(states, out=states), mixtures, totals)

    def log_weights(self, states: Any) -> Floats:
        return np.asarray(states.log_mean)

    def bound(self, run: Run) -> Floats:
        rate = safe_rate(self.eta, EXP_CONCAVITY[run.game.loss])
        return np.array(math.log(len(run.states.totals)) / rate)

    def rival(self, run: Run) -> Rival:
        game, best = run.game, run.states.mixtures[:, run.states.totals.argmin()]
        own = self.issue(game, run.states, np.arange(len(game.outcomes)))
        advice = np.where(game.present[..., None], game.advice, own[:, None])
        losses = score(np.einsum("k,tkx->tx", best, advice), game.outcomes, game.loss)
        return Rival("the best mixture on its grid", losses, self.bound(run))


def simplex_grid(experts: int, points: int) -> Floats:
    """(K, M): every mixture whose weights are multiples of 1/steps, and the equal one."""
    steps = 1
    while experts > 1 and math.comb(steps + experts, experts - 1) < points:
        steps += 1
    bars = np.array(list(combinations(range(steps + experts - 1), experts - 1)), dtype=int)
    grid = (np.diff(bars, axis=1, prepend=-1, append=steps + experts - 1) - 1) / steps
    if steps % experts:
        grid = np.vstack([grid, np.full(experts, 1 / experts)])
    return np.ascontiguousarray(grid.T)


@kernel
def _weigh_mixtures(board: Board, rate: float, mixtures: Floats, states: Floats) -> Floats:
    T, K, N = board.advice.shape
    M = mixtures.shape[1]
    w, p, mixed, losses = np.empty(K), np.empty(N), np.empty(M), np.empty(M)
    totals, mass, by_mixture = np.zeros(M), np.ones(M), np.ascontiguousarray(mixtures.T)
    for t in range(T + 1):
        mean = states[t]
        for k in range(K):
            mean[k] = FLOOR
        for m in range(M):
            for k in range(K):
                mean[k] += mass[m] * by_mixture[m, k]
        normalise(mean)
        if t == T or board.outcomes[t] < 0:
            continue
        outcome = board.outcomes[t]
        weigh(mean, board.present[t], w)
        forecast(board, t, w, p)
        for m in range(M):
            losses[m] = 0.0
        for x in range(N):
            if not board.brier and x != outcome:
                continue
            for m in range(M):
                mixed[m] = 0.0
            for k in range(K):
                said = board.advice[t, k, x] if board.present[t, k] else p[x]
                for m in range(M):
                    mixed[m] += mixtures[k, m] * said
            for m in range(M):
                losses[m] += (mixed[m] - (x == outcome)) ** 2 if board.brier else -math.log(mixed[m])
        least = math.inf
        for m in range(M):
            totals[m] += losses[m]
            least = min(least, totals[m])
        for m in range(M):
            mass[m] = math.exp(max(rate * (least - totals[m]), LOG_FLOOR)) if least < math.inf else 1.0
    return totals
