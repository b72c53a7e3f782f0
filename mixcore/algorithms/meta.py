"""meta-AA: a second AA whose experts are other algorithms' issued forecasts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, ClassVar, NamedTuple

import numpy as np

from mixcore.algorithms.aggregating import AA, AGAA
from mixcore.arrays import Bools, Floats, Ints
from mixcore.errors import require
from mixcore.game.algorithm import Algorithm, NoBound, Rival
from mixcore.game.game import Game
from mixcore.game.run import Run, play


class Layers(NamedTuple):
    members: list[Run]
    top: Run


@dataclass(frozen=True)
class Stacked(Algorithm):
    """An algorithm whose states hold, as `top`, a run of AA over forecasts that were already issued."""

    def issue(self, game: Game, states: Any, known: Ints) -> Floats:
        top: Run = states.top
        return top.forecasts if known is game.known else top.algorithm.issue(top.game, top.states, known)


@dataclass(frozen=True)
class MetaAA(Stacked):
    """AA over whole runs. Its total loss is within ln(number of algorithms) of the best one's."""

    competes_with: ClassVar = "rival"
    algorithms: Sequence[Algorithm] = (AA(), AGAA())

    def __post_init__(self) -> None:
        super().__post_init__()
        require(
            isinstance(self.algorithms, tuple)
            and self.algorithms
            and all(isinstance(member, Algorithm) for member in self.algorithms),
            "algorithms must be a list of at least one algorithm",
        )

    def learn(self, game: Game) -> Layers:
        members = [play(member, game) for member in self.algorithms]
        return Layers(members, aggregate([member.forecasts for member in members], game))

    def weights(self, game: Game, states: Layers, known: Ints) -> Floats:
        shares = states.top.algorithm.weights(states.top.game, states.top.states, known)
        own = (member.algorithm.weights(game, member.states, game.known) for member in states.members)
        return reduce(np.add, (shares[:, [i]] * weights for i, weights in enumerate(own)))

    def bound(self, run: Run) -> Floats:
        return self._through_members(run, run.game.present, Run.require_bound)

    def path_bound(self, run: Run, path: Ints) -> Floats:
        at = np.arange(len(path)), path

        def along_path(member: Run) -> Floats:
            return member.with_delay(member.algorithm.path_bound(member, path)[:, None], run.game.scored[at][:, None])

        return self._through_members(run, run.game.present[at][:, None], along_path)[:, 0]

    def rival(self, run: Run) -> Rival:
        best = min(run.states.members, key=lambda member: member.total)
        return Rival("the best of its algorithms", best.losses, float(np.log(len(self.algorithms))))

    def _through_members(self, run: Run, present: Bools, bound_of: Callable[[Run], Floats]) -> Floats:
        """The top layer's bound covers all rounds together, so it adds only for a comparator never absent."""
        covered = np.logical_and.accumulate(present | ~run.game.played[:, None], axis=0)
        if not covered[-1:].any():
            raise NoBound("its guarantee needs a comparator that quoted every match")
        bounds, reason = [], None
        for member in run.states.members:
            try:
                bounds.append(bound_of(member))
            except NoBound as missing:
                reason = missing
        if reason and not bounds:
            raise reason
        return np.where(covered, reduce(np.minimum, bounds) + np.log(len(self.algorithms)), np.inf)


def aggregate(forecasts: Sequence[Floats], game: Game) -> Run:
    """AA over forecasts that were issued for this game, under its loss and its delay."""
    inner = Game.of(np.stack(forecasts, axis=1), game.outcomes, game.loss)
    return play(AA(), inner.revealed(game.known))
