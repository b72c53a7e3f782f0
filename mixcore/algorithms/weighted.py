"""What algorithms with one weight per expert share: priors, rates and issuing."""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from mixcore.arrays import Bools, Floats, Ints
from mixcore.errors import require, require_between, require_choice
from mixcore.game.algorithm import Algorithm, NoBound
from mixcore.game.game import Game
from mixcore.game.steps import Board, behind_leader, forecast
from mixcore.jit import kernel, over_rows

type Prior = Literal["equal", "open", "open-log"] | tuple[float, ...]


@dataclass(frozen=True)
class Weighted(Algorithm):
    """An algorithm whose states are log weights, (T + 1, K)."""

    learns_from_issued: ClassVar = False

    def substitution_rate(self, game: Game) -> float:
        """The rate at which weights become a forecast by AA's substitution, or 0 for their weighted mean."""
        return 0.0

    def log_weights(self, states: Floats) -> Floats:
        return states

    def issue(self, game: Game, states: Floats, known: Ints) -> Floats:
        rate, log_weights = self.substitution_rate(game), self.log_weights(states)
        forecasts = np.empty((len(known), game.advice.shape[2]))

        def fill(rows: slice) -> None:
            _issue(game.board(rate, rows), _relative(log_weights, known[rows], game.present[rows]), forecasts[rows])

        over_rows(fill, len(known))
        return forecasts

    def weights(self, game: Game, states: Floats, known: Ints) -> Floats:
        return shares(self.log_weights(states), known, game.present)


def shares(log_weights: Floats, known: Ints, present: Bools) -> Floats:
    """Row `known[t]` of the weights, renormalised over those present in row t."""
    relative = _relative(log_weights, known, present)
    relative /= np.einsum("tk->t", relative)[:, None]
    return relative


def empty_states(game: Game) -> Floats:
    return np.empty((len(game.outcomes) + 1, game.experts))


def prior_weights(prior: Prior, game: Game) -> Floats:
    if prior == "equal":
        return np.full(game.experts, 1 / game.experts)
    if isinstance(prior, str):
        require_choice("prior", prior, ("equal", "open", "open-log"))
        weights = _open_ended(prior, game.present)
    else:
        weights = as_numbers("prior", prior, (game.experts,))
        require((weights > 0).all(), "prior must give every expert a weight above 0")
    return np.asarray(weights / weights.sum())


def as_numbers(argument: str, values: object, shape: tuple[int, ...]) -> Floats:
    try:
        numbers = np.array(values, dtype=float)
    except TypeError, ValueError:
        numbers = np.array(np.nan)
    require(numbers.shape == shape and np.isfinite(numbers).all(), f"{argument} must be numbers of shape {shape}")
    return numbers


def chosen_rate(eta: float | None, safe: float) -> float:
    if eta is None:
        return safe
    require_between("eta", eta, 1e-6, 100)
    return float(eta)


def safe_rate(eta: float | None, safe: float) -> float:
    """The rate, for use in a bound."""
    if (rate := chosen_rate(eta, safe)) > safe * (1 + 1e-9):
        raise NoBound(f"its rate {rate:g} is above the largest safe one, {safe:.4g}")
    return rate


def _open_ended(prior: str, present: Bools) -> Floats:
    """Mass by order of arrival. Experts who arrive together share theirs, so column order never matters."""
    arrival = np.vstack([present, np.ones(present.shape[1], dtype=bool)]).argmax(axis=0)
    before, through = (np.searchsorted(np.sort(arrival), arrival, side) for side in ("left", "right"))
    places = np.arange(len(arrival) + 1)
    remaining = 1 / (places + 1) if prior == "open" else np.log(2) / np.log(places + 2)
    return np.asarray((remaining[before] - remaining[through]) / (through - before))


def _relative(log_weights: Floats, known: Ints, present: Bools) -> Floats:
    out = np.empty(present.shape)
    _behind_leaders(log_weights, known, present, out)
    return np.exp(out, out=out)


@kernel
def _behind_leaders(log_weights: Floats, known: Ints, present: Bools, out: Floats) -> None:
    for t in range(len(out)):
        behind_leader(log_weights[np.uint64(known[t])], present[t], out[t])


@kernel
def _issue(board: Board, weights: Floats, forecasts: Floats) -> None:
    for t in range(len(weights)):
        forecast(board, t, weights[t], forecasts[t])
