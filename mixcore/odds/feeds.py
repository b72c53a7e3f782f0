"""JSON as a sheet: The Odds API's events, or a plain list of records."""

import json
from collections.abc import Iterator
from typing import Any

from mixcore.errors import MixcoreError, require
from mixcore.odds import limits
from mixcore.odds.sheets import Grid

_EVENT = ("id", "sport_key", "commence_time", "home_team", "away_team")
_HEADER = (
    *_EVENT,
    *("home_score", "away_score", "bookmaker_key", "bookmaker_title", "last_update"),
    *("market", "outcome_name", "price"),
)


def is_json(text: str) -> bool:
    return text[:200].lstrip().startswith(("[", "{")) and text[-200:].rstrip().endswith(("]", "}"))


def json_sheet(name: str, text: str) -> Grid:
    try:
        records = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise MixcoreError(f"this is not valid JSON: {error}") from None
    if isinstance(records, dict):
        require("message" not in records, f"this is an error message, not matches: {records.get('message')}")
        lists = [value for value in records.values() if isinstance(value, list) and "home_team" not in records]
        records = max(lists, key=len, default=[records])
    require(records, "the file has no matches")
    try:
        records = [event for record in records for event in record.get("data", [record])]
        if any("bookmakers" in record or "scores" in record for record in records):
            return Grid.of(name, [_HEADER, *(row for event in records for row in _event_rows(event))])
        records = [dict(_flatten(record)) for record in records]
        header = list(dict.fromkeys(key for record in records for key in record))
        limits.within(len(header) * len(records), limits.QUOTE_SLOTS, "cells in one table")
        return Grid.of(name, [header, *([record.get(key) for key in header] for record in records)])
    except AttributeError, KeyError, TypeError, RecursionError:
        raise MixcoreError("this JSON is neither The Odds API's events nor a list of records") from None


def _flatten(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        yield from _flatten(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]


def _event_rows(event: dict[str, Any]) -> Iterator[tuple[Any, ...]]:
    scores = {entry["name"]: entry["score"] for entry in event.get("scores") or () if event.get("completed")}
    match = (*map(event.get, _EVENT), scores.get(event["home_team"]), scores.get(event["away_team"]))
    yield (*match, *[None] * 6)
    for bookmaker in event.get("bookmakers") or ():
        for market in bookmaker["markets"]:
            source = (
                bookmaker["key"],
                bookmaker.get("title"),
                market.get("last_update") or bookmaker.get("last_update"),
            )
            for outcome in market["outcomes"]:
                yield (*match, *source, market["key"], outcome["name"], outcome["price"])
