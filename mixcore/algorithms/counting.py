"""Forecasts from past results alone."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mixcore.arrays import Floats, Ints
from mixcore.errors import require, require_whole
from mixcore.game.algorithm import Algorithm, NoBound, Rival
from mixcore.game.game import Game
from mixcore.game.run import Run
from mixcore.jit import kernel


@dataclass(frozen=True)
class KT(Algorithm):
    """The Krichevsky–Trofimov estimator (count + ½)/(total + N/2), per context of the last `order` results."""

    competes_with: ClassVar = "rival"
    order: int = 0

    def contexts(self, game: Game) -> Ints:
        """A number for the last `order` results before each row, and after the last."""
        require_whole("order", self.order, 0, 20)
        symbols, results = game.advice.shape[2] + 1, game.outcomes[game.played] + 1
        require(symbols**self.order <= 1_000_000, f"order {self.order} needs over 1,000,000 contexts")
        contexts = np.zeros(len(results) + 1, dtype=np.int64)
        for lag in range(1, self.order + 1):
            contexts[lag:] += results[: max(len(contexts) - lag, 0)] * symbols ** (lag - 1)
        return np.asarray(contexts[np.append(0, game.rounds)])

    def learn(self, game: Game) -> Floats:
        contexts = self.contexts(game)
        counts = _count(contexts, game.outcomes, np.full((contexts.max() + 1, game.advice.shape[2]), 0.5))
        return np.asarray(counts / counts.sum(axis=1, keepdims=True))

    def issue(self, game: Game, states: Floats, known: Ints) -> Floats:
        return states[known]

    def weights(self, game: Game, states: Floats, known: Ints) -> Floats:
        return np.zeros(game.present.shape)

    def rival(self, run: Run) -> Rival:
        game, choices = run.game, run.game.advice.shape[2]
        if game.loss != "log":
            raise NoBound("its guarantee is for log loss only")
        contexts = self.contexts(game)
        counts = np.zeros((contexts.max() + 1, choices))
        visits = _count(contexts, game.outcomes, counts).sum(axis=1)[:-1]
        # A visit raises its context's bound, ((N − 1)/2) ln(visits) + ln N, by this much.
        rises = np.where(visits > 0, (choices - 1) / 2 * np.log1p(1 / np.maximum(visits, 1)), np.log(choices))
        seen = np.maximum(counts[contexts[:-1], game.outcomes], 1)
        losses = np.log(np.maximum(counts.sum(axis=1), 1)[contexts[:-1]] / seen)
        return Rival("the best constant forecast per context", losses, np.cumsum(rises * game.played))


@kernel
def _count(contexts: Ints, outcomes: Ints, counts: Floats) -> Floats:
    """The counts in each row's context before that row. `counts` ends as the totals."""
    seen = np.empty((len(contexts), counts.shape[1]))
    for t in range(len(contexts)):
        for x in range(counts.shape[1]):
            seen[t, x] = counts[contexts[t], x]
        if t < len(outcomes) and outcomes[t] >= 0:
            counts[contexts[t], outcomes[t]] += 1
    return seen
