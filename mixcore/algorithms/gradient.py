"""Rules on the linearised regret, which compete with mixtures of experts and tune their own rates."""

import math
from dataclasses import dataclass

import numpy as np

from mixcore.algorithms.weighted import Weighted, empty_states
from mixcore.arrays import Floats
from mixcore.game.game import Game
from mixcore.game.steps import Board, forecast, weigh, weigh_logs
from mixcore.jit import kernel, step


@dataclass(frozen=True)
class MLpol(Weighted):
    """Polynomial weights with one rate per expert (Gaillard, Stoltz and van Erven): w ∝ R⁺/(V + max r²)."""

    def learn(self, game: Game) -> Floats:
        states = empty_states(game)
        _polynomial(game.board(), states)
        with np.errstate(divide="ignore"):
            return np.log(states, out=states)


@dataclass(frozen=True)
class BOA(Weighted):
    """Bernstein Online Aggregation (Wintenberger): w ∝ η exp(η Σ (r − η r²)), with one rate per expert."""

    def learn(self, game: Game) -> Floats:
        states = empty_states(game)
        _bernstein(game.board(), states)
        return states


@step
def _linearised_regret(board: Board, t: int, w: Floats, p: Floats, r: Floats) -> None:
    """r = ⟨∇ℓ(p), p − advice⟩ for the forecast p of the weights w, and 0 for the absent."""
    forecast(board, t, w, p)
    outcome = board.outcomes[t]
    for k in range(len(r)):
        r[k] = 0.0
        if not board.present[t, k]:
            continue
        if board.brier:
            for x in range(len(p)):
                r[k] += 2 * (p[x] - (x == outcome)) * (p[x] - board.advice[t, k, x])
        else:
            r[k] = (board.advice[t, k, outcome] - p[outcome]) / max(p[outcome], 1e-100)
        # An expert who agrees with the forecast must score exactly 0: the sign of rounding would decide.
        if abs(r[k]) < 1e-13:
            r[k] = 0.0


@kernel
def _polynomial(board: Board, states: Floats) -> None:
    T, K, N = board.advice.shape
    w, p, r, R, V = np.empty(K), np.empty(N), np.empty(K), np.zeros(K), np.zeros(K)
    largest = 0.0
    for t in range(T + 1):
        for k in range(K):
            states[t, k] = R[k] / (V[k] + largest) if R[k] > 0 else 0.0
        if t < T and board.outcomes[t] >= 0:
            weigh(states[t], board.present[t], w)
            _linearised_regret(board, t, w, p, r)
            for k in range(K):
                R[k] += r[k]
                V[k] += r[k] * r[k]
                largest = max(largest, r[k] * r[k])


@kernel
def _bernstein(board: Board, states: Floats) -> None:
    T, K, N = board.advice.shape
    w, p, r = np.empty(K), np.empty(N), np.empty(K)
    log_w, S, V, largest = np.zeros(K), np.zeros(K), np.zeros(K), np.zeros(K)
    for t in range(T + 1):
        for k in range(K):
            states[t, k] = log_w[k]
        if t < T and board.outcomes[t] >= 0:
            weigh_logs(log_w, board.present[t], w)
            _linearised_regret(board, t, w, p, r)
            for k in range(K):
                if r[k] != 0:
                    V[k] += r[k] * r[k]
                    largest[k] = max(largest[k], abs(r[k]))
                    rate = min(1 / (2 * largest[k]), math.sqrt(math.log(max(K, 2)) / V[k]))
                    S[k] += r[k] - rate * r[k] * r[k]
                    log_w[k] = math.log(rate) + rate * S[k]
