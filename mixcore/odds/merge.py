"""Tables into `Matches`, field by field: a blank replaces nothing, and a played row outranks a fixture."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mixcore.arrays import Bools, Ints
from mixcore.jit import in_parallel
from mixcore.odds import limits
from mixcore.odds.dates import MISSING
from mixcore.odds.fixtures import Fixtures
from mixcore.odds.join import Joined, join
from mixcore.odds.layout import unknown_columns
from mixcore.odds.leagues import competition
from mixcore.odds.matches import Matches
from mixcore.odds.quotes import SUMMARIES
from mixcore.odds.seasons import fill_seasons
from mixcore.odds.sources import gather, lay_out, name_experts
from mixcore.odds.tables import Table

_LOOSE_JOINS_LISTED = 200


def merge(tables: Sequence[Table]) -> Matches:
    rows, standard = _stack(tables), np.array([table.standard for table in tables])
    joined = join(rows, standard)
    limits.within(int(joined.match.max()) + 1, limits.MATCHES, "matches")
    rows["match"] = joined.match
    live = _drop_superseded(rows, tables)
    _report_joins(rows, joined, tables)
    frame, place = _frame(rows if live.all() else rows[live], tables, standard)
    match, played = np.where(live, place[joined.match], -1), rows["outcome"].to_numpy() >= 0
    sources = gather(tables, match)
    experts = name_experts(sources)
    limits.within(len(experts), limits.EXPERTS, "experts")
    limits.within(len(frame) * len(experts), limits.QUOTE_SLOTS, "matches × experts")
    early, closing, early_market, closing_market = in_parallel(
        lambda job: lay_out(sources, job[0], job[1], match, played),
        [(keys, timing) for keys in (list(experts), SUMMARIES) for timing in ("early", "closing")],
    )
    replaced = rows.iloc[np.union1d(early.replaced, closing.replaced)]
    _log_rows(replaced, tables, "row", "with conflicting prices, replaced by a played match's or a later row's")
    return Matches(
        frame=frame.assign(has_closing=closing.told_apart),
        experts=tuple(experts.values()),
        early=early.prices,
        closing=closing.prices,
        early_market=early_market.prices,
        closing_market=closing_market.prices,
        offered=tuple(
            sum(len(q.rows) + q.unusable + tables[file].skipped for file, q in sources[key]) for key in experts
        ),
        notices=tuple(notice for table in tables for notice in table.log.notices),
    )


def _stack(tables: Sequence[Table]) -> pd.DataFrame:
    fields = dict(
        zip(Fixtures._fields, map(np.concatenate, zip(*(table.fixtures for table in tables), strict=True)), strict=True)
    )
    size = len(fields["line"])
    teams = _categorical(np.append(fields["home"], fields["away"]))
    league, country, season, match_id = (_categorical(fields[name]) for name in ("league", "country", "season", "id"))
    pairs, pair = np.unique(league.codes.astype(np.int64) << 32 | country.codes, return_inverse=True)
    names = [competition(league.categories[code >> 32], country.categories[code & 0xFFFFFFFF]) for code in pairs]
    return pd.DataFrame(
        fields
        | {"home": teams[:size], "away": teams[size:], "league": league, "season": season, "id": match_id}
        | {"country": country, "competition": _categorical(np.array(names, object))[pair]}
        | {"file": np.repeat(np.arange(len(tables)), [len(table.fixtures.line) for table in tables])}
    )


def _categorical(texts: NDArray[np.object_]) -> Any:
    """Categories sort by code point, so sorting their codes sorts the texts."""
    codes, distinct = pd.factorize(texts, sort=True)
    return pd.Categorical.from_codes(codes, pd.Index(distinct, dtype="str"), validate=False)


def _log_rows(rows: pd.DataFrame, tables: Sequence[Table], noun: str, cause: str) -> None:
    files, lines = rows["file"].to_numpy(), rows["line"].to_numpy()
    for file in np.unique(files):
        tables[file].log.count(lines[files == file], noun, cause)


def _drop_superseded(rows: pd.DataFrame, tables: Sequence[Table]) -> Bools:
    """Where a row is a whole match, the file's last row for it stands alone."""
    whole = np.array([table.fingerprints is not None for table in tables])[rows["file"]]
    key = rows["match"] * len(tables) + rows["file"]
    stale = whole & key.duplicated(keep="last").to_numpy()
    if stale.any():
        prints = pd.Series(
            np.concatenate([t.fixtures.line if t.fingerprints is None else t.fingerprints for t in tables])
        )
        conflicting = stale & (prints != prints.groupby(key).transform("last"))
        _log_rows(rows[conflicting], tables, "conflicting duplicate", "dropped, later row kept")
    return np.asarray(~stale)


def _shown(row: pd.Series) -> str:
    return f"{row['home']} v {row['away']} on {np.datetime64(int(row['day']), 'D')}"


