"""The usable quotes of one table, whether its shape is wide or long."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from mixcore.arrays import Bools, Floats, Ints
from mixcore.errors import require
from mixcore.odds import bookmakers, dates, limits, values
from mixcore.odds.bookmakers import Expert
from mixcore.odds.cells import Cells
from mixcore.odds.dates import DAY, MISSING, DateOrder
from mixcore.odds.fixtures import Fixtures, side_named
from mixcore.odds.layout import TWO_WAY, Layout
from mixcore.odds.margins import GREATEST_BOOK, LEAST_BOOK, book, usable
from mixcore.odds.notices import Log
from mixcore.odds.synonyms import MAIN_MARKET, QUALIFIERS
from mixcore.odds.triples import Timing, Triple
from mixcore.odds.words import squash

UNNAMED_BOOKMAKER, UNNAMED_MODEL = "Odds", "Model"
SUMMARIES = ("best", "average")
_LEAST_SUMMARY_BOOK = 0.8  # the best prices across a market can sum to well under 1
_PROBABILITY_TOLERANCE = 0.02 + 1e-9


class Quotes(NamedTuple):
    """One source's usable quotes. The source is an expert, or one of SUMMARIES."""

    source: Expert | str
    timing: Timing
    rows: Ints
    prices: Floats
    stamps: Ints | None = None  # when each was taken; a later one outranks an earlier
    unusable: int = 0


def read_quotes(
    cells: Cells, layout: Layout, fixtures: Fixtures, order: DateOrder | None, log: Log
) -> list[Quotes]:
    wanted = _pre_match_rows(cells, layout, log)
    stamps = _stamps(cells, layout, fixtures, order, wanted, log)
    triples = _unambiguous(cells, layout, log)
    if layout.per_outcome:
        triples, (numbers, wanted) = (
            [_price_column(layout)],
            _pivot(cells, layout, fixtures, wanted, stamps, log),
        )
    elif triples:
        columns = [column for triple in triples for column in triple.columns]
        numbers = cells.parse(columns, values.number, float).reshape(len(triples), 3, -1).transpose(0, 2, 1)
    else:
        return []
    blank = np.isnan(numbers)
    filled = ~(blank[..., 0] & blank[..., 1] & blank[..., 2]) & wanted
    sound = usable(numbers) & filled
    found: list[Quotes] = []
    bad: dict[bool, list[tuple[Ints, str]]] = {False: [], True: []}
    for triple, prices, given, good in zip(triples, numbers, filled, sound, strict=True):
        summary, is_model = next((word for word in SUMMARIES if word in triple.says), None), False
        if not np.array_equal(good, given):
            prices, good, is_model = _other_notations(prices, given, good, summary is not None)
        if (is_model or "derived" in triple.says) and _is_derived(triple, prices, good, numbers, sound):
            log.note(
                f"the column {layout.header[triple.columns[0]]} and its two fellows are left out: they derive from the row's prices"
            )
            continue
        if summary:
            found += (
                [] if is_model else [Quotes(summary, triple.timing, rows := good.nonzero()[0], prices[rows])]
            )
            continue
        is_model |= "model" in triple.says
        if (dropped := (given & ~good).nonzero()[0]).size:
            shown = " / ".join(f"{value:g}" if math.isfinite(value) else "?" for value in prices[dropped[0]])
            bad[is_model].append((cells.lines[dropped], f"{triple.name} {shown}".strip()))
        for source, rows in _by_source(cells, layout, triple, is_model, good.nonzero()[0]):
            found.append(
                Quotes(
                    source,
                    "both" if is_model else triple.timing,
                    rows,
                    prices[rows],
                    None if stamps is None else stamps[rows],
                    len(dropped),
                )
            )
    _report_dropped(bad, log)
    if found and all(isinstance(quotes.source, str) for quotes in found):
        log.note("the file has only the market's best or average prices, and those are never experts")
    return found


def _report_dropped(bad: dict[bool, list[tuple[Ints, str]]], log: Log) -> None:
    rules = {
        False: ("bad quote", f"three prices above 1 whose inverses sum to {LEAST_BOOK}–{GREATEST_BOOK:.2f}"),
        True: ("bad model forecast", "three probabilities above 0 that sum to within 2% of 1"),
    }
    for is_model, drops in bad.items():
        if drops:
            (noun, rule), example = rules[is_model], min(drops, key=lambda drop: drop[0][0])[1]
            log.count(
                np.concatenate([lines for lines, _ in drops]),
                noun,
                f"dropped, such as {example}; one needs {rule}",
            )


