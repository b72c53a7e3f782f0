"""The pool's inputs. Each is a push on the log probabilities, with a prior on how much it matters."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mixcore.arrays import Floats
from mixcore.blend.teams import rating_gaps, running_means
from mixcore.game.game import Context, Game

GROUPS = ("consensus", "bias", "market", "form", "price-history")
_SIDE, _DRAW = np.array([1.0, 0.0, -1.0]), np.array([0.0, 1.0, 0.0])
_FURTHEST = 1.0  # a source further than this from the base, in log probability, is more likely wrong than wise


class Features(NamedTuple):
    group: str
    values: Floats  # (T, how many, N)
    spread: float  # the prior's standard deviation
    league_spread: float = 0.0  # the same for each league's own addition


def features(game: Game, log_base: Floats, context: Context | None) -> Iterator[Features]:
    rounds, choices = log_base.shape
    football = choices == 3
    intercepts = np.array([_SIDE, _DRAW]) if football else np.eye(choices)[1:]
    # Favourite–longshot bias, and a steady lean towards one outcome.
    yield Features("bias", log_base[:, None], 0.03, 0.02)
    yield Features("bias", np.broadcast_to(intercepts, (rounds, *intercepts.shape)), 0.03, 0.02)
    yield Features("consensus", _away_from(log_base, game.advice), 0.1)
    if not football:
        return
    # Draws are priced less finely than wins: too alike across matches, whether even or lopsided.
    shape = np.column_stack([4 * log_base[:, 1], np.abs(log_base @ _SIDE)])
    yield Features("bias", (shape - _mean_so_far(shape, game))[..., None] * _DRAW, 0.03)
    if context is None:
        return
    # The best prices show where the sharpest bookmakers stand; the average adds those not in the file.
    market = _away_from(log_base, context.market)
    yield Features("market", market, 0.3)
    yield from _team_features(game, log_base, context, market @ _SIDE)


def _team_features(game: Game, log_base: Floats, context: Context, market_lean: Floats) -> Iterator[Features]:
    base, strength = np.exp(log_base), log_base @ _SIDE
    expected, goals = base @ _SIDE, np.where(game.played, context.goal_difference, np.nan)
    goals_per_edge = np.nancumsum(goals * expected) / (1 + np.nancumsum(0 * goals + expected**2))
    result, goal_surprise = 1 - game.outcomes - expected, np.clip(goals - goals_per_edge * expected, -4, 4) / 2
    move = np.log(context.closing) @ _SIDE - strength
    lean = np.where(np.isnan(context.market[..., 0]), np.nan, market_lean)
    signals = [
        # Prices chase results, which are mostly luck; goals carry more of the truth.
        ("form", result, 5, _SIDE, 0.1),
        ("form", result, 30, _SIDE, 0.1),
        ("form", goal_surprise, 10, _SIDE, 0.1),
        ("form", goal_surprise, 30, _SIDE, 0.1),
        ("form", 2 * ((game.outcomes == 1) - base[:, 1]), 10, _DRAW, 0.1),
        # Bookmakers misjudge a team for weeks on end, and sharper prices kept saying so.
        ("price-history", move, 3, _SIDE, 0.2),
        ("price-history", move, 10, _SIDE, 0.3),
        ("price-history", lean[:, 0], 10, _SIDE, 0.5),
        ("price-history", lean[:, 0], 30, _SIDE, 0.5),
        ("price-history", lean[:, 2], 30, _SIDE, 0.5),
    ]
    _, values, half_lives, patterns, _ = zip(*signals, strict=True)
    signs = np.array([1.0 if pattern is _DRAW else -1.0 for pattern in patterns])
    means = running_means(
        context.teams, game.played, game.known, np.column_stack(values), np.array(half_lives, float), signs
    )
    for mean, (group, _, _, pattern, spread) in zip(means.T, signals, strict=True):
        yield Features(group, mean[:, None, None] * pattern, spread)
    final = strength + np.nan_to_num(move)
    gaps = rating_gaps(context.teams, context.league, context.day, game.played, game.known, strength, final)
    yield Features("price-history", gaps[:, None, None] * _SIDE, 0.05)


def _away_from(log_base: Floats, forecasts: Floats) -> Floats:
    """ln forecast − ln base for each source, and 0 where it is absent."""
    with np.errstate(divide="ignore"):
        gaps = np.log(forecasts)
    gaps -= log_base[:, None]
    gaps.clip(-_FURTHEST, _FURTHEST, out=gaps)
    np.copyto(gaps, 0.0, where=np.isnan(gaps))
    return np.asarray(gaps)


def _mean_so_far(values: Floats, game: Game) -> Floats:
    """The mean over the played rows known at each row, and that row itself."""
    totals = np.vstack([np.zeros(values.shape[1]), np.cumsum(values * game.played[:, None], axis=0)])
    return np.asarray((totals[game.known] + values) / (np.append(0, game.rounds)[game.known] + 1)[:, None])
