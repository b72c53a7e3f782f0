"""A table's cells as codes into its distinct texts, so that each text is parsed once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from mixcore.arrays import Bools, Ints


@dataclass(frozen=True)
class Cells:
    places: dict[int, int]  # a column's place in the header → its row in `codes`
    codes: NDArray[np.int32]  # (column, row)
    texts: NDArray[np.object_]
    lines: Ints

    @classmethod
    def of(cls, columns: Sequence[int], cells: Any, lines: Ints) -> Cells:
        """From an Arrow array of strings that holds each of `columns` in turn."""
        encoded = cells.dictionary_encode()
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

    def distinct(self, column: int) -> tuple[list[str], Ints]:
        """The distinct texts of a column, and each cell's place among them."""
        codes, used = self._used(column)
        return self.texts[used].tolist(), np.searchsorted(used, codes)

    def parse(self, columns: int | Sequence[int] | None, read: Callable[[str], Any], dtype: DTypeLike) -> NDArray[Any]:
        """`read` applied to every cell. A column that the file lacks reads as blank."""
        if columns is None:
            return np.array([read("")], dtype=dtype).repeat(len(self), axis=0)
        codes, used = self._used(columns)
        parsed = np.array(list(map(read, self.texts[used].tolist())), dtype=dtype)
        by_code = np.empty((used[-1] + 1 if len(used) else 0, *parsed.shape[1:]), dtype)
        by_code[used] = parsed
        return by_code.take(codes, axis=0)

    def _used(self, columns: int | Sequence[int]) -> tuple[Ints, Ints]:
        rows = self.places[columns] if isinstance(columns, int) else [self.places[each] for each in columns]
        codes = self.codes[rows].astype(np.int64)
        return codes, np.bincount(codes.ravel()).nonzero()[0]
