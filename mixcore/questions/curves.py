"""Regret and weights over time: the data of the charts, apart from their drawing."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mixcore.catalogue import DEFAULTS, Spec, build, label_of
from mixcore.evaluation.regret import Hindsight, to_losses, to_oracle
from mixcore.game.game import Game
from mixcore.game.run import Curve, Run, play
from mixcore.questions.differences import difference
from mixcore.questions.wording import columns
from mixcore.study import Study, remembered

type Comparator = str | Hindsight | None


class Regrets(NamedTuple):
    x: np.ndarray  # dates, or round numbers
    curves: dict[str, Curve]
    comparators: dict[str, str]
    losses: dict[str, np.ndarray]  # cumulative


def timeline(study: Study) -> np.ndarray:
    """A moment for each played row, with one day's matches spread over that day."""
    days = study.panel.days[study.panel.outcomes >= 0]
    first, end = (np.searchsorted(days, days, side) for side in ("left", "right"))
    return np.asarray(
        (days * 86_400_000 + (np.arange(len(days)) - first) * 86_400_000 // (end - first)).astype("datetime64[ms]")
    )


def regrets(study: Study, algorithms: Sequence[Spec] = DEFAULTS, against: Comparator = None) -> Regrets:
    """Regret to the best expert so far, or to an expert or algorithm by name, or to an oracle."""
    game, runs = study.game, {each: study.run(each) for each in algorithms}
    if not isinstance(against, str):
        return _collect(
            timeline(study), runs, {each: _to_best_or_oracle(run, each, against) for each, run in runs.items()}
        )
    if (place := study.place_of(against)) is not None:
        path, name = np.full(len(game.outcomes), place), study.panel.experts[place].label
        return _collect(timeline(study), runs, {each: (run.against(path), name) for each, run in runs.items()})
    other, name = study.run(against), "the plain average" if against == "mean" else label_of(against)
    return _collect(timeline(study), runs, {each: (to_losses(run, other.losses), name) for each, run in runs.items()})


def regrets_in(game: Game, algorithms: Sequence[Spec], against: Hindsight | None = None) -> Regrets:
    """The same for a bare game, by round."""
    runs = {each: play(build(each), game) for each in algorithms}
    curves = {each: _to_best_or_oracle(run, each, against, "expert") for each, run in runs.items()}
    return _collect(game.rounds[game.played], runs, curves)


def _to_best_or_oracle(
    run: Run, algorithm: Spec, against: Hindsight | None, noun: str = "bookmaker"
) -> tuple[Curve, str]:
    return to_oracle(run, build(algorithm), against) if against else (run.to_best, f"the best {noun} so far")


def _collect(x: np.ndarray, runs: dict[Spec, Run], found: dict[Spec, tuple[Curve, str]]) -> Regrets:
    result = Regrets(x, {}, {}, {})
    for algorithm, ((regret, bound, why), comparator) in found.items():
        played, label = runs[algorithm].game.played, label_of(algorithm)
        result.curves[label] = Curve(regret[played], None if bound is None else bound[played], why)
        result.comparators[label], result.losses[label] = comparator, runs[algorithm].losses[played].cumsum()
    return result


@remembered
def weights(study: Study, algorithm: Spec = "meta-aa", points: int = 300) -> pd.DataFrame:
    """Each expert's share of the issued forecasts, averaged over stretches of match days and indexed by date."""
    panel, shares = study.panel, study.run(algorithm).weights
    starts = np.unique(study.panel.days, return_index=True)[1]
    starts = starts[:: -(-len(starts) // points)]
    means = np.add.reduceat(shares, starts, axis=0) / np.diff(starts, append=len(shares))[:, None]
    return pd.DataFrame(means, panel.frame["date"].iloc[starts], [expert.label for expert in panel.experts])


SWEEPS: dict[str, tuple[str, str, tuple[float, ...]]] = {
    "AA's rate η": ("aa", "eta", (0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 16)),
    "AGAA's α": ("agaa", "alpha", (0, 0.03, 0.125, 0.25, 0.5, 0.75, 1)),
    "Fixed Share's α": ("fixed-share", "alpha", (1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1)),
    "Tsallis' a": ("gaa", "a", (0.1, 0.25, 0.5, 0.8, 0.95)),
}


@remembered
def sweep(study: Study, algorithm: str, parameter: str, values: Sequence[Any]) -> pd.DataFrame:
    """The difference from the plain average at each value. Choosing by it is hindsight."""
    built = build(algorithm)
    return pd.DataFrame(
        [{parameter: value} | columns(difference(study, replace(built, **{parameter: value}))) for value in values]
    )
