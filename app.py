"""The dashboard's navigation: `streamlit run app.py`."""

import streamlit as st

from mixcore.ui.shell import page, run

st.set_page_config("mixcore", ":material/sports_soccer:", "wide")
run(
    {
        "": [
            page("compare", "Compare", "show_chart", default=True),
            page("matches", "Matches", "sports_soccer"),
            page("value", "Value", "sell"),
            page("data", "Data", "upload_file"),
        ],
        "Questions": [
            page("differences", "Is the difference real?", "compare_arrows"),
            page("calibration", "Is it calibrated?", "target"),
            page("bookmakers", "Which bookmaker is sharp?", "storefront"),
            page("model", "Does my model add anything?", "psychology"),
        ],
        "Lab": [page("lab", "Experts", "science"), page("bandits", "Bandits", "casino")],
    }
)
