"""A checked game: who said what, what happened, and what was known when."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import ArrayLike

from mixcore.arrays import Bools, Floats, Ints
from mixcore.errors import MixcoreError, require, require_choice
from mixcore.game.losses import LOSSES, Loss
from mixcore.game.steps import Board, loss_of
from mixcore.jit import kernel, over_rows

if TYPE_CHECKING:
    from mixcore.game.algorithm import Algorithm
    from mixcore.game.run import Run

SUM_TOLERANCE = 1e-5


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
        faults = over_rows(
            lambda start, stop: _check_and_score(
                advice, results, loss == "brier", present, losses, start, stop
            ),
            len(advice),
        )
        for row, expert in faults:
            if row >= 0:
                require(expert >= 0, f"forecasts: row {row} has no expert present; leave the row out")
                raise MixcoreError(
                    f"forecasts: row {row}, expert {expert} is {advice[row, expert].tolist()}; "
                    "probabilities must be at least 0 and sum to 1, or all be NaN for an absent expert"
                )
        return cls(advice, present, results, losses, first_of_day(days, len(advice)), loss, context)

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

    def board(self, rate: float = 0.0) -> Board:
        """The game for a kernel that substitutes at `rate`, or at 0 takes the weighted mean."""
        brier = self.loss == "brier"
        if rate == 0 or (rate == 1 and not brier):
            gains, rate = self.advice, 0.0
        elif (gains := self._gains.get(rate)) is None:  # type: ignore[assignment]
            gains = _brier_gains(self.advice, rate) if brier else self.advice**rate
            self._gains.clear()
            self._gains[rate] = gains
        return Board(self.advice, self.present, self.outcomes, self.losses, brier, gains, float(rate))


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
            dated = labels.dtype.kind == "M" or hasattr(label, "toordinal")
            if label in seen or (dated and row and label < labels[row - 1]):
                raise MixcoreError(f"days: row {row} goes back to {label}; rounds must be in order of day")
            seen.add(label)
    return np.repeat(starts, np.diff(starts, append=rows))


def _as_advice(forecasts: ArrayLike) -> Floats:
    try:
        advice = np.require(forecasts, np.float64, "CW")
    except (TypeError, ValueError) as error:
        raise MixcoreError(f"forecasts must be an array of numbers: {error}") from None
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
        raise MixcoreError(
            f"outcomes: row {row} is {given[row]}; use 0 to {choices - 1}, or -1 if not played"
        )
    return given.astype(np.int64)


@kernel
def _check_and_score(
    advice: Floats, outcomes: Ints, brier: bool, present: Bools, losses: Floats, start: int, stop: int
) -> tuple[int, int]:
    """Fill `present` and `losses`. Returns the first faulty row and expert, or −1."""
    _, K, N = advice.shape
    for t in range(start, stop):
        anyone = False
        for k in range(K):
            p = advice[t, k]
            total = size = 0.0
            for x in range(N):
                total += p[x]
                size += abs(p[x])
            here = abs(total - 1) <= SUM_TOLERANCE and size == total
            if not here:
                for x in range(N):
                    if p[x] == p[x]:
                        return t, k
            present[t, k] = here
            anyone |= here
            losses[t, k] = loss_of(p, outcomes[t], brier) if here and outcomes[t] >= 0 else np.nan
        if not anyone:
            return t, -1
    return -1, -1


def _brier_gains(advice: Floats, rate: float) -> Floats:
    gains = np.empty_like(advice)
    rows, out = advice.reshape(-1, advice.shape[2]), gains.reshape(-1, advice.shape[2])

    def fill(start: int, stop: int) -> None:
        # numpy's vectorised exp is several times faster than numba's; blocks keep its input in cache.
        for first in range(start, stop, block := 1 << 15):
            part = slice(first, min(first + block, stop))
            _brier_exponents(rows[part], rate, out[part])
            np.exp(out[part], out=out[part])

    over_rows(fill, len(rows))
    return gains


@kernel
def _brier_exponents(p: Floats, rate: float, out: Floats) -> None:
    for i in range(len(p)):
        base = 1.0
        for x in range(p.shape[1]):
            base += p[i, x] * p[i, x]
        for x in range(p.shape[1]):
            out[i, x] = rate * (2 * p[i, x] - base)
