"""Each kernel against a plain, slow transcription of its formula."""

from itertools import combinations, product

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import brentq, minimize

import mixcore as mc
from mixcore.algorithms.mixtures import simplex_grid
from mixcore.game.game import Game
from tests.making import random_game

K, ALPHA = 4, 0.07
THETA = np.random.default_rng(0).dirichlet(np.ones(K), K)
pytestmark = pytest.mark.parametrize("loss", ["brier", "log"])


def ell(p, x, loss):
    return ((p - np.eye(3)[x]) ** 2).sum(axis=-1) if loss == "brier" else -np.log(p[..., x])


def substitution(g, loss):
    if loss == "log":
        return np.exp(-g) / np.exp(-g).sum()
    s = brentq(lambda s: np.maximum(s - g, 0).sum() - 2, g.min(), g.min() + 3, xtol=1e-14)
    return np.maximum(s - g, 0) / 2


def transcribe(update, loss, mean=False):
    """Play a game with weights that `update(w, past)` gives after each round."""
    forecasts, outcomes, _ = game = random_game(5, unplayed=0)
    w, past, issued = np.full(K, 1 / K), [], []
    for advice, x in zip(forecasts, outcomes, strict=True):
        here = ~np.isnan(advice[:, 0])
        share = w[here] / w[here].sum() if w[here].sum() else np.full(here.sum(), 1 / here.sum())
        g = np.array([-np.log(share @ np.exp(-ell(advice[here], y, loss))) for y in range(3)])
        p = share @ advice[here] if mean else substitution(g, loss)
        filled = np.where(here[:, None], advice, p)
        gradient = 2 * (p - np.eye(3)[x]) if loss == "brier" else -np.eye(3)[x] / p
        past.append(
            {"losses": ell(filled, x, loss), "r": ((p - filled) @ gradient).round(13), "advice": filled, "x": x}
        )
        past[-1]["posterior"] = w * np.exp(-past[-1]["losses"]) / (w @ np.exp(-past[-1]["losses"]))
        w = update(w, {key: np.array([each[key] for each in past]) for key in past[0]})
        issued.append(p)
    return game[:2], np.array(issued)


def variable_share(w, past):
    given = past["posterior"][-1] * (1 - (1 - ALPHA) ** past["losses"][-1])
    return past["posterior"][-1] - given + (given.sum() - given) / (K - 1)


def mpp(w, past):
    return (1 - ALPHA) * past["posterior"][-1] + ALPHA * np.mean([np.full(K, 1 / K), *past["posterior"][:-1]], axis=0)


@pytest.mark.parametrize(
    ("algorithm", "update"),
    [
        (mc.AA(), lambda w, past: past["posterior"][-1]),
        (mc.AGAA(ALPHA), lambda w, past: past["posterior"][-1] * np.exp(ALPHA * past["losses"].mean(axis=0))),
        (mc.AGAA(corrections=np.tile(THETA[0], (60, 1))), lambda w, past: past["posterior"][-1] * np.exp(-THETA[0])),
        (mc.FixedShare(ALPHA), lambda w, past: past["posterior"][-1] @ ((1 - ALPHA) * np.eye(K) + ALPHA / K)),
        (mc.MarkovHedge(transition=THETA), lambda w, past: past["posterior"][-1] @ THETA),
        (
            mc.MarkovHedge(ALPHA),
            lambda w, past: past["posterior"][-1] @ np.where(np.eye(K), 1 - ALPHA, ALPHA / (K - 1)),
        ),
        (mc.VariableShare(ALPHA), variable_share),
        (mc.MPP(ALPHA), mpp),
    ],
)
def test_rules_that_substitute(algorithm, update, loss):
    game, expected = transcribe(update, loss)
    assert mc.run(algorithm, *game, loss).forecasts == approx(expected, abs=1e-9)


def boa(w, past):
    r = past["r"]
    with np.errstate(divide="ignore"):
        rates = np.minimum(1 / (2 * np.maximum.accumulate(abs(r))), np.sqrt(np.log(K) / (r**2).cumsum(axis=0)))
    rates[np.isinf(rates)] = 1
    return rates[-1] * np.exp(rates[-1] * (r - rates * r**2).sum(axis=0))


