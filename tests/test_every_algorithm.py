"""The checks that every algorithm in the catalogue must pass."""

import numpy as np
import pytest
from pytest import approx

import mixcore as mc
from mixcore.catalogue import CATALOGUE
from mixcore.evaluation.regret import to_oracle
from tests.making import random_game

TUNED = [
    "aa:eta=0.5,prior=open",
    "agaa:a=0.8,alpha=0.3",
    "gaa:a=0.25,prior=open-log",
    "ewa:eta=anytime",
    "ewa:eta=horizon",
    "ewa:eta=0.9",
    "kt:order=2",
    "meta-aa:algorithms=[gaa,mlpol,fixed-share:alpha=0.1]",
    *(f"{name}:alpha=0.05" for name in ("fixed-share", "variable-share", "markov-hedge", "mpp")),
]
pytestmark = [pytest.mark.parametrize("name", [*CATALOGUE, *TUNED]), pytest.mark.parametrize("loss", ["brier", "log"])]


def play(name, loss, forecasts, outcomes, days=None):
    return mc.run(mc.algorithm(name), forecasts, outcomes, loss, days)


@pytest.mark.parametrize(("experts", "choices"), [(1, 2), (4, 3), (3, 5)])
def test_forecasts_and_weights_are_on_the_simplex(name, loss, experts, choices):
    forecasts, outcomes, days = random_game(1, experts=experts, choices=choices)
    run = play(name, loss, forecasts, outcomes, days)
    assert run.forecasts.min() >= 0
    assert run.forecasts.sum(axis=1) == approx(1)
    assert run.weights.sum(axis=1) == approx(0 if name.startswith("kt") else 1)
    assert not run.weights[np.isnan(forecasts[..., 0])].any()


@pytest.mark.parametrize("absent", [0, 0.4])
def test_every_bound_that_is_given_holds(name, loss, absent):
    for seed in range(4):
        forecasts, outcomes, days = random_game(seed, 150, absent=absent)
        run = play(name, loss, forecasts, outcomes, days if seed % 2 else None)
        oracles = (mc.Hindsight(kind, 3) for kind in ("own", "expert", "switching", "recurring"))
        for regret, bound, why in [
            (run.regret, run.bound, "none"),
            *(to_oracle(run, mc.algorithm(name), each)[0] for each in oracles),
        ]:
            assert why if bound is None else (regret <= bound + 1e-8).all()


def test_the_order_of_experts_does_not_matter(name, loss):
    forecasts, outcomes, days = random_game(2)
    one, other = (play(name, loss, forecasts[:, order], outcomes, days) for order in ([0, 1, 2, 3], [2, 0, 3, 1]))
    assert other.forecasts == approx(one.forecasts, abs=1e-7)
    assert other.weights == approx(one.weights[:, [2, 0, 3, 1]], abs=1e-7)


def test_no_result_changes_a_forecast_up_to_its_day(name, loss):
    forecasts, outcomes, days = random_game(3)
    before = play(name, loss, forecasts, outcomes, days).forecasts
    for day in (0, 5, 11):
        for changed in ((outcomes + 1) % 3, -1):
            after = play(name, loss, forecasts, np.where(days >= day, changed, outcomes), days).forecasts
            assert np.array_equal(after[days <= day], before[days <= day])


def test_certainty_makes_no_nan(name, loss):
    for seed in range(4):
        forecasts, outcomes, days = random_game(seed, 40)
        certain = np.where(np.isnan(forecasts), np.nan, forecasts == forecasts.max(axis=2, keepdims=True))
        run = play(name, loss, np.where(np.arange(4)[:, None] <= seed, certain, forecasts), outcomes, days)
        for values in (run.forecasts, run.weights, run.losses, run.regret, 0 if run.bound is None else run.bound):
            assert not np.isnan(values).any()
        assert run.forecasts.sum(axis=1) == approx(1)


def test_an_expert_who_trails_by_thousands_can_be_the_only_one(name, loss):
    forecasts = np.tile([[0.98, 0.01, 0.01], [0.01, 0.01, 0.98]], (3000, 1, 1))
    forecasts[-1, 0] = np.nan
    run = play(name, loss, forecasts, np.zeros(3000, dtype=int))
    assert np.isfinite(run.forecasts).all()
    if not name.startswith("kt"):
        assert run.weights[-1] == approx([0, 1])


def test_no_rounds_and_no_results_are_no_error(name, loss):
    forecasts, outcomes, _ = random_game(0, 5)
    assert play(name, loss, forecasts[:0], outcomes[:0]).forecasts.shape == (0, 3)
    assert not play(name, loss, forecasts, np.full(5, -1)).regret.any()
