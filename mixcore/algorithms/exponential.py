"""Exponential weights on cumulative loss: the plain mean, EWA, and the recursion behind AA and AGAA."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mixcore.algorithms.weighted import Prior, Weighted, chosen_rate, empty_states, prior_weights
from mixcore.arrays import Floats
from mixcore.errors import require_choice, require_whole
from mixcore.game.algorithm import NoBound
from mixcore.game.game import Game
from mixcore.game.losses import EXP_CONCAVITY
from mixcore.game.run import Run
from mixcore.game.steps import Board, anyone_absent, charge, correct, forecast, loss_of, weigh_logs
from mixcore.jit import kernel


@dataclass(frozen=True)
class Mean(Weighted):
    """The plain average of the experts present."""

    def learn(self, game: Game) -> Floats:
        return np.zeros((len(game.outcomes) + 1, game.experts))

    def bound(self, run: Run) -> Floats:
        raise NoBound("it does not learn")


@dataclass(frozen=True)
class EWA(Weighted):
    """The weighted mean with w ∝ exp(−η × cumulative loss).

    `eta` is a number, "horizon" for √(8 ln K / horizon), "anytime" for √(8 ln K / t), or by default the
    largest rate at which the loss is exp-concave. The two named rates apply to Brier loss halved.
    """

    eta: float | Literal["horizon", "anytime"] | None = None
    horizon: int | None = None
    prior: Prior = "equal"

    def rate(self, game: Game) -> float:
        if not isinstance(self.eta, str):
            return chosen_rate(self.eta, EXP_CONCAVITY[game.loss])
        require_choice("eta", self.eta, ("horizon", "anytime"))
        horizon = max(len(game.outcomes), 1) if self.horizon is None else self.horizon
        require_whole("horizon", horizon, 1, 10**12)
        rate = math.sqrt(8 * math.log(max(game.experts, 2)) / (horizon if self.eta == "horizon" else 1))
        return rate / 2 if game.loss == "brier" else rate

    def learn(self, game: Game) -> Floats:
        states, log_prior = empty_states(game), np.log(prior_weights(self.prior, game))
        learn_weights(game.board(), log_prior, self.rate(game), self.eta == "anytime", 0.0, states[:0], states)
        return states

    def bound(self, run: Run) -> Floats:
        game, rate = run.game, self.rate(run.game)
        surprise, rounds = -np.log(prior_weights(self.prior, game)), game.rounds[:, None]
        if self.eta != "anytime" and rate <= EXP_CONCAVITY[game.loss]:
            return surprise / rate
        if game.loss == "log":
            raise NoBound("log loss is unbounded, so only a fixed rate of at most 1 has a guarantee")
        if self.eta == "anytime":
            if self.prior != "equal":
                raise NoBound("the anytime guarantee needs the equal prior")
            return np.asarray(2 * np.sqrt(surprise / 2) * (2 * np.sqrt(rounds) + 1))
        # Brier loss lies in [0, 2], so these are the bounds for its half at twice the rate, doubled.
        shrink = -math.expm1(-2 * rate)
        small_loss = (2 * rate / shrink - 1) * run.charged.cumsum(axis=0) + 2 * surprise / shrink
        return np.asarray(np.minimum(surprise / rate + rate * rounds / 2, small_loss))


@kernel
def learn_weights(
    board: Board, log_prior: Floats, rate: float, anytime: bool, alpha: float, v: Floats, states: Floats
) -> None:
    """log w = log prior − rate × Σ (loss + correction). The correction is α's, plus v if that has rows."""
    T, K, N = board.advice.shape
    w, p, charged = np.empty(K), np.empty(N), np.empty(K)
    behind, totals = np.zeros(K), np.zeros(K)
    n, now = 0, rate
    for t in range(T + 1):
        for k in range(K):
            states[t, k] = log_prior[k] - now * behind[k]
        if t == T or board.outcomes[t] < 0:
            continue
        n += 1
        own = 0.0
        if anyone_absent(board.present[t]):
            weigh_logs(states[t], board.present[t], w)
            forecast(board, t, w, p)
            own = loss_of(p, board.outcomes[t], board.brier)
        charge(board, t, own, charged)
        if (alpha or len(v)) and own < math.inf:
            correct(charged, totals, alpha / n, v, t)
        for k in range(K):
            behind[k] += charged[k]
        # Counting from the leader keeps the sums small, and so exact over millions of rounds.
        if n % 64 == 0:
            lead = math.inf
            for k in range(K):
                lead = min(lead, behind[k])
            for k in range(K if lead < math.inf else 0):
                behind[k] -= lead
        if anytime:
            now = rate / math.sqrt(n + 1)
