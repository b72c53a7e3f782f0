"""One file as tables of fixtures and quotes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mixcore.arrays import Ints
from mixcore.errors import MixcoreError
from mixcore.odds import limits
from mixcore.odds.dates import DateOrder
from mixcore.odds.feeds import is_json, json_sheet
from mixcore.odds.files import File, is_workbook
from mixcore.odds.fixtures import Fixtures, read_fixtures
from mixcore.odds.layout import Choices, Layout, find_layout, is_header
from mixcore.odds.notices import Log
from mixcore.odds.quotes import Quotes, read_quotes
from mixcore.odds.sheets import Sheet, decode, delimited, workbook


@dataclass(frozen=True)
class Table:
    layout: Layout
    fixtures: Fixtures
    quotes: list[Quotes]
    fingerprints: Ints | None  # of each row's cells, where a row is a whole match
    log: Log


def read_tables(file: File, choices: Choices, order: DateOrder | None) -> Iterator[Table]:
    if not is_workbook(file.data):
        text = decode(file.data)
        sheet = (
            json_sheet(file.name, text)
            if is_json(text)
            else delimited(file.name, text, lambda row: is_header(row, choices))
        )
        yield _read_sheet(sheet, choices, order)
        return
    sheets = workbook(file)
    # Beside sheets of matches, one of notes is no fault; any fault within a sheet of matches is.
    of_matches = [
        sheet for sheet in sheets if any(is_header(row, choices) for row in sheet.top[:-1])
    ] or sheets[:1]
    for sheet in of_matches:
        try:
            table = _read_sheet(sheet, choices, order)
        except MixcoreError as error:
            error.args = (f"{sheet.name.removeprefix(file.name).strip()} {error}",)
            raise
        if sheet is of_matches[0]:
            for other in (each for each in sheets if not any(each is kept for kept in of_matches)):
                Log(other.name, table.log.notices).note("the sheet is skipped: it has no table of matches")
        yield table


def _read_sheet(sheet: Sheet, choices: Choices, order: DateOrder | None) -> Table:
    log = Log(sheet.name)
    first, layout = find_layout(sheet.top, choices)
    for remark in layout.remarks:
        log.note(remark, first)
    whole_rows = layout.roles.keys().isdisjoint(
        ("bookmaker", "price", "snapshot", "market", "side", "in_play")
    )
    if whole_rows:
        limits.within(sheet.filled_rows(limits.MATCHES) - first, limits.MATCHES, "matches")
    above = [
        line
        for line, row in enumerate(sheet.top[: max(first - 1, 0)], 1)
        if sum(map(bool, row)) > max(len(layout.header) // 2, 3)
    ]
    log.count(np.array(above), "row", "above the header skipped")
    cells = sheet.cells(first, len(layout.header), layout.columns, log)
    cells, fixtures = read_fixtures(cells, layout, order, log)
    quotes = read_quotes(cells, layout, fixtures, order, log)
    if not layout.triples and not layout.per_outcome:
        log.note("no columns of odds or probabilities were found, so only the matches and results are read")
    fingerprints = _MIXERS[: len(cells.codes)] @ cells.codes if whole_rows else None
    return Table(layout, fixtures, quotes, fingerprints, log)


_MIXERS = np.random.default_rng(0).integers(1 << 62, size=limits.COLUMNS)
