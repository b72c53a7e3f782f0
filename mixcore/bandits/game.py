"""A checked bandit game, and the runner that repeats an algorithm on it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mixcore.arrays import Floats, Ints, as_floats
from mixcore.errors import MixcoreError, require, require_whole
from mixcore.jit import in_parallel

CHECKPOINTS = 400
MOST_PULLS = 500_000_000  # rounds × repeats


@dataclass(frozen=True, eq=False)
class BanditGame:
    losses: Floats  # (T, A), in [0, 1]
    advice: Floats | None  # (T, M, A), the uniform expert last
    contexts: dict[str, Ints]

    @classmethod
    def of(
        cls, losses: ArrayLike, advice: ArrayLike | None = None, contexts: Mapping[str, ArrayLike] | None = None
    ) -> BanditGame:
        table = as_floats("losses", losses)
        require(
            table.ndim == 2 and len(table) and 2 <= table.shape[1] <= 10_000,
            f"losses must have shape (rounds ≥ 1, 2 to 10,000 arms), not {table.shape}",
        )
        if not (table.min() >= 0 and table.max() <= 1):
            row = ((table >= 0) & (table <= 1)).all(axis=1).argmin()
            raise MixcoreError(f"losses: row {row} is {table[row].tolist()}; losses must lie in [0, 1]")
        rounds, arms = table.shape
        if advice is not None:
            given = as_floats("advice", advice)
            require(
                given.ndim == 3 and given.shape[::2] == table.shape,
                f"advice must have shape ({rounds}, experts, {arms})",
            )
            valid = ((given >= 0).all(axis=2) & (np.abs(given.sum(axis=2) - 1) < 1e-5)).all(axis=1)
            require(valid.all(), f"advice: row {valid.argmin()} must hold probabilities that sum to 1")
            advice = np.concatenate([given, np.full((rounds, 1, arms), 1 / arms)], axis=1)
        classes = {}
        for name, labels in (contexts or {}).items():
            require(np.shape(labels) == (rounds,), f"contexts: {name} must have one label a round")
            classes[str(name)] = np.unique(labels, return_inverse=True)[1]
        return cls(table, advice, classes)

    @property
    def arms(self) -> int:
        return int(self.losses.shape[1])

    @cached_property
    def checkpoints(self) -> Ints:
        """The numbers of rounds after which regret is recorded."""
        return np.unique(np.ceil(np.linspace(0, len(self.losses), CHECKPOINTS + 1)[1:]).astype(np.int64))

    def totals(self, losses: Floats) -> Floats:
        """Cumulative losses at the checkpoints."""
        return np.add.reduceat(losses, np.append(0, self.checkpoints[:-1]), axis=0).cumsum(axis=0)

    @cached_property
    def best_arm(self) -> Floats:
        return np.asarray(self.totals(self.losses).min(axis=1))

    @cached_property
    def best_expert(self) -> Floats:
        if self.advice is None:
            return self.best_arm
        return np.asarray(self.totals(np.einsum("tma,ta->tm", self.advice, self.losses)).min(axis=1))


class Pulls(NamedTuple):
    arms: Ints
    bound: Floats | None = None  # at the checkpoints
    trust: Floats | None = None  # a master's last weights on its learners


@dataclass(frozen=True)
class Bandit(ABC):
    random: ClassVar[bool] = True
    follows_advice: ClassVar[bool] = False

    @abstractmethod
    def pull(self, game: BanditGame, random: np.random.Generator) -> Pulls:
        """Play once. Of each round's losses, only the chosen arm's may be read."""

    @property
    def bound_kind(self) -> str:
        return "in expectation"


@dataclass(frozen=True)
class BanditRun:
    arms: np.ndarray  # (repeat, round): the arm that was pulled
    rounds: Ints  # the checkpoints
    regret: Floats  # (repeat, checkpoint)
    comparator: str
    bound: Floats | None  # (checkpoint,)
    bound_kind: str
    shares: Floats  # of all pulls, for each arm
    mean_loss: float
    trust: Floats | None = None

    def summary(self) -> BanditRun:
        """Without the record of every pull, which is most of its size."""
        return replace(self, arms=self.arms[:0].copy())

    @property
    def mean_regret(self) -> float:
        return float(self.regret[:, -1].mean())


def repeat(algorithm: Bandit, game: BanditGame, repeats: int = 100, seed: int = 0) -> BanditRun:
    require(isinstance(algorithm, Bandit), f"algorithm must be a bandit such as mc.Exp3(), not {algorithm!r}")
    require_whole("repeats", repeats, 1, MOST_PULLS // len(game.losses))
    require_whole("seed", seed, 0, 2**63)
    starts, flat = np.arange(len(game.losses)) * game.arms, game.losses.ravel()

    def once(number: int) -> tuple[Pulls, Floats, Ints]:
        pulls = algorithm.pull(game, np.random.default_rng([seed, number]))
        paid, counts = game.totals(flat.take(starts + pulls.arms)), np.bincount(pulls.arms, minlength=game.arms)
        return pulls._replace(arms=pulls.arms.astype(np.int16)), paid, counts

    plays = in_parallel(once, range(repeats)) if algorithm.random and repeats > 1 else [once(0)] * repeats
    pulls, paid, counts = zip(*plays, strict=True)
    arms, bounds, trusts = zip(*pulls, strict=True)
    advised = algorithm.follows_advice and game.advice is not None
    return BanditRun(
        arms=np.array(arms),
        rounds=game.checkpoints,
        regret=np.array(paid) - (game.best_expert if advised else game.best_arm),
        comparator="the best expert" if advised else "the best arm",
        bound=None if bounds[0] is None else np.mean(bounds, axis=0),
        bound_kind="" if bounds[0] is None else algorithm.bound_kind,
        shares=np.mean(counts, axis=0) / len(game.losses),
        mean_loss=float(np.mean(paid, axis=0)[-1] / len(game.losses)),
        trust=None if trusts[0] is None else np.mean(trusts, axis=0),
    )


def run_bandit(
    algorithm: Bandit,
    losses: ArrayLike,
    *,
    advice: ArrayLike | None = None,
    contexts: Mapping[str, ArrayLike] | None = None,
    repeats: int = 100,
    seed: int = 0,
) -> BanditRun:
    """Play a (rounds, arms) matrix of losses in [0, 1], seeing only the chosen arm's each round.

    `advice` (rounds, experts, arms) is for Exp4, and `contexts` names labels, one a round, for the Φ versions.
    The same seed gives the same result.
    """
    return repeat(algorithm, BanditGame.of(losses, advice, contexts), repeats, seed)


def full_information(game: BanditGame) -> BanditRun:
    """EWA at the horizon-tuned rate when every arm's loss is seen: what bandits are measured against."""
    rounds, rate = len(game.losses), np.sqrt(8 * np.log(game.arms) / len(game.losses))
    behind = game.losses.cumsum(axis=0) - game.losses
    weights = np.exp(-rate * (behind - behind.min(axis=1, keepdims=True)))
    weights /= weights.sum(axis=1, keepdims=True)
    paid = game.totals(np.einsum("ta,ta->t", weights, game.losses))
    return BanditRun(
        arms=weights.argmax(axis=1)[None],
        rounds=game.checkpoints,
        regret=(paid - game.best_arm)[None],
        comparator="the best arm",
        bound=np.log(game.arms) / rate + rate * game.checkpoints / 8,
        bound_kind="in expectation",
        shares=weights.mean(axis=0),
        mean_loss=float(paid[-1] / rounds),
    )
