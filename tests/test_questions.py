"""The statistics against scipy or a hand calculation, and the answers built on them."""

from datetime import date, timedelta

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from pytest import approx
from scipy import stats

import mixcore as mc
from data.simulate import simulate
from mixcore.charts.style import thin
from mixcore.evaluation import calibration
from mixcore.evaluation.betting import best_offers, drawdown, kelly_stakes
from mixcore.evaluation.intervals import clustered, paired
from mixcore.odds.matches import OUTCOMES
from mixcore.paths import SAMPLE
from mixcore.questions import bookmakers
from mixcore.questions.calibration import calibration_verdict
from mixcore.questions.differences import describe
from mixcore.questions.match import listing
from mixcore.questions.overview import prices_in_use
from mixcore.questions.value import cautions, flagged_quotes
from tests.making import read, read_frames


@pytest.fixture(scope="module")
def league():
    return simulate(seasons=10, seed=2)


def test_with_one_match_a_day_the_interval_is_students():
    one, other = np.random.default_rng(0).random((2, 25))
    assert paired(one, other, np.arange(25))[1:3] == approx(tuple(stats.ttest_rel(one, other).confidence_interval()))


def test_a_clustered_interval_by_hand():
    found = clustered(np.array([1, 3, np.nan, 2, 9.0]), np.array([1, 1, 2, 3, 4]))
    error = np.sqrt(3 / 2 * (3.5**2 + 1.75**2 + 5.25**2)) / 4
    assert (found.value, found.high, found.matches) == approx((3.75, 3.75 + stats.t.ppf(0.975, 2) * error, 4))
    assert found.matches_to_tell == approx(4 * (2.8016 * error / 3.75) ** 2, rel=1e-4)


def test_coverage_under_the_null():
    random, covered = np.random.default_rng(0), 0
    for _ in range(2000):
        days = np.repeat(np.arange(110), random.choice([1, 1, 2, 3, 6, 9], 110))
        covered += not clustered(random.normal(size=110)[days] + random.standard_t(5, len(days)), days).measurable
    assert 0.93 <= covered / 2000 <= 0.97


def test_standings_are_paired_on_shared_matches(sample):
    study = mc.Study(sample)
    row = mc.standings(study).set_index("forecaster").loc["Brasspunt"]
    own, average = (mc.score(study.forecasts(name), study.panel.outcomes, "log") for name in ("Brasspunt", "mean"))
    assert (row["matches"], row["difference"], row["log"]) == approx(
        (np.isfinite(own).sum(), np.nanmean(own - average), np.nanmean(own))
    )
    assert row["matches"] < study.panel.rounds
    parts = mc.split(study, by="season")
    assert np.average(parts["difference"], weights=parts["matches"]) == approx(mc.difference(study).value)
    assert mc.by_margin(study).set_index("margin").loc["shin", "difference"] == approx(
        mc.difference(mc.Study(sample, margin="shin")).value
    )


def test_the_verdict(sample):
    assert "no measurable difference" in mc.verdict(sample)
    assert "matches to tell" in mc.verdict(sample)
    assert "KT did measurably worse" in mc.verdict(sample, ["aa", "kt"])


def test_changing_one_setting_keeps_what_does_not_depend_on_it(sample):
    study = mc.Study(sample)
    assert study.with_settings(loss="brier", reveal="match").panel is study.panel
    assert (
        study.with_settings(margin="shin").with_settings(margin="power").run("aa")
        is study.run("meta-aa").states.members[0]
    )


def test_calibration_by_hand():
    p, happened = np.array([0.2, 0.4, 0.6, 0.8]), np.array([False, True, False, True])
    assert calibration.split_brier(p, happened) == approx((0.2, 0.075, 0.125, 0.25))
    (row,) = calibration.reliability(p, happened).itertuples()
    assert (row.forecast, row.observed, row.low, row.high) == approx((0.5, 0.5, *stats.binomtest(2, 4).proportion_ci()))


def test_miscalibration_is_found_only_where_it_is(league):
    frame, model = league
    brash = model.iloc[:, 3:] ** 2
    matches = read_frames(frame, model.assign(**brash.div(brash.sum(axis=1), axis=0)))
    assert "measurably miscalibrated" in calibration_verdict(mc.reliability(matches, "Simulated model"))
    assert "no measurable" in calibration_verdict(mc.reliability(matches, "Keenline"))
    total = mc.brier_split(matches, "aa").iloc[-1]
    assert total["miscalibration"] - total["discrimination"] + total["uncertainty"] == approx(
        mc.totals(matches, ["aa"])["brier"][0]
    )


