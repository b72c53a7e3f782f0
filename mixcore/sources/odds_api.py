"""The client for The Odds API. Each call spends credits."""

import json
import os
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NamedTuple

from mixcore.errors import MixcoreError, require, require_choice
from mixcore.odds.bookmakers import known_code
from mixcore.odds.leagues import DIVISIONS
from mixcore.sources import http

KEY_NAME = "ODDS_API_KEY"
LEAGUES = {code: division for code, division in DIVISIONS.items() if division.sport}
_KEYS = (
    "onexbet betfair_sb_uk betfred_uk betfair_ex_uk betmgm betvictor coral ladbrokes_uk paddypower pinnacle "
    "skybet williamhill"
)
_BOOKMAKER_KEYS = {known_code(key): key for key in _KEYS.split()}
_CAUSES = {
    "MISSING_KEY": "no key reached it",
    "INVALID_KEY": "the key is not valid",
    "DEACTIVATED_KEY": "the key has been deactivated",
    "OUT_OF_USAGE_CREDITS": "this month's credits are spent",
    "EXCEEDED_FREQ_LIMIT": "it is getting too many requests; try again in a few seconds",
}


class Prices(NamedTuple):
    body: bytes  # the events that have not kicked off, as JSON for read_odds
    events: int
    credits_left: str


def current_prices(league: str, key: str | None = None, bookmakers: Iterable[str] = ()) -> Prices:
    """Pre-match prices from those of `bookmakers` that the service carries, or else from all British ones."""
    require_choice("league", league, LEAGUES)
    key = (key or os.environ.get(KEY_NAME, "")).strip()
    require(key, f"no key for The Odds API: set {KEY_NAME} in the environment or in Streamlit's secrets")
    keys = sorted({_BOOKMAKER_KEYS[code] for name in bookmakers if (code := known_code(name)) in _BOOKMAKER_KEYS})
    host = os.environ.get("MIXCORE_ODDS_API_URL", "https://api.the-odds-api.com").rstrip("/")
    params = {"apiKey": key, "markets": "h2h"} | ({"bookmakers": ",".join(keys)} if keys else {"regions": "uk"})
    reply = http.get(f"{host}/v4/sports/{LEAGUES[league].sport}/odds", params)
    try:
        content = json.loads(reply.body.replace(key.encode(), b"...") if len(key) > 7 else reply.body)
        if reply.status == 200:
            events = [event for event in content if datetime.fromisoformat(event["commence_time"]) > datetime.now(UTC)]
            return Prices(
                json.dumps(events).encode(), len(events), reply.headers.get("x-requests-remaining", "unknown")
            )
        cause = _CAUSES[content["error_code"]]
    except ValueError, KeyError, TypeError:
        cause = "the reply is not a list of events" if reply.status == 200 else f"it answered {reply.status}"
    raise MixcoreError(f"The Odds API gave no prices: {cause}")
