"""Errors whose message is meant for the user."""

from collections.abc import Collection
from numbers import Integral, Real


class MixcoreError(ValueError):
    """Bad input. The message names the cause."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise MixcoreError(message)


def require_choice(argument: str, value: object, choices: Collection[object]) -> None:
    require(value in tuple(choices), f"{argument} must be one of {', '.join(map(str, choices))}, not {value!r}")


def require_between(argument: str, value: object, low: float, high: float) -> None:
    require(
        isinstance(value, Real) and low <= float(value) <= high,
        f"{argument} must be a number from {low:g} to {high:g}, not {value!r}",
    )


def require_whole(argument: str, value: object, low: int, high: int) -> None:
    require(
        isinstance(value, Integral) and low <= int(value) <= high,
        f"{argument} must be a whole number from {low:,} to {high:,}, not {value!r}",
    )
