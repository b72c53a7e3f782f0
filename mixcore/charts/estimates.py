"""Estimates with their intervals."""

import pandas as pd

from mixcore.charts.style import (
    BAD,
    GOOD,
    GREY,
    OUTCOME_COLOURS,
    Figure,
    band,
    figure,
    line,
    named_rows,
    numbers,
    rule,
    titled,
)
from mixcore.text import markup


def forest(
    table: pd.DataFrame,
    label: str,
    title: str,
    value: str = "difference",
    colours: dict[str, str] | None = None,
    share: bool = False,
) -> Figure:
    """One row an estimate. Unless `colours` are given, green is measurably better and red worse."""
    names, shown = [markup(name) for name in table[label]], ".1%" if share else ".5f"
    by_finding = [
        {"better": GOOD, "worse": BAD}.get(finding, GREY) for finding in table.get("finding", [""] * len(table))
    ]
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": numbers(table[value]),
        "y": list(range(len(table))),
        "text": names,
        "marker": {"size": 11, "color": [colours[name] for name in table[label]] if colours else by_finding},
        "error_x": {
            "array": numbers(table["high"] - table[value]),
            "arrayminus": numbers(table[value] - table["low"]),
            "color": GREY,
            "width": 0,
        },
        "customdata": numbers(table[["low", "high"]]),
        "hovertemplate": (
            f"%{{text}}: %{{x:+{shown}}} (%{{customdata[0]:+{shown}}} to %{{customdata[1]:+{shown}}})<extra></extra>"
        ),
    }
    return figure(
        [trace],
        80 + 28 * len(table),
        xaxis=titled(
            title,
            exponentformat="none",
            showgrid=True,
            rangemode="tozero",
            nticks=6,
            **({"tickformat": ".0%"} if share else {}),
        ),
        yaxis=named_rows(names),
        shapes=[rule("x", 0)],
        hovermode="closest",
    )


def reliability(bins: pd.DataFrame, outcome: str) -> Figure:
    rows, colour = bins[bins["outcome"] == outcome], OUTCOME_COLOURS[outcome]
    ends = [
        max(min(rows["low"].min(), rows["forecast"].min()) - 0.02, 0),
        min(max(rows["high"].max(), rows["forecast"].max()) + 0.02, 1),
    ]
    traces = [
        band(rows["forecast"], rows["low"], rows["high"], colour),
        line(ends, ends, "Perfect", {"color": GREY, "width": 1, "dash": "dash"}, mode="lines", hoverinfo="skip"),
        line(
            rows["forecast"],
            rows["observed"],
            "Happened",
            {"color": colour},
            mode="lines+markers",
            hovertemplate="%{y:.1%}",
        ),
    ]
    scale = {"tickformat": ".0%", "range": ends, "nticks": 6}
    return figure(traces, 320, xaxis=titled("Forecast", **scale), yaxis=titled("Happened", **scale), showlegend=False)
