"""The Compare page's pickers: which algorithms, and against what."""

import streamlit as st

from mixcore.catalogue import CATALOGUE, DEFAULTS, PURPOSES, label_of
from mixcore.evaluation.regret import Hindsight
from mixcore.questions.curves import Comparator
from mixcore.study import Study
from mixcore.ui.glossary import HELP
from mixcore.ui.widgets import KEPT, choice

_GROUP_KEYS = ("main", "follow", "track", "mix", "beyond")


def algorithms() -> tuple[str, ...]:
    chosen: list[str] = []
    with st.popover("Algorithms", icon=":material/tune:"):
        for purpose, key in zip(PURPOSES, _GROUP_KEYS, strict=True):
            group = {name: entry for name, entry in CATALOGUE.items() if entry.purpose == purpose}
            default = [name for name in group if name in DEFAULTS]
            chosen += st.pills(
                f"**{purpose}**", group, selection_mode="multi", default=default, format_func=label_of, key=key, **KEPT
            )
            st.caption("  \n".join(f"**{entry.label}**: {entry.description}" for entry in group.values()))
    return tuple(name for name in CATALOGUE if name in chosen)


def comparator(study: Study) -> Comparator:
    options: dict[str, Comparator] = {"Best bookmaker so far": None, "Plain average": "mean", "AA": "aa"}
    options |= {
        "Each algorithm's own comparator": Hindsight("own"),
        "Oracle: best bookmaker": Hindsight("expert"),
        "Oracle: best constant mixture": Hindsight("mixture"),
        "Oracle: best with switches": Hindsight("switching"),
        "Oracle: switches among a few": Hindsight("recurring"),
    }
    options |= {expert.label: expert.name for expert in study.panel.experts if expert.label not in options}
    against = choice("Regret to", options, "against", "against", width=270)
    if not isinstance(against, Hindsight) or against.kind in ("expert", "mixture"):
        return against
    switches = st.number_input("Switches", 0, 100, 5, key="switches", help=HELP["switches"], width=130, **KEPT)
    few = (
        st.number_input(
            "Among", 1, 20, 2, key="among", help="How many different bookmakers it may use.", width=130, **KEPT
        )
        if against.kind != "switching"
        else 2
    )
    return against._replace(switches=switches, experts=few)
