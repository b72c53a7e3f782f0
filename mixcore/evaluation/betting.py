"""The arithmetic of value: best prices, edges, Kelly stakes and drawdown."""

from typing import NamedTuple

import numpy as np

from mixcore.arrays import Floats, Ints


class Offers(NamedTuple):
    """(T, N) each: the best price after commission, who offers it, and what it is worth."""

    expert: Ints
    price: Floats  # as quoted; NaN where nobody offers one
    net: Floats
    edge: Floats


def best_offers(forecasts: Floats, prices: Floats, commissions: Floats) -> Offers:
    """`prices` is (T, K, N), NaN where it cannot be bet at. Commission is a share of winnings, one an expert."""
    net = np.fmax((prices - 1) * (1 - commissions[:, None]) + 1, 0)
    expert = net.argmax(axis=1)
    price, best = (np.take_along_axis(each, expert[:, None], axis=1)[:, 0] for each in (prices, net))
    best = np.where(best > 0, best, np.nan)
    return Offers(expert, price, best, forecasts * best - 1)


def kelly_stakes(offers: Offers, days: Ints, fraction: float, least_edge: float) -> Floats:
    """(T, N) shares of the bankroll: one outcome a match, and never more than all of it on one day.

    The outcome is the one with the largest edge² / (price − 1), which is how fast its stake grows money.

    >>> offers = best_offers(np.array([[0.55, 0.45]]), np.array([[[2.0, 1.9]]]), np.zeros(1))
    >>> kelly_stakes(offers, np.zeros(1, dtype=int), 0.25, 0).round(3)
    array([[0.025, 0.   ]])
    """
    edge = np.where(offers.edge > least_edge, offers.edge, 0)
    full = np.where(edge > 0, edge / (offers.net - 1), 0)
    stakes = fraction * full * (np.arange(edge.shape[1]) == (edge * full).argmax(axis=1)[:, None])
    day = np.unique(days, return_inverse=True)[1]
    return np.asarray(stakes / np.maximum(np.bincount(day, stakes.sum(axis=1)), 1)[day, None])


def drawdown(profit: Floats) -> Floats:
    """How far cumulative profit stands below its earlier peak, the start included."""
    return np.maximum.accumulate(np.maximum(profit, 0)) - profit
