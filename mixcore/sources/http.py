"""What both clients share: an honest session, time-outs, back-off and a cap on the size of a reply."""

import logging
import re
import time
from collections.abc import Mapping
from typing import NamedTuple

import requests

from mixcore.errors import MixcoreError
from mixcore.odds import limits
from mixcore.version import VERSION

USER_AGENT = f"mixcore/{VERSION} (football forecasting for private use; fetches only on its user's request)"
TIMEOUT = 10, 30  # seconds to connect, and between bytes
DEADLINE = 180  # seconds for a whole reply
WAITS = (1.0, 2.0, 4.0)  # before each new try
_LONGEST_WAIT = 30
_BUSY = (429, 500, 502, 503, 504)


class Unreachable(MixcoreError):
    """No whole reply came."""


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


def _hide_key(record: logging.LogRecord) -> bool:
    record.msg, record.args = re.sub(r"apiKey=[^&\s]+", "apiKey=…", record.getMessage()), ()
    return True


# urllib3 logs each URL, and The Odds API's key travels in the URL.
for _logger in ("urllib3.connectionpool", "urllib3.connection"):
    logging.getLogger(_logger).addFilter(_hide_key)


def get(url: str, params: Mapping[str, str] | None = None) -> Reply:
    """Ask again while the server is busy. Redirects are returned, not followed."""
    reply = _once(url, params)
    for wait in WAITS:
        if reply.status not in _BUSY:
            break
        asked = reply.headers.get("Retry-After", "")
        time.sleep(min(int(asked), _LONGEST_WAIT) if asked.isdecimal() else wait)
        reply = _once(url, params)
    return reply


def _once(url: str, params: Mapping[str, str] | None) -> Reply:
    body, headers, end = bytearray(), {"User-Agent": USER_AGENT}, time.monotonic() + DEADLINE
    try:
        with requests.get(
            url, params, headers=headers, timeout=TIMEOUT, allow_redirects=False, stream=True
        ) as response:
            for chunk in response.iter_content(1 << 14):
                body += chunk
                limits.within_bytes(len(body))
                if time.monotonic() > end:
                    raise requests.Timeout
            return Reply(response.status_code, response.headers, bytes(body))
    except requests.Timeout:
        cause = "the server did not answer in time"
    except requests.ConnectionError:
        cause = "the server could not be reached, or stopped answering"
    except requests.RequestException:
        cause = "the reply was cut off or broken"
    # Raised out here so that no chained error carries the URL.
    raise Unreachable(cause)
