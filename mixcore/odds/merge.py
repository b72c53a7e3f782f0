"""Tables into `Matches`: field by field, a blank never replaces a value, and a played row outranks a fixture."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mixcore.arrays import Bools, Floats, Ints
from mixcore.errors import require
from mixcore.odds import limits
from mixcore.odds.bookmakers import KNOWN, Expert, identity
from mixcore.odds.dates import MISSING
from mixcore.odds.fixtures import Fixtures
from mixcore.odds.join import Joined, join
from mixcore.odds.leagues import competition
from mixcore.odds.matches import Matches
from mixcore.odds.quotes import SUMMARIES, UNNAMED_BOOKMAKER, UNNAMED_MODEL, Quotes
from mixcore.odds.seasons import fill_seasons
from mixcore.odds.tables import Table

_LOOSE_JOINS_LISTED = 200


def merge(tables: Sequence[Table]) -> Matches:
    rows = _stack(tables)
    football_data = np.array([table.layout.football_data for table in tables])
    joined = join(rows, football_data)
    limits.within(int(joined.match.max()) + 1, limits.MATCHES, "matches")
    rows["match"] = joined.match
    live = _drop_superseded(rows, tables)
    _report_joins(rows, joined, tables)
    frame, place = _frame(rows[live], tables, football_data)
    rows["match"] = np.where(live, place[joined.match], -1)
    return _with_prices(frame, rows, tables)


def _stack(tables: Sequence[Table]) -> pd.DataFrame:
    fields = dict(
        zip(
            Fixtures._fields,
            map(np.concatenate, zip(*(table.fixtures for table in tables), strict=True)),
            strict=True,
        )
    )
    size = len(fields["line"])
    teams = _categorical(np.append(fields["home"], fields["away"]))
    league, country, season, match_id = (
        _categorical(fields[name]) for name in ("league", "country", "season", "id")
    )
    pairs, pair = np.unique(league.codes.astype(np.int64) << 32 | country.codes, return_inverse=True)
    names = [
        competition(league.categories[code >> 32], country.categories[code & 0xFFFFFFFF]) for code in pairs
    ]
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
    for file, lines in rows.groupby("file")["line"] if len(rows) else ():
        tables[file].log.count(lines.to_numpy(), noun, cause)  # type: ignore[call-overload]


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


def _report_joins(rows: pd.DataFrame, joined: Joined, tables: Sequence[Table]) -> None:
    def shown(row: pd.Series) -> str:
        return f"{row['home']} v {row['away']} on {np.datetime64(int(row['day']), 'D')}"

    for one, other in joined.loosely[:_LOOSE_JOINS_LISTED]:
        row, partner = rows.iloc[one], rows.iloc[other]
        cause = f"{shown(row)} was joined loosely to {shown(partner)} in {tables[partner['file']].log.file}"
        tables[row["file"]].log.note(cause, int(row["line"]))
    unlisted = rows.iloc[[row for row, _ in joined.loosely[_LOOSE_JOINS_LISTED:]]]
    _log_rows(unlisted, tables, "more match", "joined loosely")
    if len(tables) == 1:
        return
    # A file expects partners if it found some, or if it lacks bookmakers' prices and so is of no use alone.
    firsts = rows[["match", "file", "line"]].drop_duplicates(["match", "file"])
    alone = ~firsts["match"].duplicated(keep=False).to_numpy()
    priced = np.array(
        [any(isinstance(q.source, Expert) and q.source.kind != "model" for q in t.quotes) for t in tables]
    )
    expects = (np.bincount(firsts["file"][~alone], minlength=len(tables)) > 0) | (~priced & priced.any())
    expects &= np.array([not table.layout.football_data for table in tables])
    for file, lonely in firsts[alone & expects[firsts["file"]]].groupby("file"):
        example = f", such as {shown(row)}" if (row := rows.loc[lonely.index[0]])["day"] != MISSING else ""
        tables[file].log.count(
            lonely["line"].to_numpy(), "match", f"found no partner in the other files{example}"
        )  # type: ignore[call-overload]


def _frame(rows: pd.DataFrame, tables: Sequence[Table], football_data: Bools) -> tuple[pd.DataFrame, Ints]:
    """One row a match in match order, and each match number's place in it (−1 if it has only an id)."""
    match, outcome, file = (rows[name].to_numpy() for name in ("match", "outcome", "file"))
    count, played, dated = match.max() + 1, outcome >= 0, rows["day"].to_numpy() != MISSING
    require(
        dated.any(), "the rows have ids but no dates or teams; give them beside a file that has those ids too"
    )

    def last(*ranks: NDArray[Any]) -> Ints:
        """Each match's row that is highest in these ranks, and then latest."""
        order, chosen = (
            np.lexsort(ranks[::-1]) if count < len(match) else np.arange(count),
            np.zeros(count, np.int64),
        )
        chosen[match[order]] = order
        return chosen

    def filled(name: str) -> Bools:
        return np.asarray(rows[name] != "")

    standard, result = football_data[file], last(played)
    agrees = outcome == outcome[result][match]
    scored = last(agrees, rows["home_goals"].notna().to_numpy())
    goals = rows[["home_goals", "away_goals"]].to_numpy()
    conflicting = played & (~agrees | (np.abs(goals - goals[scored][match]).sum(axis=1) > 0))
    _log_rows(rows[conflicting], tables, "conflicting result", "replaced by a later row or file")
    # Names follow football-data, then files with prices, so that they do not depend on the order of files.
    priced = np.array(
        [sum(isinstance(q.source, Expert) and q.source.kind != "model" for q in t.quotes) for t in tables]
    )[file]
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
    order = np.lexsort(
        [*(taken[name].codes for name in ("competition", "away", "home", "league")), taken["date"]]
    )
    order = order[dated[when][order]]
    frame = pd.DataFrame({name: values[order] for name, values in taken.items()})
    for name in ("league", "competition"):
        frame[name] = frame[name].cat.remove_unused_categories()
    frame["season"] = fill_seasons(frame)
    place = np.full(count, -1)
    place[order] = np.arange(len(order))
    return frame, place


