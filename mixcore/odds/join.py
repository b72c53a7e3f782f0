"""Which rows, of one file or of several, are the same match."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from mixcore.arrays import Bools, Ints
from mixcore.odds.dates import MISSING
from mixcore.odds.leagues import DIVISIONS
from mixcore.odds.teams import alike_pairs, marks, tokens

_OPAQUE_ID = 16  # an id this long is no row number, so it cannot agree by chance
_LONGEST_POSTPONEMENT = 150  # days over which an id still joins the same two teams
_MOVED = -1  # the rank of a link between two dates of one event, which even one file can list
_DIVISION_NAMES = [division.name for division in DIVISIONS.values()]


class Joined(NamedTuple):
    match: Ints  # a number for each row
    loosely: list[tuple[int, int]]  # pairs of rows whose teams or dates differ


def join(rows: pd.DataFrame, standard: Bools) -> Joined:
    """`rows` has file, day, id, outcome, goals, and categorical competition, home and away.

    `standard` marks the files that are football-data's own, which spell each team one way.
    Rows that agree in all of day, competition and teams are one match. Two such groups from different
    files are then joined by id, or by teams and a date at most a day apart where only one group fits.
    """
    keys = rows[["day", "competition", "home", "away"]].assign(id=rows["id"].where(rows["day"] == MISSING))
    exact = keys.groupby(list(keys), sort=False, dropna=False).ngroup().to_numpy().astype(np.int64)
    settled = standard.all() and (rows["outcome"] >= 0).all()
    if settled or (len(standard) == 1 and (rows["id"].cat.categories.str.len() < _OPAQUE_ID).all()):
        return Joined(exact, [])
    table = pd.DataFrame(
        {name: rows[name].cat.codes for name in ("competition", "home", "away", "id")}
        | {name: rows[name] for name in ("file", "day", "outcome", "home_goals", "away_goals")}
        | {"group": exact, "row": np.arange(len(rows)), "standard": standard[rows["file"]]}
    )
    if standard.all():
        # Among these files only a fixture looks for a partner, so the years of played matches can stay out.
        waiting = rows["day"][rows["outcome"] < 0].unique()
        table = table[rows["day"].isin(np.add.outer(waiting, (-1, 0, 1)).ravel()) | (rows["id"] != "")]
    table = table.sort_values("outcome", kind="stable").drop_duplicates(["group", "file"], keep="last")
    names = _alike_names(rows, table, standard)
    links = pd.concat([_by_id(rows, table, names), _by_teams(rows, table, names)], ignore_index=True)
    leader = np.arange(exact.max() + 1)
    loosely = list(_unite(links.sort_values("rank", kind="stable"), table, leader))
    while not np.array_equal(leader, leader[leader]):
        leader = leader[leader]
    return Joined(np.unique(leader, return_inverse=True)[1][exact], loosely)


def _alike_names(rows: pd.DataFrame, table: pd.DataFrame, standard: Bools) -> pd.DataFrame:
    """Pairs (team, other) that may be one team, each team with itself included."""
    teams = rows["home"].cat.categories
    pairs = [(team, team) for team in range(len(teams))]
    if len(standard) > 1 and not standard.all():
        # One source spells a team one way, so two names within it are two teams.
        source = np.where(table["standard"], -1, table["file"])
        seen = pd.DataFrame({"team": np.append(table["home"], table["away"]), "source": np.tile(source, 2)})
        sources = seen.drop_duplicates().groupby("team")["source"].agg(frozenset).to_dict()
        for one, other in alike_pairs(teams.tolist()):
            if sources[one].isdisjoint(sources[other]):
                pairs += [(one, other), (other, one)]
    return pd.DataFrame(pairs, columns=["team", "other"])


def _are_alike(one: pd.Series, other: pd.Series, names: pd.DataFrame) -> Bools:
    code = one.to_numpy(np.int64) << 32 | other.to_numpy(np.int64)
    return np.isin(code, names["team"].to_numpy(np.int64) << 32 | names["other"].to_numpy(np.int64))


def _by_id(rows: pd.DataFrame, table: pd.DataFrame, names: pd.DataFrame) -> pd.DataFrame:
    lengths = rows["id"].cat.categories.str.len().to_numpy()
    known = table[lengths[table["id"]] > 0]
    # An id that many matches share identifies none of them, and pairing them all would cost its square.
    known = known[known.groupby("id")["group"].transform("size") <= 20]
    pairs = known.merge(known, on="id", suffixes=("", "_b")).query("group != group_b")
    home, away = (_are_alike(pairs[side], pairs[f"{side}_b"], names) for side in ("home", "away"))
    swapped = _are_alike(pairs["home"], pairs["away_b"], names) & ~home
    id_only = (pairs["day"] == MISSING) | (pairs["day_b"] == MISSING)
    apart = (pairs["day"].where(~id_only, 0) - pairs["day_b"].where(~id_only, 0)).abs()
    opaque, plausible = lengths[pairs["id"]] >= _OPAQUE_ID, ~_other_result(pairs)
    postponed = home & away & (apart <= _LONGEST_POSTPONEMENT) & plausible
    respelt = ((home | away) & (apart == 0) & plausible) | (opaque & (apart <= 1))
    moved = opaque & postponed & ~id_only
    elsewhere = (pairs["file"] != pairs["file_b"]) & (id_only | postponed | (respelt & ~swapped))
    return pairs.assign(rank=np.where(moved, _MOVED, 0))[moved | elsewhere]


def _by_teams(rows: pd.DataFrame, table: pd.DataFrame, names: pd.DataFrame) -> pd.DataFrame:
    dated = table[table["day"] != MISSING]
    # Two played football-data rows are the same match only if they agree exactly.
    seekers = dated[~dated["standard"] | (dated["outcome"] < 0)].merge(names, left_on="home", right_on="team")
    seekers = pd.concat(seekers.assign(sought=seekers["day"] + shift, rank=1 + abs(shift)) for shift in (0, -1, 1))
    others = dated[dated["day"].isin(seekers["sought"])].add_suffix("_b")
    pairs = seekers.merge(others, left_on=["other", "sought"], right_on=["home_b", "day_b"])
    pairs = pairs[(pairs["group"] != pairs["group_b"]) & (pairs["file"] != pairs["file_b"])]
    pairs = pairs[_are_alike(pairs["away"], pairs["away_b"], names)]
    leagues, one, other = rows["competition"].cat.categories, pairs["competition"], pairs["competition_b"]
    division, named = leagues.isin(_DIVISION_NAMES), np.asarray(leagues != "")
    sides = np.array(
        [" ".join(sorted(marks(tokens(league)) - {"2", "b", "ii", "south", "northern"})) for league in leagues]
    )
    # Sources name one league in many ways, so a different name counts against a join only with more to go on.
    other_league = (one != other) & named[one] & named[other]
    surely_other = ((division[one] | pairs["standard"]) & (division[other] | pairs["standard_b"])) | (
        sides[one] != sides[other]
    )
    vetoed: pd.Series = (other_league & surely_other) | (_other_result(pairs) & (other_league | _differ(pairs)))
    return pairs[~vetoed]


def _other_result(pairs: pd.DataFrame) -> pd.Series:
    played = (pairs["outcome"] >= 0) & (pairs["outcome_b"] >= 0)
    home, away = ((pairs[goals] - pairs[f"{goals}_b"]).abs() > 0 for goals in ("home_goals", "away_goals"))
    return played & ((pairs["outcome"] != pairs["outcome_b"]) | home | away)


def _differ(pairs: pd.DataFrame) -> pd.Series:
    day, home, away = (pairs[name] != pairs[f"{name}_b"] for name in ("day", "home", "away"))
    return day | home | away


def _sole(links: pd.DataFrame, mine: str, theirs: str, file: str) -> pd.Series:
    """Whether a link is the only one of its rank, and has no better, from this group into that file."""
    best = links[links["rank"] == links.groupby([mine, file])["rank"].transform("min")]
    return best.groupby([mine, file])[theirs].transform("nunique").reindex(links.index) == 1


def _unite(links: pd.DataFrame, table: pd.DataFrame, leader: Ints) -> Iterator[tuple[int, int]]:
    """Join linked groups, surest links first, never two that one file lists as different matches."""
    if links.empty:
        return
    sole = _sole(links, "group", "group_b", "file_b") & _sole(links, "group_b", "group", "file")
    links = links[sole | (links["rank"] == _MOVED)]
    files: dict[int, set[int]] = {}
    involved = table[table["group"].isin(links["group"]) | table["group"].isin(links["group_b"])]
    for group, file in zip(involved["group"].tolist(), involved["file"].tolist(), strict=True):
        files.setdefault(group, set()).add(file)
    loose = _differ(links) & (links["day"] != MISSING) & (links["day_b"] != MISSING)
    columns = (links[name].tolist() for name in ("group", "group_b", "rank", "row", "row_b"))
    for one, other, rank, row, other_row, is_loose in zip(*columns, loose.tolist(), strict=True):
        while leader[one] != one:
            one = leader[one]
        while leader[other] != other:
            other = leader[other]
        if one != other and (rank == _MOVED or files[one].isdisjoint(files[other])):
            leader[other] = one
            files[one] |= files[other]
            if is_loose:
                yield row, other_row
