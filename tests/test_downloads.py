import json
import logging
import os
import socket
import subprocess
import sys
import time
import traceback
from datetime import UTC, datetime, timedelta

import pytest
from pytest import approx

import mixcore as mc
from mixcore.odds.leagues import COUNTRIES, DIVISIONS
from mixcore.sources import football_data, http, odds_api, store
from tests.making import command, file
from tests.stand_in import Answer, event, fixtures, season

NOW = football_data.current_season()
CURRENT = f"mmz4281/{football_data.season_folder(NOW)}/E0.csv"
GOOD, PAGE = season("E0", NOW), b"<!DOCTYPE html><html>Busy</html>"
KEY, ODDS = "0123456789abcdef-secret", "/v4/sports/soccer_epl/odds"


def fetch(first=NOW, last=NOW, leagues=("E0",)):
    return {each.path: each for each in football_data.fetch(football_data.plan(leagues, first, last))}


def test_every_league_is_offered():
    assert len(football_data.plan([*DIVISIONS, *COUNTRIES], 2020, 2021)) == 22 * 2 + 16 + 2


def test_files_are_kept_as_served_and_finished_seasons_are_fetched_once(site, home, capsys):
    site.routes = {f"/{CURRENT}": Answer(GOOD), "/fixtures.csv": Answer(fixtures("E0", "D1"))}
    site.routes["/" + (old := f"mmz4281/{football_data.season_folder(NOW - 2)}/E0.csv")] = Answer(season("E0", NOW - 2))
    for _ in range(2):
        status, _, err = command(capsys, "fetch", "e0", "--seasons", f"{NOW - 2}-{NOW}")
        assert status == 0
        assert "football-data.co.uk" in err
        assert "missing" in err
    paths = [path for path, _ in site.requests]
    assert (paths.count(f"/{old}"), paths.count(f"/{CURRENT}"), (home / CURRENT).read_bytes()) == (1, 2, GOOD)
    assert all(agent.startswith("mixcore/") for _, agent in site.requests)
    matches = mc.read_odds([each.open() if isinstance(each, tuple) else each for each in store.sources()])
    assert (len(matches), matches.upcoming.sum()) == (13, 1)
    os.utime(home / old, (mid_season := datetime(NOW - 1, 1, 1).timestamp(), mid_season))
    assert fetch(NOW - 2, NOW - 2)[old].status == "saved"


@pytest.mark.parametrize(
    ("answer", "status", "detail"),
    [
        (Answer(PAGE, 404), "missing", "no such file"),
        (Answer(PAGE, 300), "missing", "no such file"),
        (Answer(b"", 301, {"Location": f"/{CURRENT.replace('E0', 'EC')}"}), "missing", "redirected to another"),
        (Answer(b"", 302, {"Location": f"/{CURRENT}"}), "failed", "too often"),
        (Answer(PAGE, 503), "failed", "503"),
        (Answer(PAGE, 429), "failed", "429"),
        (Answer(PAGE), "failed", "web page"),
        (Answer(b""), "failed", "empty"),
        (Answer(season("E0", NOW, 9), cut=700), "failed", "cut off"),
        (Answer(season("E0", NOW, 9), headers={"Content-Length": None}, cut=-12), "failed", "cut off"),
        (Answer(season("E0", NOW, 3)), "failed", "fewer results"),
        (Answer(season("EC", NOW, 9)), "failed", "another league"),
        (Answer(season("E0", NOW - 3, 9)), "failed", "another season"),
        (Answer(GOOD, cut=10, stall=1), "failed", "stopped answering"),
    ],
)
def test_a_bad_reply_never_replaces_a_good_file(site, home, monkeypatch, answer, status, detail):
    monkeypatch.setattr(http, "TIMEOUT", (5, 0.5))
    store.save(CURRENT, GOOD)
    site.routes = {
        f"/{CURRENT}": answer,
        f"/{CURRENT.replace('E0', 'EC')}": Answer(season("EC", NOW)),
        "/fixtures.csv": Answer(fixtures("E0")),
    }
    results = fetch()
    assert (results[CURRENT].status, results["fixtures.csv"].status) == (status, "saved")
    assert detail in results[CURRENT].detail
    assert [path.read_bytes() for path in (home / CURRENT).parent.iterdir()] == [GOOD]


