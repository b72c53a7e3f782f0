"""Every example in the README and the docs runs, and what they list is what exists."""

import doctest
import json
import re
import shlex
from pathlib import Path

import pytest

import mixcore as mc
from mixcore.catalogue import BANDITS, CATALOGUE
from mixcore.cli import app
from mixcore.sources.football_data import season_folder
from tests.making import command
from tests.stand_in import Answer, event, fixtures, season

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*) ?(\S*)\n(.*?)^```", re.M | re.S)


@pytest.fixture
def services(site, monkeypatch):
    monkeypatch.setenv("ODDS_API_KEY", "key")
    coming = [event("Hosts", "Guests", "2099-01-01T15:00:00Z", acme=(2, 3.5, 4))]
    site.routes = {
        "/fixtures.csv": Answer(fixtures("E0")),
        "/v4/sports/soccer_epl/odds": Answer(json.dumps(coming).encode()),
        f"/mmz4281/{season_folder(2021)}/E0.csv": Answer(season("E0", 2021)),
    }


@pytest.mark.parametrize("page", [page for page in PAGES if "```" in page.read_text("utf-8")], ids=lambda p: p.name)
def test_the_examples_run(page, services, tmp_path, monkeypatch, capsys):
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)
    names = {}
    for kind, name, text in BLOCK.findall(page.read_text("utf-8")):
        if kind == "csv":
            Path(name).write_text(text)
        elif kind == "pycon":
            example = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example, clear_globs=False)
            assert not result.failed, capsys.readouterr().out
            names = example.globs
        elif kind == "console":
            for line, shown in re.findall(r"^\$ mixcore (.*)\n([^$]*)", text, re.M):
                status, out, err = command(capsys, *shlex.split(line))
                assert status == 0, err
                assert doctest.OutputChecker().check_output(f"{shown.strip()}...", out, doctest.ELLIPSIS), out
        else:
            assert kind == "sh", "only the set-up commands, which the CI script and the wheel's test run, go unchecked"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_index_has_every_algorithm():
    rows = re.findall(r"^\| `([\w-]+)` \| `([A-Z]\w*)` \|", (ROOT / "docs" / "algorithms.md").read_text("utf-8"), re.M)
    assert {name: getattr(mc, build) for name, build in rows} == {n: e.build for n, e in (CATALOGUE | BANDITS).items()}


def test_the_manual_has_every_command():
    manual = (ROOT / "docs" / "command-line.md").read_text("utf-8")
    assert all(f"`{each.name or each.callback.__name__}`" in manual for each in app.registered_commands)
