"""The one sidebar: data, leagues, seasons, bookmakers and settings. Every choice is in the URL."""

from typing import Any

import streamlit as st

from mixcore.odds.margins import MARGINS
from mixcore.odds.matches import Matches
from mixcore.study import Study
from mixcore.ui import datasets
from mixcore.ui.glossary import HELP

_UNFILTERED: dict[str, Any] = {"leagues": [], "from": "First", "to": "Last", "bookmakers": [], "complete": False}
_LINKED: dict[str, Any] = {"bind": "query-params"}


def draw() -> Study:
    if source := datasets.arrival():
        st.session_state.update(_UNFILTERED, data=source)
    elif st.query_params.get("data") == datasets.YOURS and datasets.YOURS not in datasets.available():
        st.toast("Your files last only as long as their tab. Add them again on the Data page.", duration="long")
    with st.sidebar:
        st.selectbox("Data", datasets.available(), key="data", help=HELP["data"], on_change=clear_filters, **_LINKED)
        root = datasets.current().study
        return root.with_settings(**_filters(root.matches), **_settings())


def clear_filters() -> None:
    st.session_state.update(_UNFILTERED)


def leave_out(label: str, among: list[str]) -> None:
    st.session_state["bookmakers"] = [each for each in among if each != label]


def _filters(matches: Matches) -> dict[str, Any]:
    leagues = [name for name in matches.frame["competition"].cat.categories if name]
    seasons = {label: int(label[:4]) for label in sorted(matches.frame["season"].cat.categories)}
    chosen = st.multiselect("Leagues", leagues, key="leagues", placeholder="All", help=HELP["leagues"], **_LINKED)
    left, right = st.columns(2, gap="small")
    first = left.selectbox("From season", ["First", *seasons], key="from", help=HELP["seasons"], **_LINKED)
    last = right.selectbox("To", ["Last", *reversed(seasons)], key="to", **_LINKED)
    names = {expert.label: expert.name for expert in matches.experts}
    experts = st.multiselect(
        "Bookmakers",
        sorted(names, key=str.casefold),
        key="bookmakers",
        placeholder="All",
        help=HELP["experts"],
        **_LINKED,
    )
    years = sorted((seasons.get(first, min(seasons.values())), seasons.get(last, max(seasons.values()))))
    return {
        "leagues": tuple(sorted(chosen)),
        "seasons": tuple(years) if first in seasons or last in seasons else None,
        "experts": tuple(sorted(names[label] for label in experts)),
        "complete": st.toggle("Only matches they all quoted", key="complete", help=HELP["complete"], **_LINKED),
    }


def _settings() -> dict[str, Any]:
    def pick(label: str, key: str, options: list[str]) -> Any:
        return st.segmented_control(
            label,
            options,
            default=options[0],
            required=True,
            format_func=str.title,
            key=key,
            help=HELP[key],
            width="stretch",
            **_LINKED,
        )

    return {
        "loss": pick("Loss", "loss", ["log", "brier"]),
        "prices": pick("Prices", "prices", ["auto", "early", "closing"]),
        "reveal": pick("Learn results by", "reveal", ["day", "match"]),
        "margin": st.selectbox(
            "Margin removal", MARGINS, format_func=str.capitalize, key="margin", help=HELP["margin method"], **_LINKED
        ),
    }
