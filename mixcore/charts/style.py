"""Colours, line styles and the few plotly building blocks that every chart uses."""

import colorsys
import zlib
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

import numpy as np
import plotly.graph_objects as go

from mixcore.catalogue import BANDITS, CATALOGUE
from mixcore.odds.bookmakers import Expert, known_code
from mixcore.text import markup

type Figure = Any
type Trace = dict[str, Any]

# Mid-tones, which read on both light and dark. The first four differ under colour blindness too.
_PALETTE = [
    "#2f7ed8", "#e8822a", "#12a182", "#8a8f98", "#9467d8", "#c7a015", "#d9486e", "#a5683c",
    "#3fb4d4", "#7a9a1f", "#d76cc4", "#5a62d6", "#2d8f9c", "#e0453a", "#7f6f9e",
]  # fmt: skip
GREY, GOOD, BAD, ACCENT = "#8a8f98", "#12a182", "#e0453a", "#2f7ed8"
OUTCOME_COLOURS = {"home": "#2f7ed8", "draw": "#8a8f98", "away": "#e8822a"}
# Bookmakers that quote in the same years are furthest apart.
_BOOKMAKERS = {
    "B365": "#12a182", "PS": "#e8822a", "BW": "#d4b21c", "WH": "#2f5fc4", "IW": "#9467d8", "VC": "#3fb4d4",
    "LB": "#e0453a", "1XB": "#8fbdf0", "BF": "#a5683c", "BFE": "#d76cc4", "BFD": "#6f7fe8", "BMGM": "#b9a27a",
    "BV": "#3f7f8f", "CL": "#f2a09a", "PP": "#7a9a1f", "SKB": "#b03a6e", "BS": "#9aa7b8", "GB": "#7fcf6a",
    "SB": "#e889b0", "SJ": "#7f6f9e", "SO": "#5f7f4f", "SY": "#cfa8e8",
}  # fmt: skip
_ALGORITHMS = {
    entry.label: colour
    for catalogue, palette in (
        (CATALOGUE, _PALETTE),
        (BANDITS, [each for each in _PALETTE if each not in (GREY, _PALETTE[5])]),
    )
    for entry, colour in zip(catalogue.values(), palette, strict=False)
}
# Wide under narrow, so that lines which coincide can all be seen.
_LINES = {"AA": (5, "solid"), "AGAA": (2.6, "solid"), "meta-AA": (1.4, "dot"), "Plain average": (1.1, "solid")}
MOST_POINTS = 1000


def algorithm_line(label: str) -> dict[str, Any]:
    family = label.partition(" (")[0]
    width, dash = _LINES.get(label, (2, "solid"))
    return {"color": _ALGORITHMS.get(family, GREY), "width": width, "dash": dash}


def expert_colours(experts: Sequence[Expert]) -> dict[str, str]:
    """A known bookmaker has its own hue for good; the others take theirs in order."""
    spare = map(_hue, count(22))
    return {
        label: (kind != "model" and _BOOKMAKERS.get(known_code(name) or "")) or next(spare)
        for name, kind, label in experts
    }


def colour_of(name: str, colours: dict[str, str]) -> str:
    return colours.get(name) or OUTCOME_COLOURS.get(name) or _hue(zlib.crc32(name.encode()) % 997)


def _hue(place: int) -> str:
    rgb = colorsys.hls_to_rgb(place * 0.381966 % 1, (0.44, 0.55, 0.64)[place % 3], 0.55)
    return "#" + "".join(f"{round(255 * part):02x}" for part in rgb)


def faded(colour: str, opacity: float) -> str:
    return f"rgba({', '.join(str(part) for part in bytes.fromhex(colour[1:]))}, {opacity})"


def thin(y: np.ndarray) -> np.ndarray:
    """The places of the ends and of each stretch's lowest and highest point, so that peaks survive."""
    if len(y) <= MOST_POINTS:
        return np.arange(len(y))
    size = -(-2 * len(y) // MOST_POINTS)
    stretches = np.pad(y, (0, -len(y) % size), "edge").reshape(-1, size)
    extremes = np.stack([stretches.argmin(axis=1), stretches.argmax(axis=1)]) + np.arange(0, len(y), size)
    return np.unique(np.append(extremes.clip(max=len(y) - 1), [0, len(y) - 1]))


def numbers(values: Any) -> np.ndarray:
    """Dates become milliseconds, which travel to the browser in binary. A line breaks at an infinity."""
    array = np.asarray(values)
    if array.dtype.kind == "M":
        return array.astype("datetime64[ms]").astype(np.float64)
    return np.where(np.isfinite(array := array.astype(np.float64)), array, np.nan)


def line(x: Any, y: Any, name: str, style: dict[str, Any], **more: Any) -> Trace:
    kept = thin(np.asarray(y))
    mode = "lines" if len(kept) > 2 else "lines+markers"
    return {
        "type": "scatter",
        "mode": mode,
        "x": numbers(np.asarray(x)[kept]),
        "y": numbers(np.asarray(y)[kept]),
        "name": markup(name),
        "line": style,
    } | more


def band(x: Any, low: Any, high: Any, colour: str, **more: Any) -> Trace:
    x, outline = numbers(x), {"mode": "lines", "line": {"width": 0}, "hoverinfo": "skip", "showlegend": False}
    return (
        {
            "type": "scatter",
            "x": np.append(x, x[::-1]),
            "y": np.append(numbers(low), numbers(high)[::-1]),
            "fill": "toself",
            "fillcolor": faded(colour, 0.16),
        }
        | outline
        | more
    )


def titled(text: str, **more: Any) -> dict[str, Any]:
    """An axis."""
    return {"title": {"text": text}, "automargin": True} | more


def named_rows(names: list[str]) -> dict[str, Any]:
    """An axis that lists these from the top, at 0, 1, 2…"""
    ticks = {"tickvals": list(range(len(names))), "ticktext": names, "range": [len(names) - 0.5, -0.5]}
    return ticks | {"automargin": True, "showgrid": False, "zeroline": False}


def rule(axis: str, at: float) -> dict[str, Any]:
    across = "y" if axis == "x" else "x"
    return {
        "type": "line",
        f"{axis}0": at,
        f"{axis}1": at,
        f"{across}ref": "paper",
        f"{across}0": 0,
        f"{across}1": 1,
        "line": {"color": GREY, "width": 1},
    }


def figure(traces: Iterable[Trace], height: int, **layout: Any) -> Figure:
    # Margins that are already wide enough spare plotly a second and third drawing.
    titles = "title" in layout.get("xaxis", {})
    base = {
        "height": height,
        "margin": {"l": 72, "r": 8, "t": 48 if layout.get("showlegend") else 8, "b": 56 if titles else 40},
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", "traceorder": "normal"},
        "hovermode": "x unified",
        "template": {"layout": {}},
    }
    # Checking every property costs plotly ten times what building the figure does; the tests do it instead.
    return go.Figure({"data": list(traces), "layout": base | layout}, _validate=False)
