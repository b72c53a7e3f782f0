"""Delimited text and workbooks as sheets of text cells."""

import codecs
import csv
import io
import re
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import batched, islice
from typing import Any

import charset_normalizer
import numpy as np
import pyarrow as pa
from pyarrow import compute
lazy import python_calamine

from mixcore.errors import MixcoreError, require
from mixcore.odds import limits
from mixcore.odds.cells import Cells
from mixcore.odds.files import BROKEN, File
from mixcore.odds.notices import Log

TOP_ROWS = 60  # how far down the header may be
_DELIMITERS = ",;\t|"
_BLANK = pa.array([""])
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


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
        texts = pa.array([_as_text(row[column]) for column in columns for row in body], pa.string())
        return Cells.of(columns, texts, np.arange(len(body)) + first + 1)


@dataclass(frozen=True)
class Delimited(Sheet):
    text: str
    delimiter: str

    def filled_rows(self, at_least: int) -> int:
        if len(self.text) < at_least or self.text.count("\n") < at_least:
            return 0
        return sum(1 for _ in re.finditer(r"\w.*", self.text))

    def cells(self, first: int, width: int, columns: Sequence[int], log: Log) -> Cells:
        rows = self._split(width)
        offsets, values = rows.offsets.to_numpy()[first:], pa.concat_arrays([rows.values, _BLANK])
        starts, sizes, lines = offsets[:-1], np.diff(offsets), np.arange(first, len(rows)) + 1
        limits.within(len(lines) * len(columns), limits.FILE_BYTES, "cells in one table")
        if (long := np.flatnonzero(sizes > width)).size:
            ends = np.append(0, compute.binary_length(compute.ascii_trim_whitespace(values)).to_numpy().cumsum())
            overfull = long[ends[starts[long] + sizes[long]] > ends[starts[long] + width]]
            log.count(lines[overfull], "row", "with more values than the header has names; the surplus is ignored")
        wanted = np.array(columns, dtype=offsets.dtype)[:, None]
        places = starts + wanted
        if sizes.min(initial=width) < width:
            places[wanted >= sizes] = len(values) - 1
        return Cells.of(columns, compute.take(values, places.ravel(), boundscheck=False), lines)

    def _split(self, width: int) -> Any:
        """An Arrow list of cells for each line. Rows may be ragged, which pandas' and Arrow's readers refuse."""
        if '"' not in self.text:
            ending = "\r\n" if "\r" in self.text else "\n"
            text = self.text.rstrip("\r\n")
            if ending != "\n" and not text.count("\r") == text.count("\n") == text.count(ending):
                text, ending = re.sub("\r\n?", "\n", text), "\n"
            return compute.split_pattern(compute.split_pattern(pa.array([text]), ending).values, self.delimiter)
        batches = batched(_rows(self.text, self.delimiter), 10_000, strict=False)
        rows = pa.concat_arrays([pa.array(batch, pa.list_(pa.string())) for batch in batches])
        # A quotation mark that is never closed would swallow the rows after it.
        broken = compute.indices_nonzero(compute.match_substring(rows.values, "\n")).to_numpy()
        for cell, text in zip(broken, rows.values.take(broken).to_pylist(), strict=True):
            if text.count(self.delimiter) >= width - 1:
                line = np.searchsorted(rows.offsets.to_numpy(), cell, "right")
                raise MixcoreError(f"line {line} opens a quotation mark that it does not close")
        return rows


def decode(data: bytes) -> str:
    require(data.removeprefix(codecs.BOM_UTF8).strip(), "the file is empty")
    match = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    require(match is not None, "this is not text in UTF-8, UTF-16 or Windows-1252, nor a workbook or an archive")
    return str(match)


def delimited(name: str, text: str, is_header: Callable[[list[str]], bool]) -> Delimited:
    """Text split at the delimiter that reveals a header, or else at the one that gives the most cells."""
    require(
        not re.match(r"\s*<(!doctype|html|head|body|\?xml)", text, re.I), "this is a web page, not a table of matches"
    )
    tops = {}
    for delimiter in _DELIMITERS:
        rows = _rows(text, delimiter)
        if is_header(header := next(rows, [])):
            return Delimited(name, [header, *islice(rows, 5)], text, delimiter)
        tops[delimiter] = [header, *islice(rows, TOP_ROWS)]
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
                columns = max(columns, sum((letter - 64) * 26**i for i, letter in enumerate(reversed(cell[1]))))
            limits.within(rows * columns, limits.QUOTE_SLOTS, "cells in one sheet")


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    try:
        yield from csv.reader((line[0] for line in _LINE.finditer(text)), delimiter=delimiter)
    except csv.Error as error:
        raise MixcoreError(f"this is not a table ({error}); is a quotation mark left open?") from None


def _as_text(value: object) -> str:
    if value is None:
        return ""
    text = str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
    return text if text.isascii() else text.encode(errors="replace").decode()
