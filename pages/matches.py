import pandas as pd
import streamlit as st

from mixcore import ui
from mixcore.catalogue import DEFAULTS, label_of
from mixcore.errors import require
from mixcore.odds.matches import OUTCOMES
from mixcore.questions import match
from mixcore.text import markdown

PAGE = 100

study = ui.begin("Matches")
study.require_forecasts()
ui.drift_flags(study)
frame = study.panel.frame
with st.container(horizontal=True, vertical_alignment="bottom"):
    algorithm = ui.algorithm("Forecasts by", width=160)
    leagues = sorted(frame["competition"].unique())
    league = (
        st.selectbox("League", leagues, None, placeholder="All", key="league", width=220, **ui.KEPT)
        if len(leagues) > 1
        else None
    )
    team = st.selectbox("Team", match.teams(study, league), None, placeholder="All", key="team", width=200, **ui.KEPT)
    first, last = frame["date"].iloc[[0, -1]]
    dates = st.date_input("Dates", [], first, last, format="DD/MM/YYYY", width=240)

rows = match.browse(study, league, team, tuple(dates))
require(len(rows), "no match fits these choices")
listing = st.container()
page = st.pagination(-(-len(rows) // PAGE), key=f"page-{league}-{team}-{dates}-{len(rows)}") if len(rows) > PAGE else 1
shown = rows[(page - 1) * PAGE : page * PAGE]
with listing:
    picked = ui.table(
        match.listing(study, algorithm, shown),
        "predictions",
        {"prices": None} | ({} if len(leagues) > 1 else {"league": None}),
        whole=lambda: study.predictions(algorithm, rows),
        phone={"fair_home": ("1", 50), "fair_draw": ("X", 50), "fair_away": ("2", 50)},
        height="content" if len(shown) <= 10 else 364,
        on_select="rerun",
        selection_mode=["single-row-required", "single-cell"],
        key=f"match-{shown[0]}-{len(rows)}",
    ).selection

row = int(shown[picked.cells[0][0] if picked.cells else picked.rows[0] if picked.rows else 0])
chosen = match.listing(study, algorithm, shown[shown == row]).iloc[0]
day, kickoff = chosen["date"], frame["kickoff"].iloc[row]
when = f"{day:%A} {day.day} {day:%B %Y}" + ("" if pd.isna(kickoff) else f", {kickoff:%H:%M}")
st.subheader(f"{markdown(chosen['home'])} v {markdown(chosen['away'])}", anchor=False)
ui.note(" · ".join(filter(None, [when, chosen["league"], chosen["result"], f"{chosen['prices']} prices"])))
with st.container(horizontal=True):
    for outcome in OUTCOMES:
        fair = f"fair odds {chosen[f'fair_{outcome}']:.2f}"
        ui.metric(
            outcome.title(),
            f"{chosen[f'p_{outcome}']:.1%}",
            fair,
            help=f"By {label_of(algorithm)}. {ui.HELP['fair odds']}",
        )
ui.table(
    match.quotes(study, algorithm, row), "quotes", {"weight": ui.share(f"Weight in {label_of(algorithm)}", "weight")}
)
ui.table(match.forecasts(study, list(dict.fromkeys([*DEFAULTS, algorithm])), row), "forecasts")
if algorithm == "blend":
    st.subheader(
        "How the blend got there",
        anchor=False,
        help="Each middle row is how far one kind of input moved the probabilities.",
    )
    moves = {f"p_{outcome}": st.column_config.NumberColumn(outcome.title(), format="percent") for outcome in OUTCOMES}
    ui.table(match.blend_account(study, row), "blend-account", moves)
