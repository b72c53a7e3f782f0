"""Several files about the same matches."""

import pytest

import mixcore as mc
from tests.making import causes, read

ODDS = "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,B365H,B365D,B365A,BWH,BWD,BWA\n"
MODEL = "date,home,away,p_home,p_draw,p_away\n"


def odds(home="Ash", away="Birch", day="14/09/2024", rest="1,0,2,3.5,4,,,", league="E0"):
    return f"{league},{day},{home},{away},{rest}\n"


def model(home, away, day="2024-09-14"):
    return f"{day},{home},{away},0.5,0.3,0.2\n"


def test_a_blank_never_replaces_a_value_and_a_played_row_outranks_a_fixture():
    played, fixture = ODDS + odds(), ODDS + odds(rest=",,2.2,3.4,3.4,2.1,3.5,3.6")
    for matches in (read(played, fixture), read(fixture, played)):
        assert (matches.outcomes.tolist(), matches.early[0, :, 0].tolist()) == ([0], [2, 2.1])
        assert "conflicting prices" in causes(matches)


def test_a_match_given_twice_counts_once_and_conflicts_are_noticed():
    assert (len(twice := read(ODDS + odds(), ODDS + odds())), twice.notices) == (1, ())
    matches = read(ODDS + odds(), ODDS + odds(rest="0,2,2,3.5,4,,,"))
    assert matches.frame.loc[0, ["outcome", "away_goals"]].tolist() == [2, 2]
    assert "conflicting result" in causes(matches)


def test_the_order_of_files_does_not_matter(seasons):
    files = [seasons / year / f"{league}.csv" for year in ("2324", "2425") for league in ("E0", "D1")]
    assert mc.predict(mc.read_odds(files)).equals(mc.predict(mc.read_odds(files[::-1], files[0])))


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("Manchester United", "Man United"),
        ("Wolverhampton Wanderers", "Wolves"),
        ("Nottingham Forest", "Nott'm Forest"),
        ("Brighton and Hove Albion", "Brighton"),
        ("Borussia Monchengladbach", "M'gladbach"),
        ("Eintracht Frankfurt", "Ein Frankfurt"),
        ("1. FC Köln", "FC Koln"),
        ("Atlético Madrid", "Ath Madrid"),
        ("Athletic Bilbao", "Ath Bilbao"),
        ("Inter Milan", "Inter"),
        ("Middlesborough", "Middlesbrough"),
        ("FC Schalke 04", "Schalke"),
    ],
)
def test_other_spellings_join_and_are_listed(theirs, ours):
    matches = read(MODEL + model(theirs, "Birch", "2024-09-15"), ODDS + odds(ours))
    assert (matches.frame["home"].tolist(), matches.frame["date"][0].day) == ([ours], 14)
    assert "joined loosely" in causes(matches)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (odds("Man United"), model("Manchester City", "Birch")),
        (odds("Sheffield Weds"), model("Sheffield United", "Birch")),
        (odds("Dundee"), model("Dundee United", "Birch")),
        (odds("Niger"), model("Nigeria", "Birch")),
        (odds("Milan"), model("Inter Milan", "Birch")),
        (odds("Arsenal", "Chelsea"), model("Arsenal Women", "Chelsea Women")),
        (odds("Arsenal", "Chelsea"), model("Arsenal U21", "Chelsea U21")),
        (odds(), model("Birch", "Ash")),
        (odds(), model("Ash", "Birch", "2024-09-16")),
        (odds("Dundee") + odds("Dundee United", day="28/09/2024"), model("Dundee United", "Birch")),
        (odds(day="13/09/2024") + odds(day="15/09/2024"), model("Ash", "Birch")),
    ],
)
def test_different_matches_are_never_joined(one, other):
    matches = read(ODDS + one, MODEL + other)
    assert len(matches) == one.count("\n") + 1
    assert "found no partner" in causes(matches)


def test_the_same_teams_in_two_divisions_are_two_matches():
    assert len(read(ODDS + odds(), ODDS + odds(league="E1", rest=",,2,3.5,4,,,"))) == 2


def test_ids():
    first = "id,date,home,away,odds_1,odds_x,odds_2\n1,2024-09-14,Ash,Birch,2,3.5,4\n2,2024-09-14,Cedar,Elm,2,3.5,4\n"
    only_ids = read(first, "id,p_home,p_draw,p_away\n2,0.5,0.3,0.2\n9,0.5,0.3,0.2\n")
    assert only_ids.quoted["early"][:, 0].tolist() == [False, True]
    assert "found no partner" in causes(only_ids)
    postponed = read(first, "id,date,home,away,score\n1,2024-10-02,Ash,Birch,2-0\n")
    assert postponed.outcomes.tolist() == [-1, 0]
    row_numbers = read(first, "id,date,home,away,score\n1,2024-09-14,Fir,Gum,2-0\n")
    assert len(row_numbers) == 3


def test_two_unnamed_models_stay_apart():
    matches = read(MODEL + model("Ash", "Birch"), MODEL + model("Ash", "Birch").replace("0.5,0.3", "0.4,0.4"))
    assert [expert.name for expert in matches.experts] == ["file1", "file2"]


def test_played_fixtures_do_not_cost_a_league_its_closing_history():
    history = "Country,League,Date,Home,Away,Res,PSCH,PSCD,PSCA\n" + "".join(
        f"Norway,Top,{day}/09/2024,Ash,Birch {day},D,2,3.5,4\n" for day in range(13, 20)
    )
    coming = "Country,League,Date,Home,Away,PH,PD,PA,AvgH,AvgD,AvgA\n" + "".join(
        f"Norway,Top,{day}/09/2024,Ash,Birch {day},2.1,3.5,3.8,2,3,4\n" for day in (19, 26)
    )
    assert mc.predict(read(history, coming))["prices"].tolist() == ["closing"] * 7 + ["early"]


@pytest.mark.parametrize(
    "other",
    [
        "premier-league-0001,2023-09-14,Premier League,Cedar,Elm,0-1",
        "premier-league-0001,2024-10-14,Premier League,Ash,Birch,0-1",
        "7,2024-09-14,Womens Super League,Ash,Birch,",
    ],
)
def test_an_id_or_a_name_in_common_is_not_enough(other):
    header = "id,date,league,home,away,score\n"
    assert len(read(f"{header}premier-league-0001,2024-09-14,Premier League,Ash,Birch,2-0", header + other)) == 2


def test_a_model_in_football_datas_layout_joins():
    matches = read(
        ODDS + odds(away="Wolves"),
        "Div,Date,HomeTeam,AwayTeam,FTR,pH,pD,pA\nE0,14/09/2024,Ash,Wolverhampton,H,.6,.25,.15",
    )
    assert (len(matches), [expert.name for expert in matches.experts]) == (1, ["B365", "Model"])


def test_a_respelt_team_is_one_notice_however_often_it_plays():
    fixtures = "\n".join(f"2024-09-{day},Man United,Team {day},2,4,4" for day in range(13, 30, 4))
    model = fixtures.replace("Man United", "Manchester Utd").replace("2,4,4", ".5,.3,.2")
    matches = read(f"Date,Home,Away,1,X,2\n{fixtures}", f"date,home,away,p_home,p_draw,p_away\n{model}")
    assert (len(matches), len(matches.notices)) == (5, 1)
    assert "5 matches joined loosely" in causes(matches)
    assert "Manchester Utd" in causes(matches)
