"""The runner: the one place that knows time order."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mixcore.arrays import Bools, Floats, Ints
from mixcore.errors import require
from mixcore.game.algorithm import Algorithm, NoBound
from mixcore.game.game import Game
from mixcore.game.losses import Loss, score
from mixcore.jit import kernel


class Curve(NamedTuple):
    """Cumulative regret to one comparator. The bound is inf in rounds where none holds."""

    regret: Floats
    bound: Floats | None
    why_no_bound: str = ""


@dataclass(frozen=True, eq=False)
class Run:
    """One algorithm's play of one game. Rounds that were not played cost nothing."""

    algorithm: Algorithm
    game: Game
    states: Any
    forecasts: Floats

    @cached_property
    def weights(self) -> Floats:
        """(T, K): each expert's share in the issued forecast; 0 where it is absent."""
        return self.algorithm.weights(self.game, self.states, self.game.known)

    @cached_property
    def losses(self) -> Floats:
        return self._losses_of(self.forecasts)

    @property
    def total(self) -> float:
        return float(self.losses.sum())

    @cached_property
    def undelayed_losses(self) -> Floats:
        """The losses if every earlier result, the same day's too, had been known."""
        in_turn = np.arange(len(self.forecasts))
        if np.array_equal(in_turn, self.game.known):
            return self.losses
        return self._losses_of(self.algorithm.issue(self.game, self.states, in_turn))

    @property
    def charged(self) -> Floats:
        """(T, K): the losses that the algorithm learned from, with the absent paying its own."""
        return np.where(self.game.scored, self.game.losses, self.undelayed_losses[:, None])

    @property
    def regret(self) -> Floats:
        """(T, K): cumulative regret to each expert, over the rounds that it quoted."""
        return cumulative_gap(self.losses, self.game.losses, self.game.scored)

    @property
    def bound(self) -> Floats | None:
        """(T, K): the theorem's bound on `regret` plus the measured delay cost.

        It is inf for an expert whom the theorem does not cover, and None if it covers nobody.
        """
        try:
            return self.require_bound()
        except NoBound:
            return None

    def require_bound(self) -> Floats:
        """`bound`, or NoBound with the reason."""
        return self.with_delay(self.algorithm.bound(self), self.game.scored)

    def with_delay(self, bound: Floats | float, counted: Bools) -> Floats:
        """Turn a match-by-match bound into one on issued forecasts, over each column of `counted` rounds."""
        if np.isinf(self.losses).any() or np.isinf(self.undelayed_losses).any():
            raise NoBound("it gave probability 0 to a result, so its loss is infinite")
        delayed = cumulative_gap(self.losses, self.undelayed_losses[:, None], counted)
        delayed += bound
        return delayed

    def against(self, experts: Ints) -> Curve:
        """Regret to the expert `experts[t]` at each round t."""
        return self._pick(self.regret, experts)

    @cached_property
    def to_best(self) -> Curve:
        """Regret to the best of the experts that have quoted so far."""
        regret = self.regret
        return self._pick(regret, _leaders(regret, self.game.scored))

    def _pick(self, regret: Floats, experts: Ints) -> Curve:
        at = np.arange(len(regret)), experts
        try:
            return Curve(regret[at], self.require_bound()[at])
        except NoBound as reason:
            return Curve(regret[at], None, str(reason))

    def _losses_of(self, forecasts: Floats) -> Floats:
        return np.where(self.game.played, score(forecasts, self.game.outcomes, self.game.loss), 0.0)


def play(algorithm: Algorithm, game: Game) -> Run:
    """Run an algorithm, or return its run of this game if someone still holds that."""
    require(isinstance(algorithm, Algorithm), f"algorithm must be one such as mc.AA(), not {algorithm!r}")
    algorithm = algorithm.resolve()
    if (result := game.runs.get(algorithm)) is None:
        twin = None if algorithm.learns_from_issued else game.twins.get(algorithm)
        states = twin.states if twin else algorithm.learn(game)
        result = Run(algorithm, game, states, algorithm.issue(game, states, game.known))
        game.runs[algorithm] = game.twins[algorithm] = result
    return result


def run(
    algorithm: Algorithm, forecasts: ArrayLike, outcomes: ArrayLike, loss: Loss = "brier", days: ArrayLike | None = None
) -> Run:
    """Combine experts' forecasts online.

    `forecasts` is (rounds, experts, outcomes), NaN for an absent expert. `outcomes` are integers, −1 for
    not yet played. With `days`, one label a round, no round is forecast from a result of its own day.

    >>> from mixcore import AA
    >>> run(AA(), [[[0.6, 0.25, 0.15], [0.2, 0.3, 0.5]]], [0]).forecasts.round(4)
    array([[0.4095, 0.2532, 0.3372]])
    """
    return play(algorithm, Game.of(forecasts, outcomes, loss, days))


def cumulative_gap(own: Floats, others: Floats, counted: Bools) -> Floats:
    """(T, K): the running sum of own − others over each column's counted rounds, with ∞ − ∞ = 0.

    `others` has K columns, or one for all.
    """
    out = np.empty(counted.shape)
    _accumulate(own, np.ascontiguousarray(others), np.ascontiguousarray(counted), out)
    return out


@kernel
def _accumulate(own: Floats, others: Floats, counted: Bools, out: Floats) -> None:
    T, K = out.shape
    gap, mine, theirs = np.zeros(K), np.zeros(K), np.zeros(K)
    for t in range(T):
        for k in range(K):
            if counted[t, k]:
                other = others[t, min(k, others.shape[1] - 1)]
                mine[k] += own[t]
                theirs[k] += other
                if mine[k] + theirs[k] < math.inf:
                    gap[k] += own[t] - other
                else:
                    gap[k] = 0.0 if mine[k] == theirs[k] else mine[k] - theirs[k]
            out[t, k] = gap[k]


@kernel
def _leaders(regret: Floats, scored: Bools) -> Ints:
    T, K = regret.shape
    leaders, quoted = np.zeros(T, np.int64), np.zeros(K, np.bool_)
    for t in range(T):
        best = -1
        for k in range(K):
            quoted[k] |= scored[t, k]
            if quoted[k] and (best < 0 or regret[t, k] > regret[t, best]):
                best = k
        leaders[t] = max(best, 0)
    return leaders
