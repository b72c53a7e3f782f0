"""Tables, charts, sentences and pickers, as every page shows them."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from mixcore.catalogue import CATALOGUE, label_of
from mixcore.charts.style import Figure
from mixcore.errors import require
from mixcore.questions.bookmakers import drift_warnings
from mixcore.study import Study
from mixcore.text import markdown, to_csv
from mixcore.ui.glossary import COLUMNS, HELP
from mixcore.ui.sidebar import leave_out

# A page's own choices are in the URL too, and still there on coming back to it.
KEPT: dict[str, Any] = {"bind": "query-params", "persist_state": "session"}
_MOST_ROWS = 1000
_TOOLBAR = {
    "displaylogo": False,
    "modeBarButtonsToRemove": ["select2d", "lasso2d", "zoomIn2d", "zoomOut2d", "autoScale2d", "pan2d", "zoom2d"],
}


def answer(sentence: str) -> None:
    st.container(border=True).markdown(markdown(sentence))


def note(text: str) -> None:
    st.caption(markdown(text))


def metric(label: str, value: str, detail: str | None = None, help: str | None = None) -> None:
    st.metric(label, value, detail, "off", delta_arrow="off", help=help, border=True)


def chart(figure: Figure, key: str) -> None:
    st.plotly_chart(figure, key=key, config=_TOOLBAR)


def kept[T](study: Study, key: Hashable, make: Callable[[], T]) -> T:
    """Make something for these settings once."""
    return study.answers.get((study.settings, key), make)


def table(
    frame: pd.DataFrame,
    name: str,
    columns: dict[str, Any] | None = None,
    whole: Callable[[], pd.DataFrame] | None = None,
    phone: dict[str, tuple[str, int]] | None = None,
    **options: Any,
) -> Any:
    """Show a frame with its download. `whole` gives the download where the frame is only a part.

    `phone` has the columns, with short headings and widths, that a phone shows first beside each match.
    """
    config = {column: COLUMNS.get(column, column.replace("_", " ").capitalize()) for column in frame.columns} | (
        columns or {}
    )
    options.setdefault("height", "content" if len(frame) <= 20 else 430)
    # Streamlit cuts a number off at its column's step instead of rounding it.
    shares = [name for name, each in config.items() if isinstance(each, dict) and each["type_config"].get("step")]
    top = frame.head(_MOST_ROWS).round(dict.fromkeys(shares, 3))
    if phone and "Mobi" in st.context.headers.get("User-Agent", ""):
        top["match"] = top.pop("home").astype(str) + " v " + top.pop("away").astype(str)
        top = top[list(dict.fromkeys(["match", *phone, *top.columns]))]
        for column, (heading, width) in ({"match": ("Match", 170)} | phone).items():
            config[column] = COLUMNS.get(column, {}) | {"label": heading, "width": width}
    shown = st.dataframe(top, hide_index=True, column_config=config, placeholder="", **options)
    label = "Download CSV" if len(frame) <= _MOST_ROWS else f"Showing {_MOST_ROWS:,} rows: download all {len(frame):,}"
    # The byte-order mark is what makes Excel read accents rightly.
    st.download_button(
        label,
        lambda: to_csv(whole() if whole else frame).encode("utf-8-sig"),
        f"{name}.csv",
        "text/csv",
        key=f"download-{name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )
    return shown


def choice[T](label: str, options: dict[str, T], key: str, term: str = "", default: int = 0, **more: Any) -> T:
    return options[st.selectbox(label, options, default, key=key, help=HELP.get(term), **KEPT, **more)]


def algorithm(label: str = "Algorithm", key: str = "algorithm", default: str = "meta-aa", **more: Any) -> str:
    return choice(
        label, {label_of(name): name for name in CATALOGUE}, key, "algorithm", list(CATALOGUE).index(default), **more
    )


def forecaster(study: Study, label: str, key: str, default: str) -> str:
    options = {label_of(name): name for name in CATALOGUE}
    options |= {
        f"{expert.label} ({expert.kind})" if expert.label in options else expert.label: expert.name
        for expert in study.panel.experts
    }
    return choice(label, options, key, "", list(CATALOGUE).index(default))


def tabs(labels: Sequence[str]) -> Any:
    """Tabs of which only the open one is computed."""
    return st.tabs(labels, key="tab", on_change="rerun", bind="query-params")


def need_results(study: Study) -> None:
    require(
        study.game.played.any(),
        "no match has a result yet, so there is nothing to score; the forecasts are on the Matches page",
    )


def drift_flags(study: Study) -> None:
    labels = [expert.label for expert in study.panel.experts]
    for label, warning in kept(study, drift_warnings, lambda: drift_warnings(study)).items():
        text, action = st.columns([5, 1], vertical_alignment="center")
        text.warning(markdown(warning), icon=":material/warning:")
        action.button(
            f"Leave out {markdown(label)}", on_click=leave_out, args=(label, labels), disabled=len(labels) < 2
        )
