"""The aggregating algorithm, with any entropy, and its adaptive form (Mhammedi and Williamson)."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

import numpy as np

from mixcore.algorithms.exponential import learn_weights
from mixcore.algorithms.weighted import (
    Prior,
    Weighted,
    as_numbers,
    chosen_rate,
    empty_states,
    prior_weights,
    safe_rate,
    shares,
)
from mixcore.arrays import Floats, Ints
from mixcore.errors import require, require_between
from mixcore.game.entropies import Entropy, Shannon, as_entropy
from mixcore.game.game import Game
from mixcore.game.losses import MIXABILITY
from mixcore.game.mixability import entropy_ratio
from mixcore.game.run import Run
from mixcore.jit import over_rows
lazy import mixcore.algorithms.mirror as mirror


class States(NamedTuple):
    log_weights: Floats
    slopes: Floats | None = None  # φ′ of the weights, for entropies other than Shannon's


@dataclass(frozen=True)
class AA(Weighted):
    """Vovk's Aggregating Algorithm. Regret to each expert is at most ln(1/prior)/η.

    It mixes exp(−η × loss) for every outcome and forecasts the substitution of that mix.
    By default η is the largest safe rate.
    """

    _: KW_ONLY
    eta: float | None = None
    prior: Prior = "equal"

    def regulariser(self) -> Entropy:
        return Shannon()

    def correction(self, game: Game) -> tuple[float, Floats]:
        """α, and the user's own vectors or an array of no rows."""
        return 0.0, np.empty((0, game.experts))

    def largest_safe_rate(self, game: Game) -> float:
        entropy = self.regulariser()
        ratio = entropy.known_ratio() or entropy_ratio(entropy, game.experts)
        require(
            ratio > 0,
            "this entropy cannot mix any loss: somewhere on the simplex it is far less curved than "
            "Shannon's entropy S, so ηΦ − S is convex for no rate η",
        )
        return MIXABILITY[game.loss] * ratio

    def substitution_rate(self, game: Game) -> float:
        return chosen_rate(self.eta, self.largest_safe_rate(game))

    def log_weights(self, states: Any) -> Floats:
        return np.asarray(states.log_weights)

    def learn(self, game: Game) -> States:
        entropy, rate, prior = self.regulariser(), self.substitution_rate(game), prior_weights(self.prior, game)
        alpha, corrections = self.correction(game)
        # Learning needs the learner's own forecasts only to charge the absent.
        states, board = empty_states(game), game.board(0 if game.present.all() else rate)
        if entropy == Shannon():
            learn_weights(board, np.log(prior), rate, False, alpha, corrections, states)
            return States(states)
        slopes = empty_states(game)
        states[0], slopes[0] = prior, entropy.slope(prior)
        learn, solver = mirror.solver(mirror.learn_slopes, entropy, rate, game.experts)
        learn(solver, board, alpha, corrections, slopes, states)
        with np.errstate(divide="ignore"):
            return States(np.log(states, out=states), slopes)

    def generalised_prediction(self, game: Game, slopes: Floats, known: Ints) -> Floats:
        """(T, N): Mix of the experts' losses under each outcome, from the slopes φ′ of their weights."""
        rate, out = self.substitution_rate(game), np.empty((len(known), game.advice.shape[2]))
        predict, solver = mirror.solver(mirror.predict, self.regulariser(), rate, game.experts)
        over_rows(lambda rows: predict(solver, game.board(rate, rows), slopes, known[rows], out[rows]), len(known))
        return out

    def issue(self, game: Game, states: Any, known: Ints) -> Floats:
        if states.slopes is None:
            return super().issue(game, states, known)
        forecasts = self.generalised_prediction(game, states.slopes, known)
        mirror.substitute_rows(forecasts, game.loss == "brier")
        return forecasts

    def bound(self, run: Run) -> Floats:
        game, (alpha, v) = run.game, self.correction(run.game)
        rate, prior = safe_rate(self.eta, self.largest_safe_rate(game)), prior_weights(self.prior, game)
        bound: Floats = (
            np.array([self.regulariser().divergence(expert, prior) for expert in np.eye(game.experts)]) / rate
        )
        if alpha:
            v = run.charged
            np.cumsum(v, axis=0, out=v)
            v[np.isinf(v)] = 0
            v *= (-alpha * game.played / np.maximum(game.rounds, 1))[:, None]
        elif not len(v):
            return bound
        # Theorem 19: each update but the last adds v − ⟨v, q⟩, with q the weights after it.
        gaps = v - np.einsum("tk,tk->t", v, _posteriors(run.states.log_weights[1:]))[:, None]
        total = np.cumsum(gaps, axis=0)
        total -= gaps
        total += bound
        return np.asarray(total)


@dataclass(frozen=True)
class GAA(AA):
    """The Generalised Aggregating Algorithm: AA with another entropy. `a` is Tsallis' exponent."""

    entropy: Entropy | str = "tsallis"
    a: float | None = None

    def regulariser(self) -> Entropy:
        return as_entropy(self.entropy, self.a)

    def mixture_bound(self, run: Run, mixture: Floats) -> float:
        """The match-by-match bound on final regret to a fixed mixture of the experts' losses."""
        game, entropy = run.game, self.regulariser()
        start, end = prior_weights(self.prior, game), _posteriors(run.states.log_weights[-1:])[0]
        progress = entropy.divergence(mixture, start) - entropy.divergence(mixture, end)
        return progress / safe_rate(self.eta, self.largest_safe_rate(game))


@dataclass(frozen=True)
class AGAA(AA):
    """The Adaptive GAA: each update also charges v = −α × the expert's mean loss so far.

    `corrections`, one row a round and one column an expert, replaces that v with your own.
    """

    alpha: float = 0.125
    entropy: Entropy | str = "shannon"
    a: float | None = None
    corrections: tuple[tuple[float, ...], ...] | None = None

    def regulariser(self) -> Entropy:
        return as_entropy(self.entropy, self.a)

    def correction(self, game: Game) -> tuple[float, Floats]:
        if self.corrections is not None:
            return 0.0, as_numbers("corrections", self.corrections, game.present.shape) * game.played[:, None]
        require_between("alpha", self.alpha, -100, 100)
        return float(self.alpha), np.empty((0, game.experts))


def _posteriors(log_weights: Floats) -> Floats:
    return shares(log_weights, np.arange(len(log_weights)), np.ones(log_weights.shape, dtype=bool))
