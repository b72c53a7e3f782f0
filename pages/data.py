from dataclasses import asdict

import pandas as pd
import streamlit as st

from mixcore import ui
from mixcore.questions.overview import coverage, summary
from mixcore.text import markdown
from mixcore.ui import datasets, downloads, uploads

study = ui.begin("Data")
dataset = datasets.current()
uploads.refusal()
upload, download = st.columns(2, gap="large")
with upload:
    st.subheader("Upload files", anchor=False)
    adding = not study.matches.simulated and st.toggle(
        "Add to the data in use",
        help="Otherwise the new files take its place. A model always joins the odds for its matches.",
    )
    uploads.uploader("Odds, results or a model's probabilities", dataset.recipe if adding else None)
    ui.note(
        "Files about the same matches are joined. They stay in this browser tab's session, and nobody else sees them."
    )
    st.download_button(
        "Template CSV",
        uploads.TEMPLATE,
        "template.csv",
        "text/csv",
        type="tertiary",
        icon=":material/table:",
        on_click="ignore",
    )
with download:
    st.subheader("Download real odds", anchor=False)
    history, live = st.tabs(["football-data.co.uk", "The Odds API"])
    with history:
        downloads.football_data_panel()
    with live:
        downloads.odds_api_panel(dataset)

read = summary(dataset.study)
st.subheader("What was read", anchor=False)
uploads.offer_corrections(dataset)
with st.container(horizontal=True):
    ui.metric("Matches", f"{read['matches']:,}")
    ui.metric("Played", f"{read['played']:,}")
    ui.metric("Usable quotes", f"{read['quotes']:,}", help=ui.HELP["quotes"])
    ui.metric("Notices", f"{len(read['notices']):,}", help="What the reader dropped or assumed.")
ends = (
    f"{end.title()} match: {read[end]['date']}, {read[end]['home']} v {read[end]['away']}." for end in ("first", "last")
)
st.markdown(markdown(" ".join(ends)))
if read["experts"]:
    with st.container(horizontal=True):
        st.page_link(ui.path_of("compare"), label="Compare the algorithms", icon=":material/show_chart:")
        st.page_link(ui.path_of("matches"), label="See the forecasts", icon=":material/sports_soccer:")
    ui.table(
        coverage(dataset.study)[["label", "name", "kind", "quotes", "share", "first", "last"]],
        "bookmakers",
        {"label": "Bookmaker", "name": "In the file"},
    )
else:
    st.info(
        "These files have matches but no usable odds, so there is nothing to forecast from. Add a file of odds for"
        " them.",
        icon=":material/info:",
    )
if notices := dataset.study.matches.notices:
    st.subheader("Notices", anchor=False)
    for notice in notices[:5]:
        st.markdown(f":material/info: {markdown(notice)}")
    with st.expander(f"All {len(notices):,} as a table"):
        ui.table(pd.DataFrame(map(asdict, notices)).astype({"line": "Int64"}), "notices")
