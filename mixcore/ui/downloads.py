"""The Data page's two download panels. Nothing is requested except on a click."""

import os
from datetime import datetime

import streamlit as st

from mixcore.errors import MixcoreError
from mixcore.odds.files import File
from mixcore.odds.leagues import COUNTRIES, DIVISIONS
from mixcore.odds.notices import counted
from mixcore.odds.seasons import label
from mixcore.sources import football_data, odds_api, store
from mixcore.text import markdown
from mixcore.ui import datasets, uploads
from mixcore.ui.datasets import Dataset, Recipe

_LEAGUES = {code: division.name for code, division in DIVISIONS.items()} | COUNTRIES


def football_data_panel() -> None:
    now, have = football_data.current_season(), sorted({file.stem for file in store.histories()} & _LEAGUES.keys())
    leagues = st.multiselect("Leagues to download", _LEAGUES, have or ["E0"], format_func=_LEAGUES.__getitem__)
    first, last = st.select_slider(
        "Seasons",
        range(football_data.FIRST_SEASON, now + 1),
        (now - 4, now),
        format_func=label,
        help="A country without divisions comes as one file with all its seasons.",
    )
    if st.button("Download history and fixtures", type="primary", icon=":material/download:", disabled=not leagues):
        _download(football_data.plan(leagues, first, last))
    st.caption(football_data.TERMS)
    if results := st.session_state.get("fetched"):
        missed = [each for each in results if each.status in ("missing", "failed")]
        if len(missed) < len(results):
            st.success(f"{counted(len(results) - len(missed), 'file')} in place.", icon=":material/check:")
        if missed:
            causes: dict[str, list[str]] = {}
            for path, _, detail in missed:
                causes.setdefault(detail, []).append(path)
            lines = (f"{', '.join(paths[:6])}{', …' * (len(paths) > 6)}: {cause}" for cause, paths in causes.items())
            st.warning("Not fetched:\n" + "".join(f"\n- {markdown(line)}" for line in lines))
    changing = [file for file in store.histories() if file.parent.name in ("new", football_data.season_folder(now))]
    if times := [when for file in changing if (when := store.fetched_at(file))]:
        st.caption(f"The current season was fetched {_ago(min(times))}. Finished seasons are never fetched again.")


def _download(files: list[football_data.Wanted]) -> None:
    bar, results = st.progress(0.0, "Downloading…"), []
    for result in football_data.fetch(files):
        results.append(result)
        bar.progress(len(results) / len(files), f"Downloading… {len(results)} of {len(files)}")
    st.session_state["fetched"] = results
    if store.histories() and any(each.status in ("saved", "kept") for each in results):
        datasets.use_downloads()
    st.rerun()


def _ago(when: datetime) -> str:
    hours = int((datetime.now() - when).total_seconds() // 3600)
    return (
        "less than an hour ago"
        if hours < 1
        else f"{counted(hours, 'hour') if hours < 48 else counted(hours // 24, 'day')} ago"
    )


def odds_api_panel(dataset: Dataset) -> None:
    matches = dataset.study.matches
    key = os.environ.get(odds_api.KEY_NAME) or (st.secrets.load_if_toml_exists() and st.secrets.get(odds_api.KEY_NAME))
    loaded = [
        place
        for place, division in enumerate(odds_api.LEAGUES.values())
        if division.name in matches.frame["competition"].cat.categories
    ]
    league = st.selectbox(
        "League to price", odds_api.LEAGUES, loaded[0] if loaded else 0, format_func=_LEAGUES.__getitem__
    )
    if st.button("Get current prices", icon=":material/bolt:", disabled=not key):
        try:
            prices = odds_api.current_prices(league, str(key), [expert.name for expert in matches.experts])
            st.session_state["credits"] = (
                f"The Odds API had prices for {counted(prices.events, 'coming match')}. Credits left:"
                f" {prices.credits_left}."
            )
            if prices.events:
                history = Recipe(()) if matches.simulated else dataset.recipe
                uploads.attempt_load(history.plus([File(f"odds-api-{league}.json", prices.body)]))
        except MixcoreError as error:
            st.error(f"{markdown(error)}.")
    if credits := st.session_state.get("credits"):
        st.info(markdown(credits))
    if key:
        st.caption(
            "Each click costs one credit, or two for more than ten bookmakers. The prices join the data in use, so its"
            " history sets the bookmakers' weights."
        )
    else:
        st.caption(
            f"This needs your own key from the-odds-api.com, as `{odds_api.KEY_NAME}` in the environment or in"
            " `.streamlit/secrets.toml`."
        )
