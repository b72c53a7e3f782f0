"""Files as people save them, and every shape of table."""

import csv
import gzip
import io
import json
import subprocess
import sys
import zipfile
from datetime import datetime, time
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from pytest import approx

import mixcore as mc
from mixcore.odds import limits
from mixcore.odds.layout import UnknownColumns
from mixcore.questions.overview import summary
from tests.making import causes, command, command_json, file, read
from tests.stand_in import event

CASES = Path(__file__).with_name("cases")
EXPECTED = list(csv.DictReader((CASES / "expected.tsv").read_text("utf-8").splitlines(), delimiter="\t"))
PLAIN = "Date,Home,Away,Result,Acme_H,Acme_D,Acme_A\n2024-09-14,Ash,Birch,H,2,3.5,4\n"
QUOTE = [2, 3.5, 4]


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["file"])
def test_cases(case, capsys):
    path = CASES / case["file"]
    if case["outcome"] == "refuse":
        with pytest.raises(mc.MixcoreError, match=case["says"]):
            mc.read_odds(path)
        assert command(capsys, "inspect", path) == (1, "", f"mixcore: {path}: {case['says']}")
        return
    for found in (summary(mc.Study(mc.read_odds(path))), command_json(capsys, "inspect", path)):
        assert [found[key] for key in ("matches", "played", "quotes")] == [
            int(case[key]) for key in ("matches", "played", "quotes")
        ]
        assert "|".join(found["first"].values()) == case["first"]
        assert len(found["notices"]) == bool(case["says"])
        assert all(part in found["notices"][0]["cause"] for part in case["says"].split(", ") if part)


def test_real_layouts(real):
    folder = real / "layouts"
    for row in csv.DictReader((folder / "manifest.tsv").read_text("utf-8").splitlines(), delimiter="\t"):
        if refusal := {"tennis": "two-outcome", "long-by-bookmaker-tabs": "date column mixes"}.get(
            row["file"][:6] if "tennis" in row["file"] else row["file"][:22]
        ):
            with pytest.raises(mc.MixcoreError, match=refusal):
                mc.read_odds(folder / row["file"])
            continue
        matches, (day, home, away, prices) = mc.read_odds(folder / row["file"]), row["first_match"].split("|")
        assert [len(matches), (matches.outcomes >= 0).sum(), len(matches.experts)] == [
            int(row[key]) for key in ("matches", "played", "experts")
        ], row["file"]
        (place,) = matches.frame.index[
            (matches.frame["date"] == day) & (matches.frame["home"] == home) & (matches.frame["away"] == away)
        ]
        assert (
            not prices
            or np.isclose(matches.early[place], np.array(prices.split(","), float), atol=1e-3).all(axis=1).any()
        ), row["file"]


def test_no_real_row_is_lost(real):
    for path in (real / "football-data").rglob("*.csv"):
        rows = sum(bool(line.split(b",")[1]) for line in path.read_bytes().splitlines()[1:] if line.strip())
        assert len(mc.read_odds(path)) == rows, path


def test_real_oddities(real, seasons):
    assert "3 different columns are named LB" in causes(mc.read_odds(seasons / "0405" / "D2.csv"))
    japan = mc.Study(mc.read_odds(real / "football-data" / "new" / "JPN.csv"))
    assert [expert.name for expert in japan.panel.experts] == ["B365", "BFE", "PS"]
    assert japan.panel.at_close.all()
    assert set(japan.predictions()["league"]) == {"J1 League"}


