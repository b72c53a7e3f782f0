"""One file as tables of fixtures and quotes."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np

from mixcore.arrays import Ints
from mixcore.errors import MixcoreError
from mixcore.odds import limits
from mixcore.odds.dates import DateOrder
from mixcore.odds.feeds import is_json, json_sheet
from mixcore.odds.files import File, is_workbook, load
from mixcore.odds.fixtures import Fixtures, read_fixtures
from mixcore.odds.layout import Choices, Layout, find_layout, first_rows, is_header, shown
from mixcore.odds.notices import Log
from mixcore.odds.quotes import Quotes, read_quotes
from mixcore.odds.sheets import Sheet, decode, delimited, workbook

NO_ODDS = "no columns of odds or probabilities were found"
_MIXERS = np.random.default_rng(0).integers(1 << 62, size=limits.COLUMNS)


@dataclass(frozen=True)
class Table:
    layout: Layout
    fixtures: Fixtures
    quotes: list[Quotes]
    fingerprints: Ints | None  # of each row's cells, where a row is a whole match
    skipped: int  # rows that were no match
    log: Log

    @property
    def priced(self) -> int:
        return sum(quotes.kind in ("bookmaker", "exchange") for quotes in self.quotes)

    @property
    def standard(self) -> bool:
        """Whether this is one of football-data's own files, and no user's file in its layout."""
        return self.layout.football_data and all(quotes.kind != "model" for quotes in self.quotes)


def read_tables(file: File, choices: Choices, order: DateOrder | None) -> Iterator[Table]:
    sheets, others = _sheets(file, choices)
    for sheet in sheets:
        try:
            table = _read_sheet(sheet, choices, order)
        except MixcoreError as error:
            error.args = (f"{sheet.name.removeprefix(file.name)} {error}".strip(),)
            raise
        while others:
            table.log.about(others.pop(0).name).note("the sheet is skipped: it has no table of matches")
        yield table


def preview(upload: File, choices: Choices) -> tuple[list[str], list[list[str]]]:
    """The header and first rows of a file that can be read."""
    top = _sheets(next(load(upload.open())), choices)[0][0].top
    first, layout = find_layout(top, choices)
    return list(layout.header), first_rows(layout, top[first:])


def _sheets(file: File, choices: Choices) -> tuple[list[Sheet], list[Sheet]]:
    """The sheets to read, and those of a workbook that hold something other than matches."""
    if not is_workbook(file.data):
        text = decode(file.data)
        if is_json(text):
            return [json_sheet(file.name, text)], []
        return [delimited(file.name, text, lambda row: is_header(row, choices))], []
    sheets: list[Sheet] = list(workbook(file))
    wanted = [any(is_header(row, choices) for row in sheet.top[:-1]) for sheet in sheets]
    wanted[0] |= not any(wanted)
    return list(compress(sheets, wanted)), [sheet for sheet, kept in zip(sheets, wanted, strict=True) if not kept]


def _read_sheet(sheet: Sheet, choices: Choices, order: DateOrder | None) -> Table:
    log = Log(sheet.name)
    first, layout = find_layout(sheet.top, choices)
    for remark in layout.remarks:
        log.note(remark, first)
    if layout.whole_rows:
        limits.within(sheet.filled_rows(limits.MATCHES) - first, limits.MATCHES, "matches")
    above = [
        line
        for line, row in enumerate(sheet.top[: max(first - 1, 0)], 1)
        if sum(map(bool, row)) > max(len(layout.header) // 2, 3)
    ]
    log.count(np.array(above), "row", "above the header skipped")
    cells = sheet.cells(first, len(layout.header), layout.columns, log)
    cells, fixtures, skipped = read_fixtures(cells, layout, order, log)
    quotes = read_quotes(cells, layout, fixtures, order, log)
    if not layout.triples:
        unused = [name for column, name in enumerate(layout.header) if column not in layout.roles.values()]
        log.note(f"{NO_ODDS}, so only the matches and results are read; the other columns are {shown(unused)}")
    fingerprints = _MIXERS[: len(cells.codes)] @ cells.codes if layout.whole_rows else None
    return Table(layout, fixtures, quotes, fingerprints, skipped, log)
