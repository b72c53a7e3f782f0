"""AA taken apart: one round in steps, and the curves behind mixability."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from mixcore.algorithms.aggregating import AA
from mixcore.arrays import Floats
from mixcore.game.entropies import Tsallis
from mixcore.game.game import Game
from mixcore.game.losses import score
from mixcore.game.mixability import NAMED_LOSSES
from mixcore.game.run import play


class Round(NamedTuple):
    advice: Floats  # (K, N)
    weights: Floats
    losses: Floats  # (K, N): each expert's under each outcome
    generalised: Floats  # G
    forecast: Floats
    forecast_losses: Floats
    outcome: int
    updated: Floats


def one_round(game: Game, row: int) -> Round:
    """What AA does in a row where everyone is present."""
    run, outcomes = play(AA(), game), np.arange(game.advice.shape[2])
    weights, losses = run.weights[row], score(game.advice[row, :, None], outcomes, game.loss)
    after = np.exp(run.states.log_weights[row + 1] - run.states.log_weights[row + 1].max())
    mixed, own = -np.log(weights @ np.exp(-losses)), score(run.forecasts[row], outcomes, game.loss)
    return Round(
        game.advice[row], weights, losses, mixed, run.forecasts[row], own, game.outcomes[row], after / after.sum()
    )


def exponentiated_curve(loss: str, eta: float) -> pd.DataFrame:
    """exp(−η × loss) under each of two outcomes, as the forecast goes from one to the other.

    `dented` marks where the curve bends inwards, so that a mix of two forecasts lies beyond every forecast.
    """
    first = np.linspace(0.002, 0.998, 201)
    x, y = np.exp(-eta * np.array([NAMED_LOSSES[loss](np.array([p, 1 - p])) for p in first])).T
    slopes = np.diff(y) / np.diff(x)
    return pd.DataFrame(
        {
            "forecast": first,
            "first": x,
            "second": y,
            "dented": np.pad(np.diff(slopes) > 1e-7 * np.abs(slopes[1:]), 1, "edge"),
        }
    )


def tsallis_bounds(experts: int) -> pd.DataFrame:
    """GAA's regret bound for a 1-mixable loss against Tsallis' a, ending at Shannon's entropy."""
    exponents, corner, centre = np.linspace(0.1, 0.99, 90), np.eye(experts)[0], np.full(experts, 1 / experts)
    bounds = [Tsallis(a).divergence(corner, centre) / Tsallis(a).known_ratio() for a in exponents]
    return pd.DataFrame({"a": [*exponents, 1.0], "bound": [*bounds, np.log(experts)]})
