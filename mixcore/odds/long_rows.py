"""Long tables: which rows hold pre-match prices for the result, whose they are, and when they were taken."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from mixcore.arrays import Bools, Floats, Ints
from mixcore.errors import require
from mixcore.odds import dates, values
from mixcore.odds.cells import Cells
from mixcore.odds.dates import DAY, MISSING, DateOrder
from mixcore.odds.fixtures import Fixtures
from mixcore.odds.layout import TWO_WAY, Layout
from mixcore.odds.notices import Log
from mixcore.odds.results import side_named
from mixcore.odds.synonyms import MAIN_MARKET, ROW_LABELS
from mixcore.odds.triples import TIMINGS
from mixcore.odds.words import squash, words


class Rows(NamedTuple):
    wanted: Bools
    timing: Ints | None  # a place in TIMINGS, where the rows say
    stamps: Ints | None


def sort_rows(cells: Cells, layout: Layout, fixtures: Fixtures, order: DateOrder | None, log: Log) -> Rows:
    roles, wanted, timing = layout.roles, _in_main_market(cells, layout), None
    for column in (roles[role] for role in ("side", "kind", "period", "in_play", "snapshot") if role in roles):
        labels = cells.parse(column, lambda text: ROW_LABELS.get(squash(text), ""), object)
        wanted &= labels != "unwanted"
        if (labels == "closing").any():
            timing = np.where(labels == "closing", TIMINGS.index("closing"), TIMINGS.index("early"))
    if "in_play" in roles:
        wanted &= ~cells.parse(roles["in_play"], values.flag, bool)
    log.count(cells.lines[~wanted], "row", "of other markets, lay prices or in-play prices left out")
    stamps = _stamps(cells, layout, fixtures, order)
    if stamps is None:
        return Rows(wanted, timing, None)
    dated, timed = wanted & (stamps != MISSING) & (fixtures.day != MISSING), fixtures.kickoff != MISSING
    start = np.where(timed, fixtures.kickoff, (np.where(dated, fixtures.day, 0) + 1) * DAY - 1)
    # A stamp from days later is when an archive was copied, and says nothing of when its prices stood.
    copied = dated & (stamps > start + DAY)
    in_play = dated & (stamps > start) & ~copied
    unsure = dated & ~timed & (stamps // DAY == fixtures.day)
    log.count(cells.lines[in_play], "row", "with prices from after kick-off left out")
    log.count(cells.lines[copied], "row", "stamped over a day after the match: used only where there is no other")
    log.count(cells.lines[unsure], "row", "stamped on match day, taken as pre-match: there is no kick-off time")
    return Rows(wanted & ~in_play, timing, np.where(copied, MISSING, stamps))


def pivot(cells: Cells, layout: Layout, fixtures: Fixtures, sorted_rows: Rows, log: Log) -> Floats:
    """From a row per outcome to (triple, row, outcome), with a quote's latest prices on the last of its rows."""
    roles, (wanted, timing, stamps) = layout.roles, sorted_rows
    side = side_named(cells, roles["outcome"], fixtures.home, fixtures.away)
    strange = wanted & (side == values.UNKNOWN_RESULT)
    log.count(cells.lines[strange], "row", "left out: the outcome is neither team nor the draw")
    rows = np.flatnonzero(wanted & (side >= 0))
    require(not len(rows) or (side[rows] == 1).any(), TWO_WAY)
    if "won" in roles:
        won = rows[cells.parse(roles["won"], values.flag, bool)[rows] & (fixtures.outcome[rows] < 0)]
        fixtures.outcome[won] = side[won]
    if stamps is not None:
        rows = rows[stamps[rows].argsort(kind="stable")]
    bookmaker = cells.column(roles["bookmaker"]) if "bookmaker" in roles else None
    quote = _group_numbers(fixtures, bookmaker, timing)[rows]
    holder = np.zeros(quote.max(initial=0) + 1, dtype=np.int64)
    holder[quote] = rows
    given = cells.parse([triple.columns[0] for triple in layout.triples], values.number, float)[:, rows]
    numbers = np.full((len(given), len(cells), 3), np.nan)
    for prices, out in zip(given, numbers, strict=True):
        filled = ~np.isnan(prices)
        at = holder[quote[filled]], side[rows[filled]]
        out[at] = prices[filled]
        replaced = rows[filled][out[at] != prices[filled]]
        undated = replaced if stamps is None else replaced[stamps[replaced] == MISSING]
        log.count(cells.lines[undated], "conflicting price", "replaced by a later row for the same outcome")
    return numbers


def _in_main_market(cells: Cells, layout: Layout) -> Bools:
    if "market" not in layout.roles:
        return np.ones(len(cells), dtype=bool)
    texts, places = cells.distinct(layout.roles["market"])
    main = np.array([squash(text) in MAIN_MARKET or MAIN_MARKET.issuperset(words(text)) for text in texts])
    partial = any(ROW_LABELS.get(word) == "unwanted" for word in words(texts[0]))
    # Beside three prices, one unknown label for every row is a name for the market that they are in.
    main |= len(texts) == 1 and not layout.per_outcome and not partial
    require(main.any(), f"no row is for the home/draw/away market; the markets are {', '.join(texts[:8])}")
    return main[places]


def _group_numbers(fixtures: Fixtures, *more: np.ndarray | None) -> Ints:
    """The same number for rows of one match that also agree in `more`."""
    # A table's own row numbers are often called id, so the id counts only where nothing else names the match.
    match = (
        fixtures.day,
        fixtures.league,
        fixtures.home,
        fixtures.away,
        np.where(fixtures.home == "", fixtures.id, ""),
    )
    keys = pd.DataFrame(dict(enumerate(key for key in (*match, *more) if key is not None)))
    return keys.groupby(list(keys), sort=False).ngroup().to_numpy().astype(np.int64)


def _stamps(cells: Cells, layout: Layout, fixtures: Fixtures, order: DateOrder | None) -> Ints | None:
    if (column := layout.roles.get("snapshot")) is None:
        return None
    vague = squash(layout.header[column]) in ("timestamp", "ts") and not layout.per_outcome
    if vague and "bookmaker" not in layout.roles and _group_numbers(fixtures).max() + 1 == len(cells):
        return None  # with one row a match, that is the kick-off again
    texts, places = cells.distinct(column)
    return dates.read_column(texts, order).seconds[places]
