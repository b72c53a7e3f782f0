"""p ∝ exp(ln base + Xw), with w learned by an extended Kalman filter.

Weights are one shared block plus a small block for each league. Blocks are taken as independent,
so the cost of a round does not depend on the number of leagues.
"""

import math

import numpy as np

from mixcore.arrays import Floats, Ints
from mixcore.game.steps import normalise
from mixcore.jit import kernel, step

DRIFT = 1e-6  # the share of its prior variance that each weight regains every round


@step
def _apply(matrix: Floats, vector: Floats, out: Floats) -> float:
    """out = matrix · vector for a symmetric matrix, skipping zeros. Returns vector · out."""
    for i in range(len(out)):
        out[i] = 0.0
    for j in range(len(out)):
        if vector[j] != 0:
            for i in range(len(out)):
                out[i] += matrix[j, i] * vector[j]
    total = 0.0
    for i in range(len(out)):
        total += out[i] * vector[i]
    return total


@step
def _shrink(covariance: Floats, v: Floats, scale: float) -> None:
    for j in range(len(v)):
        share = v[j] / scale
        for i in range(len(v)):
            covariance[j, i] -= share * v[i]


@step
def _pooled(log_base: Floats, X: np.ndarray, shared: Floats, own: Floats, p: Floats) -> None:
    for x in range(len(p)):
        push = 0.0
        for f in range(len(shared)):
            push += X[f, x] * (shared[f] + own[f] if f < len(own) else shared[f])
        p[x] = math.exp(log_base[x] + min(max(push, -50.0), 50.0))
    normalise(p)


@kernel
def pool(
    log_base: Floats,
    X: np.ndarray,
    group: Ints,
    variance: Floats,
    league_variance: Floats,
    league: Ints,
    outcomes: Ints,
    known: Ints,
    pushes: Floats,
) -> Floats:
    """The pool's forecasts. X is (T, F, N), and its first features have league weights too.

    `pushes` (T, groups, N) gains each group's part of Xw.
    """
    T, F, N = X.shape
    L, leagues = len(league_variance), league.max() + 1
    w, P = np.zeros(F), np.zeros((F, F))
    league_w, league_P = np.zeros((leagues, L)), np.zeros((leagues, L, L))
    for f in range(F):
        P[f, f] = variance[f]
    for each in range(leagues):
        for f in range(L):
            league_P[each, f, f] = league_variance[f]
    out, p = np.empty((T, N)), np.empty(N)
    mean, u, v, league_v = np.empty(F), np.empty(F), np.empty(F), np.empty(L)
    seen = 0
    for t in range(T):
        for past in range(seen, known[t]):
            if outcomes[past] < 0:
                continue
            own, own_P, row = league_w[league[past]], league_P[league[past]], X[past]
            _pooled(log_base[past], row, w, own, p)
            for f in range(F):
                P[f, f] += DRIFT * variance[f]
                mean[f] = row[f, N - 1]
            for f in range(L):
                own_P[f, f] += DRIFT * league_variance[f]
            # The covariance of X under p is a sum of N − 1 rank-one terms: each outcome against those after it.
            rest = p[N - 1]
            for x in range(N - 2, -1, -1):
                share = p[x] / (p[x] + rest)
                size = math.sqrt(share * rest)
                for f in range(F):
                    gap = row[f, x] - mean[f]
                    u[f] = size * gap
                    mean[f] += share * gap
                rest += p[x]
                scale = 1 + _apply(P, u, v) + _apply(own_P, u, league_v)
                _shrink(P, v, scale)
                _shrink(own_P, league_v, scale)
            for f in range(F):
                u[f] = row[f, outcomes[past]] - mean[f]
            _apply(P, u, v)
            _apply(own_P, u, league_v)
            for f in range(F):
                w[f] += v[f]
            for f in range(L):
                own[f] += league_v[f]
        seen = known[t]
        own = league_w[league[t]]
        _pooled(log_base[t], X[t], w, own, out[t])
        for f in range(F):
            for x in range(N):
                pushes[t, group[f], x] += X[t, f, x] * (w[f] + own[f] if f < L else w[f])
    return out