def test_rules_that_average(loss):
    safe, scale, grid = 0.25 if loss == "brier" else 1, 0.5 if loss == "brier" else 1, simplex_grid(K, 60).T

    def ewa(rate):
        return lambda w, past: np.exp(-rate(len(past["x"]) + 1) * past["losses"].sum(axis=0))

    def ewoo(w, past):
        totals = sum(ell(grid @ advice, x, loss) for advice, x in zip(past["advice"], past["x"], strict=True))
        return np.exp(-safe * totals) @ grid

    rules = {
        mc.EWA(): ewa(lambda t: safe),
        mc.EWA("horizon"): ewa(lambda t: scale * np.sqrt(8 * np.log(K) / 60)),
        mc.EWA("anytime"): ewa(lambda t: scale * np.sqrt(8 * np.log(K) / t)),
        mc.MLpol(): lambda w, past: (
            past["r"].sum(axis=0).clip(0) / ((past["r"] ** 2).sum(axis=0) + (past["r"] ** 2).max())
        ),
        mc.BOA(): boa,
        mc.EWOO(60): ewoo,
    }
    for algorithm, update in rules.items():
        game, expected = transcribe(update, loss, mean=True)
        assert mc.run(algorithm, *game, loss).forecasts == approx(expected, abs=1e-8), algorithm


def test_kt(loss):
    forecasts, outcomes, _ = random_game(0, unplayed=0)
    expected = []
    for t in range(len(outcomes)):
        same = [outcomes[s] for s in range(2, t) if list(outcomes[s - 2 : s]) == list(outcomes[t - 2 : t])]
        expected.append((np.bincount(same, minlength=3) + 0.5) / (len(same) + 1.5))
    assert mc.run(mc.KT(2), forecasts, outcomes, loss).forecasts == approx(np.array(expected))


def test_the_general_solver_with_shannons_entropy_is_aa(loss):
    forecasts, outcomes, days = random_game(1, 30)
    own = mc.Separable(lambda q: q * np.log(q))
    for general, plain in ((mc.GAA(own), mc.AA()), (mc.AGAA(entropy=own), mc.AGAA())):
        one, other = (mc.run(each, forecasts, outcomes, loss, days) for each in (general, plain))
        assert one.forecasts == approx(other.forecasts, abs=1e-9)
        assert one.bound == approx(other.bound, abs=1e-8)


@pytest.mark.parametrize("a", [0.25, 0.5, 0.8])
def test_gaa_against_direct_minimisation(a, loss):
    forecasts, outcomes, _ = random_game(2, 6, unplayed=0)
    entropy, rate, q = mc.Tsallis(a), a * 2 ** (1 - a), np.full(K, 1 / K)

    def mix(losses):
        def objective(logits):
            mu = np.exp(logits) / np.exp(logits).sum()
            return mu @ losses + ((mu**a - q**a).sum() - a * q ** (a - 1) @ (mu - q)) / (a - 1) / rate

        found = minimize(objective, np.log(q), method="BFGS", jac="3-point", tol=1e-11)
        return found.fun, np.exp(found.x) / np.exp(found.x).sum()

    algorithm = mc.GAA(entropy)
    run = mc.run(algorithm, forecasts, outcomes, loss)
    generalised = algorithm.generalised_prediction(Game.of(forecasts, outcomes, loss), run.states.slopes, np.arange(6))
    for advice, x, g, p in zip(forecasts, outcomes, generalised, run.forecasts, strict=True):
        assert [mix(np.nan_to_num(ell(advice, y, loss), nan=g[y]))[0] for y in range(3)] == approx(g, abs=1e-7)
        assert p == approx(substitution(g, loss))
        q = mix(np.nan_to_num(ell(advice, x, loss), nan=ell(p, x, loss)))[1]
    for mixture in THETA:
        assert run.total - run.charged.sum(axis=0) @ mixture <= algorithm.mixture_bound(run, mixture) + 1e-9


def test_oracles_against_exhaustive_search(loss):
    forecasts, outcomes, _ = random_game(4, 7)
    run = mc.run(mc.AA(), forecasts, outcomes, loss)
    paths = np.array(list(product(range(K), repeat=7)))
    totals, switches = run.charged[np.arange(7), paths].sum(axis=1), np.count_nonzero(np.diff(paths), axis=1)
    assert mc.best_expert(run).total == approx(totals[switches == 0].min())
    assert mc.best_switching(run).total == approx(totals.min())
    for k in range(4):
        assert mc.best_switching(run, k).total == approx(totals[switches <= k].min())
        assert np.count_nonzero(np.diff(mc.best_switching(run, k).path)) <= k
        among_two = np.any([np.isin(paths, pool).all(axis=1) for pool in combinations(range(K), 2)], axis=0)
        assert mc.best_recurring(run, k, 2).total == approx(totals[among_two & (switches <= k)].min())
    advice = np.where(np.isnan(forecasts), run.forecasts[:, None], forecasts)
    on_grid = np.nansum(
        mc.score(np.einsum("km,tkx->mtx", simplex_grid(K, 20_000), advice), outcomes, loss), axis=1
    ).min()
    assert on_grid - 0.01 < mc.best_mixture(run).total <= on_grid + 1e-7
