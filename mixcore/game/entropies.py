"""Separable entropies Φ(q) = Σ φ(qᵢ), the regularisers of the generalised aggregating algorithm."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
lazy from scipy.optimize import brentq

from mixcore.arrays import Floats
from mixcore.errors import require, require_between, require_choice
from mixcore.game.steps import FLOOR, LOG_FLOOR


class Entropy(ABC):
    @abstractmethod
    def term(self, q: Any) -> Any:
        """φ, elementwise."""

    def slope(self, q: Any) -> Any:
        """φ′, by a complex step, which is exact to rounding."""
        nudge = np.maximum(q * 1e-20, 1e-308)
        return np.imag(self.term(q + 1j * nudge)) / nudge

    def curvature(self, q: Any) -> Any:
        """φ″."""
        return (self.slope(q * (1 + 1e-5)) - self.slope(q * (1 - 1e-5))) / (2e-5 * q)

    def known_ratio(self) -> float | None:
        """The largest safe rate as a share of the loss's own constant, where it has a closed form."""
        return None

    def divergence(self, target: Floats, start: Floats) -> float:
        """The Bregman divergence D(target, start)."""
        target, start = np.maximum(target, FLOOR), np.maximum(start, FLOOR)
        return float(np.sum(self.term(target) - self.term(start) - self.slope(start) * (target - start)))

    def dual(self, z: float) -> tuple[float, float, float]:
        """φ*(z), the weight q whose slope is z, and dq/dz."""
        if z <= self.slope(1e-280):
            return -float(self.term(FLOOR)), 0.0, 0.0
        q = math.exp(brentq(lambda u: self.slope(math.exp(u)) - z, LOG_FLOOR, 1e-9, xtol=1e-15))
        return q * z - float(self.term(q)), q, 1 / float(self.curvature(q))


@dataclass(frozen=True)
class Shannon(Entropy):
    """Σ q ln q. With it the generalised algorithm is AA."""

    def term(self, q: Any) -> Any:
        return q * np.log(q)

    def known_ratio(self) -> float:
        return 1.0


@dataclass(frozen=True)
class Tsallis(Entropy):
    """(Σ qᵃ − 1)/(a − 1), which tends to Shannon's entropy as a tends to 1."""

    a: float = 0.5

    def __post_init__(self) -> None:
        require_between("a", self.a, 0.01, 0.999)

    def term(self, q: Any) -> Any:
        return q**self.a / (self.a - 1)

    def known_ratio(self) -> float:
        return float(self.a * 2 ** (1 - self.a))


@dataclass(frozen=True)
class Quadratic(Entropy):
    """½ Σ q², which can mix no loss."""

    def term(self, q: Any) -> Any:
        return q * q / 2


@dataclass(frozen=True)
class Separable(Entropy):
    """Your own entropy Σ φ(qᵢ). Write φ with numpy's functions, or also give its derivative.

    >>> round(float(Separable(lambda q: -np.log(q)).slope(0.25)), 9)
    -4.0
    """

    phi: Callable[[Any], Any]
    derivative: Callable[[Any], Any] | None = None

    def __post_init__(self) -> None:
        require(
            self.derivative or np.iscomplexobj(self.phi(np.array([0.5 + 1e-20j]))),
            "phi does not take complex numbers, so its derivative must be given too",
        )

    def term(self, q: Any) -> Any:
        return self.phi(q)

    def slope(self, q: Any) -> Any:
        return self.derivative(q) if self.derivative else super().slope(q)


def as_entropy(entropy: Entropy | str, a: float | None = None) -> Entropy:
    """An entropy from itself or its name. Giving the exponent `a` asks for Tsallis'."""
    if a is not None:
        require(entropy in ("tsallis", "shannon"), f"a is Tsallis' exponent, and does not apply to {entropy}")
        return Tsallis(a)
    if isinstance(entropy, Entropy):
        return entropy
    named = {"shannon": Shannon(), "tsallis": Tsallis(), "quadratic": Quadratic()}
    require_choice("entropy", entropy, named)
    return named[entropy]