def test_prefixes_that_collide_and_a_bookmaker_never_seen():
    prefixes = ["BF", "BFD", "VC", "VCC", "CL", "CLC", "NEW", "NEWC", "Max", "AvgC"]
    header = ",".join(prefix + x for prefix in prefixes for x in "HDA")
    matches = read(
        f"Div,Date,HomeTeam,AwayTeam,{header}\nE0,14/09/2024,Ash,Birch" + "".join(f",2.0{i},3.5,4" for i in range(10))
    )
    assert [expert.name for expert in matches.experts] == ["BF", "BFD", "CL", "NEW", "VC"]
    assert matches.early[0, :, 0].tolist() == [2.00, 2.01, 2.04, 2.06, 2.02]
    assert matches.closing[0, 2:, 0].tolist() == [2.05, 2.07, 2.03]
    assert (matches.early_market[0, 0, 0], matches.closing_market[0, 1, 0]) == (2.08, 2.09)


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("1,X,2", "Odds"),
        ("odds_home,odds_draw,odds_away", "Odds"),
        ("Home Odds,Draw Odds,Away Odds", "Odds"),
        ("Home,Draw,Away", "Odds"),
        ("home_win_odds,draw_odds,away_win_odds", "Odds"),
        ("odds_ft_home_team_win,odds_ft_draw,odds_ft_away_team_win", "Odds"),
        ("Pinnacle_H,Pinnacle_D,Pinnacle_A", "Pinnacle"),
        ("odds_1_unibet,odds_x_unibet,odds_2_unibet", "unibet"),
        ("William Hill Home,William Hill Draw,William Hill Away", "William Hill"),
    ],
)
def test_header_spellings(header, name):
    matches = read(PLAIN.replace("Acme_H,Acme_D,Acme_A", header))
    assert ([expert.name for expert in matches.experts], matches.early[0, 0].tolist()) == ([name], QUOTE)
    assert not matches.notices


@pytest.mark.parametrize(
    "spelling",
    ["14/09/2024", "9/14/24", "14.9.2024", "2024/09/14", "20240914", "14 Sep 2024", "14-Sep-24",
     '"Saturday, September 14th, 2024"',
     "Sat 14/09/2024 3:00 PM", "45549", "45549.625", "1726326000", "2024-09-13T23:30:00Z", "2024-09-15T06:00:00+10:00"],
)  # fmt: skip
def test_date_spellings(spelling):
    assert read(PLAIN.replace("2024-09-14", spelling)).frame["date"][0] == datetime(2024, 9, 14)


def test_date_order_is_one_decision_a_file():
    rows = "Date,Home,Away\n03/04/2024,Ash,Birch\n{},Birch,Ash\n"
    assert read(rows.format("04/13/2024")).frame["date"][0].month == 3
    assert read(rows.format("04/05/2024"), dates="month-first").frame["date"][0].month == 3
    assert read(rows.format("13/05/2024"), dates="month-first").frame["date"][0].month == 4
    with pytest.raises(mc.MixcoreError, match=r"'13/04/2024' is day-first and '04/13/2024' is month-first"):
        read(rows.format("04/13/2024") + "13/04/2024,Ash,Cedar")


@pytest.mark.parametrize("prices", ["1/1,5/2,3/1", "evens,5/2,3/1", "+100,+250,+300", "-100,250,300", '"2,0","3,5",4'])
def test_price_spellings(prices):
    assert read(PLAIN.replace("2,3.5,4", prices)).early[0, 0].tolist() == QUOTE


@pytest.mark.parametrize(
    ("result", "outcome"),
    [("1", 0), ("x", 1), ("Away", 2), ("2-1", 0), ("0 : 0", 1), ("1–3 (0–1)", 2), ("Birch", 2), ("", -1), ("P-P", -1)],
)
def test_result_spellings(result, outcome):
    assert read(PLAIN.replace(",H,", f",{result},")).outcomes[0] == outcome


@pytest.mark.parametrize("values", ["0.5,0.3,0.2", "50,30,20", "50%,30%,20%", "0.505,0.303,0.202"])
def test_probabilities_join_as_a_model(values):
    matches = read(PLAIN, f"date,home,away,p_home,p_draw,p_away\n2024-09-14,Ash,Birch,{values}")
    assert [(expert.name, expert.kind) for expert in matches.experts] == [("Acme", "bookmaker"), ("Model", "model")]
    for margin in ("power", "shin", "additive"):
        assert mc.Study(matches, margin=margin, prices="closing").forecasts("Model")[0] == approx([0.5, 0.3, 0.2])


def test_probabilities_derived_from_the_rows_prices_are_left_out():
    matches = read(PLAIN.replace("_A\n", "_A,prob_h,prob_d,prob_a\n").replace(",4\n", ",4,0.483,0.276,0.241\n"))
    assert len(matches.experts) == 1
    assert "derive from the row's prices" in causes(matches)


