"""The reader's one entrance."""

from collections.abc import Callable, Iterable

from mixcore.errors import MixcoreError, require, require_choice
from mixcore.odds.dates import DateOrder
from mixcore.odds.files import Source, expand, load, name_of
from mixcore.odds.layout import ColumnMap, as_choices
from mixcore.odds.matches import Matches
from mixcore.odds.merge import merge
from mixcore.odds.tables import Table, read_tables


def read_odds(
    *sources: Source | Iterable[Source],
    columns: ColumnMap | None = None,
    dates: DateOrder | None = None,
    progress: Callable[[float, str], object] | None = None,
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
    tables: list[Table] = []
    for done, source in enumerate(files):
        name = name_of(source)
        if progress:
            progress(done / len(files), name)
        try:
            for file in load(source):
                name = file.name
                tables += read_tables(file, choices, dates)
        except MixcoreError as error:
            error.args = (f"{name}: {error}",)
            raise
    for key, names in choices:
        require(
            any(key in table.layout.mapped for table in tables),
            f"no file has {', '.join(names)}, mapped to {key}",
        )
    return merge(tables)
