"""Football forecasts from bookmakers' odds, combined online.

Everything is imported on first use, so `import mixcore` is instant and loads neither Streamlit nor plotly.
"""

from mixcore.version import VERSION
lazy from mixcore.algorithms.aggregating import AA, AGAA, GAA
lazy from mixcore.algorithms.counting import KT
lazy from mixcore.algorithms.exponential import EWA, Mean
lazy from mixcore.algorithms.gradient import BOA, MLpol
lazy from mixcore.algorithms.meta import MetaAA
lazy from mixcore.algorithms.mixtures import EWOO
lazy from mixcore.algorithms.tracking import MPP, FixedShare, MarkovHedge, VariableShare
lazy from mixcore.bandits.algorithms import (
    KLUCB,
    UCB,
    Exp3,
    Exp3IX,
    Exp3P,
    Exp4,
    MetaExp4,
    PhiExp3,
    PhiExp4,
    Thompson,
    TsallisINF,
)
lazy from mixcore.bandits.game import run_bandit
lazy from mixcore.blend.blend import Blend
lazy from mixcore.catalogue import build as algorithm
lazy from mixcore.charts.regret import regret_figure
lazy from mixcore.errors import MixcoreError
lazy from mixcore.evaluation.oracles import best_expert, best_mixture, best_recurring, best_switching
lazy from mixcore.evaluation.regret import Hindsight
lazy from mixcore.game.entropies import Quadratic, Separable, Shannon, Tsallis
lazy from mixcore.game.losses import score
lazy from mixcore.game.mixability import (
    bayes_risk,
    generalised_constant,
    is_mixable,
    mixability_constant,
    regret_bound,
    support_loss,
)
lazy from mixcore.game.run import Run, run
lazy from mixcore.odds.margins import remove_margin
lazy from mixcore.odds.matches import Matches
lazy from mixcore.odds.read import read_odds
lazy from mixcore.questions.bandits import bandit_results
lazy from mixcore.questions.bookmakers import drift, longshot_bias, sharpness
lazy from mixcore.questions.calibration import brier_split, reliability
lazy from mixcore.questions.differences import by_margin, difference, split, standings, totals, verdict
lazy from mixcore.questions.model import model_verdict
lazy from mixcore.questions.value import Staking, backtest, value
lazy from mixcore.report import html_report
lazy from mixcore.study import Settings, Study, predict

__version__ = VERSION

__all__ = [
    "AA", "AGAA", "BOA", "EWA", "EWOO", "GAA", "KLUCB", "KT", "MPP", "UCB", "Blend", "Exp3", "Exp3IX", "Exp3P",
    "Exp4", "FixedShare", "Hindsight", "MLpol", "MarkovHedge", "Matches", "Mean", "MetaAA", "MetaExp4",
    "MixcoreError", "PhiExp3", "PhiExp4", "Quadratic", "Run", "Separable", "Settings", "Shannon", "Staking",
    "Study", "Thompson", "Tsallis", "TsallisINF", "VariableShare", "algorithm", "backtest", "bandit_results",
    "bayes_risk", "best_expert", "best_mixture", "best_recurring", "best_switching", "brier_split", "by_margin",
    "difference", "drift", "generalised_constant", "html_report", "is_mixable", "longshot_bias",
    "mixability_constant", "model_verdict", "predict", "read_odds", "regret_bound", "regret_figure",
    "reliability", "remove_margin", "run", "run_bandit", "score", "sharpness", "split", "standings",
    "support_loss", "totals", "value", "verdict",
]  # fmt: skip
