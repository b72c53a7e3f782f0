"""Clicks in a real browser, from the click to the last change on screen, against a trivial page."""

import statistics
import sys
import time

import psutil

from benchmarks.timing import duration, header, row
from tests.driving import chromium, link_to, new_page, serving, settle, visit

TRIVIAL = """
import plotly.graph_objects as go, streamlit as st
st.title("Trivial")
choice = st.sidebar.segmented_control("Loss", ["Log", "Brier"], default="Log", required=True)
st.plotly_chart(go.Figure(go.Scatter(y=[len(choice) * x % 7 for x in range(380)])))
"""
WATCH = """
addEventListener('click', () => window.clickedAt = performance.now(), true);
const app = document.querySelector('[data-testid="stAppViewContainer"]');
new MutationObserver(() => window.changedAt = performance.now())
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


def tour(page):
    times = {}
    for title, section in PAGES.items():
        times[f"to {title}"] = click(page, link_to(page, title, section))
    for name in CONTROLS:
        times[f"{name} on Compare"] = click(page, page.get_by_role("radio", name=name, exact=True))
    return times


def run(sets):
    (script := sets.scratch / "trivial.py").write_text(TRIVIAL)
    with chromium() as browser:
        with serving(sets.scratch, (sys.executable, "-m", "streamlit", "run", script)) as server:
            visit(page := new_page(browser), server.url)
            page.evaluate(WATCH)
            trivial = statistics.median(
                click(page, page.get_by_role("radio", name=name)) for name in ["Brier", "Log"] * 4
            )
        print(f"\nThe trivial page answers in {duration(trivial)}.")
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
                    click(page, page.get_by_role("radio", name=choice, exact=True))
                columns[f"{name}, again"] = tour(page)
                memory = psutil.Process(server.pid).memory_info().rss / 1e6
                largest = f"largest message {max(sizes) / 1000:.0f} kB"
                print(f"{name}: opens in {duration(opened)}; {largest}; server {memory:.0f} MB.")
        header("against the trivial page", *columns)
        for step in next(iter(columns.values())):
            row(step, *(f"{times[step] / trivial:.1f}×" for times in columns.values()))
