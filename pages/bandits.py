import streamlit as st

from mixcore import ui
from mixcore.bandits.game import BanditGame, BanditRun
from mixcore.catalogue import BANDITS, label_of
from mixcore.charts import teaching
from mixcore.charts.style import expert_colours
from mixcore.errors import require
from mixcore.lab.bandit_scenarios import BANDIT_SCENARIOS
from mixcore.questions import bandits
from mixcore.questions.bandits import FULL_INFORMATION, GAMES

FOOTBALL = {
    "Follow one bookmaker": (
        GAMES[0],
        ("exp3", "exp3-ix", "tsallis-inf"),
        (
            "For each match, consult one bookmaker and see only its Brier loss, halved. The gap to EWA, which sees"
            " every loss, is what that costs; where bookmakers are alike, it is small."
        ),
    ),
    "Pick a result": (
        GAMES[1],
        ("exp3", "exp4", "phi-exp3"),
        "Pick home, draw or away, and see only whether you were right. Exp4 takes the bookmakers as its experts.",
    ),
}
CONTEXTS = {
    "The favourite": "favourite",
    "The league": "league",
    "The last arm": "arms-1",
    "The last two arms": "arms-2",
    "Period 2": "period-2",
    "Period 3": "period-3",
}

study = ui.begin("Lab: bandits")
name = st.pills(
    "Game", [*FOOTBALL, *BANDIT_SCENARIOS], default="Follow one bookmaker", required=True, key="game", **ui.KEPT
)
story = st.container()
with st.container(horizontal=True, vertical_alignment="bottom"):
    if name in FOOTBALL:
        kind, usual, rules = FOOTBALL[name]
        about = "\n\n".join(f"**{entry.label}**: {entry.description}" for entry in BANDITS.values())
        chosen = st.multiselect("Algorithms", BANDITS, usual, label_of, key=kind, help=about, width=380, **ui.KEPT)
        context = (
            ui.choice("Context", CONTEXTS, "context", "context", width=170)
            if any(each.startswith("phi") for each in chosen)
            else ""
        )
        algorithms = [f"{each}:context={context}" if each.startswith("phi") else each for each in chosen] + [
            FULL_INFORMATION
        ] * (kind == GAMES[0])
        game, arms, left = ui.kept(study, kind, lambda: bandits.football(study, kind))
        text = f"{rules} {left}"
    else:
        text, losses, preset = BANDIT_SCENARIOS[name]
        rounds = st.select_slider(
            "Rounds", [1000, 3000, 10_000, 30_000, 100_000], 10_000, key="rounds", width=220, **ui.KEPT
        )
        game, algorithms, text = BanditGame.of(losses(rounds)), list(preset), f"Simulated losses. {text}"
        arms = [f"Arm {number + 1}" for number in range(game.arms)]
    repeats = st.number_input("Repeats", 1, 300, 100, 10, key="repeats", help=ui.HELP["repeats"], width=130, **ui.KEPT)
    seed = st.number_input("Seed", 0, 10**6, key="seed", help=ui.HELP["seed"], width=120, **ui.KEPT)
    bounds = st.toggle("Draw the bounds", key="bounds", help=ui.HELP["bound"], **ui.KEPT)
with story:
    ui.answer(text)
require(algorithms, "choose at least one algorithm")


def played(algorithm: str) -> BanditRun:
    key = name, len(game.losses), algorithm, repeats, seed
    return ui.kept(study, key, lambda: bandits.play_all(game, [algorithm], repeats, seed)[algorithm])


runs = {each: played(each) for each in algorithms}
labels = {each: "EWA (sees every loss)" if each == FULL_INFORMATION else label_of(each) for each in runs}
ui.chart(teaching.bandit_regret(runs, labels, bounds), "bandit-regret")
ui.note(
    "Lines are means over the repeats, and each band holds 90% of them. The table says what each regret is measured"
    " against."
)
ui.table(bandits.table(runs).replace({"algorithm": labels}), "bandits", {"bound_kind": "It holds"})
for run in runs.values():
    if run.trust is not None:
        ui.note(bandits.trust(game, run))
for column, (title, figure) in zip(
    st.columns(2, gap="large"),
    {
        "Every repeat": teaching.final_regrets(runs, labels),
        "Pulls of each arm": teaching.pulls(runs, labels, arms, expert_colours(study.matches.experts)),
    }.items(),
    strict=True,
):
    with column:
        st.subheader(title, anchor=False)
        ui.chart(figure, title)