def test_the_last_snapshot_before_kick_off_counts():
    rows = [
        ("13:00", "h2h", QUOTE),
        ("09:00", "h2h", [2.2, 3.4, 3.4]),
        ("14:30", "h2h", [1.2, 6, 15]),
        ("13:30", "h2h_lay", [2.1, 3.6, 4.1]),
    ]
    start = "2024-09-14T14:00:00Z,Ash,Birch,acme,2024-09-14T"
    wide = "".join(f"{start}{when}Z,{market},{','.join(map(str, quote))}\n" for when, market, quote in rows)
    long = "".join(
        f"{start}{when}Z,{market},{name},{price}\n"
        for when, market, quote in rows
        for name, price in zip(("Ash", "Draw", "Birch"), quote, strict=True)
    )
    header = "kickoff,home,away,bookmaker,timestamp,market,"
    for text in (f"{header}odds_1,odds_x,odds_2\n{wide}", f"{header}selection,price\n{long}"):
        matches = read(text)
        assert matches.early.tolist() == [[QUOTE]]
        assert "after kick-off" in causes(matches)


def test_containers_and_open_files(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes about this workbook"])
    for day in (14, 21):
        sheet = book.create_sheet(f"Week {day}")
        for row in (
            ["A title"],
            [],
            ["Date", "Time", "Home", "Away", 1, "X", 2],
            [datetime(2024, 9, day), time(15), "Ash", "Birch", *QUOTE],
        ):
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    matches = mc.read_odds(tmp_path)
    assert matches.frame["kickoff"].tolist() == [datetime(2024, 9, 14, 15), datetime(2024, 9, 21, 15)]
    assert "sheet is skipped" in causes(matches)
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("a/odds.csv.gz", gzip.compress(PLAIN.encode()))
        archive.writestr("__MACOSX/._odds.csv", b"\0\1")
    for source in (tmp_path / "all.zip", io.StringIO(PLAIN), file(gzip.compress(PLAIN.encode()))):
        assert mc.read_odds(source).early.tolist() == [[QUOTE]]


def test_the_odds_apis_json():
    odds = event("Ash", "Birch", "2024-09-14T14:00:00Z", pinnacle=QUOTE)
    scores = odds | {
        "bookmakers": None,
        "commence_time": "2024-09-17T14:00:00Z",
        "scores": [{"name": "Birch", "score": "2"}, {"name": "Ash", "score": "1"}],
    }
    for completed, outcome in ((True, 2), (False, -1)):
        matches = read(json.dumps([odds]), json.dumps([scores | {"completed": completed}]))
        assert (matches.early.tolist(), matches.outcomes.tolist()) == ([[QUOTE]], [outcome])


def test_mapping_columns(tmp_path, capsys):
    (path := tmp_path / "odd.csv").write_text(
        "Wann,Wir,Sie,Ende,q_eins,q_null,q_zwei\n2024-09-14,Ash,Birch,2:1,2,3.5,4"
    )
    with pytest.raises(UnknownColumns, match=r"Missing: date, home, away\. Found: Wann, Wir, Sie") as refusal:
        mc.read_odds(path)
    assert refusal.value.preview[0][1] == "Ash"
    columns = {"date": "Wann", "home": "Wir", "away": "Sie", "result": "Ende", "Acme": ["q_eins", "q_null", "q_zwei"]}
    assert mc.read_odds(path, columns=columns).early.tolist() == [[QUOTE]]
    flags = [
        "--map=date=Wann",
        "--map=home=Wir",
        "--map=away=Sie",
        "--map=result=Ende",
        "--map=Acme=q_eins,q_null,q_zwei",
    ]
    assert [command_json(capsys, "inspect", path, *flags)[key] for key in ("played", "quotes")] == [1, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Date,Home,Away,home_odds,away_odds\n2024-09-14,Ash,Birch,1.9,1.9", "two-outcome sport"),
        (
            "Date,Home,Away,selection,price\n2024-09-14,Ash,Birch,Ash,1.9\n2024-09-14,Ash,Birch,Birch,1.9",
            "two-outcome sport",
        ),
        ("Date,Winner,Loser,OddsW,OddsD,OddsL\n2024-09-14,Ash,Birch,2,3.5,4", "winner first"),
        (PLAIN + "".join(f"2024-09-15,Ash {i},Birch {i},H,2,3.5,4\n" for i in range(40)), "winner first"),
        (PLAIN.replace(",H,", ",0,"), "codes results with 0"),
        (PLAIN.replace("2024-09-14", "14/09"), "has no year"),
        (PLAIN.replace("2024-09-14", "soon"), "holds no dates"),
        (PLAIN.replace("Ash", '"Ash') + PLAIN.splitlines()[1] + "\n" + PLAIN.splitlines()[1], "quotation mark"),
        (PLAIN + PLAIN.replace("Acme", "Other"), "line 3 starts a table with other columns"),
        ('{"message": "bad key", "error_code": "INVALID_KEY"}', "error message"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(mc.MixcoreError, match=f"file1.csv: .*{message}"):
        read(text)


def test_a_dropped_row_has_its_file_line_and_cause():
    (notice,) = read(PLAIN + "\n2024-09-31,Ash,Cedar,H,2,3.5,4\n").notices
    assert (notice.file, notice.line) == ("file1.csv", 4)
    assert "2024-09-31" in notice.cause


def test_limits(monkeypatch):
    with pytest.raises(mc.MixcoreError, match="201 experts is past the limit of 200"):
        read(
            "Date,Home,Away," + ",".join(f"Book{i}x_{x}" for i in range(201) for x in "HDA") + "\n2024-09-14,Ash,Birch"
        )
    with pytest.raises(mc.MixcoreError, match="matches is past the limit of 2,000,000"):
        read("Date,Home,Away\n" + "1,a,b\n" * 2_000_001)
    monkeypatch.setattr(limits, "QUOTE_SLOTS", 1)
    with pytest.raises(mc.MixcoreError, match="matches × experts"):
        read(PLAIN, PLAIN.replace("Acme", "Other"))


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is Linux's")
def test_small_files_that_unpack_to_gigabytes_are_refused_under_a_memory_cap(tmp_path):
    zeros = bytes(1 << 24)
    with (
        zipfile.ZipFile(tmp_path / "vast.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("a.csv", "w", force_zip64=True) as member,
    ):
        for _ in range(128):
            member.write(zeros)
    (tmp_path / "vast.gz").write_bytes(gzip.compress(zeros) * 256)
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = "x"
    book.save(tmp_path / "vast.xlsx")
    script = """if True:
        import resource, sys, python_calamine, mixcore as mc
        read = mc.read_odds
        cap = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize() + 150_000_000
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
        for path in sys.argv[1:]:
            try:
                read(path)
            except mc.MixcoreError as error:
                print(error)
    """
    assert (
        subprocess.check_output([sys.executable, "-c", script, *tmp_path.glob("vast.*")], text=True).count(
            "past the limit"
        )
        == 3
    )


def test_mutated_files_give_matches_or_the_readers_own_error():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for line in PLAIN.splitlines():
        book.active.append(line.split(","))
    book.save(saved)
    long = "date,home,away,id,bookmaker,last_update,market,outcome,price\n" + "".join(
        f"2024-09-14,Ash,Birch,7,acme,2024-09-13,h2h,{x},3\n" for x in "1X2"
    )
    seeds = [path.read_bytes() for path in sorted(CASES.glob("*.csv")) if path.stat().st_size]
    seeds += [
        saved.getvalue(),
        gzip.compress(PLAIN.encode(), mtime=0),
        long.encode(),
        json.dumps([event("Ash", "Birch", "2024-09-14T14:00:00Z", pinnacle=QUOTE)]).encode(),
    ] * 4
    splinters = [
        b"",
        b",",
        b";",
        b'"',
        b"\n",
        b"\r",
        b"\0",
        b"\xff",
        b"-",
        b"/",
        b"0",
        b"1e999",
        b"nan",
        b"%",
        b"9" * 30,
        b"null",
        b"[",
        b"{}",
    ]
    random, read_count = np.random.default_rng(0), 0
    for _ in range(1200):
        data = original = seeds[random.integers(len(seeds))]
        for _ in range(random.integers(1, 5)):
            at = random.integers(len(data) + 1)
            data = data[:at] + splinters[random.integers(len(splinters))] + data[at + random.choice([0, 1, 3, 40]) :]
        try:
            matches = mc.read_odds(file(data), [file(original)] * (random.random() < 0.2))
        except mc.MixcoreError:
            continue
        read_count += 1
        assert not (matches.early <= 1).any()
    assert read_count > 300


MATCH = "2024-09-14,Ash,Birch"


def per_outcome(*labelled):
    return "".join(
        f"{MATCH},{label},{x},{price}\n" for label, quote in labelled for x, price in zip("1X2", quote, strict=True)
    )


@pytest.mark.parametrize(
    ("column", "right", "wrong"),
    [
        ("period", "FT", "1H"),
        ("type", "back", "lay"),
        ("side", "B", "L"),
        ("in_play", "PE", "IP"),
        ("created_at", "2024-09-13", "2024-09-15"),
    ],
)
def test_row_labels_keep_other_prices_out(column, right, wrong):
    text = f"Date,Home,Away,{column},outcome,odds\n" + per_outcome((right, QUOTE), (wrong, [1.2, 6, 15]))
    assert read(text).early.tolist() == [[QUOTE]]


def test_rows_of_opening_and_closing_prices():
    matches = read("Date,Home,Away,type,outcome,odds\n" + per_outcome(("closing", [2.2, 3.4, 3.4]), ("opening", QUOTE)))
    assert (matches.early.tolist(), matches.closing[0, 0, 0]) == ([[QUOTE]], 2.2)


def test_a_price_that_is_overwritten_is_reported():
    assert "3 conflicting prices" in causes(
        read("Date,Home,Away,mystery,outcome,odds\n" + per_outcome(("a", QUOTE), ("b", [1.2, 6, 15])))
    )


def test_a_row_per_outcome_with_a_column_per_source_and_row_numbers():
    rows = (
        f"{n},{MATCH},{x},{price},{price + 0.1},{p}"
        for n, (x, price, p) in enumerate(zip(("Home", "Draw", "Away"), QUOTE, (0.6, 0.2, 0.2), strict=True))
    )
    matches = read("\n".join(["id,Date,Home,Away,outcome,Bet365,Pinnacle,model_prob", *rows]))
    assert ([each.label for each in matches.experts], matches.outcomes[0]) == (["Bet365", "model", "Pinnacle"], -1)
    assert matches.early[0, 0].tolist() == QUOTE


def test_a_placeholder_score_is_no_result():
    assert read(
        f"Date,Home,Away,status,home_score,away_score\n{MATCH},incomplete,0,0\n{MATCH} II,FT,0,0"
    ).outcomes.tolist() == [-1, 1]


def test_in_play_prices_of_a_match_that_starts_at_midnight():
    header = "commence_time,home,away,bookmaker,last_update,1,X,2\n"
    assert not read(header + "2024-08-17T23:00:00Z,Ash,Birch,acme,2024-08-18T00:30:00Z,1.05,12,40").experts


@pytest.mark.parametrize("name", ["TopSport", "LiveScoreBet", "BetFair", "Stake"])
def test_a_brand_is_no_qualifier(name):
    assert [each.name for each in read(PLAIN.replace("Acme", name)).experts] == [name]


def test_a_readme_beside_the_data_is_skipped_with_a_notice(tmp_path):
    (tmp_path / "odds.csv").write_text(PLAIN)
    (tmp_path / "README.txt").write_text("About these files")
    (notice,) = mc.read_odds(tmp_path).notices
    assert notice.file.endswith("README.txt")


def test_nested_json_records():
    record = {
        "utcDate": "2024-09-14T14:00:00Z",
        "homeTeam": {"id": 1, "name": "Ash"},
        "awayTeam": {"id": 2, "name": "Birch"},
    }
    matches = read(
        json.dumps({"matches": [record | {"odds": dict(zip(("homeWin", "draw", "awayWin"), QUOTE, strict=True))}]})
    )
    assert (matches.frame["home"][0], matches.early.tolist()) == ("Ash", [[QUOTE]])
