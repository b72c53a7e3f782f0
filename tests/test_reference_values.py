"""Values from an independent implementation."""

import numpy as np
import pytest
from pytest import approx

import mixcore as mc
from mixcore.lab.scenarios import SCENARIOS

MAIN = ("aa", "agaa", "meta-aa", "mean")
EIGHT = ("B365", "BW", "GB", "IW", "LB", "SB", "SJ", "VC")


def assert_totals(study, brier, log):
    for loss, expected in (("brier", brier), ("log", log)):
        assert [study.with_settings(loss=loss).run(name).total for name in MAIN] == approx(expected, abs=6e-5)


@pytest.mark.parametrize(
    ("method", "prices", "expected", "digits"),
    [
        ("power", (2, 3.5, 4), (0.488139, 0.273582, 0.238279), 6),
        ("proportional", (2, 3.5, 4), (0.482759, 0.275862, 0.241379), 6),
        ("shin", (2.6, 2.4, 4.3), (0.37299406, 0.40477941, 0.22222653), 8),
        ("shin", (3.1, 3.4, 3.2), (0.346413, 0.317437, 0.336150), 6),
        ("odds-ratio", (4.2, 3.7, 1.95), (0.23200, 0.26364, 0.50435), 5),
        ("additive", (1.02, 11, 67), (0.944742, 0.055258, 0), 6),
    ],
)
def test_margins(method, prices, expected, digits):
    assert mc.remove_margin(prices, method) == approx(expected, abs=10**-digits)


def test_losses():
    assert [mc.score([0.5, 0.3, 0.2], 0, rule) for rule in ("brier", "log", "rps")] == approx(
        [0.38, 0.693147, 0.145], abs=1e-6
    )


@pytest.mark.parametrize(
    ("advice", "loss", "expected"),
    [
        ([(0.6, 0.25, 0.15), (0.2, 0.3, 0.5)], "brier", (0.409548, 0.253217, 0.337235)),
        ([(0.6, 0.25, 0.15), (0.2, 0.3, 0.5)], "log", (0.4, 0.275, 0.325)),
        ([(1, 0, 0), (0, 0, 1)], "brier", (0.5, 0, 0.5)),
    ],
)
def test_substitution(advice, loss, expected):
    assert mc.run(mc.AA(), [advice], [0], loss).forecasts[0] == approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("rounds", "expected"), [(150, (0.659518, -5.297622, -4.613704)), (300, (0.661339, -5.297618, -4.613695))]
)
def test_example_one(rounds, expected):
    game = SCENARIOS["Example 1"].game(rounds, 50)
    runs = [mc.run(each, game.advice, game.outcomes) for each in (mc.AA(), mc.AGAA(), mc.MetaAA())]
    assert [run.regret[-1, 1] for run in runs] == approx(expected, abs=1e-6)
    assert runs[1].bound[-1, 1] == approx(-5.263, abs=5e-4)


@pytest.mark.parametrize(
    ("season", "rounds", "brier", "log"),
    [
        ("2324", 380, (202.1057, 202.1094, 202.1075, 202.1096), (344.5983, 344.6056, 344.6020, 344.5803)),
        ("0304", 380, (231.0836, 231.0728, 231.0782, 231.0165), (385.7266, 385.7009, 385.7137, 385.5534)),
        ("2526", 349, (212.2662, 212.2648, 212.2655, 212.2694), (353.1840, 353.1907, 353.1874, 353.2551)),
    ],
)
def test_single_seasons(seasons, season, rounds, brier, log):
    study = mc.Study(mc.read_odds(seasons / season / "E0.csv"))
    assert study.panel.rounds == rounds
    assert_totals(study, brier, log)


def test_english_set(seasons):
    files = [file for year in ("0506", "0607", "0708", "0809") for file in (seasons / year).glob("E*.csv")]
    by_day = mc.Study(mc.read_odds(files), margin="proportional", experts=EIGHT, complete=True)
    by_match = by_day.with_settings(reveal="match", loss="brier")
    assert by_day.panel.rounds == 10_094
    assert_totals(
        by_match, (6291.8795, 6291.5590, 6291.7049, 6292.8477), (10459.3194, 10458.6112, 10458.9039, 10460.5266)
    )
    assert_totals(
        by_day, (6291.9272, 6291.6108, 6291.7547, 6292.8477), (10459.5528, 10458.8510, 10459.1411, 10460.5266)
    )
    aa, agaa = mc.totals(by_match, ["aa", "agaa"]).itertuples()
    assert (aa.regret, aa.max_regret, agaa.regret) == approx((0.9234, 1.3195, 0.6028), abs=6e-5)
    regret, bound, _ = by_day.run("aa").to_best
    assert regret.max() == approx(2.2377, abs=6e-5)
    assert regret.max() > np.log(8)
    assert (regret <= bound).all()


def test_tennis(real):
    table = np.loadtxt(real / "tennis" / "tennis1.txt")
    runs = [mc.run(mc.algorithm(name), table[:, 3:].reshape(-1, 4, 2), table[:, 2].astype(int)) for name in MAIN]
    assert [run.total for run in runs] == approx((3944.6768, 3944.3545, 3944.5016, 3943.1724), abs=6e-5)
    assert (runs[0].regret.max(), runs[1].regret[-1].max()) == approx((1.2021, 0.3381), abs=6e-5)


def test_archive(archive):
    assert (archive.panel.rounds, (archive.matches.outcomes >= 0).sum(), archive.game.experts) == (101_561, 102_296, 20)
    assert_totals(
        archive, (61526.5579, 61526.2249, 61526.3547, 61533.1504), (102742.2893, 102741.4241, 102741.7679, 102746.1356)
    )
    gains = [
        archive.run("mean").total - archive.run(name).total for name in ("mlpol", "fixed-share:alpha=0.0001", "boa")
    ]
    assert gains == approx((14.63, 14.50, 8.04), abs=0.006)


def test_blend_gains_three_times_what_mlpol_does(archive):
    mean, mlpol, blend = (archive.run(name) for name in ("mean", "mlpol", "blend"))
    assert mean.total - blend.total > 3 * (mean.total - mlpol.total)
    assert blend.regret[-1, archive.place_of("Pinnacle")] < 0


def test_blend_is_safe_on_single_seasons(archive):
    gap = rounds = 0
    for league in ("E0", "E2", "D1", "SC0", "T1"):
        for year in range(2010, 2026):
            study = archive.aside(leagues=league, seasons=(year, year))
            if study.panel.rounds:
                gap, rounds = gap + study.run("blend").total - study.run("mean").total, rounds + study.panel.rounds
    assert gap / rounds < 1e-4


def test_pinnacles_stale_feed_is_flagged(archive):
    flagged = mc.drift(archive.with_settings(seasons=(2025, 2025))).query("bookmaker == 'Pinnacle'")
    assert set(flagged["prices"]) == {"closing"}
    assert mc.drift(archive.with_settings(seasons=(2022, 2024))).query("bookmaker == 'Pinnacle'").empty
