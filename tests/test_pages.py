"""Every page, driven without a browser."""

import json

import plotly.graph_objects as go
import pytest
from streamlit.testing.v1 import AppTest

from mixcore.catalogue import CATALOGUE, label_of
from mixcore.lab.bandit_scenarios import BANDIT_SCENARIOS
from mixcore.lab.scenarios import SCENARIOS
from mixcore.paths import DASHBOARD
from mixcore.text import markdown
from mixcore.ui.uploads import TEMPLATE
from tests.stand_in import Answer, fixtures
from tests.test_downloads import CURRENT, GOOD, KEY, ODDS, coming
from tests.test_reading import CASES, EXPECTED, PLAIN

VIEWS = {
    "compare": [None],
    "matches": [None],
    "value": [None],
    "data": [None],
    "differences": ["By season", "By league", "By margin method"],
    "calibration": [None],
    "bookmakers": ["Accuracy", "Coverage and drift", "Margins", "Longshots", "Early against closing"],
    "model": [None],
    "lab": ["Scenarios", "One round", "Mixability", "Sweep a parameter"],
    "bandits": [None],
}


def run(app):
    app.run()
    assert not app.exception, app.exception[0].stack_trace
    for chart in app.get("plotly_chart"):
        go.Figure(json.loads(chart.proto.spec))
    return app


def start(page=None):
    app = run(AppTest.from_file(str(DASHBOARD / "app.py"), default_timeout=180))
    return run(app.switch_page(f"pages/{page}.py")) if page else app


def upload(app, content, name="odds.csv"):
    app.file_uploader[0].set_value([(name, content.encode() if isinstance(content, str) else content, "text/csv")])
    return run(app)


def text(app):
    return " ".join(
        each.value for kind in ("markdown", "caption", "info", "warning", "error", "success") for each in app.get(kind)
    )


def figures(app):
    return {each.label: each.value for each in app.metric}


def click(app, label):
    next(button for button in app.button if button.label == label).click()
    return run(app)


def every_view(app):
    for page, tabs in VIEWS.items():
        run(app.switch_page(f"pages/{page}.py"))
        for tab in tabs:
            if tab:
                app.session_state["tab"] = tab
                run(app)
            yield page


def test_the_sample_is_labelled_on_every_page():
    app = start()
    for page in every_view(app):
        assert "Simulated" in text(app), page
        assert not app.info, page
        assert app.get("plotly_chart") or app.dataframe or page == "model"


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.replace(",H,", ",,"),
        TEMPLATE,
        "Date,Home,Away,Result\n2024-09-14,Ash,Birch,H",
        PLAIN.replace("2,3.5,4", ".5,.3,.2"),
    ],
    ids=["one match and bookmaker", "no results", "the template", "no odds", "only a model"],
)
def test_thin_data_gets_a_helpful_screen(content):
    app = upload(start("data"), content)
    assert app.selectbox(key="data").value == "Your files"
    for page in every_view(app):
        assert app.title and (app.info or app.dataframe or app.markdown), page


def test_every_case_through_the_upload_page():
    app = start("data")
    for case in EXPECTED:
        before = figures(app)
        upload(app, (CASES / case["file"]).read_bytes(), case["file"])
        if case["outcome"] == "refuse":
            assert markdown(case["says"]) in app.error[0].value
            assert figures(app) == before
        else:
            assert list(figures(app).values()) == [
                case["matches"],
                case["played"],
                case["quotes"],
                str(int(bool(case["says"]))),
            ]
            assert markdown(case["first"].split("|")[1]) in text(app)


def test_switching_the_order_of_ambiguous_dates():
    app = upload(start("data"), (CASES / "ambiguous-dates-other-layout.csv").read_bytes())
    assert markdown("2024-08-04") in text(app)
    assert markdown("2024-01-09") in text(click(app, "Read them month-first"))


@pytest.mark.parametrize("header", ["Wann,Wir,Sie", "Date,Home,Away"])
def test_mapping_columns(header):
    app = upload(start("data"), f"{header},eins,null,zwei\n2024-09-14,Ash,Birch,2,3.5,4")
    labels = ["Date", "Home team", "Away team", "Home price 1", "Draw price 1", "Away price 1"]
    for label, column in zip(labels, [*header.split(","), "eins", "null", "zwei"], strict=True):
        next(box for box in app.selectbox if box.label == label).select(column)
    assert figures(click(app, "Read with these columns"))["Usable quotes"] == "1"


