"""Numbers and comparisons in plain words."""

import math
from collections.abc import Sequence

from mixcore.evaluation.intervals import Estimate

LOSS_NAMES = {"brier": "Brier loss", "log": "log loss"}
INFINITE = "infinite loss"
NOT_COMPARABLE = (
    "cannot be compared in log loss, as a result was given probability 0 and that costs infinitely much;"
    " Brier loss can compare them"
)


def listed(names: Sequence[str]) -> str:
    """
    >>> listed(["AA", "AGAA", "meta-AA"])
    'AA, AGAA and meta-AA'
    """
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def small(value: float) -> str:
    """Two significant digits, without an exponent.

    >>> small(-0.0000573), small(0.25)
    ('−0.000057', '+0.25')
    """
    if not value or not math.isfinite(value):
        return "0" if value == 0 else str(value)
    return f"{value:+.{min(max(1 - math.floor(math.log10(abs(value))), 0), 12)}f}".replace("-", "−")


def percent(value: float) -> str:
    return "–" if math.isnan(value) else f"{value:+.1%}".replace("-", "−")


def with_interval(estimate: Estimate) -> str:
    if math.isnan(estimate.low):
        return f"{small(estimate.value)} a match, with too few match days for an interval"
    return f"{small(estimate.value)} a match, 95% interval {small(estimate.low)} to {small(estimate.high)}"


def about(count: float) -> str:
    """
    >>> about(12_345.6), about(3.2e9)
    ('about 12,000', 'over 100 million')
    """
    return "over 100 million" if count > 1e8 else f"about {float(f'{count:.2g}'):,.0f}"


def finding(estimate: Estimate) -> str:
    """For a difference in loss, where lower is better."""
    if estimate.infinite:
        return INFINITE
    if math.isnan(estimate.low):
        return "too few matches"
    if not estimate.measurable:
        return "no measurable difference"
    return "better" if estimate.value < 0 else "worse"


def columns(estimate: Estimate) -> dict[str, float | str]:
    return {
        "matches": estimate.matches,
        "difference": estimate.value,
        "low": estimate.low,
        "high": estimate.high,
        "finding": finding(estimate),
    }
