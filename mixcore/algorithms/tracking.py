"""AA followed by a mixing step, to track a best expert that changes."""

import math
from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from mixcore.algorithms.meta import MetaAA
from mixcore.algorithms.weighted import Prior, Weighted, as_numbers, chosen_rate, empty_states, prior_weights, safe_rate
from mixcore.arrays import Floats, Ints
from mixcore.errors import require, require_between
from mixcore.game.algorithm import Algorithm, Comparator
from mixcore.game.game import Game
from mixcore.game.losses import MIXABILITY
from mixcore.game.run import Run
from mixcore.game.steps import FLOOR, Board, anyone_absent, charge, forecast, loss_of, normalise, weigh
from mixcore.jit import kernel, step

ALPHA_GRID = (1e-5, 1e-4, 1e-3, 1e-2, 1e-1)
_TO_ALL, _TO_OTHERS, _BY_LOSS, _TO_PAST, _BY_MATRIX = range(5)


@dataclass(frozen=True)
class Tracking(Weighted):
    """`alpha` is the share of weight that moves each round. By default AA chooses among ALPHA_GRID."""

    competes_with: ClassVar[Comparator] = "switching"
    mixing: ClassVar[int]
    alpha: float | None = None
    eta: float | None = None
    prior: Prior = "equal"

    def resolve(self) -> Algorithm:
        if self.alpha is None:
            return MetaAA([replace(self, alpha=alpha) for alpha in ALPHA_GRID])
        require_between("alpha", self.alpha, 0, 1)
        return self

    @property
    def share(self) -> float:
        return float(self.alpha or 0)

    def substitution_rate(self, game: Game) -> float:
        return chosen_rate(self.eta, MIXABILITY[game.loss])

    def matrix(self, experts: int) -> Floats:
        return np.empty((0, 0))

    def learn(self, game: Game) -> Floats:
        states, matrix = empty_states(game), self.matrix(game.experts)
        states[0] = prior_weights(self.prior, game)
        rate, mixing = self.substitution_rate(game), _BY_MATRIX if matrix.size else self.mixing
        _track(game.board(rate), rate, mixing, self.share, matrix, states)
        return np.log(states, out=states)

    @abstractmethod
    def chances(self, run: Run, path: Ints, prior: Floats) -> Floats:
        """The weight that mixing passes to each step of a path over the played rounds, after its first."""

    def path_bound(self, run: Run, path: Ints) -> Floats:
        game = run.game
        rate, prior = safe_rate(self.eta, MIXABILITY[game.loss]), prior_weights(self.prior, game)
        steps = path[game.played]
        with np.errstate(divide="ignore"):
            costs = -np.log(np.concatenate([[1], prior[steps[:1]], self.chances(run, steps, prior)]))
        return np.asarray(costs.cumsum()[game.rounds] / rate)

    def bound(self, run: Run) -> Floats:
        rows = len(run.forecasts)
        return np.stack([self.path_bound(run, np.full(rows, k)) for k in range(run.game.experts)], axis=1)


@dataclass(frozen=True)
class FixedShare(Tracking):
    """After each round, the share α of all weight is spread evenly (Herbster and Warmuth)."""

    mixing: ClassVar = _TO_ALL

    def chances(self, run: Run, path: Ints, prior: Floats) -> Floats:
        return np.where(path[1:] == path[:-1], 1 - self.share, self.share / len(prior))


@dataclass(frozen=True)
class MarkovHedge(Tracking):
    """After each round w ← wΘ. Without a `transition` matrix Θ, the share α moves to the other experts."""

    mixing: ClassVar = _TO_OTHERS
    transition: tuple[tuple[float, ...], ...] | None = None

    def resolve(self) -> Algorithm:
        return super().resolve() if self.transition is None else self

    def matrix(self, experts: int) -> Floats:
        if self.transition is None:
            return super().matrix(experts)
        matrix = as_numbers("transition", self.transition, (experts, experts))
        require((matrix >= 0).all() and np.allclose(matrix.sum(axis=1), 1), "transition's rows must sum to 1")
        return matrix

    def chances(self, run: Run, path: Ints, prior: Floats) -> Floats:
        if self.transition is not None:
            return self.matrix(len(prior))[path[:-1], path[1:]]
        return np.where(path[1:] == path[:-1], 1 - self.share, self.share / max(len(prior) - 1, 1))


@dataclass(frozen=True)
class VariableShare(Tracking):
    """An expert passes the share 1 − (1 − α)^loss to the others, so one that does well keeps its weight."""

    mixing: ClassVar = _BY_LOSS

    def chances(self, run: Run, path: Ints, prior: Floats) -> Floats:
        rows = np.flatnonzero(run.game.played)[:-1]
        losses = run.game.losses[rows, path[:-1]]
        kept = (1 - self.share) ** np.where(np.isnan(losses), run.undelayed_losses[rows], losses)
        return np.where(path[1:] == path[:-1], kept, (1 - kept) / max(len(prior) - 1, 1))


@dataclass(frozen=True)
class MPP(Tracking):
    """Mixing Past Posteriors (Bousquet and Warmuth): the share α goes to the mean of earlier weights."""

    competes_with: ClassVar = "recurring"
    mixing: ClassVar = _TO_PAST

    def chances(self, run: Run, path: Ints, prior: Floats) -> Floats:
        chances = np.where(path[1:] == path[:-1], 1 - self.share, self.share / np.arange(1, len(path)))
        experts, debuts = np.unique(path, return_index=True)
        chances[debuts[debuts > 0] - 1] *= prior[experts[debuts > 0]]
        return chances


@step
def _pass_to_others(posterior: Floats, kept: Floats, out: Floats) -> None:
    pool = 0.0
    for k in range(len(out)):
        out[k] = posterior[k] * (1 - kept[k])
        pool += out[k]
    for k in range(len(out)):
        out[k] = posterior[k] * kept[k] + (pool - out[k]) / (len(out) - 1) if len(out) > 1 else 1.0


@kernel
def _track(board: Board, rate: float, mixing: int, alpha: float, matrix: Floats, states: Floats) -> None:
    T, K, N = board.advice.shape
    w, p, posterior, charged = np.empty(K), np.empty(N), np.empty(K), np.empty(K)
    kept, past, n = np.full(K, 1 - alpha), states[0].copy(), 0
    for t in range(T):
        x, after = board.outcomes[t], states[t + 1]
        if x < 0:
            for k in range(K):
                after[k] = states[t, k]
            continue
        n += 1
        own = 0.0
        if anyone_absent(board.present[t]):
            weigh(states[t], board.present[t], w)
            forecast(board, t, w, p)
            own = loss_of(p, x, board.brier)
        stand_in = math.exp(-rate * own) if own < math.inf else 1.0
        for k in range(K):
            posterior[k] = states[t, k] * (board.gains[t, k, x] if board.present[t, k] else stand_in)
        normalise(posterior)
        if mixing == _TO_ALL:
            for k in range(K):
                after[k] = (1 - alpha) * posterior[k] + alpha / K
        elif mixing == _TO_PAST:
            for k in range(K):
                after[k] = (1 - alpha) * posterior[k] + alpha / n * past[k]
                past[k] += posterior[k]
        elif mixing == _BY_MATRIX:
            for k in range(K):
                after[k] = 0.0
                for j in range(K):
                    after[k] += posterior[j] * matrix[j, k]
        else:
            if mixing == _BY_LOSS:
                charge(board, t, own, charged)
                for k in range(K):
                    kept[k] = (1 - alpha) ** charged[k]
            _pass_to_others(posterior, kept, after)
        for k in range(K):
            after[k] = max(after[k], FLOOR)
