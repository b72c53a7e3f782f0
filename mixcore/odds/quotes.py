"""The usable quotes of one table, whether its shape is wide or long."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from mixcore.arrays import Bools, Floats, Ints
from mixcore.odds import bookmakers, limits, values
from mixcore.odds.bookmakers import Expert
from mixcore.odds.cells import Cells
from mixcore.odds.dates import DateOrder
from mixcore.odds.fixtures import Fixtures
from mixcore.odds.layout import Layout
from mixcore.odds.long_rows import Rows, pivot, sort_rows
from mixcore.odds.margins import GREATEST_BOOK, LEAST_BOOK, book, usable
from mixcore.odds.notations import LEAST_SUMMARY_BOOK, Reading, as_prices
from mixcore.odds.notices import Log
from mixcore.odds.synonyms import QUALIFIERS
from mixcore.odds.triples import TIMINGS, Timing, Triple
from mixcore.odds.words import squash

UNNAMED_BOOKMAKER, UNNAMED_MODEL = "Odds", "Model"
SUMMARIES = ("best", "average")
_RULES = {
    "bad quote": f"three prices above 1 whose inverses sum to {LEAST_BOOK}–{GREATEST_BOOK:.2f}",
    "bad model forecast": "three probabilities above 0 that sum to within 2% of 1",
}


class Quotes(NamedTuple):
    """One source's usable quotes. The source is an expert, or one of SUMMARIES."""

    source: Expert | str
    timing: Timing
    rows: Ints
    prices: Floats
    stamps: Ints | None  # when each was taken; a later one outranks an earlier
    unusable: int

    @property
    def kind(self) -> str:
        return "summary" if isinstance(self.source, str) else self.source.kind


def read_quotes(cells: Cells, layout: Layout, fixtures: Fixtures, order: DateOrder | None, log: Log) -> list[Quotes]:
    triples = _unambiguous(cells, layout, log)
    if not triples:
        return []
    sorted_rows = sort_rows(cells, layout, fixtures, order, log)
    if layout.per_outcome:
        numbers = pivot(cells, layout, fixtures, sorted_rows, log)
    else:
        # Each outcome's prices stay together in memory, which makes the checks on whole columns fast.
        columns = [triple.columns[x] for x in range(3) for triple in triples]
        numbers = cells.parse(columns, values.number, float).reshape(3, len(triples), -1).transpose(1, 2, 0)
    blank = np.isnan(numbers)
    filled = ~(blank[..., 0] & blank[..., 1] & blank[..., 2]) & sorted_rows.wanted
    least = np.array([[LEAST_BOOK if each.says.isdisjoint(SUMMARIES) else LEAST_SUMMARY_BOOK] for each in triples])
    sound, found, drops = usable(numbers, least) & filled, [], []
    for place, triple in enumerate(triples):
        for source, rows in _by_source(cells, layout, triple, sorted_rows, filled[place].nonzero()[0]):
            summary = next((word for word in SUMMARIES if word in source.says), None)
            own = slice(None) if len(rows) == len(cells) else rows
            prices, good, is_model = reading = as_prices(numbers[place, own], sound[place, own], bool(summary))
            if (is_model or "derived" in source.says) and _is_derived(source, reading, rows, numbers, sound):
                names = ", ".join(layout.header[column] for column in source.columns)
                log.note(f"{names} are left out: they derive from the row's prices")
                continue
            if summary and is_model:
                continue
            is_model |= "model" in source.says
            unusable = len(rows) - np.count_nonzero(good)
            if unusable:
                shown = " / ".join(f"{each:g}" if math.isfinite(each) else "?" for each in prices[good.argmin()])
                noun = "bad model forecast" if is_model else "bad quote"
                drops += [] if summary else [(noun, cells.lines[rows[~good]], f"{source.name} {shown}".strip())]
                rows, prices = rows[good], prices[good]
            if len(rows):
                name = source.name or (UNNAMED_MODEL if is_model else UNNAMED_BOOKMAKER)
                who = summary or bookmakers.expert(name, is_model, source.title)
                stamps = None if sorted_rows.stamps is None else sorted_rows.stamps[rows]
                found.append(Quotes(who, "both" if is_model else source.timing, rows, prices, stamps, int(unusable)))
    for noun, rule in _RULES.items():
        if listed := sorted((drop[1:] for drop in drops if drop[0] == noun), key=lambda drop: drop[0][0]):
            log.count(
                np.concatenate([lines for lines, _ in listed]),
                noun,
                f"dropped, such as {listed[0][1]}; one needs {rule}",
            )
    if found and all(quotes.kind == "summary" for quotes in found):
        log.note("the file has only the market's best or average prices, and those are never experts")
    return found


