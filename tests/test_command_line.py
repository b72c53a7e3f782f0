import csv
import html
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from pytest import approx

import mixcore as mc
from mixcore.catalogue import BANDITS, CATALOGUE
from mixcore.paths import SAMPLE, SAMPLE_MODEL
from tests.making import command, command_json

MARKUP = Path(__file__).with_name("cases") / "team-names-formula-markup.csv"


def test_help_imports_nothing_heavy():
    log = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "mixcore", "--help"], capture_output=True, text=True, check=True
    )
    assert "compare" in log.stdout
    assert not re.search(r"\b(pandas|numba|numpy)\b", log.stderr)


def test_predict(capsys, sample):
    status, out, _ = command(capsys, "predict", SAMPLE)
    rows = list(csv.DictReader(out.splitlines()))
    assert (status, len(rows), rows[0]["date"], rows[-1]["result"]) == (0, len(sample), "2022-08-13", "")
    assert out.startswith("date,league,home,away,result,p_home,p_draw,p_away")
    assert [float(row["p_draw"]) for row in rows] == approx(
        mc.predict(sample, "meta-aa", loss="log")["p_draw"], abs=1e-9
    )


def test_formulas_stay_text_in_exports(capsys):
    assert ",'=1+1 Rovers," in command(capsys, "predict", MARKUP)[1]


def test_compare_with_every_shared_flag(capsys, sample):
    flags = "--margin shin --reveal match --prices closing --experts keenline,Oakbet --complete --seasons 2023-2025"
    found = command_json(capsys, "compare", SAMPLE, *flags.split())
    study = mc.Study(
        sample,
        margin="shin",
        reveal="match",
        prices="closing",
        experts=("Keenline", "Oakbet"),
        complete=True,
        seasons=(2023, 2025),
    )
    assert found["rounds"] == study.panel.rounds < 720
    assert [(each["algorithm"], each["loss"]) for each in found["results"]] == [
        (a, loss) for loss in ("brier", "log") for a in ("aa", "agaa", "meta-aa", "mean")
    ]
    for each in found["results"]:
        under = study.with_settings(loss=each["loss"])
        assert each["total"] == approx(under.run(each["algorithm"]).total)
        assert [each[key] for key in ("difference", "low", "high")] == approx(
            mc.difference(under, each["algorithm"])[:3]
        )
        assert each["bound"] is None if each["algorithm"] == "mean" else each["regret"] <= each["bound"]


def test_every_algorithm_and_any_parameter(capsys, sample):
    names = [*CATALOGUE, "fixed-share:alpha=0.001"]
    results = command_json(capsys, "compare", SAMPLE, "--loss", "log", *(f"--algorithm={name}" for name in names))[
        "results"
    ]
    assert [each["algorithm"] for each in results] == names
    assert results[-1]["total"] == approx(mc.Study(sample).run(mc.FixedShare(0.001)).total)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["compare", "absent.csv"], "absent.csv: cannot be opened"),
        (["compare", SAMPLE, "--algorithm", "best"], "algorithm must be one of"),
        (["compare", SAMPLE, "--algorithm", "aa:alpha=1"], "aa takes eta"),
        (["compare", SAMPLE, "--algorithm", "fixed-share:alpha=lots"], "alpha must be a number"),
        (["predict", SAMPLE, "--experts", "Nobody"], "no expert is named 'Nobody'"),
        (["predict", SAMPLE, "--margin", "thin"], "Invalid value"),
        (["predict", SAMPLE, "--seasons", "1990"], "no match has a usable quote"),
        (["model", SAMPLE], "none of the files has a model"),
        (["report", SAMPLE, "-o", "no/such/folder/report.html"], "No such file"),
        (["fetch", "XX"], "league must be one of"),
    ],
)
def test_one_clear_message(capsys, words, message):
    status, out, err = command(capsys, *words)
    assert status
    assert not out
    assert message in err


def test_the_questions_give_the_librarys_numbers(capsys, sample):
    def ask(name, *more):
        assert command(capsys, name, SAMPLE, *more)[0] == 0
        return command_json(capsys, name, SAMPLE, *more)

    assert ask("difference", "--baseline", "Keenline")["overall"]["low"] == approx(
        mc.difference(sample, "meta-aa", "Keenline").low
    )
    assert ask("calibration")["brier_split"][-1]["miscalibration"] == approx(
        mc.brier_split(sample)["miscalibration"].iloc[-1]
    )
    assert ask("bookmakers")["sharpness"][0]["difference"] == approx(mc.sharpness(sample)["difference"][0])
    assert ask("model", SAMPLE_MODEL)["comparisons"][1]["high"] == approx(
        mc.model_verdict(mc.read_odds(SAMPLE, SAMPLE_MODEL)).added.high
    )
    assert ask("value", "--kelly", "0.5")["backtest"] == approx(mc.backtest(sample, mc.Staking(kelly=0.5)).figures)
    results = ask("bandits", "--repeats", "5")["results"]
    assert [each["regret"] for each in results] == approx(mc.bandit_results(sample, repeats=5)["regret"])
    assert {(each["game"], each["algorithm"]) for each in results} >= {
        (game, name) for game in ("follow-one-bookmaker", "pick-a-result") for name in BANDITS
    }


def test_the_reports_command_reproduces_it(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my <b>odds.csv").write_text(
        MARKUP.read_text().replace("E0,", "<i>League</i>,").replace("WH", "</script><b>W_")
    )
    assert (
        command(capsys, "report", "my <b>odds.csv", "--margin", "shin", "--algorithm", "ewa", "-o", "first.html")[0]
        == 0
    )

    def body(name):
        return re.sub(r"[0-9a-f]{8}-[0-9a-f-]{27}", "", Path(name).read_text("utf-8").rpartition("<body>")[2])

    assert not re.search("<[bi]>|src=", body("first.html"))
    assert command(capsys, *shlex.split(html.unescape(re.search("<pre>(.*)</pre>", body("first.html"))[1]))[1:])[0] == 0
    assert body("report.html") == body("first.html")
