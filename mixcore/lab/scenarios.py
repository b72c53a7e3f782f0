"""Small games, each built to show one thing. The first outcome always happens."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mixcore.arrays import Floats
from mixcore.evaluation.regret import Hindsight
from mixcore.game.game import Game
from mixcore.game.losses import Loss


class Knob(NamedTuple):
    label: str
    low: int
    high: int
    default: int


class Scenario(NamedTuple):
    story: str
    knobs: tuple[Knob, ...]
    beliefs: Callable[..., Floats]  # (T, K): each expert's probability of the first outcome
    algorithms: tuple[str, ...]
    oracle: Callable[..., Hindsight | None] = lambda *_: None

    def game(self, *settings: int, loss: Loss = "brier") -> Game:
        first = self.beliefs(*(settings or (knob.default for knob in self.knobs)))
        return Game.of(np.stack([first, 1 - first], axis=2), np.zeros(len(first), dtype=int), loss)


def _against_a_coin(*spells: tuple[float, int]) -> Floats:
    second = np.concatenate([np.full(max(rounds, 0), belief) for belief, rounds in spells])
    return np.column_stack([np.full(len(second), 0.5), second])


def _taking_turns(experts: int, leaders: list[int], spell: int) -> Floats:
    beliefs = np.random.default_rng(0).uniform(0.4, 0.6, (len(leaders) * spell, experts))
    beliefs[np.arange(len(beliefs)), np.repeat(leaders, spell)] = 0.8
    return beliefs


def _halving(experts: int, rounds: int) -> Floats:
    bit = np.arange(rounds)[:, None] % (experts - 1).bit_length()
    return np.where(np.arange(experts) >> bit & 1, 0.47, 0.53)


_PAPER = ("aa", "agaa", "meta-aa")
SCENARIOS = {
    "Example 1": Scenario(
        "From Mhammedi and Williamson. The same one of two outcomes happens every round. Expert 1 always gives it ½; "
        "expert 2 gives it ¼ for a bad spell, and ¾ after that. AGAA forgives the bad spell sooner than AA does, and "
        "with the paper's 150 rounds and spell of 50 it ends ahead of both experts.",
        (Knob("Rounds", 60, 600, 150), Knob("Bad spell", 5, 200, 50)),
        lambda rounds, spell: _against_a_coin((0.25, min(spell, rounds)), (0.75, rounds - spell)),
        _PAPER,
    ),
    "AGAA loses": Scenario(
        "Expert 2 is bad, nearly makes up for it, copies expert 1 for a long time and is then bad again. "
        "AGAA has forgiven it and pays. meta-AA stays within ln 2 of AA.",
        (Knob("Bad spell", 20, 400, 300),),
        lambda spell: _against_a_coin((0.25, spell), (0.75, spell * 7 // 5), (0.5, 6 * spell), (0.25, spell)),
        _PAPER,
    ),
    "Switching experts": Scenario(
        "A new expert leads in each spell. AA clings to past leaders; sharing a little weight lets go of them.",
        (Knob("Switches", 1, 9, 4), Knob("Rounds a spell", 20, 300, 100)),
        lambda switches, spell: _taking_turns(10, list(range(switches + 1)), spell),
        ("aa", "fixed-share", "variable-share"),
        lambda switches, _: Hindsight("switching", switches),
    ),
    "Recurring experts": Scenario(
        "Two of many experts take turns to lead. Fixed Share finds the leader afresh each time; MPP remembers both.",
        (Knob("Switches", 3, 40, 24), Knob("Experts", 4, 200, 100)),
        lambda switches, experts: _taking_turns(experts, [turn % 2 for turn in range(switches + 1)], 40),
        ("fixed-share:alpha=0.02", "mpp:alpha=0.02"),
        lambda switches, _: Hindsight("recurring", switches, 2),
    ),
    "An adversary": Scenario(
        "Each round, half the experts lean slightly the wrong way, and only one never does. "
        "Small steps around ½ leave AA no slack, so its regret climbs almost to the bound ln K.",
        (Knob("Experts", 2, 64, 8), Knob("Rounds", 50, 1000, 300)),
        _halving,
        ("aa",),
    ),
}
