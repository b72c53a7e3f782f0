"""Commands that serve the dashboard or reach the network."""

import shlex
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option
lazy from streamlit.web.cli import main as streamlit

from mixcore.cli.options import SEASONS, app, years
from mixcore.cli.output import printable
from mixcore.errors import require
from mixcore.paths import DASHBOARD
lazy import mixcore.sources.football_data as football_data
lazy import mixcore.sources.store as store
lazy from mixcore.sources.odds_api import current_prices


@app.command("app", context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def dashboard(context: typer.Context) -> None:
    """Open the dashboard. Further flags go to Streamlit, such as --server.port 8600."""
    streamlit(["run", str(DASHBOARD / "app.py"), *context.args], prog_name="mixcore app")


@app.command()
def fetch(
    leagues: Annotated[list[str], Argument(help="Codes such as E0, D1 or NOR.")],
    seasons: Annotated[str, Option(help=f"{SEASONS} [default: the last five]")] = "",
) -> None:
    """Download histories and coming fixtures from football-data.co.uk."""
    now = football_data.current_season()
    files = football_data.plan(leagues, *(years(seasons) if seasons else (now - 4, now)))
    print(football_data.TERMS, file=sys.stderr)
    counts: Counter[str] = Counter()
    for path, status, detail in football_data.fetch(files):
        print(
            printable(f"{status:8}{path}: {detail}"),
            file=sys.stdout if status in ("saved", "kept") else sys.stderr,
            flush=True,
        )
        counts[status] += 1
    if in_place := counts["saved"] + counts["kept"]:
        print(f"The dashboard now opens on these files. Or run: mixcore compare {shlex.quote(str(store.folder()))}")
    require(in_place and not counts["failed"], f"{len(files) - in_place} of {len(files)} files could not be fetched")


@app.command()
def live(
    league: Annotated[str, Argument(help="A code such as E0.")],
    output: Annotated[Path, Option("-o", "--output", help="The file to write, to give beside a history.")] = Path(
        "prices.json"
    ),
) -> None:
    """Spend a credit on current prices from The Odds API, with the key in ODDS_API_KEY."""
    prices = current_prices(league.upper())
    require(prices.events, f"no coming match has prices; {prices.credits_left} credits are left")
    output.write_bytes(prices.body)
    print(f"Wrote {prices.events} coming matches to {output}; {prices.credits_left} credits are left")
