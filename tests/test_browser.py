"""The dashboard in a real browser."""

import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

import mixcore as mc
from data.simulate import simulate
from mixcore.paths import DASHBOARD
from tests.driving import PAGES, choose, go_to, new_page, serving, settle, upload, visit

MARKUP = Path(__file__).with_name("cases") / "team-names-formula-markup.csv"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    command = (sys.executable, "-m", "streamlit", "run", "app.py")
    with serving(tmp_path_factory.mktemp("home"), command, DASHBOARD) as server:
        yield server.url


def regret_lines(page):
    return [
        chart.locator(".js-line").first.get_attribute("d") for chart in page.get_by_test_id("stPlotlyChart").all()[:2]
    ]


def test_each_page_opens_by_its_url_even_on_a_cold_server(browser, url):
    page, titles = new_page(browser), set()
    for path in ["matches", *PAGES, "compare"]:
        visit(page, f"{url}/{path}")
        expect(page.get_by_test_id("stSidebar").get_by_text("Margin removal")).to_be_visible()
        expect(page.get_by_test_id("stMain").get_by_text("Simulated").first).to_be_visible()
        expect(page.get_by_text("Page not found")).to_have_count(0)
        titles.add(page.locator("h1").inner_text())
    assert len(titles) == len(PAGES)


def test_upload_compare_and_open_a_match(browser, url, tmp_path):
    frame = simulate(seasons=1, seed=5, league="Uploaded")[0]
    frame.to_csv(tmp_path / "mine.csv", index=False)
    page = new_page(browser)
    visit(page, url)
    before = regret_lines(page)
    go_to(page, "Data")
    upload(page, tmp_path / "mine.csv")
    go_to(page, "Compare")
    assert all(one != other for one, other in zip(before, regret_lines(page), strict=True))
    expect(page.get_by_text(f"Over {len(frame) - 8} matches")).to_be_visible()

    go_to(page, "Matches")
    second = mc.predict(mc.read_odds(tmp_path / "mine.csv")).iloc[-7]
    grid = page.get_by_test_id("stDataFrame").first.bounding_box()
    page.mouse.click(grid["x"] + 200, grid["y"] + 85, delay=50)
    expect(page.get_by_role("heading", name=f"{second['home']} v {second['away']}")).to_be_visible(timeout=30_000)
    expect(page.get_by_test_id("stMetricValue").first).to_have_text(f"{second['p_home']:.1%}")

    stranger = new_page(browser)
    visit(stranger, page.url)
    expect(stranger.get_by_text("Simulated data")).to_be_visible()
    expect(stranger.get_by_text("Uploaded")).to_have_count(0)


def test_choices_survive_a_change_of_page_and_make_a_link(browser, url):
    page = new_page(browser)
    visit(page, url)
    choose(page, "Margin removal", "Shin")
    choose(page, "From season", "2025/26")
    go_to(page, "Matches")
    other = new_page(browser)
    visit(other, page.url)
    for each in (page, other):
        assert "margin=Shin" in each.url
        expect(each.get_by_text("Aug 2025 to Jan 2027")).to_be_visible()


def test_users_text_stays_text(browser, url, tmp_path):
    names = MARKUP.read_text().replace("E0,", "**www.x.org** :smile: Cup,")
    (tmp_path / "a.csv").write_text(names.replace("WHH,WHD,WHA", ",".join(f"<b>Bold Bet_{x}" for x in "HDA")))
    page = new_page(browser, height=1600)
    visit(page, f"{url}/data")
    upload(page, tmp_path / "a.csv")
    main = page.get_by_test_id("stMain")
    expect(main.get_by_text("=1+1 Rovers v **Bold** Town")).to_be_visible()
    assert "**www.x.org** :smile:" in main.inner_text().replace("\u2060", "")
    assert not main.locator("a[href*='x.org']").count()
    go_to(page, "Compare")
    expect(page.locator(".legendtext").filter(has_text="<b>Bold Bet")).to_have_count(1)
    go_to(page, "Matches")
    expect(page.get_by_role("heading", name="<b>Tag</b> City v Carrow Vale")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").first.click()
    assert ",'=1+1 Rovers," in Path(download.value.path()).read_text("utf-8")


def test_the_report_opens_offline(browser, url, tmp_path):
    page = new_page(browser)
    visit(page, url)
    with page.expect_download() as download:
        page.get_by_role("button", name="Report").last.click()
    download.value.save_as(tmp_path / "report.html")
    page.context.set_offline(True)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".js-plotly-plot")).to_have_count(3)
    expect(page.get_by_text("Simulated data")).to_be_visible()


def test_nothing_overflows_a_phone(browser, url):
    page = new_page(browser, 390, 800, "dark")
    for path in PAGES:
        visit(page, f"{url}/{path}")
        assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth + 1"), path


def test_a_wheel_serves_the_dashboard_from_any_folder(browser, tmp_path):
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", tmp_path / "site", DASHBOARD]
    subprocess.run(pip, check=True, capture_output=True)
    (elsewhere := tmp_path / "elsewhere").mkdir()
    where = subprocess.check_output(
        [sys.executable, "-c", "from mixcore.paths import SAMPLE; print(SAMPLE)"],
        cwd=elsewhere,
        env={"PYTHONPATH": str(tmp_path / "site")},
        text=True,
    )
    assert where.startswith(str(tmp_path / "site"))
    with serving(tmp_path, cwd=elsewhere, PYTHONPATH=str(tmp_path / "site")) as server:
        page = new_page(browser)
        visit(page, server.url)
        settle(page)
        expect(page.get_by_test_id("stPlotlyChart")).to_have_count(3)
        expect(page.get_by_role("button", name="Deploy")).to_have_count(0)
