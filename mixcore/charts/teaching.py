"""The Lab's pictures: mixability, parameter sweeps and bandits."""

import numpy as np
import pandas as pd

from mixcore.bandits.game import BanditRun
from mixcore.catalogue import label_of
from mixcore.charts.style import ACCENT, BAD, GOOD, Figure, algorithm_line, band, colour_of, figure, line, rule, titled
from mixcore.text import markup


def exponentiated(curve: pd.DataFrame) -> Figure:
    x, y = curve["first"], curve["second"]
    traces = [
        line(x, y, "Bulges outwards", {"color": GOOD, "width": 3}, hoverinfo="skip"),
        line(x, y.where(curve["dented"]), "Dented", {"color": BAD, "width": 4}, hoverinfo="skip"),
    ]
    axes = {
        "xaxis": titled("exp(−η × loss) if the first outcome happens", range=[0, 1.02]),
        "yaxis": titled("… if the second does", range=[0, 1.02]),
    }
    return figure(traces, 380, showlegend=True, **axes)


def tsallis(bounds: pd.DataFrame) -> Figure:
    traces = [
        line(bounds["a"], bounds["bound"], "Tsallis", {"color": ACCENT, "width": 3}, hovertemplate="%{y:.3f}"),
        line(
            bounds["a"][-1:],
            bounds["bound"][-1:],
            "Shannon: ln K",
            {"color": GOOD},
            mode="markers",
            marker={"size": 12},
            hovertemplate="%{y:.3f}",
        ),
    ]
    return figure(
        traces,
        380,
        xaxis=titled("Tsallis' a"),
        yaxis=titled("Regret bound", type="log", tickvals=[1, 2, 5, 10, 20, 50, 100]),
    )


def sweep(table: pd.DataFrame, algorithm: str, title: str) -> Figure:
    style, places = algorithm_line(label_of(algorithm)) | {"width": 2, "dash": "solid"}, np.arange(len(table))
    traces = [
        band(places, table["low"], table["high"], str(style["color"])),
        line(places, table["difference"], label_of(algorithm), style, mode="lines+markers", hovertemplate="%{y:+.6f}"),
    ]
    ticks = titled(
        title, tickvals=places.tolist(), ticktext=[f"{value:g}" for value in table.iloc[:, 0]], zeroline=False
    )
    return figure(
        traces,
        360,
        xaxis=ticks,
        yaxis=titled("Loss a match, less the average's", exponentformat="none"),
        shapes=[rule("y", 0)],
        showlegend=False,
    )


def bandit_regret(runs: dict[str, BanditRun], labels: dict[str, str], bounds: bool) -> Figure:
    """Each algorithm's mean regret, with the band that holds 90% of its repeats."""
    traces = []
    for name, run in runs.items():
        style, group = algorithm_line(labels[name]), {"legendgroup": name}
        if np.ptp(run.regret[:, -1]):
            low, high = np.percentile(run.regret, [5, 95], axis=0)
            traces.append(band(run.rounds, low, high, style["color"], **group))
        traces.append(line(run.rounds, run.regret.mean(axis=0), labels[name], style, hovertemplate="%{y:.1f}", **group))
        if bounds and run.bound is not None:
            dashed = style | {"dash": "dash", "width": 1.2}
            traces.append(
                line(
                    run.rounds,
                    run.bound,
                    f"Bound, {run.bound_kind}",
                    dashed,
                    showlegend=False,
                    hovertemplate="%{y:.1f}",
                    **group,
                )
            )
    return figure(traces, 400, xaxis=titled("Round"), yaxis=titled("Regret"), showlegend=True)


def final_regrets(runs: dict[str, BanditRun], labels: dict[str, str]) -> Figure:
    """Every repeat as a dot, which is where a heavy tail shows."""
    dots = {"type": "box", "boxpoints": "all", "pointpos": 0, "jitter": 0.7, "hoverinfo": "x"}
    traces = [
        dots
        | {
            "x": run.regret[:, -1],
            "name": markup(labels[name]),
            "marker": {"color": algorithm_line(labels[name])["color"], "size": 4},
            "line": {"width": 1},
        }
        for name, run in runs.items()
    ]
    axes = {"xaxis": titled("Final regret of each repeat"), "yaxis": {"autorange": "reversed", "automargin": True}}
    return figure(traces, 110 + 44 * len(runs), showlegend=False, hovermode="closest", **axes)


def pulls(runs: dict[str, BanditRun], labels: dict[str, str], arms: list[str], colours: dict[str, str]) -> Figure:
    names, shares = [markup(labels[name]) for name in runs], np.array([run.shares for run in runs.values()])
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "y": names,
            "x": share,
            "name": markup(arm),
            "marker": {"color": colour_of(arm, colours)},
            "hovertemplate": "%{x:.1%}",
        }
        for arm, share in zip(arms, shares.T, strict=True)
    ]
    axes = {"xaxis": titled("Share of pulls", tickformat=".0%"), "yaxis": {"autorange": "reversed", "automargin": True}}
    return figure(traces, 130 + 44 * len(runs), barmode="stack", hovermode="y unified", **axes)
