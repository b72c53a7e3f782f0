"""The tabs of the Lab's experts page."""

import numpy as np
import pandas as pd
import streamlit as st

from mixcore.charts import teaching
from mixcore.charts.regret import caption, regret
from mixcore.game.losses import LOSSES
from mixcore.game.mixability import mixability_constant
from mixcore.lab import anatomy
from mixcore.lab.scenarios import SCENARIOS
from mixcore.questions.curves import SWEEPS, regrets_in, sweep
from mixcore.study import Study
from mixcore.ui.glossary import HELP
from mixcore.ui.widgets import KEPT, answer, chart, choice, metric, need_results, note, table


def scenarios() -> None:
    name = st.pills("Scenario", SCENARIOS, default=next(iter(SCENARIOS)), required=True, key="scenario", **KEPT)
    scenario = SCENARIOS[name]
    answer(scenario.story)
    cells = st.columns(2, gap="large")
    knobs = [
        cell.slider(*knob, key=f"{name}-{knob.label}", **KEPT)
        for cell, knob in zip(cells, scenario.knobs, strict=False)
    ]
    found = regrets_in(scenario.game(*knobs), scenario.algorithms, scenario.oracle(*knobs))
    with st.container(horizontal=True):
        for label, curve in found.curves.items():
            bound = None if curve.bound is None else f"bound {curve.bound[-1]:.2f}".replace("-", "−")
            metric(f"{label}: final regret", f"{curve.regret[-1]:+.2f}".replace("-", "−"), bound, help=HELP["regret"])
    chart(regret(found, gaps=False), "scenario-chart")
    note(f"Brier loss, whatever the sidebar says. {caption(found)}")


def one_round() -> None:
    with st.container(horizontal=True, gap="large"):
        loss = choice("Loss in this example", {loss.title(): loss for loss in LOSSES}, "step-loss", "loss", width=200)
        game = SCENARIOS["Example 1"].game(loss=loss)
        step = anatomy.one_round(
            game, st.slider("Round of Example 1", 1, len(game.outcomes), 3, key="round", **KEPT) - 1
        )

    def pair(values: np.ndarray) -> str:
        return f"**({values[0]:.4f}, {values[1]:.4f})**"

    substitution = (
        r"Find $s$ with $\sum_x (s - G_x)^+ = 2$, and forecast $p_x = (s - G_x)^+ / 2$"
        if game.loss == "brier"
        else r"Forecast $p_x \propto e^{-G_x}$"
    )
    steps = {
        "Advice": (
            f"Expert 1 says {pair(step.advice[0])} and expert 2 says {pair(step.advice[1])} for the two outcomes."
        ),
        "Weights": f"Their past losses have earned them the weights {pair(step.weights)}.",
        "Generalised prediction": (
            r"For each outcome, mix the losses that the experts would suffer: $G_x = -\ln \sum_\theta w_\theta"
            rf" e^{{-\ell_{{\theta,x}}}}$ = {pair(step.generalised)}."
        ),
        "Substitution": (
            f"{substitution}: {pair(step.forecast)}. Its losses would be {pair(step.forecast_losses)}, at most $G$"
            f" whatever happens. The weighted mean would have been {pair(step.weights @ step.advice)}."
        ),
        "Update": (
            rf"The first outcome happens, and the experts lose {pair(step.losses[:, step.outcome])}. "
            rf"Each weight is multiplied by $e^{{-\ell}}$ and they are rescaled: {pair(step.updated)}."
        ),
    }
    for number, (title, text) in enumerate(steps.items(), 1):
        st.container(border=True).markdown(f"**{number} · {title}**  \n{text}")
    experts = pd.DataFrame(
        {
            "expert": [1, 2],
            "says": step.advice[:, 0],
            "weight": step.weights,
            "loss": step.losses[:, step.outcome],
            "new_weight": step.updated,
        }
    )
    table(experts, "one-round", {"says": "Says of the first outcome", "weight": "Weight"})


def mixability() -> None:
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("How fast may AA learn?", anchor=False)
        loss = choice("Loss to draw", {"Brier": "brier", "Log": "log", "Spherical": "spherical"}, "curve-loss", "loss")
        eta, constant = st.slider("Rate η", 0.25, 4.0, 1.0, 0.05, key="eta", **KEPT), mixability_constant(loss, 2)
        chart(teaching.exponentiated(anatomy.exponentiated_curve(loss, eta)), "curve")
        state = (
            "above it, so the curve has a dent: a mix of two forecasts can be out of reach of any one"
            if eta > constant
            else "within it, so some forecast is as good as any mix of forecasts"
        )
        note(
            f"Each point is one forecast. This loss's mixability constant is {constant:.3g}, and η = {eta:g} is"
            f" {state}."
        )
    with right:
        st.subheader("Which entropy has the best bound?", anchor=False)
        experts = st.slider("Experts", 2, 50, 8, key="pool", **KEPT)
        chart(teaching.tsallis(anatomy.tsallis_bounds(experts)), "tsallis")
        note(
            "Tsallis' entropy becomes Shannon's as a reaches 1, and there the generalised algorithm is AA. No entropy"
            " has a lower bound."
        )


def parameter_sweep(study: Study) -> None:
    need_results(study)
    title = choice("Parameter", {name: name for name in SWEEPS}, "sweep", width=260)
    st.warning(
        "This is hindsight. The best value here was chosen knowing the results, so it will flatter itself.",
        icon=":material/history:",
    )
    found = sweep(study, *SWEEPS[title])
    chart(teaching.sweep(found, SWEEPS[title][0], title), "sweep-chart")
    note(
        f"On the {'simulated league' if study.matches.simulated else 'data in use'}. The band is the 95% interval, and"
        " below zero beats the plain average."
    )
    table(found, "sweep")