def _with_prices(frame: pd.DataFrame, rows: pd.DataFrame, tables: Sequence[Table]) -> Matches:
    match, played = rows["match"].to_numpy(), rows["outcome"].to_numpy() >= 0
    starts = np.cumsum([0, *(len(table.fixtures.line) for table in tables)])
    sources = _gather_sources(tables, match, starts)
    experts = _name_experts(sources)
    limits.within(len(experts), limits.EXPERTS, "experts")
    limits.within(len(frame) * len(experts), limits.QUOTE_SLOTS, "matches × experts")
    prices = {timing: np.full((len(frame), len(experts), 3), np.nan) for timing in ("early", "closing")}
    market = {timing: np.full((len(frame), len(SUMMARIES), 3), np.nan) for timing in prices}
    has_closing, shared = np.zeros(len(frame), dtype=bool), np.bincount(match[match >= 0]).max() > 1
    targets = [(key, market, place) for place, key in enumerate(SUMMARIES)]
    targets += [(key, prices, place) for place, key in enumerate(experts)]
    replaced: list[Ints] = []
    for key, arrays, place in targets:
        for timing, target in arrays.items():
            if not (parts := [(file, q) for file, q in sources.get(key, ()) if q.timing in (timing, "both")]):
                continue
            row = np.concatenate([q.rows + starts[file] for file, q in parts])
            values = np.concatenate([q.prices for _, q in parts])
            order = (match[row] >= 0).nonzero()[0]
            if shared:
                stamps = np.concatenate(
                    [np.full(len(q.rows), MISSING) if q.stamps is None else q.stamps for _, q in parts]
                )
                order = order[np.lexsort((row[order], stamps[order], played[row[order]]))]
            row, values = row[order], values.take(order, axis=0)
            target[match[row], place] = values
            if shared and arrays is prices:
                replaced.append(row[_differ(values, target[match[row], place]) & (stamps[order] == MISSING)])
            if timing == "closing" and arrays is prices:
                told = np.repeat([q.timing == timing for _, q in parts], [len(q.rows) for _, q in parts])
                has_closing[match[row[told[order]]]] = True
    if replaced:
        _log_rows(
            rows.iloc[np.unique(np.concatenate(replaced))],
            tables,
            "row",
            "with conflicting prices, replaced by a played match's or a later row's",
        )
    offered = tuple(
        sum(len(q.rows) + q.unusable + tables[file].skipped for file, q in sources[key]) for key in experts
    )
    notices = tuple(notice for table in tables for notice in table.log.notices)
    return Matches(
        frame.assign(has_closing=has_closing),
        tuple(experts.values()),
        *prices.values(),
        *market.values(),
        offered,
        notices,
    )  # type: ignore[call-arg,arg-type]


def _differ(one: Floats, other: Floats) -> Bools:
    return np.asarray((np.abs(one - other) > 1e-9 * one).any(axis=1))


def _gather_sources(
    tables: Sequence[Table], match: Ints, starts: Ints
) -> dict[str, list[tuple[int, Quotes]]]:
    """Every table's quotes under a key that all spellings of their source share."""
    sources: dict[str, list[tuple[int, Quotes]]] = {}
    for file, table in enumerate(tables):
        for quotes in table.quotes:
            if (match[quotes.rows + starts[file]] >= 0).any():
                source = quotes.source
                key = (
                    source if isinstance(source, str) else f"{source.kind == 'model'} {identity(source.name)}"
                )
                sources.setdefault(key, []).append((file, quotes))
    # Files that name no source are seasons of one source, unless they disagree about the same match.
    for key in (f"False {identity(UNNAMED_BOOKMAKER)}", f"True {identity(UNNAMED_MODEL)}"):
        if parts := sources.get(key):
            said = pd.concat(
                pd.DataFrame(
                    {
                        "match": match[q.rows + starts[file]],
                        "home": q.prices[:, 0].round(9),
                        "timing": q.timing,
                    }
                ).drop_duplicates("match", keep="last")
                for file, q in parts
            )
            if said[said["match"] >= 0].drop_duplicates().duplicated(["match", "timing"]).any():
                for file, quotes in sources.pop(key):
                    name = PurePath(tables[file].log.file).stem
                    renamed = Expert(name, quotes.source.kind, name)  # type: ignore[union-attr]
                    sources.setdefault(f"{key} {name}", []).append((file, quotes._replace(source=renamed)))
    return sources


def _name_experts(sources: dict[str, list[tuple[int, Quotes]]]) -> dict[str, Expert]:
    """One expert a key, in order of name, with no two names or labels the same."""
    chosen = {
        key: min(spellings, key=lambda expert: (expert.name not in KNOWN, expert.name))
        for key, parts in sources.items()
        if (spellings := {quotes.source for _, quotes in parts if isinstance(quotes.source, Expert)})
    }
    names, labels = (
        Counter(getattr(expert, field).casefold() for expert in chosen.values())
        for field in ("name", "label")
    )
    for key, (name, kind, label) in chosen.items():
        if kind == "model" and names[name.casefold()] + labels[label.casefold()] > 2:
            chosen[key] = Expert(f"{name} (model)", kind, f"{label} (model)")
        elif labels[label.casefold()] > 1 and label != name:
            chosen[key] = Expert(name, kind, f"{label} ({name})")
    return dict(sorted(chosen.items(), key=lambda item: item[1].name.casefold()))