def _by_source(
    cells: Cells, layout: Layout, triple: Triple, sorted_rows: Rows, rows: Ints
) -> Iterator[tuple[Triple, Ints]]:
    """The triple as each row's own labels complete it, with those rows."""
    roles, timing = layout.roles, sorted_rows.timing
    # Beside a bookmaker's prices, unnamed probabilities are not that bookmaker's.
    modelled = bool(triple.says & {"probability", "model"})
    named_by = "model" if "model" in roles and (modelled or "bookmaker" not in roles) else "bookmaker"
    own_name = triple.name not in ("", "model") or (modelled and named_by == "bookmaker" and len(layout.triples) > 1)
    column = None if own_name else roles.get(named_by)
    if column is None and timing is None:
        yield from [(triple, rows)] * bool(len(rows))
        return
    texts, places = ([triple.name], np.zeros(len(cells), np.int64)) if column is None else cells.distinct(column)
    limits.within(len(set(map(bookmakers.identity, texts)) - {""}), limits.EXPERTS, "experts")
    keys = places * len(TIMINGS) + (TIMINGS.index(triple.timing) if timing is None else timing)
    for key, own in pd.Series(rows).groupby(keys[rows]).indices.items():
        place, when = divmod(int(key), len(TIMINGS))  # type: ignore[call-overload]
        name = values.name(texts[place])
        title = cells.text(roles["bookmaker_title"], rows[own[0]]) if "bookmaker_title" in roles else ""
        meaning = QUALIFIERS.get(squash(name).removeprefix("market").removesuffix("odds"))
        says = triple.says | {meaning} if meaning and meaning in SUMMARIES else triple.says
        yield Triple(triple.columns, name, TIMINGS[when], says, title), rows[own]


def _is_derived(triple: Triple, reading: Reading, rows: Ints, numbers: Floats, sound: Bools) -> bool:
    """Whether these numbers only restate prices in the same rows."""
    if triple.says & {"model", "mapped"}:
        return False
    for prices, both in zip(numbers[:, rows], sound[:, rows] & reading.usable, strict=True):
        if both.any() and not np.array_equal(prices[both], reading.prices[both]):
            implied = 1 / prices[both] / book(prices[both])[:, None]
            if "derived" in triple.says or np.abs(implied - 1 / reading.prices[both]).max() < 0.006:
                return True
    # Implied probabilities that keep the margin sum to over 1, so that none is usable.
    return bool(not reading.usable.any() and sound[:, rows].any())


def _unambiguous(cells: Cells, layout: Layout, log: Log) -> list[Triple]:
    unclear: set[int] = set()
    for first, *others in layout.repeated:
        if any(not np.array_equal(cells.column(first), cells.column(other)) for other in others):
            verdict = "only the first is used" if first in layout.roles.values() else "they are skipped"
            log.note(f"{len(others) + 1} different columns are named {layout.header[first]}, so {verdict}", 1)
            unclear.update((first, *others))
    return [triple for triple in layout.triples if layout.per_outcome or unclear.isdisjoint(triple.columns)]