def test_a_busy_site_is_tried_again_and_a_move_is_followed(site):
    moved = Answer(b"", 302, {"Location": f"/mirror/{CURRENT}"})
    site.routes = {
        f"/{CURRENT}": [Answer(PAGE, 503), Answer(PAGE, 429, {"Retry-After": 0}), moved],
        f"/mirror/{CURRENT}": Answer(GOOD),
    }
    assert fetch()[CURRENT].status == "saved"


def test_an_extra_country(site, real):
    site.routes = {
        f"/new/{code}.csv": Answer((real / "football-data" / "new" / "NOR.csv").read_bytes()) for code in ("NOR", "SWE")
    }
    assert [each.status for each in fetch(leagues=["NOR", "SWE"]).values()] == ["saved", "failed", "missing"]


def test_killing_a_download_midway_loses_nothing(site, home):
    store.save(CURRENT, GOOD)
    site.routes = {f"/{CURRENT}": Answer(season("E0", NOW, 9), cut=500, stall=20)}
    with subprocess.Popen([sys.executable, "-m", "mixcore", "fetch", "E0", "--seasons", str(NOW)]) as process:
        while not site.requests and process.poll() is None:
            time.sleep(0.05)
        process.kill()
    assert site.requests
    assert [path.read_bytes() for path in home.rglob("*") if path.is_file()] == [GOOD]


def coming(hours, home="Manchester United"):
    return event(
        home,
        "Fulham",
        (datetime.now(UTC) + timedelta(hours=hours)).isoformat(),
        pinnacle=(1.5, 4.4, 7),
        williamhill=(2.5, 3.3, 2.9),
    )


def test_current_prices_take_the_weights_earned_on_the_history(site):
    site.routes = {
        ODDS: [
            Answer(b"{}", 429),
            Answer(json.dumps([coming(48), coming(-1, "In play")]).encode(), headers={"x-requests-remaining": 497}),
        ]
    }
    prices = odds_api.current_prices("E0", KEY, ["B365", "PS", "WH"])
    assert (prices.events, prices.credits_left) == (1, "497")
    assert "bookmakers=pinnacle%2Cwilliamhill" in site.requests[-1][0]
    study = mc.Study(mc.read_odds(file(season("E0", NOW - 1)), file(prices.body)))
    earned = (mc.remove_margin([[1.7, 4, 5.5], [2.5, 3.3, 2.9]])[:, 0]) ** 6
    assert study.run("aa").weights[-1] == approx([0, *earned / earned.sum()])
    assert study.panel.frame["competition"].nunique() == 1


def refusal(status, code):
    return Answer(json.dumps({"message": f"about {KEY}", "error_code": code}).encode(), status)


@pytest.mark.parametrize(
    ("answer", "message", "tries"),
    [
        (refusal(401, "MISSING_KEY"), "no key", 1),
        (refusal(401, "INVALID_KEY"), "not valid", 1),
        (refusal(401, "DEACTIVATED_KEY"), "deactivated", 1),
        (refusal(401, "OUT_OF_USAGE_CREDITS"), "credits are spent", 1),
        (refusal(429, "EXCEEDED_FREQ_LIMIT"), "too many requests", 3),
        (Answer(PAGE), "not a list of events", 1),
        (Answer(b"[1234]", cut=2), "cut off", 1),
        (None, "could not be reached", 0),
    ],
)
def test_the_key_shows_in_no_error_or_log(site, monkeypatch, caplog, answer, message, tries):
    site.routes = {ODDS: answer}
    caplog.set_level(logging.DEBUG)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        if answer is None:
            monkeypatch.setenv("MIXCORE_ODDS_API_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(mc.MixcoreError, match=message) as error:
            odds_api.current_prices("E0", KEY)
    assert KEY not in "".join(traceback.format_exception(error.value)) + caplog.text
    assert len(site.requests) == tries
