"""Scoring rules."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from mixcore.arrays import Floats
from mixcore.errors import require, require_choice

type Loss = Literal["brier", "log"]
type Score = Literal["brier", "log", "rps"]

LOSSES: tuple[Loss, ...] = ("brier", "log")
SCORES: dict[Score, str] = {"brier": "Brier", "log": "Log loss", "rps": "RPS"}

# The largest rate at which AA's substitution exists, and at which the weighted mean is as good.
MIXABILITY: dict[Loss, float] = {"brier": 1.0, "log": 1.0}
EXP_CONCAVITY: dict[Loss, float] = {"brier": 0.25, "log": 1.0}


def score(forecasts: ArrayLike, outcomes: ArrayLike, rule: Score = "brier") -> Floats:
    """The loss of each forecast (last axis) given its outcome; NaN where the outcome is −1.

    Brier is Σ (pᵢ − [i = x])², log is −ln pₓ, and RPS is Brier on cumulative probabilities over N − 1.

    >>> [round(float(score([0.5, 0.3, 0.2], 0, rule)), 3) for rule in ("brier", "log", "rps")]
    [0.38, 0.693, 0.145]
    """
    require_choice("rule", rule, SCORES)
    p, x = np.asarray(forecasts, dtype=float), np.asarray(outcomes)
    known = (x >= -1) & (x < p.shape[-1])
    require(known.all(), f"outcomes must be 0 to {p.shape[-1] - 1}, or -1 if not played, not {x[~known][:1].tolist()}")
    happened = np.arange(p.shape[-1]) == x[..., None]
    if rule == "log":
        with np.errstate(divide="ignore"):
            losses = -np.log(np.einsum("...i,...i", p, happened.astype(float)))
    else:
        miss = p - happened
        if rule == "rps":
            miss = miss @ np.triu(np.ones((p.shape[-1],) * 2))[:, :-1] / np.sqrt(p.shape[-1] - 1)
        losses = np.einsum("...i,...i", miss, miss)
    return np.where(x >= 0, losses, np.nan)
