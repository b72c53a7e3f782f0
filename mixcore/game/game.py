"""A checked game: who said what, what happened, and what was known when."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import ArrayLike

from mixcore.arrays import Bools, Floats, Ints, as_floats
from mixcore.errors import MixcoreError, require, require_choice
from mixcore.game.losses import LOSSES, Loss
from mixcore.game.steps import Board
from mixcore.jit import kernel, over_rows, step

if TYPE_CHECKING:
    from mixcore.game.algorithm import Algorithm
    from mixcore.game.run import Run

SUM_TOLERANCE = 1e-5
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")  # how every kind of date prints


@dataclass(frozen=True)
class Context:
    """What is known of each round beside the advice; NaN where it is not."""

    league: Ints
    teams: Ints  # (T, 2): home and away
    day: Ints
    market: Floats  # (T, 3, N): forecasts from the market's best and average prices, and the experts' best
    goal_difference: Floats  # known only after the match, like the next
    closing: Floats  # (T, N): the consensus of closing prices, where the advice is early


@dataclass(frozen=True, eq=False)
class Game:
    advice: Floats  # (T, K, N)
    present: Bools  # (T, K)
    outcomes: Ints  # −1: not played
    losses: Floats  # (T, K); NaN where absent or not played
    known: Ints  # how many rounds lay behind when each was forecast
    loss: Loss
    context: Callable[[], Context] | None = None
    runs: WeakValueDictionary[Algorithm, Run] = field(default_factory=WeakValueDictionary, repr=False)
    twins: WeakValueDictionary[Algorithm, Run] = field(default_factory=WeakValueDictionary, repr=False)  # at any delay
    _gains: dict[float, Floats] = field(default_factory=dict, repr=False)

    @classmethod
    def of(
        cls,
        forecasts: ArrayLike,
        outcomes: ArrayLike,
        loss: Loss = "brier",
        days: ArrayLike | None = None,
        context: Callable[[], Context] | None = None,
    ) -> Game:
        require_choice("loss", loss, LOSSES)
        advice = _as_advice(forecasts)
        results = _as_outcomes(outcomes, len(advice), advice.shape[2])
        present, losses = np.empty(advice.shape[:2], dtype=bool), np.empty(advice.shape[:2])
        over_rows(lambda rows: _score_rows(advice, results, loss, present, losses, rows), len(advice))
        return cls(advice, present, results, losses, first_of_day(days, len(advice)), loss, context)

    def revealed(self, known: Ints) -> Game:
        """The same rounds under another delay, sharing their arrays."""
        return replace(self, known=known, runs=WeakValueDictionary())

    @property
    def experts(self) -> int:
        return int(self.advice.shape[1])

    @cached_property
    def played(self) -> Bools:
        return self.outcomes >= 0

    @cached_property
    def scored(self) -> Bools:
        """(T, K): the rounds that count towards each expert's regret."""
        return self.present & self.played[:, None]

    @cached_property
    def rounds(self) -> Ints:
        """How many rounds have been played by the end of each row."""
        return np.cumsum(self.played)

    def board(self, rate: float = 0.0, rows: slice = slice(None)) -> Board:
        """These rows for a kernel that substitutes at `rate`, or at 0 takes the weighted mean."""
        brier, advice = self.loss == "brier", self.advice[rows]
        if rate == 0 or (rate == 1 and not brier):
            gains, rate = advice, 0.0
        elif (whole := self._gains.get(rate)) is not None:
            gains = whole[rows]
        else:
            gains = _gains(advice, brier, float(rate))
            if len(advice) == len(self.advice):
                self._gains.clear()
                self._gains[rate] = gains
        return Board(advice, self.present[rows], self.outcomes[rows], self.losses[rows], brier, gains, float(rate))


def first_of_day(days: ArrayLike | None, rows: int) -> Ints:
    """For each row, the first row that has its label."""
    if days is None:
        return np.arange(rows)
    labels = np.asarray(days)
    require(labels.shape == (rows,), f"days must have one label a round, shape ({rows},), not {labels.shape}")
    if (missing := np.flatnonzero(labels != labels)).size:
        raise MixcoreError(f"days: row {missing[0]} has no label")
    starts = np.flatnonzero(np.append(True, labels[1:] != labels[:-1]))[:rows]
    firsts = labels[starts]
    if labels.dtype.kind == "O" or not (firsts[1:] > firsts[:-1]).all():
        seen: set[object] = set()
        for row, label in zip(starts, firsts, strict=True):
            if label in seen or (row and _ISO_DATE.match(str(label)) and str(label) < str(labels[row - 1])):
                raise MixcoreError(f"days: row {row} goes back to {label}; rounds must be in order of day")
            seen.add(label)
    return np.repeat(starts, np.diff(starts, append=rows))


