"""The dashboard's navigation: `streamlit run app.py`."""

import streamlit as st

from mixcore.ui import shell
from mixcore.ui.shell import page

st.set_page_config("mixcore", ":material/sports_soccer:", "wide")
compare = page("compare", "Compare", "show_chart", default=True)
shell.run(
    {
        "": [
            compare,
            page("matches", "Matches", "sports_soccer"),
            page("value", "Value", "sell"),
            page("data", "Data", "upload_file"),
            # The landing page lives at /, so its own name would otherwise lead nowhere.
            st.Page(
                lambda: st.switch_page(compare, query_params=st.query_params.to_dict()),
                title="Compare",
                url_path="compare",
                visibility="hidden",
            ),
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
