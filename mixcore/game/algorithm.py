"""What the runner asks of an algorithm."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

import numpy as np

from mixcore.arrays import Floats, Ints
from mixcore.game.game import Game

if TYPE_CHECKING:
    from mixcore.game.run import Run

type Comparator = Literal["expert", "switching", "recurring", "rival"]


class NoBound(Exception):
    """No theorem covers this run. The message says why."""


class Rival(NamedTuple):
    """A comparator that is no sequence of experts, and the theorem's bound against it."""

    label: str
    losses: Floats
    bound: Floats | float


@dataclass(frozen=True)
class Algorithm(ABC):
    """A frozen value of parameters. It learns round by round; the runner decides what was known when."""

    competes_with: ClassVar[Comparator] = "expert"
    learns_from_issued: ClassVar[bool] = True  # if not, its states are the same under any delay

    def __post_init__(self) -> None:
        for parameter in fields(self):
            object.__setattr__(self, parameter.name, _hashable(getattr(self, parameter.name)))

    def resolve(self) -> Algorithm:
        """The algorithm that does the work, where this one is a preset of others."""
        return self

    @abstractmethod
    def learn(self, game: Game) -> Any:
        """The state before each row, and after the last."""

    @abstractmethod
    def issue(self, game: Game, states: Any, known: Ints) -> Floats:
        """(T, N): each row's forecast from its own advice and the state `known[t]`."""

    @abstractmethod
    def weights(self, game: Game, states: Any, known: Ints) -> Floats:
        """(T, K): the share of each expert in those forecasts."""

    def bound(self, run: Run) -> Floats:
        """The match-by-match bound on regret to each expert, broadcastable to (T, K)."""
        raise NoBound("it has no guarantee against a single expert")

    def path_bound(self, run: Run, path: Ints) -> Floats:
        """(T,): the same against a sequence of experts."""
        raise NoBound("it has no guarantee against a sequence of experts")

    def rival(self, run: Run) -> Rival:
        raise NoBound("it has no comparator of its own")


def _hashable(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    return tuple(map(_hashable, value)) if isinstance(value, list | tuple) else value