def test_bookmakers_by_hand():
    header = "Date,Home,Away,Result," + ",".join(f"{name}_{x}" for name in ("Acme", "Zed", "Acme_Close") for x in "HDA")
    study = mc.Study(
        read(f"{header}\n2024-09-14,Ash,Birch,H,2,4,4,4,4,2,1.25,10,10\n2024-09-15,Birch,Ash,A,2,4,4,,,,,,")
    )
    assert mc.sharpness(study).loc[0, ["bookmaker", "matches", "difference", "margin"]].tolist() == [
        "Acme",
        1,
        approx(-np.log(2)),
        0,
    ]
    assert mc.longshot_bias(study, "Acme")[["bets", "return"]].to_numpy().tolist() == [[2, 0], [4, 0]]
    assert bookmakers.closing_against_early(study)["difference"].tolist() == approx([np.log(0.5 / 0.8)])
    assert bookmakers.by_month(study)["coverage"].tolist() == [1, 0.5]


def test_only_the_stale_source_drifts(sample):
    flagged = mc.drift(sample)
    assert set(flagged["bookmaker"]) == {"Larkodds"}
    assert flagged["month"].min() >= pd.Timestamp("2026-08-01")
    assert list(bookmakers.drift_warnings(mc.Study(sample, seasons=(2026, 2026)))) == ["Larkodds"]
    assert not bookmakers.drift_warnings(mc.Study(sample, experts=("Keenline", "Oakbet")))


def test_models_of_noise_of_a_copy_and_of_knowledge(league):
    frame, knowing = league

    def judged(probabilities):
        return mc.model_verdict(
            read_frames(frame, knowing.assign(**dict(zip(knowing.columns[3:], probabilities.T, strict=True))))
        )

    noise = judged(np.random.default_rng(0).dirichlet([3, 3, 3], len(frame)))
    assert noise.alone.low > 0
    assert not noise.headline.startswith("Yes")
    assert noise.weight.iloc[-50:].mean() < 0.1
    copy = judged(mc.remove_margin(frame[["Oakbet_H", "Oakbet_D", "Oakbet_A"]].to_numpy()))
    assert copy.headline.startswith("Not measurably")
    wise = judged(knowing.iloc[:, 3:].to_numpy())
    assert wise.headline.startswith("Yes")
    assert wise.weight.iloc[-50:].mean() > 0.4


def test_every_row_of_a_model_is_accounted_for(league):
    frame, model = league[0], league[1].astype({"Date": str})
    model.iloc[:3, 3] = 0.99
    model.iloc[3:5, 0] = "unknown"
    model.iloc[5:9, 1] = "Nowhere Town"
    rows = mc.model_verdict(read_frames(frame, model)).rows
    assert (rows["unreadable, repeated or unmatched"], rows["without odds"], rows["not played yet"]) == (5, 4, 8)
    assert sum(rows.values()) == len(model)


def test_edges_and_stakes_by_hand():
    prices = np.array([[[2.2, 3.0, 3.0], [2.25, 3.5, np.nan]]])
    offers = best_offers(np.array([[0.5, 0.3, 0.2]]), prices, np.array([0, 0.05]))
    assert offers.expert.tolist() == [[0, 1, 0]]
    assert offers.edge[0] == approx([0.1, 0.3 * 3.375 - 1, -0.4])
    assert kelly_stakes(offers, np.zeros(1), 0.5, 0)[0] == approx([0.5 * 0.1 / 1.2, 0, 0])
    crowded = best_offers(np.tile([0.9, 0.05, 0.05], (5, 1)), prices.repeat(5, axis=0), np.zeros(2))
    assert kelly_stakes(crowded, np.zeros(5), 1, 0).sum() == approx(1)
    assert drawdown(np.array([-1, 3, 1, 4, 0.0])).tolist() == [1, 0, 2, 0, 4]


def test_a_lone_swapped_price_is_flagged_and_is_no_value():
    rows = [f"2024-09-14,Ash,Birch,Book {i},1.8,2.8,5" for i in range(8)] + [
        "2024-09-14,Ash,Birch,Odd one,4.75,2.88,1.8"
    ]
    matches = read(
        "\n".join(["Date,Home,Away,Bookmaker,1,X,2", *rows]),
        "date,home,away,p_home,p_draw,p_away\n2024-09-14,Ash,Birch,.5,.32,.18",
    )
    assert flagged_quotes(matches)["bookmaker"].tolist() == ["Odd one"]
    offers = mc.value(matches, mc.Staking(with_models=True))
    assert offers["best_price"].tolist() == [1.8, 2.8, 5]
    assert not offers["stake"].any()


