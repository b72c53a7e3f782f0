"""The main job: read files, forecast, compare."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option
lazy import pandas as pd

from mixcore.cli.options import Algorithm, Algorithms, Job, Json, app, on_files
from mixcore.cli.output import emit
from mixcore.errors import require
lazy from mixcore.catalogue import BANDITS, CATALOGUE, DEFAULTS
lazy from mixcore.jit import in_parallel
lazy from mixcore.odds.notices import counted
lazy from mixcore.questions.differences import totals, verdict
lazy from mixcore.questions.overview import coverage, prices_in_use, summary
lazy from mixcore.report import html_report
lazy from mixcore.text import to_csv

_BOUND_NOTE = "Regret and bound are the last round's. A bound is the theorem's plus the measured delay cost."


@on_files
def inspect(job: Job, as_json: Json = False) -> None:
    """Show what was read: matches, experts and notices."""
    read = summary(job.study)
    if as_json:
        return emit(True, **read)
    matches, quotes = counted(read["matches"], "match"), counted(read["quotes"], "usable quote")
    lines = [f"{matches}, {read['played']:,} played, {quotes} ({read['prices']})"]
    lines += [
        "{:6} {date}  {home} v {away}".format(f"{end.title()}:", **read[end]) for end in ("first", "last") if read[end]
    ]
    return emit(
        False,
        lines=lines,
        experts=coverage(job.study),
        notices=[f"Notice: {each}" for each in job.study.matches.notices],
    )


@on_files
def predict(job: Job, algorithm: Algorithm = "meta-aa") -> None:
    """Print a forecast for every match with a usable quote, as CSV."""
    sys.stdout.write(to_csv(job.study.predictions(algorithm)))


@on_files
def compare(job: Job, algorithms: Algorithms = None, as_json: Json = False) -> None:
    """Compare algorithms' losses, regrets and bounds, under both losses unless --loss picks one."""
    study, chosen = job.study, tuple(algorithms or DEFAULTS)
    losses = [study.settings.loss] if job.loss_given else ["brier", "log"]
    study.panel.forecasts  # noqa: B018 (made once, before the threads both want it)
    results = pd.concat(in_parallel(lambda loss: totals(study.with_settings(loss=loss), chosen), losses))
    prices = prices_in_use(study)
    emit(
        as_json,
        rounds=study.panel.rounds,
        results=results,
        note=_BOUND_NOTE,
        verdict=verdict(study, chosen),
        prices=prices if as_json else f"Using {prices}.",
    )


@on_files
def report(
    job: Job,
    output: Annotated[Path, Option("-o", "--output", help="The file to write.")] = Path("report.html"),
    algorithms: Algorithms = None,
) -> None:
    """Write the verdict, charts, standings and settings as one offline HTML file."""
    require(
        not any(output.resolve() == Path(file).resolve() for file in job.files), f"{output} is one of the files to read"
    )
    output.write_text(
        html_report(job.study, tuple(algorithms or DEFAULTS), job.files, job.reading_flags), encoding="utf-8"
    )
    print(f"Wrote {output}", file=sys.stderr)


@app.command()
def algorithms() -> None:
    """List the algorithms and their parameters."""
    for title, catalogue in (("Algorithms", CATALOGUE), ("Bandits", BANDITS)):
        print(title)
        for name, entry in catalogue.items():
            print(f"  {name:16}{entry.description}" + f" [{', '.join(entry.parameters)}]" * bool(entry.parameters))
