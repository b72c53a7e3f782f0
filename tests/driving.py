"""A real dashboard server and a real browser, for the tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import requests
from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PAGES = ["", "matches", "value", "data", "differences", "calibration", "bookmakers", "model", "lab", "bandits"]


@contextmanager
def serving(home, command=(sys.executable, "-m", "mixcore", "app"), cwd=None, **environment):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    flags = ["--server.port", str(port), "--server.headless", "true"]
    env = os.environ | {"MIXCORE_HOME": str(home)} | environment
    server = subprocess.Popen([*command, *flags], cwd=cwd, env=env, stdout=subprocess.DEVNULL)
    server.url = f"http://127.0.0.1:{port}"
    try:
        for _ in range(600):
            try:
                requests.get(f"{server.url}/_stcore/health", timeout=5).raise_for_status()
                break
            except requests.RequestException:
                assert server.poll() is None, "the dashboard did not start"
                time.sleep(0.1)
        yield server
    finally:
        server.kill()
        server.wait()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        yield browser
        browser.close()


def new_page(browser, width=1440, height=900, scheme="light"):
    page = browser.new_context(viewport={"width": width, "height": height}, color_scheme=scheme).new_page()
    page.set_default_timeout(60_000)
    return page


def settle(page, quiet_ms=400):
    """Wait until the script has stayed finished, with every chart drawn, for a moment."""
    page.evaluate("window.busyAt = performance.now()")
    page.wait_for_function(
        """quiet => {
            const app = document.querySelector('[data-test-script-state="notRunning"]');
            const done = app?.querySelector('h1, [data-testid="stException"]')
                && !document.querySelector('[data-testid="stSkeleton"], [data-stale="true"]')
                && [...app.querySelectorAll('.stPlotlyChart')].every(c => c.querySelector('.main-svg'));
            if (!done) window.busyAt = performance.now();
            return performance.now() - (window.busyAt ?? 0) > quiet;
        }""",
        arg=quiet_ms,
    )
    failure = page.get_by_test_id("stException")
    assert not failure.count(), failure.first.inner_text()


def visit(page, url):
    page.goto(url)
    settle(page)


def link_to(page, title, section=None):
    if section:
        page.get_by_test_id("stTopNavSection").filter(has_text=section).last.click()
    return page.get_by_role("menuitem" if section else "link", name=title).filter(visible=True).first


def go_to(page, title, section=None):
    """Change page as a user does, keeping the session."""
    link_to(page, title, section).click()
    settle(page)


def upload(page, *files):
    page.locator("input[type=file]").set_input_files(list(files))
    page.wait_for_timeout(300)
    page.get_by_test_id("stFileChip").first.wait_for(state="detached")
    settle(page)


def choose(page, label, option):
    box = page.get_by_role("combobox", name=label).first
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option).first.click()
    box.blur()
    settle(page)
