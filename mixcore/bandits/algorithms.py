"""Bandit algorithms: each is a tuning of a kernel, and the bound that goes with it."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from mixcore.arrays import Floats, Ints
from mixcore.bandits import kernels
from mixcore.bandits.game import Bandit, BanditGame, Pulls
from mixcore.bandits.kernels import Tuning
from mixcore.errors import require, require_between, require_choice, require_whole

_NO_ADVICE = np.empty((0, 0, 0))


def classes_of(context: str | None, game: BanditGame) -> tuple[Ints, int]:
    """Each round's class, and how many classes the last arms make.

    A context is "none", "arms-2" (the last 2 arms), "period-3" (the round modulo 3) or a name that the game gives.
    By default it is the game's first, or else the last arm.
    """
    context, rounds = str(context or next(iter(game.contexts), "arms-1")), len(game.losses)
    if context in game.contexts:
        return game.contexts[context], 1
    kind, _, digits = context.partition("-")
    require_choice(
        "context", f"{kind}-N" if digits.isdecimal() else context, ("none", "arms-N", "period-N", *game.contexts)
    )
    if kind == "period":
        require_whole("a period", int(digits), 1, 100_000)
        return np.arange(rounds) % int(digits), 1
    require(int(digits or 0) * math.log(game.arms) <= math.log(100_000), f"{context} makes over 100,000 classes")
    return np.zeros(rounds, np.int64), game.arms ** int(digits or 0)


def _play(
    game: BanditGame, tuning: Tuning, random: Generator, context: str | None = "none", advice: Floats = _NO_ADVICE
) -> tuple[Ints, Ints]:
    return kernels.exponential(game.losses, advice, *classes_of(context, game), tuning, random.random(len(game.losses)))


def _constant(game: BanditGame, value: float) -> Floats:
    return np.full(len(game.checkpoints), value)


@dataclass(frozen=True)
class Exp3(Bandit):
    """Exponential weights on estimated losses. By default the rate is √(ln A/(A t)); `gamma` adds exploration."""

    eta: float | None = None
    gamma: float = 0.0

    def pull(self, game: BanditGame, random: Generator) -> Pulls:
        return self.pull_by_class(game, random, "none")

    def pull_by_class(self, game: BanditGame, random: Generator, context: str | None) -> Pulls:
        arms, anytime = game.arms, self.eta is None
        rate = math.sqrt(math.log(arms) / arms) if self.eta is None else self.eta
        require_between("eta", rate, 1e-9, 1000)
        require_between("gamma", self.gamma, 0, 1)
        pulled, visits = _play(game, Tuning(float(rate), anytime, float(self.gamma)), random, context)
        # Each class has the bound ln A/η_n + (A/2) Σ η + γ n after n visits. These are its rises.
        if anytime:
            roots = np.sqrt(np.arange(visits.max() + 1))
            rises = math.log(arms) / rate * np.diff(roots) + arms / 2 * rate / roots[1:]
        else:
            rises = np.full(visits.max(), arms / 2 * rate)
            rises[0] += math.log(arms) / rate
        return Pulls(pulled, game.totals(rises.take(visits - 1)) + self.gamma * game.checkpoints)


@dataclass(frozen=True)
class PhiExp3(Exp3):
    """One Exp3 for each class of a context."""

    context: str | None = None

    def pull(self, game: BanditGame, random: Generator) -> Pulls:
        return self.pull_by_class(game, random, self.context)


@dataclass(frozen=True)
class Confident(Bandit):
    """An algorithm whose bound holds with probability 1 − δ."""

    delta: float = 0.05

    def __post_init__(self) -> None:
        require_between("delta", self.delta, 1e-12, 0.999)

    @property
    def bound_kind(self) -> str:
        return f"with probability {1 - self.delta:.6g}"


@dataclass(frozen=True)
class Exp3P(Confident):
    """Exp3 on optimistically biased gains, with exploration."""

    def pull(self, game: BanditGame, random: Generator) -> Pulls:
        arms, cells = game.arms, game.losses.size
        rate, surety = math.sqrt(math.log(arms) / cells), math.log(arms / self.delta)
        tuning = Tuning(0.95 * rate, False, min(1.05 * arms * rate, 1.0), 0.0, True, math.sqrt(surety / cells))
        return Pulls(_play(game, tuning, random)[0], _constant(game, 5.15 * math.sqrt(cells * surety)))


@dataclass(frozen=True)
class Exp3IX(Confident):
    """Exp3 with implicit exploration: the estimate is ℓ/(p + η/2)."""

    def pull(self, game: BanditGame, random: Generator) -> Pulls:
        spread, cells = math.log(game.arms), game.losses.size
        rate = math.sqrt(2 * spread / cells)
        bound = 2 * math.sqrt(2 * cells * spread) + (math.sqrt(2 * cells / spread) + 1) * math.log(2 / self.delta)
        return Pulls(_play(game, Tuning(rate, implicit=rate / 2), random)[0], _constant(game, bound))


@dataclass(frozen=True)
class Exp4(Bandit):
    """Exponential weights on experts who advise over the arms. Without advice, each arm has one loyal expert."""

    follows_advice: ClassVar = True
    gamma: float | None = None

    def pull(self, game: BanditGame, random: Generator) -> Pulls:
        arms, gamma, cost = self.pull_by_class(game, random, "none")
        return Pulls(arms, (math.e - 1) * gamma * (game.checkpoints - game.best_expert) + cost / gamma)

    def pull_by_class(self, game: BanditGame, random: Generator, context: str | None) -> tuple[Ints, float, float]:
        rounds, arms = game.losses.shape
        loyal = np.vstack([np.eye(arms), np.full(arms, 1 / arms)])[None] if game.advice is None else game.advice
        cost = arms * math.log(loyal.shape[1])
        gamma = min(math.sqrt(cost / ((math.e - 1) * rounds)), 1.0) if self.gamma is None else self.gamma
        require_between("gamma", gamma, 1e-9, 1)
        return (
            _play(game, Tuning(gamma / arms, False, float(gamma), on_gains=True), random, context, loyal)[0],
            gamma,
            cost,
        )


@dataclass(frozen=True)
class PhiExp4(Exp4):
    """One Exp4 for each class of a context."""

    context: str | None = None

    def pull(self, game: BanditGame, random: Generator) -> Pulls:
        return Pulls(self.pull_by_class(game, random, self.context)[0])


@dataclass(frozen=True)
class MetaExp4(Bandit):
    """Exp4 over one Φ-Exp3 for each context: by default the game's own, none, the last arm and periods 2 and 3."""

    contexts: tuple[str, ...] = ()

    def learners(self, game: BanditGame) -> tuple[str, ...]:
        return tuple(self.contexts) or (*game.contexts, "none", "arms-1", "period-2", "period-3")

    def pull(self, game: BanditGame, random: Generator) -> Pulls:
        rounds, arms = game.losses.shape
        classes, recalled = zip(*(classes_of(context, game) for context in self.learners(game)), strict=True)
        gamma = min((arms * math.log(len(classes) + 1) / rounds) ** (1 / 3), 1.0)
        master, rate = Tuning(gamma / arms, False, gamma, on_gains=True), math.sqrt(math.log(arms) / arms)
        draws = random.random(len(game.losses))
        pulled, trust = kernels.mastered(game.losses, np.column_stack(classes), np.array(recalled), rate, master, draws)
        return Pulls(pulled, trust=trust)