def _report_loose(own: pd.DataFrame, partners: pd.DataFrame, tables: Sequence[Table]) -> None:
    """One notice for each respelt team, and one for each match whose date differs."""
    names = pd.concat(
        own[["file", "line"]].assign(name=own[side], theirs=partners[side])[own[side] != partners[side]]
        for side in ("home", "away")
    )
    for (_, name, theirs), respelt in names.groupby(["file", "name", "theirs"]):
        _log_rows(respelt, tables, "match", f"joined loosely, taking {name} for {theirs}")
    moved = np.flatnonzero(own["day"] != partners["day"])
    for place in moved[:_LOOSE_JOINS_LISTED]:
        row, partner = own.iloc[place], partners.iloc[place]
        cause = f"{_shown(row)} was joined loosely to {_shown(partner)} in {tables[partner['file']].log.file}"
        tables[row["file"]].log.note(cause, int(row["line"]))
    _log_rows(own.iloc[moved[_LOOSE_JOINS_LISTED:]], tables, "more match", "joined loosely, on another date")


def _report_joins(rows: pd.DataFrame, joined: Joined, tables: Sequence[Table]) -> None:
    if joined.loosely:
        own, partners = (rows.take(side).reset_index() for side in np.transpose(joined.loosely))
        _report_loose(own, partners, tables)
    if len(tables) == 1:
        return
    if all(table.standard for table in tables):
        return
    # A file expects partners if it found some, or if no other file has any of its sources.
    firsts = rows[["match", "file", "line"]].drop_duplicates(["match", "file"])
    alone = ~firsts["match"].duplicated(keep=False).to_numpy()
    theirs = [{quotes.source for quotes in table.quotes} for table in tables]
    files_with = Counter(source for sources in theirs for source in sources)
    strangers = np.array([all(files_with[source] == 1 for source in sources) for sources in theirs])
    expects = (np.bincount(firsts["file"][~alone], minlength=len(tables)) > 0) | strangers
    expects &= np.array([not table.standard for table in tables])
    for _, lonely in firsts[alone & expects[firsts["file"]]].groupby("file"):
        example = f", such as {_shown(row)}" if (row := rows.iloc[lonely.index[0]])["day"] != MISSING else ""
        _log_rows(lonely, tables, "match", f"found no partner in the other files{example}")


def _frame(rows: pd.DataFrame, tables: Sequence[Table], standard_files: Bools) -> tuple[pd.DataFrame, Ints]:
    """One row a match in match order, and each match number's place in it (−1 if it has only an id)."""
    match, outcome, file = (rows[name].to_numpy() for name in ("match", "outcome", "file"))
    count, played, dated = match.max() + 1, outcome >= 0, rows["day"].to_numpy() != MISSING
    if not dated.any():
        raise unknown_columns(tables[0].layout, ["date", "home", "away"], [], f"{tables[0].log.file}: ")

    def last(*ranks: NDArray[Any]) -> Ints:
        """Each match's row that is highest in these ranks, and then latest."""
        order, chosen = np.lexsort(ranks[::-1]) if count < len(match) else np.arange(count), np.zeros(count, np.int64)
        chosen[match[order]] = order
        return chosen

    def filled(name: str) -> Bools:
        return np.asarray(rows[name] != "")

    standard, result = standard_files[file], last(played)
    agrees = outcome == outcome[result][match]
    scored = last(agrees, rows["home_goals"].notna().to_numpy())
    goals = rows[["home_goals", "away_goals"]].to_numpy()
    conflicting = played & (~agrees | (np.abs(goals - goals[scored][match]).sum(axis=1) > 0))
    _log_rows(rows[conflicting], tables, "conflicting result", "replaced by a later row or file")
    # Names follow football-data, then files with prices, so that they do not depend on the order of files.
    priced = np.array([table.priced for table in tables])[file]
    named, placed = last(dated, standard, priced, played), last(filled("league"), standard, priced)
    when = last(dated, played, standard, priced, rows["kickoff"].to_numpy() != MISSING)
    taken = {
        "date": rows["day"].to_numpy()[when].astype("datetime64[D]").astype("datetime64[s]"),
        "kickoff": rows["kickoff"].to_numpy()[when].astype("datetime64[s]"),
        **{name: rows[name].array.take(placed) for name in ("league", "competition")},
        "season": rows["season"].array.take(last(filled("season"))),
        **{name: rows[name].array.take(named) for name in ("home", "away")},
        "home_goals": goals[scored, 0],
        "away_goals": goals[scored, 1],
        "outcome": outcome[result],
    }
    order = np.lexsort([*(taken[name].codes for name in ("competition", "away", "home", "league")), taken["date"]])
    order = order[dated[when][order]]
    frame = pd.DataFrame({name: values[order] for name, values in taken.items()})
    for name in ("league", "competition"):
        frame[name] = frame[name].cat.remove_unused_categories()
    frame["season"] = fill_seasons(frame)
    place = np.full(count, -1)
    place[order] = np.arange(len(order))
    return frame, place
