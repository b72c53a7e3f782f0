"""What the reader dropped or assumed."""

from dataclasses import dataclass, field

import numpy as np

from mixcore.arrays import Ints

_LINES_LISTED = 12


@dataclass(frozen=True)
class Notice:
    file: str
    line: int | None
    cause: str

    def __str__(self) -> str:
        return f"{self.file}{f', line {self.line}' if self.line else ''}: {self.cause}"


@dataclass(frozen=True)
class Log:
    """Collects one file's notices, one for each cause however many lines it has."""

    file: str
    notices: list[Notice] = field(default_factory=list)

    def about(self, file: str) -> Log:
        """For a part that has no table, and so no log, of its own."""
        return Log(file, self.notices)

    def note(self, cause: str, line: int | None = None) -> None:
        self.notices.append(Notice(self.file, line, cause))

    def count(self, lines: Ints, noun: str, cause: str) -> None:
        if not len(lines):
            return
        distinct = np.unique(lines).tolist()
        listed = ", ".join(map(str, distinct[:_LINES_LISTED])) + ", …" * (len(distinct) > _LINES_LISTED)
        self.note(f"{counted(len(lines), noun)} {cause}" + f" (lines {listed})" * (len(distinct) > 1), distinct[0])


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "match"), counted(1200, "match")
    ('1 match', '1,200 matches')
    """
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("ch") else "s")