def _as_advice(forecasts: ArrayLike) -> Floats:
    advice = as_floats("forecasts", forecasts)
    require(
        advice.ndim == 3 and advice.shape[1] >= 1 and advice.shape[2] >= 2,
        f"forecasts must have shape (rounds, experts ≥ 1, outcomes ≥ 2), not {advice.shape}",
    )
    return advice


def _as_outcomes(outcomes: ArrayLike, rows: int, choices: int) -> Ints:
    given = np.asarray(outcomes)
    require(given.shape == (rows,), f"outcomes must have shape ({rows},), one a round, not {given.shape}")
    require(given.dtype.kind in "iufb", f"outcomes must be integers, but row 0 is {given[:1].tolist()}")
    valid = (given >= -1) & (given < choices)
    if given.dtype.kind == "f":
        valid &= given == np.floor(given)
    if not valid.all():
        row = valid.argmin()
        raise MixcoreError(f"outcomes: row {row} is {given[row]}; use 0 to {choices - 1}, or -1 if not played")
    return given.astype(np.int64)


def _score_rows(advice: Floats, outcomes: Ints, loss: Loss, present: Bools, losses: Floats, rows: slice) -> None:
    block, here, out = advice[rows], present[rows], losses[rows]
    if not _check(block.ravel(), block.shape[2], here.ravel(), out.ravel()):
        row, expert = np.argwhere(~here & ~np.isnan(block).all(axis=2))[0]
        raise MixcoreError(
            f"forecasts: row {rows.start + row}, expert {expert} is {block[row, expert].tolist()}; "
            "probabilities must be at least 0 and sum to 1, or all be NaN for an absent expert"
        )
    if not here.all() and not (anyone := here.any(axis=1)).all():
        raise MixcoreError(f"forecasts: row {rows.start + anyone.argmin()} has no expert present; leave it out")
    _realise(block, outcomes[rows], loss == "brier", out)
    if loss == "log":
        # numpy's vectorised log and exp are several times faster than numba's.
        with np.errstate(divide="ignore"):
            np.negative(np.log(out, out=out), out=out)


@kernel
def _check(p: Floats, choices: int, present: Bools, squares: Floats) -> bool:
    """Whether every forecast in the flat array p is valid or blank. Fills `present` and each one's Σ p²."""
    # Told that there are three outcomes, the compiler unrolls the loop over them and vectorises the other.
    return _check_with(3, p, present, squares) if choices == 3 else _check_with(choices, p, present, squares)


@step
def _check_with(N: int, p: Floats, present: Bools, squares: Floats) -> bool:
    faults = 0
    for i in range(len(present)):
        total = size = square = 0.0
        blanks = 0
        for x in range(N):
            value = p[np.uint64(N * i + x)]  # unsigned, so that numba adds no test for a negative index
            total += value
            size += abs(value)
            square += value * value
            blanks += value != value
        present[i] = here = (abs(total - 1) <= SUM_TOLERANCE) & (size == total)
        squares[i] = square
        faults += (blanks != N) > here
    return faults == 0


@kernel
def _realise(advice: Floats, outcomes: Ints, brier: bool, out: Floats) -> None:
    """Turn each Σ p² into the Brier loss, or else into the probability of what happened."""
    for t in range(len(advice)):
        outcome, unplayed = np.uint64(max(outcomes[t], 0)), np.nan if outcomes[t] < 0 else 0.0
        for k in range(advice.shape[1]):
            said = advice[t, k, outcome] + unplayed
            out[t, k] = abs(out[t, k] - 2 * said + 1) if brier else said


def _gains(advice: Floats, brier: bool, rate: float) -> Floats:
    if not brier:
        return np.asarray(advice**rate)
    gains = np.empty_like(advice)

    def fill(rows: slice) -> None:
        _brier_exponents(advice[rows].ravel(), advice.shape[2], rate, gains[rows].ravel())
        np.exp(gains[rows], out=gains[rows])

    over_rows(fill, len(advice))
    return gains


@kernel
def _brier_exponents(p: Floats, choices: int, rate: float, out: Floats) -> None:
    if choices == 3:
        _brier_exponents_with(3, p, rate, out)
    else:
        _brier_exponents_with(choices, p, rate, out)


@step
def _brier_exponents_with(N: int, p: Floats, rate: float, out: Floats) -> None:
    for i in range(len(p) // N):
        base = 1.0
        for x in range(N):
            base += p[np.uint64(N * i + x)] ** 2
        for x in range(N):
            out[np.uint64(N * i + x)] = rate * (2 * p[np.uint64(N * i + x)] - base)
