"""Which row is the header, and what each of its columns means."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from mixcore.errors import MixcoreError, require
from mixcore.odds import limits
from mixcore.odds.dates import is_date
from mixcore.odds.synonyms import MISPRINTS, ROLES
from mixcore.odds.triples import Triple, find_triples, looks_two_way
from mixcore.odds.values import name as clean
from mixcore.odds.words import squash

type ColumnMap = Mapping[str, str | Sequence[str]]
type Choices = tuple[tuple[str, tuple[str, ...]], ...]

TWO_WAY = (
    "this is a two-outcome sport: it has no price for the draw, and mixcore forecasts home, draw and away"
)
WINNER_FIRST = (
    "it lists the winner first, so its columns give the result away and cannot be read as forecasts"
)


class UnknownColumns(MixcoreError):
    """The header was not recognised. `columns` and `preview` let a user map it."""

    def __init__(self, message: str, columns: list[str], preview: list[list[str]]) -> None:
        super().__init__(message)
        self.columns, self.preview = columns, preview


@dataclass(frozen=True)
class Layout:
    header: tuple[str, ...]
    roles: dict[str, int]
    triples: tuple[Triple, ...]
    football_data: bool
    repeated: tuple[tuple[int, ...], ...]  # columns that share a name
    remarks: tuple[str, ...]
    mapped: frozenset[str]

    @property
    def missing(self) -> list[str]:
        if "id" in self.roles and self.triples and self.roles.keys().isdisjoint(("home", "away", "fixture")):
            return []
        needed = ("date",) if "fixture" in self.roles else ("date", "home", "away")
        return [role for role in needed if role not in self.roles]

    @property
    def per_outcome(self) -> bool:
        return "price" in self.roles

    @property
    def columns(self) -> list[int]:
        groups = (self.roles.values(), *self.repeated, *(triple.columns for triple in self.triples))
        return sorted({column for group in groups for column in group})


def as_choices(columns: ColumnMap | None) -> Choices:
    """A user's mapping, checked: a role names one column, and any other key is an expert with three."""
    choices = tuple(
        (key, (value,) if isinstance(value, str) else tuple(value)) for key, value in (columns or {}).items()
    )
    for key, names in choices:
        require(
            len(names) == (1 if key in ROLES else 3),
            f"columns: {key!r} must be one of {', '.join(ROLES)} with one column, "
            "or an expert's name with its home, draw and away columns",
        )
    return choices


def is_header(row: list[str], choices: Choices) -> bool:
    return 3 <= len(row) <= limits.COLUMNS and not describe(tuple(row), choices).missing


def find_layout(top: list[list[str]], choices: Choices) -> tuple[int, Layout]:
    """How many rows come before the data, and their layout."""
    limits.within(max(map(len, top), default=0), limits.COLUMNS, "columns")
    place = next((place for place, row in enumerate(top) if is_header(row, choices)), None)
    if place is None:
        place = max(
            range(len(top)), key=lambda place: sum(bool(cell.strip()) for cell in top[place]), default=0
        )
    header = top[place] if top else []
    if any(not cell.strip().isdigit() and is_date(cell) for cell in header):
        header, place = [f"column {number}" for number in range(1, len(header) + 1)], place - 1
    layout = describe(tuple(header), choices)
    if place > 0 and layout.repeated and len(top[place - 1]) > 1:
        layout = describe(_under_group_names(header, top[place - 1], layout), choices)
    keys = set(map(squash, header))
    sides = {squash(header[layout.roles[side]]) for side in ("home", "away") if side in layout.roles}
    if {"winner", "loser"} <= keys and (layout.missing or sides & {"winner", "loser"}):
        raise MixcoreError(f"this is a two-outcome sport such as tennis, and {WINNER_FIRST}")
    if layout.missing:
        raise UnknownColumns(
            f"the columns were not recognised. Missing: {', '.join(layout.missing)}. Found: {shown(layout.header)}. "
            f"Map them on the Data page, with --map {layout.missing[0]}=COLUMN, or with columns= in read_odds",
            list(layout.header),
            first_rows(layout, top[place + 1 :]),
        )
    require(layout.triples or layout.per_outcome or layout.remarks or not looks_two_way(header), TWO_WAY)
    limits.within(len({triple.name for triple in layout.triples} - {""}), limits.EXPERTS, "experts")
    return place + 1, layout


