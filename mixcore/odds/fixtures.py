"""Who played whom, when, and how it ended, for each row of one table."""

import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mixcore.arrays import Bools, Floats, Ints
from mixcore.errors import MixcoreError, require
from mixcore.odds import dates, values
from mixcore.odds.cells import Cells
from mixcore.odds.dates import DAY, MISSING, DateOrder
from mixcore.odds.layout import WINNER_FIRST, Layout
from mixcore.odds.notices import Log
from mixcore.odds.words import squash

type Texts = NDArray[np.object_]

AMBIGUOUS_DATES = "dates are ambiguous"
_VERSUS = re.compile(r"\s+(?:v|vs\.?|versus|[-–—])\s+", re.I)


class Fixtures(NamedTuple):
    """One entry a row. Rows that carry only an id have no teams and a MISSING day."""

    line: Ints
    day: Ints
    kickoff: Ints  # seconds, or MISSING where the file gives no time
    league: Texts
    country: Texts
    season: Texts
    home: Texts
    away: Texts
    id: Texts
    outcome: Ints
    home_goals: Floats
    away_goals: Floats


def read_fixtures(
    cells: Cells, layout: Layout, order: DateOrder | None, log: Log
) -> tuple[Cells, Fixtures, int]:
    """The rows that are matches, their fixtures, and how many filled rows are not."""
    roles, skipped = layout.roles, 0
    home, away = _teams(cells, roles)
    if "home" in roles or "fixture" in roles:
        seconds = _moments(cells, layout, order, log)
        sound = (seconds != MISSING) & (home != "") & (away != "") & (home != away)
    else:
        seconds, sound = np.full(len(cells), MISSING), cells.parse(roles["id"], values.name, object) != ""
    if not sound.all():
        skipped = _account_for(cells.select(~sound), layout, seconds[~sound], int(sound.sum()), log)
        cells, home, away, seconds = cells.select(sound), home[sound], away[sound], seconds[sound]
    require(len(cells), "the file has no matches")
    day = np.where(seconds == MISSING, MISSING, seconds // DAY)
    time = cells.parse(roles.get("time"), dates.clock, np.int64)
    kickoff = np.where(seconds % DAY > 0, seconds, np.where(time >= 0, seconds + time, MISSING))
    league, country, match_id = (
        cells.parse(roles.get(role), values.name, object) for role in ("league", "country", "id")
    )
    season = cells.parse(roles.get("season"), values.season, object)
    outcome, home_goals, away_goals = _results(cells, layout, home, away, log)
    kickoff[seconds == MISSING] = MISSING
    fixtures = Fixtures(
        cells.lines,
        day,
        kickoff,
        league,
        country,
        season,
        home,
        away,
        match_id,
        outcome,
        home_goals,
        away_goals,
    )
    return cells, fixtures, skipped


def side_named(cells: Cells, column: int, home: Texts, away: Texts) -> Ints:
    """0, 1 or 2 for a cell that names a team of its row or says home, draw or away; otherwise negative."""
    side = cells.parse(column, values.result, float).reshape(-1, 3)[:, 0].astype(np.int64)
    if (unknown := side == values.UNKNOWN_RESULT).any():
        named = cells.parse(column, squash, object)[unknown]
        at_home, visiting = (
            named == np.array(list(map(squash, team[unknown])), object) for team in (home, away)
        )
        side[unknown] = np.select([at_home, visiting], [0, 2], values.UNKNOWN_RESULT)
    return side


def _teams(cells: Cells, roles: dict[str, int]) -> tuple[Texts, Texts]:
    if "fixture" not in roles:
        return cells.parse(roles.get("home"), values.name, object), cells.parse(
            roles.get("away"), values.name, object
        )

    def split(text: str) -> list[str]:
        return teams if len(teams := _VERSUS.split(values.name(text))) == 2 else ["", ""]

    both = cells.parse(roles["fixture"], split, object).reshape(-1, 2)
    return both[:, 0], both[:, 1]


def _moments(cells: Cells, layout: Layout, order: DateOrder | None, log: Log) -> Ints:
    texts, places = cells.distinct(layout.roles["date"])
    if "time" in layout.roles:
        times, time_places = cells.distinct(layout.roles["time"])
        if any(map(dates.has_zone, times)):
            # A zone can move the date, so the two cells are read as one.
            pairs, places = np.unique(places * len(times) + time_places, return_inverse=True)
            texts = [f"{texts[pair // len(times)]} {times[pair % len(times)]}" for pair in pairs]
    column = dates.read_column(texts, order)
    unread = (text for text, moment in zip(texts, column.seconds.tolist(), strict=True) if moment == MISSING)
    if yearless := next(filter(dates.lacks_year, unread), None):
        others = [text.strip() for text in texts if dates.is_date(text)]
        mixed = f"the date column mixes forms, such as {others[-1]!r}, and " if others else ""
        raise MixcoreError(f"{mixed}the date {yearless.strip()!r} has no year")
    if column.ambiguous and (order or not layout.football_data):
        other = "day-first" if order == "month-first" else "month-first"
        log.note(
            f"{AMBIGUOUS_DATES}, read {order or 'day-first'}; if they are {other}, switch the date order"
        )
    return column.seconds[places]


def _account_for(cells: Cells, layout: Layout, seconds: Ints, kept: int, log: Log) -> int:
    """Explain the rows that are no matches, or refuse the file if they show that it was misread."""
    columns = layout.columns
    keys = cells.parse(columns, squash, object)
    filled = (keys != "").any(axis=0)
    same = keys == np.array([squash(layout.header[column]) for column in columns], object)[:, None]
    again = same.sum(axis=0) >= 3
    if (changed := again & ~same.all(axis=0)).any():
        raise MixcoreError(
            f"line {cells.lines[changed][0]} starts a table with other columns; give it as its own file"
        )
    skipped = filled & ~again
    undated: Bools = skipped & (seconds == MISSING)
    if undated.any() and "date" in layout.roles:
        example = (
            f"line {cells.lines[undated][0]} has {cells.text(layout.roles['date'], undated.argmax())[:40]!r}"
        )
        require(
            undated.sum() <= kept,
            f"the column {layout.header[layout.roles['date']]} holds no dates: {example}",
        )
        log.count(cells.lines[undated], "row", f"skipped for want of a readable date; {example}")
        skipped &= ~undated
    require(kept or not skipped.any(), "the file has no matches: no row names two different teams")
    log.count(cells.lines[skipped], "row", "skipped for want of two different teams")
    return int((filled & ~again).sum())


def _results(cells: Cells, layout: Layout, home: Texts, away: Texts, log: Log) -> tuple[Ints, Floats, Floats]:
    roles = layout.roles
    goals: NDArray[Any] = np.array(
        [cells.parse(roles.get(role), values.goals, float) for role in ("home_goals", "away_goals")]
    )
    unread = (goals == values.UNREADABLE).any(axis=0) | (np.isnan(goals[0]) != np.isnan(goals[1]))
    goals[:, unread] = np.nan
    outcome = np.nan_to_num(1 - np.sign(goals[0] - goals[1]), nan=values.NO_RESULT).astype(np.int64)
    contradicted = np.zeros(len(cells), dtype=bool)
    for column in (roles[role] for role in ("score", "result") if role in roles):
        stated = side_named(cells, column, home, away)
        if (stated == values.UNKNOWN_RESULT).any() and {0, -1} & set(
            map(values.number, cells.distinct(column)[0])
        ):
            require(
                (outcome >= 0).any(),
                f"the column {layout.header[column]} codes results with 0 or -1, which can mean several things; "
                "use H/D/A, 1/X/2, goals or a score",
            )
            continue
        scored = cells.parse(column, values.result, float)[:, 1:].T
        contradicted |= (stated >= 0) & (outcome >= 0) & (stated != outcome)
        unread |= stated == values.UNKNOWN_RESULT
        goals, outcome = np.where(np.isnan(goals), scored, goals), np.where(stated >= 0, stated, outcome)
    if "won" in roles:
        unread &= outcome >= 0  # the winning selection will give the result
    log.count(cells.lines[contradicted], "result", "at odds with the goals, treated as unplayed")
    log.count(
        cells.lines[unread & (outcome < 0)],
        "unreadable result",
        "treated as unplayed; use H/D/A, 1/X/2, goals or a score",
    )
    log.count(
        cells.lines[unread & (outcome >= 0)],
        "row",
        "with unreadable goals or result; the readable one is used",
    )
    if "completed" in roles:
        contradicted |= ~cells.parse(roles["completed"], values.flag, bool)
    outcome[contradicted], goals[:, contradicted] = values.NO_RESULT, np.nan
    if not (outcome == 2).any():
        require(
            len(set(zip(home[outcome == 0], away[outcome == 0], strict=True))) < 30,
            f"the second team never wins: {WINNER_FIRST}",
        )
    return outcome, goals[0], goals[1]
