import numpy as np
import pytest
from pytest import approx

import mixcore as mc
from data.simulate import simulate
from mixcore.blend.pool import DRIFT, pool
from mixcore.questions.match import blend_account
from tests.making import read_frames


@pytest.fixture(scope="module")
def league():
    frame = simulate(seasons=2, seed=1)[0]
    return frame.assign(
        **{
            f"{kind}_{x}": frame[f"{name}_{x}"]
            for kind, name in (("Max", "Keenline"), ("Avg", "Oakbet"))
            for x in "HDA"
        }
    )


def forecasts(frame):
    return mc.predict(read_frames(frame), "blend").set_index("date").filter(regex="^p_")


def test_nothing_from_a_day_or_later_changes_its_forecasts(league):
    day, before = league["Date"].iloc[300], forecasts(league)
    since, later, closing = league["Date"] >= day, league["Date"] > day, list(league.filter(like="Close"))
    changes = {
        "goals": league.assign(Home_Goals=league["Home_Goals"].mask(since, 7)),
        "closing prices": league.assign(
            **{name: league[name].mask(since, {"H": 1.5, "D": 4, "A": 7}[name[-1]]) for name in closing}
        ),
        "later prices": league.assign(Max_H=league["Max_H"].mask(later, league["Max_H"] * 1.1)),
        "later teams": league.assign(Home=league["Home"].mask(later, "A new " + league["Home"])),
        "later leagues": league.assign(League=league["League"].mask(later, "Another")),
        "later rows": league[~later],
    }
    for name, frame in changes.items():
        after = forecasts(frame)
        assert after[:day].to_numpy() == approx(before[:day].to_numpy(), abs=1e-12), name
        assert not after.equals(before), name


@pytest.mark.parametrize("missing", ["Max|Avg", "League", "Close", "Goals"])
def test_it_works_without_some_inputs(league, missing):
    results = np.sign(league["Home_Goals"] - league["Away_Goals"]).map({1: "H", 0: "D", -1: "A"})
    frame = league.assign(Result=results).drop(columns=league.filter(regex=missing).columns)
    assert forecasts(frame).sum(axis=1).to_numpy() == approx(1)


def test_it_corrects_a_bias_that_all_experts_share():
    random = np.random.default_rng(0)
    truth = random.dirichlet([5, 4, 4], 20_000)
    timid = truth**0.7 / (truth**0.7).sum(axis=1, keepdims=True)
    outcomes = (truth.cumsum(axis=1) < random.random((20_000, 1))).sum(axis=1)
    assert mc.run(mc.Blend(), np.stack([timid, timid], axis=1), outcomes, "log").regret[-1].max() < -30


def test_the_account_of_a_forecast_adds_up(sample):
    study = mc.Study(sample)
    account = blend_account(study, 900).set_index("step")
    assert account.iloc[0].to_numpy() == approx(study.run("mean").forecasts[900])
    assert account.iloc[:-1].sum().to_numpy() == approx(study.run("blend").forecasts[900])
    assert account.loc[["Bookmakers' consensus", "Bias correction", "Market prices", "Form"]].abs().gt(0).all(axis=None)


def test_the_pool_is_an_extended_kalman_filter():
    random = np.random.default_rng(0)
    X, base = random.normal(size=(40, 5, 3)).astype(np.float32), np.log(random.dirichlet([4, 4, 4], 40))
    outcomes, variance, zeros = random.integers(3, size=40), np.full(5, 0.1), np.zeros(40, np.int64)
    w, P, expected = np.zeros(5), np.diag(variance), []
    for row, log_base, x in zip(X.astype(float), base, outcomes, strict=True):
        p = np.exp(log_base + w @ row) / np.exp(log_base + w @ row).sum()
        expected.append(p)
        P = np.linalg.inv(np.linalg.inv(P + DRIFT * np.diag(variance)) + row @ (np.diag(p) - np.outer(p, p)) @ row.T)
        w = w + P @ row @ (np.eye(3)[x] - p)
    found = pool(base, X, zeros[:5], variance, np.empty(0), zeros, outcomes, np.arange(40), np.zeros((40, 1, 3)))
    assert found == approx(np.array(expected), abs=1e-6)