@dataclass(frozen=True)
class TsallisINF(Bandit):
    """Mirror descent with Tsallis' entropy. At a = ½ it is near the best on steady and on hostile losses alike."""

    a: float = 0.5

    def pull(self, game: BanditGame, random: Generator) -> Pulls:
        require_between("a", self.a, 0.01, 0.95)
        arms = kernels.tsallis(game.losses, 1 / (1 - self.a), random.random(len(game.losses)))
        return Pulls(arms, 4 * np.sqrt(game.arms * game.checkpoints) + 1 if self.a == 0.5 else None)


@dataclass(frozen=True)
class UCB(Bandit):
    """Pulls the arm with the highest mean gain + √(2 ln t/n)."""

    random: ClassVar = False

    def pull(self, game: BanditGame, random: Generator) -> Pulls:
        return Pulls(kernels.optimistic(game.losses, False))


@dataclass(frozen=True)
class KLUCB(UCB):
    """Pulls the arm with the largest q such that n kl(mean gain, q) ≤ ln t."""

    def pull(self, game: BanditGame, random: Generator) -> Pulls:
        return Pulls(kernels.optimistic(game.losses, True))


@dataclass(frozen=True)
class Thompson(Bandit):
    """Samples each arm's Beta posterior, learning from a coin tossed with the gain."""

    def pull(self, game: BanditGame, random: Generator) -> Pulls:
        return Pulls(kernels.thompson(game.losses, random))
