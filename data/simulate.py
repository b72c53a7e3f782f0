"""Make the simulated sample: `python data/simulate.py`. Teams, bookmakers, prices and results are all invented."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import skellam

TOWNS = "Ambervale Birchmouth Cindermoor Duskwell Elmstrand Foxhollow Glimmerby Harrowmere".split()  # noqa: SIM905
TEAMS = [f"{town} {club}" for town in TOWNS for club in ("Mariners", "Foundry")]
# Margin, error in log odds, and the share of matches skipped.
BOOKMAKERS = {
    "Keenline": (0.025, 0.030, 0.01),
    "Oakbet": (0.050, 0.055, 0.00),
    "Larkodds": (0.060, 0.065, 0.02),
    "Tidewager": (0.075, 0.085, 0.03),
    "Brasspunt": (0.065, 0.070, 0.01),
    "Quill Exchange": (0.010, 0.045, 0.05),
}


def _schedule() -> list[list[tuple[int, int]]]:
    """A double round robin by the circle method."""
    last = len(TEAMS) - 1
    rounds = [
        [
            (turn, last) if turn % 2 else (last, turn),
            *(((turn + i) % last, (turn - i) % last)[:: 1 if i % 2 else -1] for i in range(1, len(TEAMS) // 2)),
        ]
        for turn in range(last)
    ]
    assert {frozenset(pair) for each in rounds for pair in each} == set(
        map(frozenset, combinations(range(last + 1), 2))
    )
    return rounds + [[(away, home) for home, away in each] for each in rounds]  # type: ignore[return-value]


def _chances(edge: NDArray[np.float64]) -> NDArray[np.float64]:
    home, away = 1.5 * np.exp(edge / 2), 1.15 * np.exp(-edge / 2)
    return np.column_stack([skellam.sf(0, home, away), skellam.pmf(0, home, away), skellam.cdf(-1, home, away)])


def simulate(
    seasons: int = 5,
    seed: int = 9,
    league: str = "Simulated League",
    bookmakers: dict[str, tuple[float, float, float]] = BOOKMAKERS,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A league up to a round of fixtures in January 2027, and a model that knows a little that the market does not."""
    random, rows = np.random.default_rng(seed), []
    strength = random.normal(0, 0.4, len(TEAMS))
    for year in range(2027 - seasons, 2027):
        saturday = pd.Timestamp(year, 8, 8) + pd.offsets.Week(weekday=5, n=0)
        for week, pairs in enumerate(_schedule()):
            strength = 0.997 * strength + random.normal(0, 0.03, len(TEAMS))
            for place, (home, away) in enumerate(pairs):
                day = saturday + pd.Timedelta(days=7 * week + (place >= 5))
                rows.append((day, f"{year}/{year + 1}", TEAMS[home], TEAMS[away], strength[home] - strength[away]))
    frame = pd.DataFrame(rows, columns=["Date", "Season", "Home", "Away", "edge"]).query("Date <= '2027-01-10'")
    early, count = frame.pop("edge").to_numpy(), len(frame)
    news, secret = random.normal(0, 0.1, count), random.normal(0, 0.3, count)
    truth, coming = early + news + secret, (frame["Date"] >= "2027-01-09").to_numpy()
    frame.insert(0, "League", league)
    for side, goals in (("Home", 1.5 * np.exp(truth / 2)), ("Away", 1.15 * np.exp(-truth / 2))):
        frame[f"{side}_Goals"] = pd.Series(random.poisson(goals), frame.index, "Int64").mask(coming)
    columns: dict[str, NDArray[np.float64]] = {}
    for suffix, known in (("", _chances(early)), ("_Close", _chances(early + news))):
        for place, (name, (margin, error, gaps)) in enumerate(bookmakers.items()):
            # One bookmaker leaves, one joins late, and one goes stale in the last season.
            stale = np.where((frame["Date"] > "2026-08-01") & (place == 2), 2.2, 1.0)[:, None]
            belief = known * np.exp(random.normal(0, error, known.shape) * stale)
            implied = (belief / belief.sum(axis=1, keepdims=True)) ** (1 - margin / 1.05)
            absent = (random.random(count) < gaps) | (coming & bool(suffix))
            absent |= ((frame["Date"] > "2025-02-01") & (place == 4)) | ((frame["Date"] < "2023-08-01") & (place == 5))
            prices = np.where(np.asarray(absent)[:, None], np.nan, np.maximum(1 / implied, 1.01).round(2))
            if place == 3 and not suffix:
                swapped = np.flatnonzero(coming)[np.abs(early[coming]).argmax()]
                prices[swapped] = prices[swapped, ::-1].copy()
            columns |= {f"{name}{suffix}_{outcome}": prices[:, x] for x, outcome in enumerate("HDA")}
    model = _chances(early + secret + random.normal(0, 0.12, count)).round(4)
    return (
        frame.join(pd.DataFrame(columns, frame.index)),
        frame[["Date", "Home", "Away"]].assign(
            **{f"Simulated model_{outcome}": model[:, x] for x, outcome in enumerate("HDA")}
        ),
    )


if __name__ == "__main__":
    for table, name in zip(simulate(), ("simulated-league.csv", "simulated-model.csv"), strict=True):
        table.to_csv(Path(__file__).with_name(name), index=False, lineterminator="\n")
