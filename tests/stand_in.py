"""A local HTTP server that plays both outside services."""

import threading
import time
from contextlib import contextmanager, suppress
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

HEADER = "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,FTR,B365H,B365D,B365A,PSH,PSD,PSA,WHH,WHD,WHA\n"


class Answer(NamedTuple):
    body: bytes = b""
    status: int = 200
    headers: dict | None = None
    cut: int | None = None  # bytes sent before hanging up
    stall: float = 0


def season(division, year, matches=6):
    days = (date(year, 8, 14) + timedelta(days=7 * week) for week in range(matches))
    rows = (f"{division},{day:%d/%m/%Y},Man United,Team {day:%d},1,0,H,2,3.5,4,1.7,4,5.5,2.5,3.3,2.9\n" for day in days)
    return (HEADER + "".join(rows)).encode()


def fixtures(*divisions):
    day = date.today() + timedelta(days=3)
    rows = (f"{each},{day:%d/%m/%Y},Hosts {each},Guests {each},2.1,3.4,3.6\n" for each in divisions)
    return ("Div,Date,HomeTeam,AwayTeam,B365H,B365D,B365A\n" + "".join(rows)).encode()


def event(home, away, when, **prices):
    def market(key, quote):
        return {
            "key": key,
            "outcomes": [{"name": n, "price": p} for n, p in zip((home, "Draw", away), quote, strict=True)][::-1],
        }

    bookmakers = [
        {"key": key, "title": key, "markets": [market("h2h", quote), market("h2h_lay", (9, 9, 1.3))]}
        for key, quote in prices.items()
    ]
    return {
        "id": f"{home}{away}".ljust(32, "0"),
        "sport_key": "soccer_epl",
        "commence_time": when,
        "home_team": home,
        "away_team": away,
        "bookmakers": bookmakers,
    }


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers["User-Agent"]))
        script = self.server.routes.get(self.path.partition("?")[0], Answer(b"<html>Not found</html>", 404))
        answer = (script.pop(0) if len(script) > 1 else script[0]) if isinstance(script, list) else script
        with suppress(ConnectionError):
            self.send_response(answer.status)
            for name, value in ({"Content-Length": len(answer.body)} | (answer.headers or {})).items():
                if value is not None:
                    self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(answer.body[: answer.cut])
            self.wfile.flush()
            time.sleep(answer.stall)

    def log_message(self, *_):
        pass


@contextmanager
def stand_in():
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.routes, server.requests, server.url = {}, [], f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()
