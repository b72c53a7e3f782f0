"""Clicks in a real browser, from the click to the last change on screen, against a trivial page."""

import statistics
import sys
import time

import psutil

from benchmarks.timing import duration, header, row
from tests.driving import chromium, link_to, new_page, serving, settle, visit

TRIVIAL = """
import plotly.graph_objects as go, streamlit as st
choice = st.sidebar.segmented_control("Loss", ["Log", "Brier"], default="Log", required=True)
def show(title):
    st.title(title)
    st.plotly_chart(go.Figure(go.Scatter(y=[len(title + choice) * x % 7 for x in range(380)])))
pages = [st.Page(lambda name=name: show(name), title=name, url_path=name) for name in ("First", "Second")]
st.navigation(pages, position="top").run()
"""
# Inside a table's canvas is its hidden copy for screen readers, which follows on a timer.
WATCH = """
addEventListener('click', () => window.clickedAt = performance.now(), true);
const app = document.querySelector('[data-testid="stAppViewContainer"]');
const shown = change => !(change.target.closest ? change.target : change.target.parentElement)?.closest('canvas');
new MutationObserver(changes => { if (changes.some(shown)) window.changedAt = performance.now(); })
    .observe(app, {subtree: true, childList: true, characterData: true});
"""
PAGES = {
    "Matches": None,
    "Value": None,
    "Data": None,
    "Is the difference real?": "Questions",
    "Is it calibrated?": "Questions",
    "Which bookmaker is sharp?": "Questions",
    "Does my model add anything?": "Questions",
    "Experts": "Lab",
    "Bandits": "Lab",
    "Compare": None,
}
CONTROLS = ("Brier", "Match", "Closing")


def click(page, target):
    target.click()
    page.wait_for_timeout(150)
    settle(page, 500)
    return page.evaluate("(window.changedAt - window.clickedAt) / 1000")


def radio(page, name):
    return page.get_by_role("radio", name=name, exact=True)


def tour(page):
    times = {}
    for title, section in PAGES.items():
        times[f"to {title}"] = click(page, link_to(page, title, section))
    for name in CONTROLS:
        times[f"{name} on Compare"] = click(page, radio(page, name))
    return times


def run(sets):
    (script := sets.scratch / "trivial.py").write_text(TRIVIAL)
    with chromium() as browser:
        with serving(sets.scratch, (sys.executable, "-m", "streamlit", "run", script)) as server:
            visit(page := new_page(browser), server.url)
            page.evaluate(WATCH)
            control = statistics.median(click(page, radio(page, name)) for name in ["Brier", "Log"] * 4)
            change = statistics.median(click(page, link_to(page, name)) for name in ["Second", "First"] * 4)
        print(f"\nThe trivial page answers a control in {duration(control)}, and changes page in {duration(change)}.")
        columns = {}
        for name, source in (("one season", sets.season), ("archive", sets.archive)):
            with serving(sets.home(source)) as server:
                page, sizes = new_page(browser), []
                page.on(
                    "websocket",
                    lambda socket, sizes=sizes: socket.on("framereceived", lambda data: sizes.append(len(data))),
                )
                start = time.perf_counter()
                visit(page, server.url)
                opened = time.perf_counter() - start
                page.evaluate(WATCH)
                columns[f"{name}, first time"] = tour(page)
                for choice in ("Log", "Day", "Auto"):
                    click(page, radio(page, choice))
                columns[f"{name}, again"] = tour(page)
                memory = psutil.Process(server.pid).memory_info().rss / 1e6
                largest = f"largest message {max(sizes) / 1000:.0f} kB"
                print(f"{name}: opens in {duration(opened)}; {largest}; server {memory:.0f} MB.")
        header("against the trivial page", *columns)
        for step in next(iter(columns.values())):
            trivial = change if step.startswith("to ") else control
            row(step, *(f"{duration(times[step])}, {times[step] / trivial:.1f}×" for times in columns.values()))
