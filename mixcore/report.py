"""A study as one HTML file that opens offline."""

import html
import shlex
from collections.abc import Sequence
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
from mixcore.questions.overview import summary
from mixcore.questions.wording import LOSS_NAMES
from mixcore.study import Settings, Study
from mixcore.version import VERSION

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
    words = [
        "mixcore",
        "report",
        *(f"./{file}" if file.startswith("-") else file for file in files or ["PATH"]),
        *extra,
    ]
    words += [
        "--loss",
        settings.loss,
        "--margin",
        settings.margin,
        "--reveal",
        settings.reveal,
        "--prices",
        settings.prices,
    ]
    words += ["--experts", ",".join(settings.experts)] * bool(settings.experts) + ["--complete"] * settings.complete
    words += [word for league in settings.leagues for word in ("--league", league)]
    words += ["--seasons", "{}-{}".format(*settings.seasons)] if settings.seasons else []
    return shlex.join(
        [*words, *(word for each in algorithms for word in ("--algorithm", name_of(each))), "-o", "report.html"]
    )


def html_report(
    data: Matches | Study, algorithms: Sequence[Spec] = DEFAULTS, files: Sequence[str] = (), flags: Sequence[str] = ()
) -> str:
    """The verdict, charts, standings and settings. `files` and reading `flags` go into the command that reproduces it."""
    study, text = data if isinstance(data, Study) else Study(data), html.escape
    sentence, read = verdict(study, algorithms), summary(study)
    leagues = ", ".join(study.panel.frame["competition"].unique())
    body = [
        "<h1>mixcore report</h1>",
        "<p><b>Simulated data:</b> these teams, bookmakers and results are invented.</p>" * read["simulated"],
        (
            f"<p class=note>{text(leagues)}. {read['played']:,} played of {read['matches']:,} matches, "
            f"{read['first']['date']} to {read['last']['date']}, {text(read['prices'])}.</p>"
            if read["first"]
            else ""
        ),
        f"<p class=verdict>{text(sentence)}</p>",
    ]
    if study.panel.rounds:
        found = {loss: regrets(study.with_settings(loss=loss), algorithms) for loss in LOSSES}
        charts = [
            f"<div><h2>Regret in {LOSS_NAMES[loss]}</h2>{_chart(regret(each))}<p"
            f" class=note>{text(caption(each))}</p></div>"
            for loss, each in found.items()
        ]
        body += [
            f"<div class=pair>{''.join(charts)}</div>",
            (
                f"<h2>Standings</h2><p class=note>Difference is {LOSS_NAMES[study.settings.loss]} a match less the"
                " plain average's on the same matches, with a 95% interval clustered by match day. Lower is"
                f" better.</p>{_table(standings(study, algorithms))}"
            ),
            f"<h2>Weights under {text(label_of(algorithms[0]))}</h2>",
            _chart(timelines.weights(weights(study, algorithms[0]), expert_colours(study.matches.experts))),
        ]
    settings = {
        name: ", ".join(map(str, value)) if isinstance(value, tuple) else value
        for name, value in asdict(study.settings).items()
        if name != "screen"
    }
    body += [
        f"<h2>Settings</h2>{_table(pd.DataFrame([{name: 'all' if value in ('', None) else value for name, value in settings.items()}]))}",
        (
            "<h2>Reproduce it</h2><p class=note>With mixcore"
            f" {VERSION}:</p><pre>{text(command(files, study.settings, algorithms, flags))}</pre>"
        ),
    ]
    if notices := study.matches.notices:
        body.append(
            f"<details><summary>{len(notices):,} notices from reading the"
            f" files</summary><ul>{''.join(f'<li>{text(str(each))}' for each in notices)}</ul></details>"
        )
    return (
        '<!doctype html><html lang=en><head><meta charset=utf-8><meta name=viewport content="width=device-width,'
        ' initial-scale=1">'
        "<title>mixcore"
        f" report</title><style>{_STYLE}</style><script>{get_plotlyjs()}</script></head><body>{''.join(body)}</body></html>"
    )


def _chart(figure: Figure) -> str:
    return str(
        plotly.io.to_html(
            figure, {"displaylogo": False, "responsive": True}, include_plotlyjs=False, full_html=False, validate=False
        )
    )


def _table(frame: pd.DataFrame) -> str:
    return f"<div class=scroll>{frame.to_html(index=False, border=0, na_rep='–', float_format='{:.6f}'.format)}</div>"
