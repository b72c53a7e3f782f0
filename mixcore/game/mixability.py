"""Mixability constants from their definitions (Mhammedi and Williamson, equation 5 and Corollary 17).

A loss is a name, or a function from a forecast to its loss under each outcome.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy.optimize import minimize

from mixcore.arrays import Floats
from mixcore.errors import require_choice, require_whole
from mixcore.game.entropies import Entropy, as_entropy
from mixcore.game.losses import score

type LossVector = Callable[[Floats], Floats]

NAMED_LOSSES: dict[str, LossVector] = {
    "brier": lambda p: score(p, np.arange(len(p)), "brier"),
    "log": lambda p: score(p, np.arange(len(p)), "log"),
    "rps": lambda p: score(p, np.arange(len(p)), "rps"),
    "spherical": lambda p: 1 - p / np.linalg.norm(p),
    "absolute": lambda p: 2 * (1 - p),
    "zero-one": lambda p: 1.0 * (np.arange(len(p)) != p.argmax()),
}

# Infima are sought over softmax(logits) with logits within ±_REACH, so very near the boundary too.
_REACH = 9.0
_NEGLIGIBLE = 1e-4


def support_loss(loss: str | LossVector, p: ArrayLike) -> Floats:
    """The proper loss with the same Bayes risk (Theorem 4): the loss of the best action under p.

    >>> support_loss("absolute", [0.7, 0.3]).round(6)
    array([0., 2.])
    """
    belief = np.asarray(p, dtype=float)
    return _support(_vector(loss), len(belief))(belief)


def bayes_risk(loss: str | LossVector, p: ArrayLike) -> float:
    """The least expected loss when outcomes follow p."""
    return _expected(np.asarray(p, dtype=float), support_loss(loss, p))


@lru_cache(maxsize=64)
def mixability_constant(loss: str | LossVector, outcomes: int = 3) -> float:
    """The largest rate at which AA has constant regret; 0 if the loss is not mixable.

    >>> round(mixability_constant("spherical", outcomes=2) ** 2, 3)
    2.0
    """
    require_whole("outcomes", outcomes, 2, 10)
    support = _support(_vector(loss), outcomes)
    if _jumps(support, outcomes):
        return 0.0

    def flatness(p: Floats) -> float:
        # The support loss is the gradient of the Bayes risk, so its differences give the Hessian.
        # Log loss has Hessian −diag(1/p), which the directions below turn into −identity.
        directions = _tangents(p)
        h = 1e-3 * np.sqrt(p.min())
        hessian = np.array([(support(p - h * u) - support(p + h * u)) / (2 * h) for u in directions])
        curvature = hessian @ directions.T
        return 1 / max(float(np.linalg.eigvalsh((curvature + curvature.T) / 2)[-1]), 1e-12)

    return _infimum(flatness, outcomes)


@lru_cache(maxsize=64)
def entropy_ratio(entropy: Entropy, experts: int) -> float:
    """inf λ_min(HΦ · HS⁻¹): the share of a loss's constant that is left under this entropy."""

    def curvature(q: Floats) -> float:
        directions = _tangents(q)
        return float(np.linalg.eigvalsh(directions * entropy.curvature(q) @ directions.T)[0])

    # No search gets near enough to a corner to see a ratio that fades slowly, as for φ = q^1.1.
    if not 1e-120 * entropy.curvature(1e-120) > _NEGLIGIBLE:
        return 0.0
    # A face of the simplex is in its closure, and small faces are searched more surely than large ones.
    return min(_infimum(curvature, size) for size in {2, min(max(experts, 2), 3), min(max(experts, 2), 8)})


def generalised_constant(loss: str | LossVector, entropy: Entropy | str, experts: int = 2, outcomes: int = 3) -> float:
    """The largest safe rate of the generalised algorithm; 0 if the pair is not mixable."""
    return mixability_constant(loss, outcomes) * entropy_ratio(as_entropy(entropy), experts)


def is_mixable(loss: str | LossVector, entropy: Entropy | str = "shannon", experts: int = 2, outcomes: int = 3) -> bool:
    return generalised_constant(loss, entropy, experts, outcomes) > 0


def regret_bound(loss: str | LossVector, entropy: Entropy | str, experts: int, outcomes: int = 3) -> float:
    """D(e, equal prior) over the generalised constant; inf if the pair is not mixable."""
    rate = generalised_constant(loss, entropy, experts, outcomes)
    distance = as_entropy(entropy).divergence(np.eye(experts)[0], np.full(experts, 1 / experts))
    return distance / rate if rate else np.inf


def _vector(loss: str | LossVector) -> LossVector:
    if callable(loss):
        return lambda p: np.asarray(loss(p), dtype=float)
    require_choice("loss", loss, NAMED_LOSSES)
    return NAMED_LOSSES[loss]


def _expected(p: Floats, losses: Floats) -> float:
    return float(p[p > 0] @ losses[p > 0])


def _softmax(logits: Floats) -> Floats:
    weights = np.exp(np.append(logits, 0.0))
    return np.asarray(weights / weights.sum())


def _tangents(p: Floats) -> Floats:
    """Directions along the simplex that are orthonormal in the metric diag(1/p)."""
    return np.asarray(np.linalg.svd(np.sqrt(p)[None])[2][1:] * np.sqrt(p))


def _support(loss: LossVector, outcomes: int) -> LossVector:
    def best_response(p: Floats) -> Floats:
        def risk(logits: Floats) -> float:
            return _expected(p, loss(_softmax(logits)))

        found = minimize(risk, np.zeros(outcomes - 1), method="L-BFGS-B", jac="3-point", tol=1e-14)
        with np.errstate(all="ignore"):
            vectors = [loss(action) for action in (p, *np.eye(outcomes), _softmax(found.x.clip(-600, 600)))]
            return min(vectors, key=lambda losses: np.nan_to_num(_expected(p, losses), nan=np.inf))

    probes = np.random.default_rng(0).dirichlet(np.ones(outcomes), 8)
    with np.errstate(all="ignore"):
        proper = all(_expected(p, loss(p) - best_response(p)) < 1e-9 for p in probes)
    return loss if proper else best_response


def _jumps(support: LossVector, outcomes: int) -> bool:
    """Whether the Bayes risk has a kink, found by halving each edge towards its steepest change."""
    corners = 0.9 * np.eye(outcomes) + 0.1 * _softmax(np.linspace(0.1, 0.4, outcomes - 1))
    for low, high in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        for _ in range(24):
            middle = (low + high) / 2
            left, right = (np.abs(support(middle) - support(end)).max() for end in (low, high))
            low, high = (low, middle) if left > right else (middle, high)
        if max(left, right) > 1e-3:
            return True
    return False


def _infimum(function: Callable[[Floats], float], size: int) -> float:
    def on_logits(logits: Floats) -> float:
        return function(_softmax(logits))

    random = np.random.default_rng(0)
    starts = np.vstack([random.uniform(-reach, reach, (25, size - 1)) for reach in (1, _REACH)])
    bounds = [(-1.4 * _REACH, 1.4 * _REACH)] * (size - 1)
    least = min(
        float(minimize(on_logits, start, method="Nelder-Mead", bounds=bounds, tol=1e-8).fun)
        for start in sorted(starts, key=on_logits)[:2]
    )
    return float(f"{least:.6g}") if least > _NEGLIGIBLE else 0.0
