"""Which row is the header, and what each of its columns means."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from mixcore.errors import MixcoreError, require
from mixcore.odds import limits
from mixcore.odds.bookmakers import known_code
from mixcore.odds.dates import is_date
from mixcore.odds.synonyms import MISPRINTS, ROLES
from mixcore.odds.triples import Triple, describe_column, find_triples, looks_two_way
from mixcore.odds.values import name as clean
from mixcore.odds.words import squash

type ColumnMap = Mapping[str, str | Sequence[str]]
type Choices = tuple[tuple[str, tuple[str, ...]], ...]

TWO_WAY = "this is a two-outcome sport: it has no price for the draw, and mixcore forecasts home, draw and away"
WINNER_FIRST = "it lists the winner first, so its columns give the result away and cannot be read as forecasts"
HOW_TO_MAP = ". Map them on the Data page"
_RESULTS = {"result", "score", "home_goals"}
_ROW_LABELS = ("bookmaker", "model", "outcome", "snapshot", "market", "side", "kind", "period", "in_play")


class UnknownColumns(MixcoreError):
    """The header was not recognised. `columns` and `preview` let a user map it."""

    unrelated = False  # it has neither teams nor odds, like a README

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
        roles = self.roles.keys()
        if "id" in roles and roles.isdisjoint(("home", "away", "fixture")) and (self.triples or roles & _RESULTS):
            return []
        return [role for role in (("date",) if "fixture" in roles else ("date", "home", "away")) if role not in roles]

    @property
    def per_outcome(self) -> bool:
        return "outcome" in self.roles

    @property
    def whole_rows(self) -> bool:
        """Whether a row says all that the table has to say about a match."""
        return self.roles.keys().isdisjoint(_ROW_LABELS)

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
    return 2 <= len(row) <= limits.COLUMNS and not describe(tuple(row), choices).missing


def find_layout(top: list[list[str]], choices: Choices) -> tuple[int, Layout]:
    """How many rows come before the data, and their layout."""
    limits.within(max(map(len, top), default=0), limits.COLUMNS, "columns")
    place = next((place for place, row in enumerate(top) if is_header(row, choices)), None)
    if place is None:
        place = max(range(len(top)), key=lambda row: sum(bool(cell.strip()) for cell in top[row]), default=0)
        header = top[place] if top else []
        if any(not cell.strip().isdigit() and is_date(cell) for cell in header):
            header, place = [f"column {number}" for number in range(1, len(header) + 1)], place - 1
    else:
        header = top[place]
    layout = describe(tuple(header), choices)
    if place > 0 and layout.repeated and len(top[place - 1]) > 1:
        layout = describe(_under_group_names(header, top[place - 1], layout), choices)
    keys = set(map(squash, header))
    sides = {squash(header[layout.roles[side]]) for side in ("home", "away") if side in layout.roles}
    if {"winner", "loser"} <= keys and (layout.missing or sides & {"winner", "loser"}):
        raise MixcoreError(f"this is a two-outcome sport such as tennis, and {WINNER_FIRST}")
    if layout.missing:
        raise unknown_columns(layout, layout.missing, top[place + 1 :])
    require(layout.triples or layout.remarks or not looks_two_way(header), TWO_WAY)
    limits.within(len({triple.name for triple in layout.triples} - {""}), limits.EXPERTS, "experts")
    return place + 1, layout


def unknown_columns(layout: Layout, missing: list[str], rows: list[list[str]], prefix: str = "") -> UnknownColumns:
    error = UnknownColumns(
        f"{prefix}the columns were not recognised. Missing: {', '.join(missing)}. Found: {shown(layout.header)}"
        f"{HOW_TO_MAP}, with --map {missing[0]}=COLUMN, or with columns= in read_odds",
        list(layout.header),
        first_rows(layout, rows),
    )
    error.unrelated = {"home", "away"} <= set(missing) and not layout.triples
    return error


def first_rows(layout: Layout, rows: list[list[str]]) -> list[list[str]]:
    return [(row + [""] * len(layout.header))[: len(layout.header)] for row in rows[:5]]


def shown(names: Sequence[str]) -> str:
    named = [name[:40] for name in names if name]
    return ", ".join(named[:40]) + ", …" * (len(named) > 40) or "none"


@lru_cache(maxsize=256)
def describe(row: tuple[str, ...], choices: Choices) -> Layout:
    # pandas saves a repeated name as "Home.1".
    header = tuple(name[:-2] if re.search(r"\.\d$", name) and name[:-2] in row else name for name in map(clean, row))
    remarks = [f"the column {name} is read as {right}" for name in header if (right := MISPRINTS.get(squash(name)))]
    names = {column: MISPRINTS.get(squash(name), name) for column, name in enumerate(header) if squash(name)}
    places: dict[str, list[int]] = {}
    for column, name in names.items():
        places.setdefault(squash(name), []).append(column)
    mapped = {
        key: tuple(header.index(name) if name in header else places[squash(name)][0] for name in given)
        for key, given in choices
        if all(squash(name) in places for name in given)
    }
    roles = _find_roles(places, mapped)
    taken = {*roles.values(), *(column for columns in mapped.values() for column in columns)}
    free, keys = {column: name for column, name in names.items() if column not in taken}, places.keys()
    football_data = bool(
        ({"div", "date"} <= keys and {"hometeam", "ht"} & keys)
        or ({"country", "league", "home", "away"} <= keys and {"avgh", "avgch", "psch"} & keys)
    )
    triples, partial = find_triples(free, football_data)
    triples += [Triple(columns, key, says=frozenset({"mapped"})) for key, columns in mapped.items() if key not in ROLES]
    if not triples and "outcome" in roles:
        triples, partial = _price_columns(roles, free, header), []
    if others := [header[triple.columns[0]] for triple in triples if "other market" in triple.says]:
        remarks.append(f"the columns like {shown(others)} are left out: they are not full-time back prices")
    if partial:
        remarks.append(f"the columns {shown(partial)} are skipped: a quote needs home, draw and away")
    triples = [triple for triple in triples if "other market" not in triple.says]
    if football_data or any(triple.timing == "closing" for triple in triples):
        triples = [triple._replace(timing="early") if triple.timing == "both" else triple for triple in triples]
    _settle_shape(roles, triples, header)
    hints = [name for name in free.values() if re.search("goal|score|result", name, re.I)]
    if hints and roles.keys().isdisjoint({*_RESULTS, "won"}):
        remarks.append(f"no column was recognised as the result; if one of {shown(hints)} is, map it")
    # A second "Home" and "Away" are the prices, and no repeat of the teams.
    repeated = _repeats({c: name for c, name in names.items() if c not in (roles.get("home"), roles.get("away"))})
    return Layout(header, roles, tuple(triples), football_data, repeated, tuple(remarks), frozenset(mapped))


def _find_roles(places: dict[str, list[int]], mapped: dict[str, tuple[int, ...]]) -> dict[str, int]:
    roles = {role: columns[0] for role, columns in mapped.items() if role in ROLES}
    taken, keys = {column for columns in mapped.values() for column in columns}, places.keys()
    # Beside a bare draw, a bare home and away are its fellow prices, unless nothing else can be the teams.
    bare_draw = keys & {"draw", "d", "tie"} or ("x" in keys and "1" not in keys)
    elsewhere = keys & set(ROLES["fixture"]) or (keys & set(ROLES["id"]) and keys.isdisjoint(ROLES["date"]))
    for role, spellings in ROLES.items():
        bare_are_prices = bare_draw and (role.endswith("goals") or (elsewhere and len(places.get("home", ())) == 1))
        allowed = (key for key in spellings if not (bare_are_prices and key in ("home", "away", "h", "a")))
        found = next((column for key in allowed for column in places.get(key, ()) if column not in taken), None)
        if found is not None and role not in roles:
            roles[role] = found
            taken.add(found)
    return roles


def _price_columns(roles: dict[str, int], free: dict[int, str], header: tuple[str, ...]) -> list[Triple]:
    """In a table with a row per outcome, each source has one column and not three."""
    described = (describe_column((column,), name) for column, name in free.items())
    found = [
        each
        for each in described
        if not each.says & {"derived", "other market"}
        and (known_code(each.name) or "probability" in each.says or (each.timing != "both" and not each.name))
    ]
    if (price := roles.get("price")) is not None:
        exchange = "bookmaker" not in roles and squash(header[price]).startswith("bestback")
        found.append(Triple((price,), "BFE" if exchange else ""))
    return found


def _repeats(names: dict[int, str]) -> tuple[tuple[int, ...], ...]:
    groups: dict[str, list[int]] = {}
    for column, name in names.items():
        groups.setdefault(name.casefold(), []).append(column)
    return tuple(tuple(group) for group in groups.values() if len(group) > 1)


def _settle_shape(roles: dict[str, int], triples: list[Triple], header: tuple[str, ...]) -> None:
    """Keep only the roles that the shape of the table has a use for."""
    if {"home", "away"} <= roles.keys():
        roles.pop("fixture", None)
    roles.pop("price", None)
    if triples and len(triples[0].columns) == 1:
        return
    roles.pop("won", None)
    if (outcome := roles.pop("outcome", None)) is not None and triples and squash(header[outcome]) == "outcome":
        roles.setdefault("result", outcome)
    # With several markets side by side, each has its own bookmaker column just before its prices.
    for triple in triples:
        if not triple.name and re.match("bookie|bookmaker", squash(header[min(triple.columns) - 1])):
            roles.setdefault("bookmaker", min(triple.columns) - 1)
    if all(triple.name not in ("", "model") for triple in triples):
        roles.pop("bookmaker", None)
        roles.pop("model", None)


def _under_group_names(header: list[str], above: list[str], layout: Layout) -> tuple[str, ...]:
    """A header of two rows, with each bookmaker's name once above its "1 X 2"."""
    labels = [cell.strip() for cell in above] + [""] * len(header)
    groups = [next(filter(None, reversed(labels[: column + 1])), "") for column in range(len(header))]
    repeated = {column for group in layout.repeated for column in group} - set(layout.roles.values())
    return tuple(f"{groups[column]} {name}" if column in repeated else name for column, name in enumerate(header))