def _other_notations(numbers: Floats, given: Bools, good: Bools, summary: bool) -> tuple[Floats, Bools, bool]:
    """Read as probabilities or American odds what is no decimal price. Returns prices, usable, is_model."""
    with np.errstate(all="ignore"):
        if 2 * good.sum() < given.sum():
            total = numbers.sum(axis=1)
            scale = np.where(total > 10, 100, 1)
            plausible = given & (numbers >= 0).all(axis=1) & (np.abs(total / scale - 1) < 0.3)
            if 2 * plausible.sum() >= given.sum():
                good = (
                    plausible
                    & (numbers > 1e-300).all(axis=1)
                    & (np.abs(total / scale - 1) <= _PROBABILITY_TOLERANCE)
                )
                # A near-certain outcome must keep a price above 1, which rounding could take from it.
                return (
                    np.where(good[:, None], np.maximum(total[:, None] / numbers, 1 + 1e-15), numbers),
                    good,
                    True,
                )
        rows = (given & ~good).nonzero()[0]
        odds = np.where(numbers[rows] == 2, 100, numbers[rows])  # "evens"
        american = ((np.abs(odds) >= 100) & np.isfinite(odds)).all(axis=1)
        prices, good = numbers.copy(), good.copy()
        prices[rows[american]] = 1 + np.where(odds > 0, odds / 100, -100 / odds)[american]
    good[rows] = usable(prices[rows], _LEAST_SUMMARY_BOOK if summary else LEAST_BOOK)
    return prices, good, False


def _is_derived(triple: Triple, prices: Floats, good: Bools, numbers: Floats, sound: Bools) -> bool:
    """Whether probabilities only restate prices in the same rows."""
    if triple.says & {"model", "mapped"}:
        return False
    if "derived" in triple.says:
        return bool((sound & ~(numbers == prices).all(axis=2)).any())
    for other, both in zip(numbers, sound & good, strict=True):
        if (
            both.any()
            and np.abs(1 / other[both] / book(other[both])[:, None] - 1 / prices[both]).max() < 0.006
        ):
            return True
    return False


def _by_source(
    cells: Cells, layout: Layout, triple: Triple, is_model: bool, rows: Ints
) -> list[tuple[Expert | str, Ints]]:
    unnamed = UNNAMED_MODEL if is_model else UNNAMED_BOOKMAKER
    beside_prices = is_model and len(layout.triples) > 1
    if triple.name or beside_prices or "bookmaker" not in layout.roles:
        return [(bookmakers.expert(triple.name or unnamed, is_model), rows)] if len(rows) else []
    texts, places = cells.distinct(layout.roles["bookmaker"])
    limits.within(len(set(map(bookmakers.identity, texts)) - {""}), limits.EXPERTS, "experts")
    sources: list[tuple[Expert | str, Ints]] = []
    for place, own in pd.Series(rows).groupby(places[rows]).indices.items():
        name = values.name(texts[place]) or unnamed  # type: ignore[call-overload]
        title = (
            cells.text(layout.roles["bookmaker_title"], rows[own[0]])
            if "bookmaker_title" in layout.roles
            else ""
        )
        meaning = QUALIFIERS.get(squash(name).removeprefix("market").removesuffix("odds"), "")
        sources.append(
            (meaning if meaning in SUMMARIES else bookmakers.expert(name, is_model, title), rows[own])
        )
    return sources


def _unambiguous(cells: Cells, layout: Layout, log: Log) -> list[Triple]:
    unclear: set[int] = set()
    for first, *others in layout.repeated:
        if any(not np.array_equal(cells.column(first), cells.column(other)) for other in others):
            verdict = "only the first is used" if first in layout.roles.values() else "they are skipped"
            log.note(f"{len(others) + 1} different columns are named {layout.header[first]}, so {verdict}", 1)
            unclear.update((first, *others))
    return [triple for triple in layout.triples if unclear.isdisjoint(triple.columns)]


