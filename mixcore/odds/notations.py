"""Three numbers as decimal prices, whether they were written as such, as American odds or as probabilities."""

from typing import NamedTuple

import numpy as np

from mixcore.arrays import Bools, Floats
from mixcore.odds.margins import LEAST_BOOK, usable

LEAST_SUMMARY_BOOK = 0.8  # the best prices across a market can sum to well under 1
_PROBABILITY_TOLERANCE = 0.02 + 1e-9


class Reading(NamedTuple):
    prices: Floats
    usable: Bools
    is_model: bool


def as_prices(numbers: Floats, sound: Bools, summary: bool) -> Reading:
    """One source's filled rows, of which the `sound` ones are usable as decimal prices."""
    if sound.all():
        return Reading(numbers, sound, False)
    with np.errstate(all="ignore"):
        if 2 * sound.sum() < len(sound) and (reading := _as_probabilities(numbers)):
            return reading
        rows = np.flatnonzero(~sound)
        odds = np.where(numbers[rows] == 2, 100, numbers[rows])  # "evens"
        american = ((np.abs(odds) >= 100) & np.isfinite(odds)).all(axis=1)
        prices, sound = numbers.copy(), sound.copy()
        prices[rows[american]] = 1 + np.where(odds > 0, odds / 100, -100 / odds)[american]
    sound[rows] = usable(prices[rows], LEAST_SUMMARY_BOOK if summary else LEAST_BOOK)
    return Reading(prices, sound, False)


def _as_probabilities(numbers: Floats) -> Reading | None:
    total = numbers.sum(axis=1)
    error = np.abs(total / np.where(total > 10, 100, 1) - 1)
    if 2 * ((numbers >= 0).all(axis=1) & (error < 0.3)).sum() < len(numbers):
        return None
    good = (numbers > 1e-300).all(axis=1) & (error <= _PROBABILITY_TOLERANCE)
    # A near-certain outcome must keep a price above 1, which rounding could take from it.
    prices = np.maximum(total[:, None] / numbers, 1 + 1e-15)
    return Reading(np.where(good[:, None], prices, numbers), good, True)