def first_rows(layout: Layout, rows: list[list[str]]) -> list[list[str]]:
    return [(row + [""] * len(layout.header))[: len(layout.header)] for row in rows[:5]]


def shown(names: Sequence[str]) -> str:
    named = [name[:40] for name in names if name]
    return ", ".join(named[:40]) + ", …" * (len(named) > 40) or "none"


@lru_cache(maxsize=256)
def describe(row: tuple[str, ...], choices: Choices) -> Layout:
    header = tuple(map(clean, row))
    remarks = [
        f"the column {name} is read as {MISPRINTS[squash(name)]}"
        for name in header
        if squash(name) in MISPRINTS
    ]
    free = {column: MISPRINTS.get(squash(name), name) for column, name in enumerate(header) if squash(name)}
    places: dict[str, list[int]] = {}
    for column, name in free.items():
        places.setdefault(squash(name), []).append(column)
    roles, triples, mapped = {}, [], set()
    for key, names in choices:
        if all(squash(name) in places for name in names):
            chosen = tuple(
                header.index(name) if name in header else places[squash(name)][0] for name in names
            )
            mapped.add(key)
            if key in ROLES:
                roles[key] = chosen[0]
            else:
                triples.append(Triple(chosen, key, says=frozenset({"mapped"})))
    taken = {*roles.values(), *(column for triple in triples for column in triple.columns)}
    # Beside a column of fixtures, one "Home, Draw, Away" are prices and not teams.
    prices_only = (
        "draw" in places
        and len(places.get("home", ())) == 1
        and not places.keys().isdisjoint(ROLES["fixture"])
    )
    for role, spellings in ROLES.items():
        if role not in roles:
            spellings = [key for key in spellings if not (prices_only and key in ("home", "away"))]
            found = next((c for key in spellings for c in places.get(key, ()) if c not in taken), None)
            if found is not None:
                roles[role] = found
                taken.add(found)
    free = {column: name for column, name in free.items() if column not in taken}
    football_data = {"div", "date"} <= places.keys() and bool({"hometeam", "ht"} & places.keys())
    football_data |= {"country", "league", "home", "away"} <= places.keys() and bool(
        {"avgh", "avgch", "psch"} & places.keys()
    )
    found_triples, partial = find_triples(free, football_data)
    triples += [triple for triple in found_triples if "other market" not in triple.says]
    if partial:
        remarks.append(f"the columns {', '.join(partial)} are skipped: a quote needs home, draw and away")
    _settle_shape(roles, triples, header)
    # A second "Home" and "Away" are the prices, and no repeat of the teams.
    repeated = _repeats(
        {c: name for c, name in enumerate(header) if name and c not in map(roles.get, ("home", "away"))}
    )
    return Layout(header, roles, tuple(triples), football_data, repeated, tuple(remarks), frozenset(mapped))


def _repeats(names: dict[int, str]) -> tuple[tuple[int, ...], ...]:
    groups: dict[str, list[int]] = {}
    for column, name in names.items():
        groups.setdefault(name.casefold(), []).append(column)
    return tuple(tuple(group) for group in groups.values() if len(group) > 1)


def _settle_shape(roles: dict[str, int], triples: list[Triple], header: tuple[str, ...]) -> None:
    """Keep only the roles that the shape of the table has a use for."""
    if {"home", "away"} <= roles.keys():
        roles.pop("fixture", None)
    if triples or not {"outcome", "price"} <= roles.keys():
        outcome = roles.get("outcome")
        if outcome is not None and squash(header[outcome]) == "outcome":
            roles.setdefault("result", outcome)
        for role in ("outcome", "price", "won"):
            roles.pop(role, None)
        # With several markets side by side, each has its own bookmaker column just before its prices.
        for triple in triples:
            if not triple.name and re.match("bookie|bookmaker", squash(header[min(triple.columns) - 1])):
                roles.setdefault("bookmaker", min(triple.columns) - 1)
        if all(triple.name for triple in triples):
            roles.pop("bookmaker", None)


def _under_group_names(header: list[str], above: list[str], layout: Layout) -> tuple[str, ...]:
    """A header of two rows, with each bookmaker's name once above its "1 X 2"."""
    groups = list(
        accumulate((above + [""] * len(header))[: len(header)], lambda last, cell: cell.strip() or last)
    )
    repeated = {column for group in layout.repeated for column in group} - set(layout.roles.values())
    return tuple(
        f"{groups[column]} {name}" if column in repeated else name for column, name in enumerate(header)
    )
