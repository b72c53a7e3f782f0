"""Simulated losses that make one point each about bandits."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mixcore.arrays import Floats
from mixcore.bandits.algorithms import UCB
from mixcore.bandits.game import run_bandit


class BanditScenario(NamedTuple):
    story: str
    losses: Callable[[int], Floats]
    algorithms: tuple[str, ...]


def _coins(chances: Floats) -> Floats:
    return (np.random.default_rng(0).random(chances.shape) < chances).astype(float)


def _late_bloomer(rounds: int) -> Floats:
    chances = np.full((rounds, 2), 0.5)
    chances[: rounds // 4, 1], chances[rounds // 4 :, 1] = 0.7, 0.3
    return _coins(chances)


def _against_ucb(rounds: int) -> Floats:
    # UCB sees only its own arm, so its choices when every arm loses are its choices when only those lose.
    return np.asarray(np.eye(3)[run_bandit(UCB(), np.ones((rounds, 3)), repeats=1).arms[0]])


def _steady(rounds: int) -> Floats:
    return _coins(np.tile([0.5, 0.5, 0.3, 0.5, 0.5], (rounds, 1)))


def _periodic(rounds: int) -> Floats:
    return _coins(0.8 - 0.6 * np.eye(3)[np.arange(rounds) % 3])


BANDIT_SCENARIOS = {
    "Exp3's heavy tail": BanditScenario(
        "An arm starts badly and then becomes the best. One unlucky estimate can make Exp3 drop it for good, "
        "so a few repeats end far above the rest. Exp3-IX and Exp3.P keep every repeat close together.",
        _late_bloomer,
        ("exp3", "exp3-ix", "exp3-p"),
    ),
    "Hostile losses": BanditScenario(
        "UCB is predictable, so the losses can be written in advance to fall on whichever arm it will pull. "
        "Its regret grows in a straight line. Tsallis-INF stays beside Exp3.",
        _against_ucb,
        ("ucb", "exp3", "tsallis-inf"),
    ),
    "Steady losses": BanditScenario(
        "Each arm is a fixed coin. UCB's kin and Thompson sampling are made for this. "
        "Tsallis-INF keeps up with them without being told.",
        _steady,
        ("exp3", "tsallis-inf", "ucb", "kl-ucb", "thompson"),
    ),
    "A periodic sequence": BanditScenario(
        "The best arm repeats every three rounds. Φ-Exp3 with that period beats every single arm by far. "
        "meta-Exp4 is offered four contexts and finds the right one.",
        _periodic,
        ("exp3", "phi-exp3:context=period-3", "meta-exp4"),
    ),
}
