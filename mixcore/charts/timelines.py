"""Weights, margins, coverage and profit over time."""

import numpy as np
import pandas as pd

from mixcore.charts.style import ACCENT, BAD, Figure, faded, figure, line, named_rows, numbers, titled
from mixcore.text import markup

_DATES = {"type": "date", "hoverformat": "%e %b %Y"}
_MOST_AREAS = 24


def weights(shares: pd.DataFrame, colours: dict[str, str]) -> Figure:
    if shares.shape[1] > _MOST_AREAS:
        heavy = shares.mean().nlargest(_MOST_AREAS - 1).index
        shares = shares[heavy].assign(**{"All others": shares.drop(columns=heavy).sum(axis=1)})
    traces = []
    for name, share in shares.items():
        colour = colours.get(str(name), "#8a8f98")
        traces.append(
            line(
                shares.index,
                share,
                str(name),
                {"color": colour, "width": 0.5},
                stackgroup="all",
                fillcolor=faded(colour, 0.85),
                hovertemplate="%{y:.1%}",
            )
        )
    top = [0, 1] if shares.shape[1] > 1 else None
    return figure(traces, 340, xaxis=_DATES, yaxis=titled("Weight", tickformat=".0%", range=top), showlegend=True)


def margins(months: pd.DataFrame, colours: dict[str, str]) -> Figure:
    traces = []
    for name, rows in months.groupby("bookmaker"):
        quoted = rows["quotes"] > 0
        rows = rows[quoted.cummax() & quoted[::-1].cummax()]
        traces.append(
            line(
                rows["month"],
                rows["margin"],
                str(name),
                {"color": colours[str(name)], "width": 1.8},
                hovertemplate="%{y:.1%}",
            )
        )
    return figure(
        traces,
        380,
        xaxis=_DATES | {"hoverformat": "%b %Y"},
        yaxis=titled("Margin", tickformat=".0%", rangemode="tozero"),
        showlegend=True,
    )


def coverage(months: pd.DataFrame, drifted: pd.DataFrame) -> Figure:
    """A row a bookmaker, in order of arrival: stronger where it quoted more of the month's matches."""
    grid = months.pivot(index="bookmaker", columns="month", values="coverage")
    grid = grid.reindex(columns=pd.date_range(grid.columns.min(), grid.columns.max(), freq="MS"))
    grid = grid.iloc[np.argsort((grid > 0).to_numpy().argmax(axis=1), kind="stable")]
    names = [markup(name) for name in grid.index]
    heat = {
        "type": "heatmap",
        "x": numbers(grid.columns),
        "y": list(range(len(grid))),
        "z": grid.where(grid > 0).to_numpy(np.float32),
        "zmin": 0,
        "zmax": 1,
        "colorscale": [[0, faded(ACCENT, 0.15)], [1, faded(ACCENT, 0.8)]],
        "showscale": False,
        "ygap": 6,
        "hoverongaps": False,
        "hovertemplate": "%{x|%b %Y}: quoted %{z:.0%}<extra></extra>",
    }
    marks = {
        "type": "scatter",
        "mode": "markers",
        "name": "Drifting from the market",
        "x": numbers(drifted["month"]),
        "y": grid.index.get_indexer(pd.Index(drifted["bookmaker"])).tolist(),
        "text": [f"{row.prices} prices {row.ratio:.1f}× as far as before" for row in drifted.itertuples()],
        "marker": {"color": BAD, "symbol": "diamond", "size": 9, "line": {"color": "white", "width": 1}},
        "hovertemplate": "%{x|%b %Y}: %{text}<extra></extra>",
    }
    rows = named_rows(names)
    return figure([heat, marks], 90 + 26 * len(grid), xaxis=_DATES, yaxis=rows, hovermode="closest", showlegend=True)


def profit(days: pd.DataFrame) -> Figure:
    traces = [
        line(days["date"], days["profit"], "Profit", {"color": ACCENT, "width": 2}, hovertemplate="%{y:+.2f}"),
        line(
            days["date"],
            -days["drawdown"],
            "Drawdown",
            {"color": BAD, "width": 1},
            fill="tozeroy",
            fillcolor=faded(BAD, 0.2),
            yaxis="y2",
            hovertemplate="%{y:.2f}",
        ),
    ]
    axes = {"yaxis": titled("Profit", domain=[0.32, 1]), "yaxis2": titled("Drawdown", domain=[0, 0.25], nticks=3)}
    return figure(traces, 400, xaxis=_DATES | {"anchor": "y2"}, showlegend=False, **axes)
