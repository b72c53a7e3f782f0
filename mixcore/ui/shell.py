"""What surrounds every page: navigation, the sidebar, the title and the handling of errors."""

import ctypes
import platform
import runpy
from contextvars import ContextVar
from typing import Any

import streamlit as st

from mixcore.errors import MixcoreError
from mixcore.odds.notices import counted
from mixcore.paths import DASHBOARD
from mixcore.questions.overview import prices_in_use
from mixcore.questions.wording import listed
from mixcore.study import Study
from mixcore.text import markdown
from mixcore.ui import datasets, sidebar

_LOGO = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 142 32">
<g fill="none" stroke-width="3" stroke-linecap="round"><path d="M3 6C14 6 12 16 28 16" stroke="#e8822a"/>
<path d="M3 26C14 26 12 16 28 16" stroke="#12a182"/><path d="M3 16H28" stroke="#2f7ed8"/></g>
<text x="37" y="23" font-family="system-ui, sans-serif" font-size="22" font-weight="700"
 fill="#2f7ed8">mixcore</text></svg>"""
# The theme has no setting for side padding, and the usual 5rem each side costs a laptop two table columns.
_STYLE = """<style>@media (min-width: 768px) { .stMainBlockContainer { padding-inline: 2.5rem } }</style>"""
_study: ContextVar[Study | None] = ContextVar("study", default=None)

# Every click runs in a new thread, and glibc would keep each thread's freed arrays instead of returning them.
_M_MMAP_THRESHOLD = -3
if platform.libc_ver()[0] == "glibc":
    ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 1_000_000)


def page(name: str, title: str, icon: str, default: bool = False) -> Any:
    return st.Page(
        path_of(name), title=title, icon=f":material/{icon}:", url_path="home" if default else name, default=default
    )


def path_of(name: str) -> str:
    return str(DASHBOARD / "pages" / f"{name}.py")


def run(pages: dict[str, list[Any]]) -> None:
    # The landing page lives at /, so a link with its name would otherwise lead nowhere.
    landing = pages[""][0]
    alias = st.Page(
        lambda: st.switch_page(landing, query_params={key: st.query_params.get_all(key) for key in st.query_params}),
        title=landing.title,
        url_path="compare",
        visibility="hidden",
    )
    chosen = st.navigation(pages | {"": [*pages[""], alias]}, position="top")
    st.logo(_LOGO, size="large")
    st.html(_STYLE)
    try:
        study = sidebar.draw()
    except MixcoreError as error:
        st.error(f"The downloaded files cannot be read, so the simulated league is shown. {markdown(error)}")
        study = datasets.sample().study
    token = _study.set(study)
    try:
        with st.spinner("Working… The first use after an install also compiles the algorithms, once."):
            chosen.run()
    except MixcoreError as error:
        _explain(error, study)
    finally:
        _study.reset(token)
        study.let_go()  # the page's variables and download buttons outlive its run


def begin(title: str, uses_data: bool = True) -> Study:
    """Start a page, and get the study that the sidebar describes."""
    if (study := _study.get()) is None:
        # The first link into a fresh server can run a page's file without app.py.
        runpy.run_path(str(DASHBOARD / "app.py"))
        st.stop()
    st.title(title, anchor=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        if study.matches.simulated or not uses_data:
            st.badge("Simulated data" if uses_data else "Simulated", icon=":material/science:", color="orange")
        scope = _scope(study) if uses_data else "The scenarios are invented to show how the algorithms work."
        st.caption(scope, width="content")
        if uses_data and study.matches.simulated and title != "Data":
            st.page_link(path_of("data"), label="Use real odds", icon=":material/arrow_forward:", icon_position="right")
    return study


def _scope(study: Study) -> str:
    frame = study.panel.frame
    if frame.empty:
        return "no match with a usable quote"
    leagues = [name for name in frame["competition"].unique() if name]
    where = markdown(listed(leagues)) if len(leagues) < 3 else counted(len(leagues), "league")
    if study.matches.simulated:
        where = "Invented teams and bookmakers"
    dates = " to ".join(dict.fromkeys(f"{date:%b %Y}" for date in frame["date"].iloc[[0, -1]]))
    return " · ".join(filter(None, [where, counted(len(frame), "match"), dates, markdown(prices_in_use(study))]))


def _explain(error: MixcoreError, study: Study) -> None:
    message = str(error)
    st.info(f"{markdown(message[0].upper() + message[1:])}.", icon=":material/info:")
    settings = study.settings
    with st.container(horizontal=True, vertical_alignment="center"):
        if settings.leagues or settings.seasons or settings.experts or settings.complete:
            st.button("Clear the sidebar's filters", on_click=sidebar.clear_filters)
        st.page_link(path_of("data"), label="See what was read, or load other data", icon=":material/upload_file:")
