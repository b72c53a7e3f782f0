"""One match in detail, and the list to choose it from."""

from collections.abc import Sequence
from datetime import date

import numpy as np
import pandas as pd

from mixcore.blend.blend import explain
from mixcore.catalogue import Spec, label_of
from mixcore.odds.margins import book
from mixcore.odds.matches import OUTCOMES
from mixcore.study import Study, remembered

_MOVES = {
    "average": "Plain average",
    "consensus": "Bookmakers' consensus",
    "bias": "Bias correction",
    "market": "Market prices",
    "form": "Form",
    "price-history": "The teams' earlier prices",
    "caution": "Held back for safety",
}


@remembered
def teams(study: Study, league: str | None) -> list[str]:
    frame = study.panel.frame
    frame = frame[frame["competition"] == league] if league else frame
    return sorted({*frame["home"].unique(), *frame["away"].unique()})


def browse(study: Study, league: str | None, team: str | None, dates: tuple[date, ...]) -> np.ndarray:
    """The panel's rows that fit: coming matches, soonest first, and then the rest, latest first."""
    frame, fits = study.panel.frame, np.ones(len(study.panel.rows), dtype=bool)
    if league:
        fits &= np.asarray(frame["competition"] == league)
    if team:
        fits &= np.asarray((frame["home"] == team) | (frame["away"] == team))
    if dates:
        fits &= np.asarray(frame["date"].between(pd.Timestamp(dates[0]), pd.Timestamp(dates[-1])))
    upcoming, days = study.matches.upcoming[study.panel.rows][fits], study.panel.days[fits]
    return np.flatnonzero(fits)[np.lexsort((np.where(upcoming, days, -days), ~upcoming))]


def listing(study: Study, algorithm: Spec, rows: np.ndarray) -> pd.DataFrame:
    """These rows' predictions, with the score or state of each match."""
    frame, table = study.panel.frame.iloc[rows], study.predictions(algorithm, rows)
    scores = frame["home_goals"].astype("Int64").astype(str) + "–" + frame["away_goals"].astype("Int64").astype(str)
    states = np.where(
        (study.matches.upcoming & ~study.matches.overdue)[study.panel.rows[rows]], "upcoming", "no result"
    )
    played = np.where(frame["home_goals"].notna(), scores, np.array(OUTCOMES)[frame["outcome"]])
    results = np.where(frame["outcome"] >= 0, played, states)
    flags = np.where(study.panel.suspect[rows].any(axis=1), "odd quote", "")
    return table.drop(columns="league").assign(result=results, league=frame["competition"], flag=flags)


def quotes(study: Study, algorithm: Spec, row: int) -> pd.DataFrame:
    """Each expert's prices, margin, probabilities and weight in this algorithm's forecast."""
    panel = study.panel
    prices, forecasts = (
        np.where(panel.is_model[:, None], np.nan, panel.prices(np.array([row]))[0]),
        panel.forecasts[row],
    )
    table: pd.DataFrame = pd.DataFrame(
        {"bookmaker": [expert.label for expert in panel.experts]}
        | {f"{name}_price": prices[:, x] for x, name in enumerate(OUTCOMES)}
        | {"margin": book(prices) - 1}
        | {f"p_{name}": forecasts[:, x] for x, name in enumerate(OUTCOMES)}
        | {"weight": study.run(algorithm).weights[row], "flag": np.where(panel.suspect[row], "far from the others", "")}
    )
    return table.iloc[np.flatnonzero(panel.present[row])].sort_values("weight", ascending=False, ignore_index=True)


def forecasts(study: Study, algorithms: Sequence[Spec], row: int) -> pd.DataFrame:
    table = pd.concat([study.predictions(each, np.array([row])) for each in algorithms], ignore_index=True).filter(
        regex="^(p|fair)_"
    )
    table.insert(0, "algorithm", [label_of(each) for each in algorithms])
    return table


def blend_account(study: Study, row: int) -> pd.DataFrame:
    """The plain average, how far each kind of input moved it, and the blend's forecast."""
    run = study.run("blend")
    steps = {_MOVES[name]: move for name, move in explain(run, row).items()} | {"Blend": run.forecasts[row]}
    return pd.DataFrame(steps.values(), pd.Index(steps, name="step"), [f"p_{name}" for name in OUTCOMES]).reset_index()
