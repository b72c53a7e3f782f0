"""Delimited text and workbooks as sheets of text cells."""

import codecs
import csv
import io
import re
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.csv
lazy import python_calamine

from mixcore.errors import MixcoreError, require
from mixcore.odds import limits
from mixcore.odds.cells import Cells
from mixcore.odds.files import BROKEN, File
from mixcore.odds.notices import Log

TOP_ROWS = 60  # how far down the header may be
_DELIMITERS = ",;\t|"
_BLOCK = 1 << 24


@dataclass(frozen=True)
class Sheet(ABC):
    name: str
    top: list[list[str]]

    @abstractmethod
    def cells(self, first: int, width: int, columns: Sequence[int], log: Log) -> Cells:
        """These columns of every row from `first` on, under a header of `width` cells."""

    def filled_rows(self, at_least: int) -> int:
        """How many rows hold something, counted without parsing them, or 0 if clearly fewer than `at_least`."""
        return 0


@dataclass(frozen=True)
class Grid(Sheet):
    """Rows that are already in memory."""

    rows: Sequence[Sequence[Any]]

    @classmethod
    def of(cls, name: str, rows: Sequence[Sequence[Any]]) -> Grid:
        return cls(name, [list(map(_as_text, row)) for row in rows[:TOP_ROWS]], rows)

    def cells(self, first: int, width: int, columns: Sequence[int], log: Log) -> Cells:
        body = self.rows[first:]
        chunks = [pa.array([_as_text(row[column]) for row in body], pa.string()) for column in columns]
        return Cells.of(columns, chunks, np.arange(len(body)) + first + 1)


@dataclass(frozen=True)
class Delimited(Sheet):
    text: str
    delimiter: str

    def filled_rows(self, at_least: int) -> int:
        if len(self.text) < at_least or self.text.count("\n") < at_least:
            return 0
        return sum(1 for _ in re.finditer(r"\w.*", self.text))

    def cells(self, first: int, width: int, columns: Sequence[int], log: Log) -> Cells:
        ragged: dict[int, str] = {}

        def set_aside(row: Any) -> str:
            ragged[row.number] = row.text
            return "skip"

        names = [str(column) for column in range(width)]
        wanted = [names[column] for column in columns]
        try:
            table = pyarrow.csv.read_csv(
                pa.py_buffer(self.text.encode(errors="replace").rstrip(b"\r\n") + b"\n"),
                pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=_BLOCK),
                pyarrow.csv.ParseOptions(
                    delimiter=self.delimiter,
                    newlines_in_values=True,
                    ignore_empty_lines=False,
                    invalid_row_handler=set_aside,
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(wanted, pa.string()), include_columns=wanted, check_utf8=False
                ),
            )
        except pa.ArrowInvalid:
            raise MixcoreError(
                f"a row is longer than {_BLOCK >> 20} MB; is a quotation mark left open?"
            ) from None
        lines = np.arange(1, table.num_rows + len(ragged) + 1)
        self._refuse_open_quote(len(lines), width)
        if not ragged:
            chunks = [chunk for column in table.columns for chunk in column.chunks]
            return Cells.of(columns, chunks, lines).select(slice(first, None))
        rows = [
            row + [""] * (width - len(row)) for row in csv.reader(ragged.values(), delimiter=self.delimiter)
        ]
        places = np.fromiter(ragged, np.int64)
        overfull = places[[any(cell.strip() for cell in row[width:]) for row in rows]]
        log.count(
            overfull[overfull > first],
            "row",
            "with more values than the header has names; the surplus is ignored",
        )
        chunks = [
            chunk
            for column, parsed in zip(columns, table.columns, strict=True)
            for chunk in (*parsed.chunks, pa.array([row[column] for row in rows], pa.string()))
        ]
        lines = np.append(np.delete(lines, places - 1), places)
        return Cells.of(columns, chunks, lines).select(lines.argsort()[first:])

    def _refuse_open_quote(self, records: int, width: int) -> None:
        """A quotation mark that is never closed would swallow the rows after it."""
        if '"' not in self.text or records > self.text.rstrip().count("\n"):
            return
        for line, row in enumerate(_rows(self.text, self.delimiter), 1):
            swallowed = any("\n" in cell and cell.count(self.delimiter) >= width - 1 for cell in row)
            require(not swallowed, f"line {line} opens a quotation mark that it does not close")


def decode(data: bytes) -> str:
    require(data.removeprefix(codecs.BOM_UTF8).strip(), "the file is empty")
    match = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    require(
        match is not None, "this is not text in UTF-8, UTF-16 or Windows-1252, nor a workbook or an archive"
    )
    return str(match)


def delimited(name: str, text: str, is_header: Callable[[list[str]], bool]) -> Delimited:
    """Text split at the delimiter that reveals a header, or else at the one that gives the most cells."""
    require(
        not re.match(r"\s*<(!doctype|html|head|body|\?xml)", text, re.I),
        "this is a web page, not a table of matches",
    )
    start, tops = text[: 1 << 20], {}
    for delimiter in _DELIMITERS:
        rows = _rows(start[: 1 << 16], delimiter)
        if is_header(header := next(rows, [])):
            return Delimited(name, [header, *islice(rows, 5)], text, delimiter)
        tops[delimiter] = list(islice(_rows(start, delimiter), TOP_ROWS))
    best = max(tops, key=lambda each: (any(map(is_header, tops[each])), sum(map(len, tops[each]))))
    return Delimited(name, tops[best], text, best)


def workbook(file: File) -> list[Grid]:
    try:
        if file.data.startswith(b"PK"):
            _refuse_vast_sheets(zipfile.ZipFile(io.BytesIO(file.data)))
        book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(file.data))
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in book.sheet_names
        }
    except MixcoreError:
        raise
    except (python_calamine.CalamineError, *BROKEN) as error:
        raise MixcoreError(f"the workbook cannot be opened: {error}") from None
    require(any(sheets.values()), "the file is empty")
    return [Grid.of(f"{file.name} [{name}]", rows) for name, rows in sheets.items() if rows]


def _refuse_vast_sheets(archive: zipfile.ZipFile) -> None:
    """A sheet is held as a full rectangle, so one far-flung cell in a tiny file could exhaust memory."""
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            rows = columns = 0
            for cell in re.finditer(rb"""<(?:\w+:)?c [^>]*?r=["']([A-Z]+)(\d+)[^>/]*>""", archive.read(name)):
                rows = max(rows, int(cell[2]))
                columns = max(
                    columns, sum((letter - 64) * 26**i for i, letter in enumerate(reversed(cell[1])))
                )
            limits.within(rows * columns, limits.QUOTE_SLOTS, "cells in one sheet")


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    try:
        yield from csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    except csv.Error as error:
        raise MixcoreError(f"this is not a table ({error}); is a quotation mark left open?") from None


def _as_text(value: object) -> str:
    if value is None:
        return ""
    text = str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
    return text if text.isascii() else text.encode(errors="replace").decode()
