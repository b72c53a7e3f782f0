"""A table's cells as codes into its distinct texts, so that each text is parsed once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import DTypeLike, NDArray

from mixcore.arrays import Bools, Ints


@dataclass(frozen=True)
class Cells:
    places: dict[int, int]  # a column's place in the header → its row in `codes`
    codes: NDArray[np.int32]  # (column, row)
    texts: NDArray[np.object_]
    lines: Ints

    @classmethod
    def of(cls, columns: Sequence[int], chunks: Sequence[Any], lines: Ints) -> Cells:
        """From Arrow string arrays that, end to end, hold each of `columns` in turn."""
        encoded = pa.concat_arrays(chunks).dictionary_encode()
        codes = encoded.indices.to_numpy().reshape(len(columns), len(lines))
        texts = encoded.dictionary.to_numpy(zero_copy_only=False)
        return cls({column: place for place, column in enumerate(columns)}, codes, texts, lines)

    def __len__(self) -> int:
        return len(self.lines)

    def select(self, rows: Bools | Ints | slice) -> Cells:
        return Cells(self.places, self.codes[:, rows], self.texts, self.lines[rows])

    def column(self, column: int) -> NDArray[np.int32]:
        return self.codes[self.places[column]]  # type: ignore[no-any-return]

    def text(self, column: int, row: int | np.integer) -> str:
        return str(self.texts[self.column(column)[row]]).strip()

    def distinct(self, columns: int | Sequence[int]) -> tuple[list[str], Ints]:
        """The distinct texts of one or more columns, and each cell's place among them."""
        codes = (
            self.column(columns)
            if isinstance(columns, int)
            else self.codes[[self.places[c] for c in columns]]
        )
        codes, seen = codes.astype(np.intp), np.zeros(len(self.texts), dtype=bool)
        seen[codes] = True
        return self.texts[seen].tolist(), (seen.cumsum() - 1).take(codes)

    def parse(
        self, columns: int | Sequence[int] | None, read: Callable[[str], Any], dtype: DTypeLike
    ) -> NDArray[Any]:
        """`read` applied to every cell. A column that the file lacks reads as blank."""
        if columns is None:
            return np.array([read("")], dtype=dtype).repeat(len(self), axis=0)
        texts, places = self.distinct(columns)
        return np.array(list(map(read, texts)), dtype=dtype).take(places, axis=0)
