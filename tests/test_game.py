"""The runner's checks and its behaviour at the extremes; margins; mixability; what each rule is for."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as some
from pytest import approx

import mixcore as mc
from mixcore.lab import anatomy
from mixcore.lab.scenarios import SCENARIOS
from mixcore.odds.margins import MARGINS
from mixcore.questions.curves import regrets_in
from tests.making import random_game

EVEN = np.full((3, 2, 2), 0.5)


def changed(at, value):
    forecasts = EVEN.copy()
    forecasts[at] = value
    return forecasts


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"forecasts": EVEN[0]}, "forecasts must have shape"),
        ({"forecasts": "odds"}, "forecasts must be an array"),
        ({"forecasts": changed((1, 1), 0.7)}, "forecasts: row 1, expert 1"),
        ({"forecasts": changed((2, 0), (1.5, -0.5))}, "forecasts: row 2, expert 0"),
        ({"forecasts": changed((2, 0, 0), np.nan)}, "forecasts: row 2, expert 0"),
        ({"forecasts": changed(1, np.nan)}, "forecasts: row 1 has no expert"),
        ({"outcomes": [0, 2, 0]}, "outcomes: row 1"),
        ({"outcomes": [0, 0, 0.5]}, "outcomes: row 2"),
        ({"outcomes": [0, 0]}, "outcomes must have shape"),
        ({"outcomes": list("HAH")}, "outcomes must be integers"),
        ({"days": [1, 2, 1]}, "days: row 2"),
        ({"days": np.array(["2024-01-02", "2024-01-01", "2024-01-03"], "datetime64[D]")}, "days: row 1"),
        ({"loss": "rps"}, "loss must be one of"),
        ({"algorithm": mc.AA}, "algorithm must be"),
        ({"algorithm": mc.AA(eta=-1)}, "eta must be"),
        ({"algorithm": mc.AA(prior=[1, 2, 3])}, "prior must be"),
        ({"algorithm": mc.GAA("quadratic")}, "cannot mix"),
        ({"algorithm": mc.GAA(mc.Separable(lambda q: q**1.1))}, "cannot mix"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(mc.MixcoreError, match=message):
        mc.run(**{"algorithm": mc.AA(), "forecasts": EVEN, "outcomes": [0, 1, -1]} | arguments)


@pytest.mark.parametrize("loss", ["brier", "log"])
def test_a_million_rounds(loss):
    forecasts, outcomes, days = random_game(0, 1_000_000, experts=3)
    run = mc.run(mc.MetaAA(), forecasts, outcomes, loss, days)
    assert np.isfinite(run.forecasts).all()
    for member in run.states.members:
        assert (member.regret <= member.bound + 1e-6).all()


def test_an_expert_who_trails_by_thousands_comes_back():
    forecasts = np.tile([[0.9, 0.1], [0.1, 0.9]], (4010, 1, 1))
    run = mc.run(mc.AA(), forecasts, np.arange(4010) >= 2000, "log")
    assert run.weights[4000] == approx([0.5, 0.5])
    assert run.regret.max() <= np.log(2) + 1e-9


def test_probability_zero():
    nan = (np.nan, np.nan)
    forecasts = [
        [(1, 0), (0.5, 0.5), (0.5, 0.5)],
        [(0.2, 0.8), nan, nan],
        [(0.5, 0.5), (1, 0), nan],
        [(0.5, 0.5), (0.5, 0.5), (0.9, 0.1)],
    ]
    run = mc.run(mc.AGAA(), forecasts, [1, 1, 1, 0], "log")
    assert run.weights[1:] == approx(np.eye(3))
    assert run.losses[2] == np.inf
    assert run.regret[-1, :2].tolist() == [0, 0]


def test_a_rate_above_the_safe_one_has_no_bound():
    forecasts, outcomes, _ = random_game(0)
    assert mc.run(mc.AA(eta=0.5), forecasts, outcomes).bound[-1] == approx(2 * np.log(4))
    assert mc.run(mc.GAA(a=0.5), forecasts, outcomes).bound[-1] == approx((2 - 1) / (0.5 * 0.5**0.5))
    for bold in (mc.AA(eta=2), mc.GAA(eta=0.8), mc.FixedShare(0.1, eta=2)):
        assert "above the largest safe" in mc.run(bold, forecasts, outcomes).to_best.why_no_bound


def test_meta_aa_is_bounded_only_against_an_expert_who_quoted_every_match():
    forecasts, outcomes, _ = random_game(0, absent=0, unplayed=0)
    forecasts[10, 1:] = np.nan
    assert np.isfinite(mc.run(mc.MetaAA(), forecasts, outcomes).bound[-1]).tolist() == [True, False, False, False]
    forecasts[11, 0] = np.nan
    assert mc.run(mc.MetaAA(), forecasts, outcomes).bound is None


def test_the_open_ended_prior_follows_arrival():
    forecasts, *_ = random_game(0, 3, experts=3, absent=0)
    forecasts[0, [0, 2]] = forecasts[1, 0] = np.nan
    assert mc.run(mc.AA(prior="open"), forecasts, [-1] * 3).weights[-1] == approx(
        np.array([1 / 12, 1 / 2, 1 / 6]) / 0.75
    )


@settings(max_examples=60, deadline=None, derandomize=True)
@given(some.sampled_from(MARGINS), some.lists(some.floats(1.0001, 1000), min_size=2, max_size=6))
def test_every_margin_method_lands_on_the_simplex_and_keeps_order(method, prices):
    p = mc.remove_margin(sorted(prices), method)
    assert p.min() >= 0
    assert p.sum() == approx(1)
    assert (np.diff(p) <= 1e-12).all()


@pytest.mark.parametrize("method", MARGINS)
def test_margins_keep_shape_and_gaps(method):
    p = mc.remove_margin([[[2, 4, 4], [2, np.nan, 4]]], method)
    assert p[0, 0] == approx([0.5, 0.25, 0.25])
    assert np.isnan(p[0, 1]).all()
    with pytest.raises(mc.MixcoreError, match="prices: row 1"):
        mc.remove_margin([[2, 2], [1, 9]], method)


def test_mixability_constants():
    constants = {"brier": 1, "log": 1, "rps": 2, "spherical": 2**0.5, "zero-one": 0, "absolute": 0}
    assert {loss: mc.mixability_constant(loss) for loss in constants} == approx(constants, abs=1e-4)
    assert mc.mixability_constant(lambda p: 4 * ((p - np.eye(2)) ** 2).sum(axis=1), 2) == approx(0.25, abs=1e-4)
    own = [mc.generalised_constant("brier", mc.Separable(lambda q, a=a: q**a / (a - 1)), 8) for a in (0.25, 0.5, 0.8)]
    assert own == approx([0.4204, 0.7071, 0.9190], abs=1e-4)
    assert [mc.regret_bound("log", each, 8) for each in ("shannon", "tsallis", "quadratic")] == approx(
        [np.log(8), 5.172, np.inf], abs=1e-3
    )
    assert [mc.is_mixable(*pair) for pair in (("log", "tsallis"), ("log", "quadratic"), ("zero-one", "shannon"))] == [
        True,
        False,
        False,
    ]


def test_support_loss_is_the_gradient_of_the_bayes_risk():
    def distorted(action):
        return -np.log(action**2 / (action**2).sum())

    p = np.array([0.5, 0.3, 0.2])
    assert mc.bayes_risk(distorted, p) == approx(-p @ np.log(p))
    assert mc.support_loss(distorted, p) == approx(-np.log(p), abs=1e-5)
    norm = np.linalg.norm(p)
    assert mc.support_loss("spherical", p) == approx(1 - norm - p / norm + p @ p / norm)


def final_regrets(name, algorithms=None):
    curves = regrets_in(SCENARIOS[name].game(), algorithms or SCENARIOS[name].algorithms).curves
    return [curve.regret[-1] for curve in curves.values()]


def test_each_scenario_shows_its_point():
    aa, agaa, meta = final_regrets("AGAA loses")
    assert agaa > aa + 3
    assert meta <= aa + np.log(2)
    aa, fixed, variable = final_regrets("Switching experts")
    assert max(fixed, variable) < aa - 50
    for pair in (None, ["fixed-share", "mpp"]):
        fixed, mpp = final_regrets("Recurring experts", pair)
        assert mpp < fixed - 30
    assert 0.98 * np.log(8) < final_regrets("An adversary")[0] <= np.log(8)


@pytest.mark.parametrize("algorithm", [mc.EWOO(), mc.MLpol(), mc.BOA()])
def test_mixing_beats_every_expert_when_the_truth_is_a_mixture(algorithm):
    random = np.random.default_rng(0)
    forecasts = random.dirichlet(np.ones(3), (2000, 3))
    outcomes = (np.einsum("k,tkx->tx", [0.5, 0.3, 0.2], forecasts).cumsum(axis=1) < random.random((2000, 1))).sum(
        axis=1
    )
    assert mc.run(algorithm, forecasts, outcomes, "log").regret[-1].max() < -100


def test_the_labs_pictures():
    for loss, constant in (("brier", 1), ("log", 1), ("spherical", 2**0.5)):
        assert [anatomy.exponentiated_curve(loss, constant * share)["dented"].any() for share in (0.9, 1, 1.05)] == [
            False,
            False,
            True,
        ]
    assert anatomy.tsallis_bounds(8)["bound"].is_monotonic_decreasing
    step = anatomy.one_round(SCENARIOS["Example 1"].game(), 2)
    assert (step.forecast_losses <= step.generalised).all()
    assert step.updated == approx(anatomy.one_round(SCENARIOS["Example 1"].game(), 3).weights)


def test_the_library_does_not_load_the_dashboard():
    script = (
        "import mixcore as mc, sys; mc.run, mc.read_odds, mc.predict; print({'streamlit', 'plotly'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
