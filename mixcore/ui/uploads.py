"""Uploading files, and mapping the columns of one that was not recognised."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mixcore.errors import MixcoreError
from mixcore.odds.files import File
from mixcore.odds.fixtures import AMBIGUOUS_DATES
from mixcore.odds.layout import HOW_TO_MAP, UnknownColumns, describe
from mixcore.odds.matches import OUTCOMES
from mixcore.odds.quotes import UNNAMED_BOOKMAKER
from mixcore.odds.tables import NO_ODDS, preview
from mixcore.text import markdown
from mixcore.ui import datasets
from mixcore.ui.datasets import Dataset, Recipe

TEMPLATE = """\
Date,League,Home,Away,Home goals,Away goals,Firstbet_H,Firstbet_D,Firstbet_A,Otherbet_H,Otherbet_D,Otherbet_A
2026-08-15,Simulated example,Team A,Team B,2,1,1.95,3.60,4.00,2.00,3.50,3.90
2026-08-22,Simulated example,Team B,Team C,0,0,2.50,3.30,2.90,2.45,3.40,2.90
2026-08-29,Simulated example,Team C,Team A,,,3.10,3.40,2.30,3.20,3.40,2.25
"""
_ROLES = {
    "date": "Date",
    "home": "Home team",
    "away": "Away team",
    "result": "Result or score",
    "home_goals": "Home goals",
    "away_goals": "Away goals",
    "league": "League",
    "bookmaker": "Bookmaker (one a row)",
}


def uploader(label: str, onto: Recipe | None) -> None:
    """Load the dropped files, alone or together with those of `onto`."""
    attempt = st.session_state.get("attempts", 0)
    files = st.file_uploader(
        label,
        accept_multiple_files=True,
        key=f"files-{attempt}",
        help="CSV or other delimited text, .xlsx, JSON, .zip or .gz.",
    )
    if files:
        # A new key empties the uploader, so that a refused file does not stand in the way of the next.
        st.session_state["attempts"] = attempt + 1
        # Streamlit would keep every upload until the tab closes.
        context: Any = get_script_run_ctx()
        for file in files:
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
        attempt_load((onto or Recipe(())).plus([File(file.name, file.getvalue()) for file in files]))


def refusal(unnamed: str = UNNAMED_BOOKMAKER) -> None:
    """Why the last upload was refused, and the way to map its columns if that would help."""
    if refused := st.session_state.get("refusal"):
        message, recipe, sample = refused
        st.error(f"{markdown(message)}. The data in use has not changed.", icon=":material/error:")
        if sample:
            _mapper(recipe, unnamed, *sample)


def attempt_load(recipe: Recipe, in_form: bool = False) -> None:
    """A form stays on screen with its error, so that it can be corrected."""
    try:
        datasets.load(recipe)
        st.session_state.pop("refusal", None)
    except UnknownColumns as error:
        st.session_state["refusal"] = str(error).rpartition(HOW_TO_MAP)[0], recipe, (error.columns, error.preview)
    except MixcoreError as error:
        if in_form:
            st.error(f"{markdown(error)}.", icon=":material/error:")
            return
        st.session_state["refusal"] = str(error), None, None
    st.rerun()


def offer_corrections(dataset: Dataset, unnamed: str = UNNAMED_BOOKMAKER, wanted: bool = False) -> None:
    """Let the user settle what the reader had to assume, or could not find. `wanted` opens the form at once."""
    recipe, notices = dataset.recipe, dataset.study.matches.notices
    if ambiguous := next((each for each in notices if each.cause.startswith(AMBIGUOUS_DATES)), None):
        other = "day-first" if recipe.dates == "month-first" else "month-first"
        st.warning(
            f"In {markdown(ambiguous.file)}, the dates are ambiguous and were read {recipe.dates or 'day-first'}.",
            icon=":material/event:",
        )
        if st.button(f"Read them {other}"):
            attempt_load(replace(recipe, dates=other))  # type: ignore[arg-type]
    unpriced = [each.file for each in notices if each.cause.startswith(NO_ODDS)]
    file = next(
        (
            file
            for file in reversed(recipe.files)
            if isinstance(file, File) and any(name.startswith(file.name) for name in unpriced)
        ),
        None,
    )
    if file and "refusal" not in st.session_state:
        with st.expander(
            f"No odds or probabilities were found in {markdown(file.name)}. If it has some, show where",
            wanted or not dataset.study.matches.experts,
        ):
            _mapper(recipe, unnamed, *preview(file, recipe.columns))


def _mapper(recipe: Recipe, unnamed: str, header: list[str], rows: list[list[str]]) -> None:
    names = list(dict.fromkeys(name for name in header if name))
    st.dataframe(pd.DataFrame({name: [row[header.index(name)] for row in rows] for name in names}), hide_index=True)
    found = {role: header[column] for role, column in describe(tuple(header), recipe.columns).roles.items()}
    with st.form("mapping"):
        st.markdown("**Say what the columns mean.** Leave blank what the file does not have.")
        chosen = {
            role: (cell.selectbox(label, names, names.index(found[role]) if role in found else None),)
            for cell, (role, label) in zip([*st.columns(4), *st.columns(4)], _ROLES.items(), strict=True)
        }
        st.caption("Then one row for each bookmaker's prices or model's probabilities that were not recognised.")
        for number in (1, 2, 3):
            first, *cells = st.columns(4)
            default = f"{unnamed} {number}".removesuffix(" 1")
            name = first.text_input(f"Source {number}", placeholder=default).strip() or default
            chosen[name] = tuple(
                cell.selectbox(f"{outcome.title()} price {number}", names, None)
                for cell, outcome in zip(cells, OUTCOMES, strict=True)
            )  # type: ignore[assignment]
        if not st.form_submit_button("Read with these columns", type="primary"):
            return
        given: dict[str, Any] = {key: columns for key, columns in chosen.items() if any(columns)}
        for key, columns in given.items():
            if None in columns:
                st.error(f"{markdown(key)} has no {OUTCOMES[columns.index(None)]} column yet.", icon=":material/error:")
                return
        attempt_load(replace(recipe, columns=tuple((dict(recipe.columns) | given).items())), in_form=True)
