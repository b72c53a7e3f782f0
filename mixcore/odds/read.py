"""The reader's one entrance."""

from collections.abc import Callable, Iterable
from itertools import chain

from mixcore.errors import MixcoreError, require, require_choice
from mixcore.jit import in_parallel
from mixcore.odds.dates import DateOrder
from mixcore.odds.files import Found, Source, expand, load
from mixcore.odds.layout import Choices, ColumnMap, UnknownColumns, as_choices
from mixcore.odds.matches import Matches
from mixcore.odds.merge import merge
from mixcore.odds.tables import Table, read_tables

_BATCH = 32  # files between reports of progress


def read_odds(
    *sources: Source | Iterable[Source],
    columns: ColumnMap | None = None,
    dates: DateOrder | None = None,
    progress: Callable[[float], object] | None = None,
) -> Matches:
    """Read paths, folders or open files of odds, results and model probabilities into one set of matches.

    `columns` maps headers that are not recognised: a role such as "home" to its column, and an expert's
    name to its three. `dates` is the order of files whose dates could be day-first or month-first.
    What was dropped or assumed is in the result's `notices`; a file that cannot be read raises
    MixcoreError with the cause.
    """
    if dates is not None:
        require_choice("dates", dates, ("day-first", "month-first"))
    choices, files = as_choices(columns), list(expand(sources))
    require(files, "no file was given")
    found: list[Table | UnknownColumns] = []
    for start in range(0, len(files), _BATCH):
        if progress:
            progress(start / len(files))
        batch = files[start : start + _BATCH]
        found += chain.from_iterable(in_parallel(lambda file: _read_one(file, choices, dates), batch))
    tables = [each for each in found if isinstance(each, Table)]
    for stray in (each for each in found if isinstance(each, UnknownColumns)):
        if not tables:
            raise stray
        tables[0].log.about(str(stray).partition(": the columns")[0]).note("skipped: it has no teams and no odds")
    for key, names in choices:
        mapped = any(key in table.layout.mapped for table in tables)
        require(mapped, f"no file has {', '.join(names)}, mapped to {key}")
    return merge(tables)


def _read_one(found: Found, choices: Choices, order: DateOrder | None) -> list[Table | UnknownColumns]:
    """A README or the like, in a folder or an archive, is returned as its error instead of raising it."""
    parts: list[Table | UnknownColumns] = []
    files, name = load(found.source), found.name
    while True:
        try:
            if (file := next(files, None)) is None:
                return parts
            name = file.name
            parts += read_tables(file, choices, order)
        except MixcoreError as error:
            error.args = (f"{name}: {error}",)
            if not (isinstance(error, UnknownColumns) and error.unrelated and (found.in_folder or name != found.name)):
                raise
            parts.append(error)
