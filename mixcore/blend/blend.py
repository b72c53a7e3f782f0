"""The blend as an algorithm, and the account of one of its forecasts."""

import math
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from mixcore.algorithms.gradient import MLpol
from mixcore.algorithms.meta import Stacked, aggregate
from mixcore.algorithms.tracking import FixedShare
from mixcore.arrays import Floats, Ints
from mixcore.blend.features import GROUPS, features
from mixcore.blend.pool import pool
from mixcore.errors import require_choice
from mixcore.game.algorithm import Rival
from mixcore.game.game import Game
from mixcore.game.losses import score
from mixcore.game.run import Run, play

BASE = (MLpol(), FixedShare(alpha=1e-4))


class States(NamedTuple):
    members: list[Run]
    top: Run  # AA over the base and the pool
    pushes: Floats  # (T, groups, N)


@dataclass(frozen=True)
class Blend(Stacked):
    """A base of MLpol and Fixed Share, a log-linear pool that corrects it, and AA over the two.

    `inputs` are the groups of features that the pool may use. With bare arrays it has only the first two.
    """

    competes_with: ClassVar = "rival"
    inputs: tuple[str, ...] = GROUPS

    def learn(self, game: Game) -> States:
        inputs = (self.inputs,) if isinstance(self.inputs, str) else self.inputs
        require_choice("inputs", next((name for name in inputs if name not in GROUPS), GROUPS[0]), GROUPS)
        members = [play(member, game) for member in BASE]
        base = (members[0].forecasts + members[1].forecasts) / 2
        pushes = np.zeros((len(base), len(GROUPS), base.shape[1]))
        if not len(base) or not inputs:
            return States(members, aggregate([base, base], game), pushes)
        log_base, context = np.log(np.maximum(base, 1e-12)), game.context() if game.context else None
        chosen = [
            each._replace(values=each.values.astype(np.float32))
            for each in features(game, log_base, context)
            if each.group in inputs
        ]
        chosen = chosen or [next(features(game, log_base, None))._replace(spread=0.0, league_spread=0.0)]
        counts = [each.values.shape[1] for each in chosen]
        variance, league_variance = (
            np.repeat([(each.spread, each.league_spread) for each in chosen], counts, axis=0).T ** 2
        )
        pooled = pool(
            log_base,
            np.concatenate(
                [each.values for each in chosen],
                axis=1,
                out=np.empty((len(base), sum(counts), base.shape[1]), np.float32),
            ),
            np.repeat([GROUPS.index(each.group) for each in chosen], counts),
            variance.copy(),
            league_variance[league_variance > 0],
            context.league if context else np.zeros(len(base), np.int64),
            game.outcomes,
            game.known,
            pushes,
        )
        return States(members, aggregate([base, pooled], game), pushes)

    def weights(self, game: Game, states: States, known: Ints) -> Floats:
        """The bookmakers' weights in the base."""
        return (states.members[0].weights + states.members[1].weights) / 2

    def rival(self, run: Run) -> Rival:
        base = run.states.top.game.advice[:, 0]
        return Rival("its base", score(base, run.game.outcomes, run.game.loss), math.log(2))


def explain(run: Run, row: int) -> dict[str, Floats]:
    """The plain average, then how far each group moved it. The parts sum to the forecast."""
    average = np.nanmean(run.game.advice[row], axis=0)
    stages = run.states.top.game.advice[row, 0] * np.exp(run.states.pushes[row].cumsum(axis=0))
    stages = np.vstack([average, stages / stages.sum(axis=1, keepdims=True), run.forecasts[row]])
    return {"average": average} | dict(zip((*GROUPS, "caution"), np.diff(stages, axis=0), strict=True))
