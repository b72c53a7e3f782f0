import math

import streamlit as st

from mixcore import ui
from mixcore.catalogue import label_of
from mixcore.charts import timelines
from mixcore.odds.notices import counted
from mixcore.questions.value import CAVEAT, Staking, backtest, cautions, flagged_quotes, value
from mixcore.questions.wording import percent
from mixcore.text import markdown

study = ui.begin("What is this price worth?")
study.require_forecasts()
ui.drift_flags(study)
usual, names = Staking(), {expert.label: expert.name for expert in study.panel.experts if expert.kind != "model"}
with st.container(horizontal=True, vertical_alignment="bottom"):
    algorithm = ui.algorithm("Fair odds by", width=170)
    mine = st.multiselect(
        "My bookmakers",
        names,
        placeholder="All",
        key="mine",
        help="Those that you can bet with; all of them still inform the forecast.",
        width=250,
        **ui.KEPT,
    )
    with_models = bool(study.panel.is_model.any()) and st.toggle("Include my model", key="with-models", **ui.KEPT)
    with st.popover("Staking rule", icon=":material/tune:"):
        rule = Staking(
            algorithm,
            tuple(names[label] for label in mine),
            st.slider(
                "Exchange commission, %",
                0.0,
                10.0,
                100 * usual.commission,
                0.5,
                key="commission",
                help=ui.HELP["commission"],
                **ui.KEPT,
            )
            / 100,
            st.slider("Kelly fraction", 0.05, 1.0, usual.kelly, 0.05, key="kelly", help=ui.HELP["kelly"], **ui.KEPT),
            st.slider(
                "Least edge, %", 0.0, 20.0, 100 * usual.min_edge, 0.5, key="edge", help=ui.HELP["edge"], **ui.KEPT
            )
            / 100,
            st.number_input(
                "Bankroll", 1.0, 1e9, usual.bankroll, 50.0, key="bankroll", help=ui.HELP["bankroll"], **ui.KEPT
            ),
            with_models,
        )

st.subheader("Coming matches", anchor=False)
offers = value(study, rule)
for caution in cautions(study, rule):
    st.warning(markdown(caution), icon=":material/warning:")
if offers.empty:
    ui.answer("This data has no coming matches. Download a league on the Data page to get its fixtures.")
else:
    bets = offers[offers["stake"] > 0].sort_values("edge", ascending=False)
    ui.answer(
        f"By {label_of(algorithm)}'s fair odds, {len(bets)} of {counted(len(offers) // 3, 'coming match')}"
        f" {'has' if len(bets) == 1 else 'have'} a price with an edge above {rule.min_edge:.1%}."
    )
    everything = st.toggle("Show every outcome", bets.empty)
    phone = {"outcome": ("Bet", 55), "best_price": ("Price", 55), "edge": ("Edge", 65)}
    ui.table(offers if everything else bets, "value", {"algorithm": None, "league": None}, phone=phone)
    ui.note(
        f"An edge at an exchange is after {rule.commission:.1%} commission. Stakes are {rule.kelly:g} of Kelly's, on a"
        f" bankroll of {rule.bankroll:,.0f}."
    )
    if len(flagged := flagged_quotes(study)):
        st.warning(
            "These quotes are far from the other bookmakers' and look stale or mistyped. They are left out of the fair"
            " odds and are not offered as value.",
            icon=":material/warning:",
        )
        ui.table(flagged, "flagged-quotes")

st.subheader("The same rule in the past", anchor=False)
past = backtest(study, rule)
ui.answer(past.verdict)
if len(past.bets):
    figures = past.figures
    with st.container(horizontal=True):
        ui.metric(
            "Profit", f"{figures['profit']:+,.1f}", f"on {figures['staked']:,.0f} staked", help=ui.HELP["bankroll"]
        )
        for label, term, estimate in (
            ("Yield", "yield", past.yield_),
            ("Closing-line value", "closing value", past.closing_value),
        ):
            interval = (
                f"95%: {percent(estimate.low)} to {percent(estimate.high)}"
                if math.isfinite(estimate.low)
                else "too few bets"
                if estimate.matches
                else "no closing prices"
            )
            ui.metric(label, percent(estimate.value), interval, help=ui.HELP[term])
        ui.metric(
            "Worst drawdown",
            f"{figures['max_drawdown']:,.1f}",
            f"of a bankroll of {rule.bankroll:,.0f}",
            help=ui.HELP["drawdown"],
        )
    ui.chart(timelines.profit(past.days), "profit")
    ui.note(f"Each day's stakes are fixed before its results. {CAVEAT}")
    with st.expander("Every bet"):
        ui.table(past.bets, "bets")