def _pre_match_rows(cells: Cells, layout: Layout, log: Log) -> Bools:
    """The rows that hold a back price for the full-time result, outside play."""
    roles, wanted = layout.roles, np.ones(len(cells), dtype=bool)
    if "market" in roles:
        markets = cells.parse(roles["market"], squash, object)
        names = set(markets) - {""}
        require(
            names & MAIN_MARKET or not names or (len(names) == 1 and not layout.per_outcome),
            f"no row is for the home/draw/away market; the markets are {', '.join(sorted(names)[:8])}",
        )
        if names & MAIN_MARKET:
            wanted &= cells.parse(
                roles["market"], lambda text: squash(text) in MAIN_MARKET or not text.strip(), bool
            )
    if "side" in roles:
        wanted &= cells.parse(roles["side"], squash, object) != "lay"
    if "in_play" in roles:
        wanted &= ~cells.parse(roles["in_play"], values.flag, bool)
    log.count(cells.lines[~wanted], "row", "of other markets, lay prices or in-play prices left out")
    return wanted


def _match_numbers(fixtures: Fixtures, *more: Ints) -> Ints:
    keys = pd.DataFrame(
        dict(enumerate((fixtures.day, fixtures.league, fixtures.home, fixtures.away, fixtures.id, *more)))
    )
    return keys.groupby(list(keys), sort=False).ngroup().to_numpy(np.int64)


def _stamps(
    cells: Cells, layout: Layout, fixtures: Fixtures, order: DateOrder | None, wanted: Bools, log: Log
) -> Ints | None:
    """When each row's prices were taken. Rows from during play are struck from `wanted`."""
    if (column := layout.roles.get("snapshot")) is None:
        return None
    lone = (
        not layout.per_outcome
        and "bookmaker" not in layout.roles
        and _match_numbers(fixtures._replace(id=fixtures.day)).max() + 1 == len(cells)
    )
    if lone and squash(layout.header[column]) == "timestamp":
        return None  # with one row a match, that is the kick-off again
    texts, places = cells.distinct(column)
    stamps = dates.read_column(texts, order).seconds[places]
    dated = (stamps != MISSING) & (fixtures.day != MISSING) & wanted
    timed = fixtures.kickoff != MISSING
    start = np.where(timed, fixtures.kickoff, (np.where(dated, fixtures.day, 0) + 1) * DAY - 1)
    late = dated & (stamps > start)
    # A stamp from days later is when an archive was copied, and says nothing of when its prices stood.
    copied = late & (stamps > start + DAY)
    wanted &= ~late | copied
    log.count(cells.lines[late & ~copied], "row", "with prices from after kick-off left out")
    log.count(
        cells.lines[copied],
        "row",
        "stamped over a day after the match: taken as pre-match prices where there are no others",
    )
    log.count(
        cells.lines[dated & ~timed & (stamps // DAY == fixtures.day)],
        "row",
        "stamped on match day, taken as pre-match: the file gives no kick-off time",
    )
    return np.where(copied, MISSING, stamps)


def _price_column(layout: Layout) -> Triple:
    column = layout.roles["price"]
    exchange = "bookmaker" not in layout.roles and squash(layout.header[column]).startswith("bestback")
    return Triple((column,), "BFE" if exchange else "")


def _pivot(
    cells: Cells, layout: Layout, fixtures: Fixtures, wanted: Bools, stamps: Ints | None, log: Log
) -> tuple[Floats, Bools]:
    """From a row per outcome to three prices on one row of each match and bookmaker, the latest of each."""
    roles = layout.roles
    side = side_named(cells, roles["outcome"], fixtures.home, fixtures.away)
    log.count(
        cells.lines[wanted & (side == values.UNKNOWN_RESULT)],
        "row",
        "left out: the outcome is neither team nor the draw",
    )
    rows = (wanted & (side >= 0)).nonzero()[0]
    require(not len(rows) or (side[rows] == 1).any(), TWO_WAY)
    if "won" in roles:
        won = rows[cells.parse(roles["won"], values.flag, bool)[rows] & (fixtures.outcome[rows] < 0)]
        fixtures.outcome[won] = side[won]
    if stamps is not None:
        rows = rows[stamps[rows].argsort(kind="stable")]
    sources = [cells.column(roles["bookmaker"]).astype(np.int64)] if "bookmaker" in roles else []
    quote = _match_numbers(fixtures, *sources)[rows]
    holder = np.zeros(quote.max(initial=0) + 1, dtype=np.int64)
    holder[quote] = rows
    numbers = np.full((1, len(cells), 3), np.nan)
    numbers[0, holder[quote], side[rows]] = cells.parse(roles["price"], values.number, float)[rows]
    return numbers, wanted