def test_the_backtest(sample):
    past = mc.backtest(sample, mc.Staking(bookmakers=["Oakbet", "Larkodds"]))
    bets = past.bets.astype({"home": str}).merge(
        sample.frame.astype({"home": str}), on=["date", "home"], suffixes=("", "_played")
    )
    won = bets["outcome"].map({"home": 0, "draw": 1, "away": 2}) == bets["outcome_played"]
    assert set(bets["bookmaker"]) == {"Oakbet", "Larkodds"}
    assert past.yield_.value == approx((bets["stake"] * (won * bets["best_price"] - 1)).sum() / bets["stake"].sum())
    assert past.closing_value.low > 0
    assert "cannot be told from luck" in past.verdict


def test_a_days_stakes_do_not_depend_on_its_results():
    frame = pd.read_csv(SAMPLE)
    day, changed = (
        frame["Date"][600],
        frame.assign(Home_Goals=frame["Home_Goals"].mask(frame["Date"] >= frame["Date"][600], 9)),
    )
    one, other = (mc.backtest(mc.Study(read_frames(each), reveal="match")).bets for each in (frame, changed))
    assert one["stake"][one["date"] <= day].equals(other["stake"][other["date"] <= day])


def test_thinning_keeps_peaks():
    y = np.random.default_rng(0).normal(size=200_001).cumsum()
    assert len(kept := thin(y)) <= 1002
    assert {0, 200_000, y.argmax(), y.argmin()} <= set(kept)


@pytest.mark.parametrize(
    "against", [None, "mean", "Keenline", *(mc.Hindsight(kind) for kind in ("own", "mixture", "recurring"))]
)
def test_the_regret_figure_is_valid_plotly(sample, against):
    figure = go.Figure(mc.regret_figure(sample, "brier", against=against).to_dict())
    assert {"AA", "AGAA", "meta-AA", "Plain average"} <= {trace.name for trace in figure.data}


def test_a_bound_far_above_the_lines_gets_its_own_strip(seasons):
    figure = mc.regret_figure(mc.read_odds(seasons / "2324" / "E0.csv"), "brier").to_dict()
    assert {trace["yaxis"] for trace in figure["data"] if "bound" in trace["name"]} == {"y2"}


def test_a_swapped_price_is_judged_by_bookmakers_that_were_not_chosen_too():
    rows = [f"2024-09-14,Ash,Birch,Book {i},1.8,2.8,5" for i in range(3)] + ["2024-09-14,Ash,Birch,Zed,4.75,2.88,1.8"]
    model = "date,home,away,p_home,p_draw,p_away\n2024-09-14,Ash,Birch,.5,.32,.18"
    among_others = read("\n".join(["Date,Home,Away,Bookmaker,1,X,2", *rows]), model)
    beside_average = read(
        "Date,Home,Away,Zed_H,Zed_D,Zed_A,AvgH,AvgD,AvgA\n2024-09-14,Ash,Birch,4.75,2.88,1.8,1.8,2.8,5", model
    )
    for matches in (among_others, beside_average):
        study = mc.Study(matches, experts=["Zed", "Model"])
        assert flagged_quotes(study)["bookmaker"].tolist() == ["Zed"]
        assert not mc.value(study, mc.Staking(with_models=True))["stake"].any()


def test_a_swapped_closing_price_does_not_move_the_closing_consensus():
    names = ",".join(f"{name}{kind}_{x}" for name in ("Acme", "Bolt", "Zed") for kind in ("", "_Close") for x in "HDA")
    panel = mc.Study(read(f"Date,Home,Away,Result,{names}\n2024-09-14,Ash,Birch,H{',2,4,4' * 5},4,4,2")).panel
    assert panel.closing_consensus[0] == approx([0.5, 0.25, 0.25])


def test_the_backtest_counts_its_bets_at_a_stale_feed(sample):
    assert "from Larkodds in months when the feed may have been stale" in mc.backtest(sample).verdict
    assert "stale" not in mc.backtest(sample, mc.Staking(bookmakers="Oakbet")).verdict


def test_a_fixture_long_overtaken_in_other_leagues_is_not_coming():
    rows = "Old,2024-05-19,Ash,Birch,,2,4,4\nNew,2025-09-01,Cedar,Elm,H,2,4,4\nOther,2025-08-31,Fir,Oak,,2,4,4"
    assert set(mc.value(read(f"League,Date,Home,Away,Result,1,X,2\n{rows}"))["home"]) == {"Fir"}


def test_matches_quoted_only_at_the_close_are_counted():
    header = "Date,Home,Away,Result," + ",".join(f"{name}_{x}" for name in ("Acme", "Acme_Close") for x in "HDA")
    matches = read(f"{header}\n2024-09-14,Ash,Birch,H,2,4,4,2,4,4\n2024-09-15,Birch,Ash,A,,,,2,4,4")
    assert "leaves out 1 match" in prices_in_use(matches)


