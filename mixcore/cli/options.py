"""The flags that every command on files shares."""

import atexit
import gc
import inspect
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Option

from mixcore.errors import MixcoreError, require
lazy import mixcore.study as studies
lazy from mixcore.odds.read import read_odds

if TYPE_CHECKING:
    from mixcore.study import Study

app = typer.Typer(
    help="Football forecasts from bookmakers' odds, combined online.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

Json = Annotated[bool, Option("--json", help="Print JSON.")]
Algorithm = Annotated[str, Option(help="A name from `mixcore algorithms`, such as fixed-share:alpha=0.001.")]
Algorithms = Annotated[
    list[str] | None, Option("--algorithm", help="A name from `mixcore algorithms`. Repeat for several.")
]
SEASONS = "The years in which the first and last season start: 2021-2025 is 2021/22 to 2025/26."


@dataclass(frozen=True)
class Job:
    study: Study
    files: list[str]
    reading_flags: list[str]
    loss_given: bool


def _job(
    paths: Annotated[
        list[str], Argument(metavar="PATH...", help="Files or folders of odds, results or probabilities.")
    ],
    *,
    loss: Annotated[
        Literal["brier", "log"] | None, Option(help="The loss to learn and score under. [default: log]")
    ] = None,
    margin: Annotated[
        Literal["power", "proportional", "shin", "odds-ratio", "additive"], Option(help="How to remove the margin.")
    ] = "power",
    reveal: Annotated[Literal["day", "match"], Option(help="When results become known.")] = "day",
    prices: Annotated[
        Literal["auto", "early", "closing"], Option(help="auto: early where a league has them.")
    ] = "auto",
    experts: Annotated[str, Option(help="Only these, such as B365,BW.")] = "",
    complete: Annotated[bool, Option("--complete", help="Only matches that all those experts quoted.")] = False,
    league: Annotated[list[str] | None, Option(help="Only this league. Repeat for several.")] = None,
    seasons: Annotated[str, Option(help=SEASONS)] = "",
    dates: Annotated[
        Literal["day-first", "month-first"] | None, Option(help="The order of dates that could be either.")
    ] = None,
    mapping: Annotated[
        list[str] | None, Option("--map", help="Name a column: home=Hosts, or Pinnacle=c1,cX,c2 for three prices.")
    ] = None,
) -> Job:
    columns: dict[str, list[str]] = {}
    for entry in mapping or ():
        key, equals, value = entry.partition("=")
        require(equals, f"--map takes ROLE=COLUMN or EXPERT=HOME,DRAW,AWAY, not {entry!r}")
        columns[key.strip()] = names(value)
    settings = studies.Settings(
        margin,
        prices,
        tuple(names(experts)),
        complete,
        tuple(league or ()),
        years(seasons) if seasons else None,
        loss=loss or "log",
        reveal=reveal,
    )
    matches = read_odds(paths, columns=columns, dates=dates, progress=_show_progress if sys.stderr.isatty() else None)
    if sys.stderr.isatty():
        print("\r\x1b[K", end="", file=sys.stderr)
    flags = [*(word for entry in mapping or () for word in ("--map", entry)), *(["--dates", dates] if dates else [])]
    return Job(studies.Study(matches, settings), paths, flags, loss is not None)


def _show_progress(share: float) -> None:
    print(f"\rReading… {share:.0%}", end="", file=sys.stderr, flush=True)


def names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def years(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"(\d{4})(?:/\d+)?(?:\s*[-–]\s*(\d{4})(?:/\d+)?)?", text.strip())):
        raise MixcoreError(f"--seasons takes a year or two, such as 2021-2025, not {text!r}")
    first, last = int(found[1]), int(found[2] or found[1])
    require(first <= last, f"--seasons must give the earlier year first, not {text!r}")
    return first, last


def on_files(command: Callable[..., None]) -> Callable[..., None]:
    """Register a command whose first parameter is the Job that the shared flags describe."""
    shared = inspect.signature(_job).parameters
    _, *own = inspect.signature(command).parameters.values()
    paths, *flags = shared.values()

    def run(**given: Any) -> None:
        # Collecting garbage while the libraries load, and again at exit, is a fifth of a short command's time.
        gc.set_threshold(1_000_000)
        atexit.register(gc.freeze)
        job = _job(**{name: given.pop(name) for name in shared})
        matches = job.study.matches
        command(job, **given)
        if command.__name__ != "inspect" and matches.notices:
            more = f" (and {len(matches.notices) - 1} more; see mixcore inspect)" * (len(matches.notices) > 1)
            print(f"Notice: {matches.notices[0]}{more}", file=sys.stderr)
        if matches.simulated:
            print("This is simulated data.", file=sys.stderr)

    parameters = [paths, *(each.replace(kind=each.KEYWORD_ONLY) for each in own), *flags]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    app.command(command.__name__, help=command.__doc__)(run)
    return command