def test_compare_with_every_algorithm_and_comparator():
    app = start()
    for group in app.get("button_group"):
        if names := [name for name in CATALOGUE if label_of(name) in group.options]:
            group.set_value(names)
    for against in run(app).selectbox(key="against").options[:9]:
        app.selectbox(key="against").select(against)
        assert len(run(app).get("plotly_chart")) == 3
    assert {label_of(name) for name in CATALOGUE} <= set(app.dataframe[0].value["forecaster"])


def test_one_click_leaves_out_a_drifting_source():
    app = start("matches")
    assert "Larkodds drifted" in app.warning[0].value
    click(app, "Leave out Larkodds")
    assert not app.warning
    assert "Larkodds" not in set(app.dataframe[1].value["bookmaker"])
    app.selectbox(key="algorithm").select("Blend")
    assert "Bias correction" in set(run(app).dataframe[-1].value["step"])


def test_a_models_verdict():
    assert "adds to the market" in text(click(start("model"), "Try it with a simulated model"))


def test_every_scenario():
    app = start("lab")
    assert list(figures(app).values()) == ["+0.66", "−5.30", "−4.61"]
    for page, key, names in (("lab", "scenario", SCENARIOS), ("bandits", "game", ["Pick a result", *BANDIT_SCENARIOS])):
        run(app.switch_page(f"pages/{page}.py"))
        for name in names:
            app.session_state[key] = name
            assert run(app).get("plotly_chart")


def test_downloads_happen_only_on_a_click_and_open_the_next_start(site, monkeypatch):
    monkeypatch.setenv("ODDS_API_KEY", KEY)
    live = Answer(json.dumps([coming(100)]).encode(), headers={"x-requests-remaining": 42})
    site.routes = {f"/{CURRENT}": Answer(GOOD), "/fixtures.csv": Answer(fixtures("E0", "D1")), ODDS: live}
    app = start("data")
    assert not site.requests
    assert figures(click(app, "Download history and fixtures"))["Matches"] == "7"
    assert "less than an hour ago" in text(app)
    assert figures(click(app, "Get current prices"))["Matches"] == "8"
    asked = len(site.requests)
    assert "42" in run(app).info[0].value
    assert KEY not in text(app)
    assert start().selectbox(key="data").value == "Downloads"
    assert len(site.requests) == asked


ODDS_FILE = "Date,Home,Away,Result,1,X,2\n2024-09-14,Ash,Birch,H,2,3.5,4"
MODEL_FILE = "date,home,away,p_home,p_draw,p_away\n2024-09-14,Ash,Birch,.5,.3,.2"


@pytest.mark.parametrize(
    ("first", "second", "quotes"),
    [(ODDS_FILE, MODEL_FILE, "2"), (MODEL_FILE, ODDS_FILE, "2"), (ODDS_FILE, MODEL_FILE.replace("Ash", "Elm"), "1")],
    ids=["odds first", "model first", "other matches"],
)
def test_a_model_and_its_odds_do_not_replace_each_other(first, second, quotes):
    app = upload(upload(start("data"), first, "first.csv"), second, "second.csv")
    assert (figures(app)["Matches"], figures(app)["Usable quotes"]) == ("1", quotes)


def test_a_models_columns_are_mapped_on_its_page_and_a_slip_keeps_the_form():
    app = run(upload(start("data"), ODDS_FILE).switch_page("pages/model.py"))
    upload(app, MODEL_FILE.replace("p_home,p_draw,p_away", "eins,null,zwei"), "mine.csv")
    for label, column in (("Home price 1", "eins"), ("Away price 1", "zwei"), ("Draw price 1", "null")):
        assert not app.metric
        next(box for box in app.selectbox if box.label == label).select(column)
        click(app, "Read with these columns")
        assert [each.value for each in app.error] == ["My model has no draw column yet."] * (column != "null")
    assert figures(app)["Rows used"] == "1"


def test_shares_are_rounded_for_the_screen():
    shown = start("matches").dataframe[1].value
    assert shown["weight"].equals(shown["weight"].round(3))
