"""The client for football-data.co.uk."""

import os
import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from typing import Literal, NamedTuple
from urllib.parse import urljoin, urlsplit

from mixcore.errors import MixcoreError, require, require_choice
from mixcore.odds.files import File
from mixcore.odds.leagues import COUNTRIES, DIVISIONS
from mixcore.odds.matches import Matches
from mixcore.odds.read import read_odds
from mixcore.sources import http, store

FIRST_SEASON = 1993
TERMS = (
    "Data from football-data.co.uk. It is free for private individuals and for predicting league matches only. "
    "It may not be redistributed, or used in commercial or data-training products."
)
_GIVE_UP_AFTER = 5  # files in a row that failed: the site is down or overloaded, and more requests would not help


class Wanted(NamedTuple):
    path: str
    league: str = ""
    season: int | None = None


class Fetched(NamedTuple):
    path: str
    status: Literal["saved", "kept", "missing", "failed"]
    detail: str = ""


class _NotPublished(MixcoreError):
    pass


def current_season() -> int:
    today = date.today()
    return today.year - (today.month < 7)


def season_folder(year: int) -> str:
    return f"{year % 100:02}{(year + 1) % 100:02}"


def plan(leagues: Sequence[str], first: int, last: int) -> list[Wanted]:
    """The files for these codes and the seasons that start from `first` to `last`, with the coming fixtures."""
    codes = list(dict.fromkeys(code.upper() for code in leagues))
    require(codes, "choose at least one league")
    for code in codes:
        require_choice("league", code, [*DIVISIONS, *COUNTRIES])
    require(
        FIRST_SEASON <= first <= min(last, current_season()),
        f"seasons must start between {FIRST_SEASON} and {current_season()}, the earlier first",
    )
    seasons = range(first, min(last, current_season()) + 1)
    main, extra = [code for code in codes if code in DIVISIONS], [code for code in codes if code in COUNTRIES]
    return [
        *(Wanted(f"mmz4281/{season_folder(year)}/{code}.csv", code, year) for code in main for year in seasons),
        *(Wanted(f"new/{code}.csv", code) for code in extra),
        *[Wanted(store.FIXTURES)] * bool(main),
        *[Wanted(store.EXTRA_FIXTURES)] * bool(extra),
    ]


def fetch(files: Sequence[Wanted]) -> Iterator[Fetched]:
    """Download one file at a time. A stored file is only ever replaced by a checked one."""
    failures = 0
    for wanted in files:
        when = store.fetched_at(wanted.path)
        # A copy taken before its season was over is not the finished season.
        if wanted.season and when and when >= datetime(wanted.season + 1, 8, 15):
            yield Fetched(wanted.path, "kept", "a finished season")
        elif failures >= _GIVE_UP_AFTER:
            yield Fetched(wanted.path, "failed", "not tried, as the last few files all failed")
        else:
            result = _fetch_one(wanted)
            failures = failures + 1 if result.status == "failed" else 0
            yield result


def _fetch_one(wanted: Wanted) -> Fetched:
    try:
        body = _download(wanted.path)
        matches = _checked(wanted, body)
        store.save(wanted.path, body)
    except _NotPublished as cause:
        return Fetched(wanted.path, "missing", str(cause))
    except MixcoreError as cause:
        return Fetched(wanted.path, "failed", str(cause))
    return Fetched(wanted.path, "saved", f"{len(matches):,} matches")


def _download(path: str) -> bytes:
    url = f"{os.environ.get('MIXCORE_FOOTBALL_DATA_URL', 'https://football-data.co.uk').rstrip('/')}/{path}"
    for _ in range(4):
        reply = http.get(url)
        if reply.status == 200:
            return reply.body
        if reply.status in (300, 404):
            raise _NotPublished("the site has no such file")
        require(reply.status in (301, 302, 307, 308), f"the site answered {reply.status}; try again later")
        url = urljoin(url, reply.headers.get("Location", ""))
        # For a file that it lacks, the site redirects to a similar name: another league's valid data.
        if not urlsplit(url).path.endswith(f"/{path}"):
            raise _NotPublished("the site has no such file, and redirected to another")
    raise MixcoreError("the site redirected too often")


def _checked(wanted: Wanted, body: bytes) -> Matches:
    lines = [line for line in body.splitlines() if line.strip(b", \t")]
    if len(lines) == 1 and b"Date," in lines[0] and body.endswith(b"\n"):
        raise _NotPublished("the site lists no matches in it yet")
    matches = read_odds(File("the reply", body).open())
    require(body.endswith((b"\n", b"\r")) or lines[-1].count(b",") >= lines[0].count(b","), "the reply was cut off")
    frame = matches.frame
    if wanted.season:
        require(set(frame["league"]) == {wanted.league}, f"the reply holds another league than {wanted.league}")
        start, end = datetime(wanted.season, 6, 1), datetime(wanted.season + 1, 9, 1)
        require(start <= frame["date"].median() <= end, "the reply holds another season")
    elif wanted.league:
        country = re.escape(COUNTRIES[wanted.league])
        require(
            frame["competition"].astype(str).str.contains(country, case=False).any(), "the reply holds another country"
        )
    if wanted.league and store.fetched_at(wanted.path):
        require(
            (matches.outcomes >= 0).sum() >= _results_stored(wanted.path),
            "the reply has fewer results than the stored file",
        )
    return matches


def _results_stored(path: str) -> int:
    try:
        return int((read_odds(store.folder() / path).outcomes >= 0).sum())
    except MixcoreError:
        return 0
