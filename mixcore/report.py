"""A study as one HTML file that opens offline."""

import html
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import asdict

import pandas as pd
import plotly.io
from plotly.offline import get_plotlyjs

from mixcore.catalogue import DEFAULTS, Spec, label_of, name_of
from mixcore.charts import timelines
from mixcore.charts.regret import caption, regret
from mixcore.charts.style import Figure, expert_colours
from mixcore.game.losses import LOSSES
from mixcore.odds.matches import Matches
from mixcore.questions.curves import regrets, weights
from mixcore.questions.differences import standings, verdict
from mixcore.questions.overview import prices_in_use
from mixcore.questions.wording import LOSS_NAMES
from mixcore.study import Settings, Study
from mixcore.version import VERSION

_HEADINGS = {"low": "95% from", "high": "to", "log": "Log loss", "rps": "RPS"}
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2430; max-width: 68rem; margin: 2rem auto; padding: 0 1rem }
.verdict { font-size: 1.15rem; background: #eef4fc; padding: 1rem 1.25rem; border-radius: .5rem }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(26rem, 100%), 1fr)); gap: 2rem }
.note { color: #5b6675; font-size: .875rem } .scroll { overflow-x: auto }
table { border-collapse: collapse; font-size: .875rem; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .7rem; border-bottom: 1px solid #dfe4ea; text-align: left }
pre { background: #f4f6f8; padding: 1rem; border-radius: .5rem; white-space: pre-wrap; overflow-wrap: anywhere }
"""


def command(files: Sequence[str], settings: Settings, algorithms: Sequence[Spec], extra: Sequence[str] = ()) -> str:
    """The command line that makes the same report."""
    flags = [(name, getattr(settings, name)) for name in ("loss", "margin", "reveal", "prices")]
    flags += [("experts", ",".join(settings.experts)), ("seasons", "-".join(map(str, settings.seasons or ())))]
    flags += [("league", league) for league in settings.leagues] + [("algorithm", name_of(a)) for a in algorithms]
    paths = [f"./{file}" if file.startswith("-") else file for file in files or ["PATH"]]
    words = [word for name, value in flags if value for word in (f"--{name}", value)]
    words += ["--complete"] * settings.complete
    return shlex.join(["mixcore", "report", *paths, *extra, *words, "-o", "report.html"])


def html_report(
    data: Matches | Study, algorithms: Sequence[Spec] = DEFAULTS, files: Sequence[str] = (), flags: Sequence[str] = ()
) -> str:
    """The verdict, charts, standings and settings. `files` and reading `flags` go into the command shown."""
    study = data if isinstance(data, Study) else Study(data)
    study.require_forecasts()
    frame, notices = study.panel.frame, study.matches.notices
    scope = (
        f"{', '.join(frame['competition'].unique())}: {len(frame):,} matches, "
        f"{frame['date'].min():%Y-%m-%d} to {frame['date'].max():%Y-%m-%d}, {prices_in_use(study)}."
    )
    settings = {name: _setting(value) for name, value in asdict(study.settings).items() if name != "screen"}
    body = [
        _tag("h1", "mixcore report"),
        _tag("strong", "Simulated data: these teams, bookmakers and results are invented.") * study.matches.simulated,
        _tag("p class=note", scope.removeprefix(": ")),
        _tag("p class=verdict", verdict(study, algorithms)),
        *(_results(study, algorithms) if study.panel.rounds else ()),
        _tag("h2", "Settings"),
        _table(pd.DataFrame([settings])),
        _tag("h2", f"Reproduce it with mixcore {VERSION}"),
        _tag("pre", command(files, study.settings, algorithms, flags)),
    ]
    if notices:
        items = "".join(_tag("li", str(notice)) for notice in notices)
        body.append(f"<details>{_tag('summary', 'Notices from reading the files')}<ul>{items}</ul></details>")
    return (
        "<!doctype html><html lang=en><head><meta charset=utf-8><title>mixcore report</title>"
        '<meta name=viewport content="width=device-width, initial-scale=1">'
        f"<style>{_STYLE}</style><script>{get_plotlyjs()}</script></head><body>{''.join(body)}</body></html>"
    )


def _results(study: Study, algorithms: Sequence[Spec]) -> Iterator[str]:
    yield "<div class=pair>"
    for loss in LOSSES:
        found = regrets(study.with_settings(loss=loss), algorithms)
        title, note = _tag("h2", f"Regret in {LOSS_NAMES[loss]}"), _tag("p class=note", caption(found))
        yield f"<div>{title}{_chart(regret(found))}{note}</div>"
    yield "</div>" + _tag("h2", "Standings")
    yield _tag(
        "p class=note",
        f"Difference is {LOSS_NAMES[study.settings.loss]} a match less the plain average's on the same matches, "
        "with a 95% interval clustered by match day. Lower is better. Brier, log loss and RPS can be compared "
        "only between rows with the same matches.",
    )
    yield _table(standings(study, algorithms))
    yield _tag("h2", f"Weights under {label_of(algorithms[0])}")
    yield _chart(timelines.weights(weights(study, algorithms[0]), expert_colours(study.matches.experts)))


def _setting(value: object) -> object:
    return "all" if value in ((), None) else ", ".join(map(str, value)) if isinstance(value, tuple) else value


def _tag(opening: str, text: str) -> str:
    return f"<{opening}>{html.escape(text)}</{opening.split()[0]}>"


def _chart(figure: Figure) -> str:
    return str(
        plotly.io.to_html(
            figure, {"displaylogo": False, "responsive": True}, include_plotlyjs=False, full_html=False, validate=False
        )
    )


def _table(frame: pd.DataFrame) -> str:
    frame = frame.rename(columns=lambda name: _HEADINGS.get(name, name.capitalize()))
    return f"<div class=scroll>{frame.to_html(index=False, border=0, na_rep='–', float_format='{:.6f}'.format)}</div>"
