import os
import shutil
from pathlib import Path

import pytest

import mixcore as mc
from mixcore.paths import SAMPLE
from mixcore.sources import http
from tests.stand_in import stand_in

SHARED = Path(__file__).parents[2] / "shared" / "data"


def need(present, reason):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def real():
    need(SHARED.is_dir(), "real odds are not in ../shared/data")
    return SHARED


@pytest.fixture(scope="session")
def seasons(real):
    return real / "football-data" / "mmz4281"


@pytest.fixture(scope="session")
def archive(seasons):
    return mc.Study(mc.read_odds(seasons))


@pytest.fixture(scope="session")
def sample():
    return mc.read_odds(SAMPLE)


@pytest.fixture(scope="module")
def browser():
    need(shutil.which("chromium"), "chromium is not on PATH")
    from tests.driving import chromium

    with chromium() as launched:
        yield launched


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the user's downloads or key, or can reach a live host."""
    monkeypatch.setenv("MIXCORE_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("ODDS_API_KEY", raising=False)
    for name in ("MIXCORE_FOOTBALL_DATA_URL", "MIXCORE_ODDS_API_URL"):
        monkeypatch.setenv(name, "no-host-in-tests")
    return tmp_path / "home" / "football-data"


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(http, "WAITS", (0.01, 0.01))
    with stand_in() as server:
        for name in ("MIXCORE_FOOTBALL_DATA_URL", "MIXCORE_ODDS_API_URL"):
            monkeypatch.setenv(name, server.url)
        yield server