def test_the_calibration_verdict_finds_a_shift_and_keeps_its_level():
    random = np.random.default_rng(0)

    def says_miscalibrated(distort):
        truth = random.dirichlet([9, 6, 6], 380)
        outcomes = (truth.cumsum(axis=1) < random.random((380, 1))).sum(axis=1)
        said = truth * distort / (truth @ distort)[:, None]
        bins = [
            calibration.reliability(said[:, x], outcomes == x).assign(outcome=name) for x, name in enumerate(OUTCOMES)
        ]
        return "measurably miscalibrated" in calibration_verdict(pd.concat(bins))

    assert sum(says_miscalibrated(np.ones(3)) for _ in range(200)) <= 14
    assert sum(says_miscalibrated(np.array([1, 0.6, 1])) for _ in range(50)) >= 45


def test_a_narrow_lead_among_many_bookmakers_names_nobody():
    table = pd.DataFrame({"bookmaker": list("ABCDEFGH"), "matches": 380, "difference": [-0.0022] + [0.0] * 7})
    table = table.assign(
        low=table["difference"] - 0.002, high=table["difference"] + 0.002, finding=["better"] + [""] * 7
    )
    assert "lead of A can be chance" in bookmakers.sharpness_verdict(table)
    assert bookmakers.sharpness_verdict(table[:1]).startswith("A has the clearest lead")


def test_an_infinite_loss_is_called_that():
    rows = "2024-09-14,Ash,Birch,A,1.02,11,67,1.1,9,20\n2024-09-15,Birch,Ash,A,2,4,4,2,4,4"
    study = mc.Study(read(f"Date,Home,Away,Result,Acme_H,Acme_D,Acme_A,Zed_H,Zed_D,Zed_A\n{rows}"), margin="additive")
    assert "probability 0" in describe(mc.difference(study, "Acme"), "Acme", "Plain average", "log")
    assert mc.sharpness(study)[["difference", "matches"]].to_numpy().tolist() == [[-np.inf, 2], [np.inf, 2]]


def test_a_model_gets_no_credit_for_the_matches_that_complete_drops(league):
    study = mc.Study(read_frames(league[0], league[1][::2]), complete=True, experts=("Oakbet", "Keenline"))
    assert mc.model_verdict(study, None, "kt").added.value == 0


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda m: mc.Study(m, seasons="2023"), "seasons must be a year"),
        (lambda m: mc.predict(m, "fixed-share:alpha={1}"), "alpha must be a number"),
        (lambda m: mc.predict(m, "gaa:entropy=quadratic,a=0.5"), "does not apply"),
        (lambda m: mc.bandit_results(m, ["phi-exp3:context=[1]"], 2), "context must be one of"),
        (lambda m: mc.longshot_bias(m, "Nobody"), "no expert is named"),
        (lambda m: mc.value(mc.Study(m, experts="Oakbet"), mc.Staking(bookmakers="Keenline")), "leave out Keenline"),
        (lambda m: mc.score([0.5, 0.3, 0.2], 7), "outcomes must be 0 to 2"),
        (lambda m: mc.run(mc.AA(), np.full((2, 1, 2), 0.5), [0, 1], days=["2024-09-15", "2024-09-14"]), "goes back"),
    ],
)
def test_a_bad_argument_is_named(sample, call, cause):
    with pytest.raises(mc.MixcoreError, match=cause):
        call(sample)


def test_numpy_numbers_are_numbers(sample):
    assert mc.Study(sample, seasons=np.int64(2025)).settings.seasons == (2025, 2025)
    assert mc.Staking(bankroll=np.int64(50)).bankroll == 50


def test_a_model_makes_value_bets_only_when_asked():
    odds = "Date,Home,Away,1,X,2\n2024-09-14,Ash,Birch,1.9,3.8,3.8"
    matches = read(odds, "date,home,away,p_home,p_draw,p_away\n2024-09-14,Ash,Birch,.1,.1,.8")
    assert mc.value(matches).equals(mc.value(read(odds)))
    assert "leave out Model" in cautions(mc.Study(matches))[-1]
    assert mc.value(matches, mc.Staking(with_models=True))["stake"].tolist()[2] > 0
    with pytest.raises(mc.MixcoreError, match="has a result yet"):
        mc.model_verdict(matches)


@pytest.mark.parametrize(("days", "state"), [(-2, "no result"), (2, "upcoming")])
def test_a_fixture_dated_before_today_is_not_called_upcoming(days, state):
    study = mc.Study(read(f"Date,Home,Away,1,X,2\n{date.today() + timedelta(days)},Ash,Birch,2,4,4"))
    assert listing(study, "aa", np.arange(1))["result"].tolist() == [state]
    assert any("due before today" in each for each in cautions(study)) == (days < 0)
