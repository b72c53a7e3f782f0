"""Who played whom, and when, for each row of one table."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from mixcore.arrays import Bools, Floats, Ints
from mixcore.errors import MixcoreError, require
from mixcore.odds import dates, values
from mixcore.odds.cells import Cells
from mixcore.odds.dates import DAY, MISSING, DateOrder
from mixcore.odds.layout import Layout
from mixcore.odds.notices import Log
from mixcore.odds.results import Texts, read_results
from mixcore.odds.words import squash, words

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


def read_fixtures(cells: Cells, layout: Layout, order: DateOrder | None, log: Log) -> tuple[Cells, Fixtures, int]:
    """The rows that are matches, their fixtures, and how many filled rows are not."""
    roles, skipped = layout.roles, 0
    home, away = _teams(cells, roles)
    if "home" in roles or "fixture" in roles:
        seconds, kickoff = _moments(cells, layout, order, log)
        sound = (seconds != MISSING) & (home != "") & (away != "") & (home != away)
    else:
        seconds = kickoff = np.full(len(cells), MISSING)
        sound = cells.parse(roles["id"], values.name, object) != ""
    if not sound.all():
        skipped = _account_for(cells.select(~sound), layout, seconds[~sound], int(sound.sum()), log)
        cells, (home, away, seconds, kickoff) = (
            cells.select(sound),
            (each[sound] for each in (home, away, seconds, kickoff)),
        )
    require(len(cells), "the file has no matches")
    outcome, goals = read_results(cells, layout, home, away, log)
    fixtures = Fixtures(
        line=cells.lines,
        day=np.where(seconds == MISSING, MISSING, seconds // DAY),
        kickoff=kickoff,
        league=cells.parse(roles.get("league"), values.name, object),
        country=cells.parse(roles.get("country"), values.name, object),
        season=cells.parse(roles.get("season"), values.season, object),
        home=home,
        away=away,
        id=cells.parse(roles.get("id"), lambda text: values.name(text).removesuffix(".0"), object),
        outcome=outcome,
        home_goals=goals[0],
        away_goals=goals[1],
    )
    return cells, fixtures, skipped


def _teams(cells: Cells, roles: dict[str, int]) -> tuple[Texts, Texts]:
    if "fixture" not in roles:
        home, away = (cells.parse(roles.get(side), values.name, object) for side in ("home", "away"))
        return _one_spelling(home, away)

    def split(text: str) -> list[str]:
        text = values.name(text)
        options = _VERSUS.split(text), text.split(" @ ")[::-1], text.split("-")
        return next((teams for teams in options if len(teams) == 2), ["", ""])

    both = cells.parse(roles["fixture"], split, object).reshape(-1, 2)
    return _one_spelling(both[:, 0], both[:, 1])


def _one_spelling(home: Texts, away: Texts) -> tuple[Texts, Texts]:
    """Names that differ only in case, accents or punctuation become the commonest of them."""
    names = {*home.tolist(), *away.tolist()}
    if len(set(map(words, names))) == len(names):
        return home, away
    usual = {words(name): name for name, _ in reversed(Counter([*home, *away]).most_common()) if words(name)}
    home, away = (np.array([usual.get(words(name), name) for name in side], object) for side in (home, away))
    return home, away


def _moments(cells: Cells, layout: Layout, order: DateOrder | None, log: Log) -> tuple[Ints, Ints]:
    """Each row's date in seconds, and its kick-off or MISSING."""
    texts, places = cells.distinct(layout.roles["date"])
    time = np.full(len(cells), -1)
    if "time" in layout.roles:
        times, time_places = cells.distinct(layout.roles["time"])
        clocks = np.array(list(map(dates.clock, times)), dtype=np.int64)
        time = clocks[time_places]
        if (clocks < 0).any() and any(map(dates.has_zone, times)):
            # A zone can move the date, so the two cells are read as one.
            pairs, places = np.unique(places * len(times) + time_places, return_inverse=True)
            both = ((texts[pair // len(times)], times[pair % len(times)]) for pair in pairs)
            texts = [when if dates.is_date(when) else f"{day} {when}" for day, when in both]
    column = dates.read_column(texts, order)
    unread = (texts[place] for place in np.flatnonzero(column.seconds == MISSING))
    if yearless := next(filter(dates.lacks_year, unread), None):
        others = [text.strip() for text in texts if dates.is_date(text)]
        mixed = f"the date column mixes forms, such as {others[-1]!r}, and " if others else ""
        raise MixcoreError(f"{mixed}the date {yearless.strip()!r} has no year")
    if column.ambiguous and (order or not layout.football_data):
        other = "day-first" if order == "month-first" else "month-first"
        log.note(f"{AMBIGUOUS_DATES}, read {order or 'day-first'}; if they are {other}, switch the date order")
    seconds = column.seconds[places]
    # Midnight is a kick-off only in a column that gives other times too.
    timed = (column.seconds % DAY > 0)[column.seconds != MISSING].any() or "23:00" in "".join(texts)
    kickoff = np.where((time >= 0) & (seconds % DAY == 0), seconds + time, seconds if timed else MISSING)
    return seconds, np.where(seconds == MISSING, MISSING, kickoff)


def _account_for(cells: Cells, layout: Layout, seconds: Ints, kept: int, log: Log) -> int:
    """Explain the rows that are no matches, or refuse the file if they show that it was misread."""
    columns = layout.columns
    keys = cells.parse(columns, squash, object)
    filled = (keys != "").any(axis=0)
    same = keys == np.array([squash(layout.header[column]) for column in columns], object)[:, None]
    again = same.sum(axis=0) >= 3
    if (changed := again & ~same.all(axis=0)).any():
        raise MixcoreError(f"line {cells.lines[changed][0]} starts a table with other columns; give it as its own file")
    skipped = filled & ~again
    undated: Bools = skipped & (seconds == MISSING)
    if undated.any() and "date" in layout.roles:
        example = f"line {cells.lines[undated][0]} has {cells.text(layout.roles['date'], undated.argmax())[:40]!r}"
        require(undated.sum() <= kept, f"the column {layout.header[layout.roles['date']]} holds no dates: {example}")
        log.count(cells.lines[undated], "row", f"skipped for want of a readable date; {example}")
        skipped &= ~undated
    require(kept or not skipped.any(), "the file has no matches: no row names two different teams")
    log.count(cells.lines[skipped], "row", "skipped for want of two different teams")
    return int((filled & ~again).sum())
