"""What is this price worth? One staking rule, applied to coming matches and to the past."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from mixcore.arrays import Bools, Floats, Ints
from mixcore.catalogue import Spec, label_of
from mixcore.errors import require, require_between
from mixcore.evaluation.betting import Offers, best_offers, drawdown, kelly_stakes
from mixcore.evaluation.intervals import Estimate, clustered
from mixcore.odds.matches import OUTCOMES
from mixcore.odds.notices import counted
from mixcore.odds.panel import find_experts
from mixcore.questions.bookmakers import drift
from mixcore.questions.wording import listed, percent
from mixcore.study import Study, remembered

CAVEAT = (
    "Past prices may not have been obtainable: bookmakers limit winners, and a listed price can be gone within minutes."
)


@dataclass(frozen=True)
class Staking:
    """Stakes are shares of a fixed bankroll. No `bookmakers` means all; commission applies to exchanges.

    An untested model disagrees with every price, and that looks like value, so models count only `with_models`.
    """

    algorithm: Spec = "meta-aa"
    bookmakers: tuple[str, ...] = ()
    commission: float = 0.05
    kelly: float = 0.25
    min_edge: float = 0.02
    bankroll: float = 100.0
    with_models: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(
            self, "bookmakers", (self.bookmakers,) if isinstance(self.bookmakers, str) else tuple(self.bookmakers)
        )
        require_between("commission", self.commission, 0, 0.5)
        require_between("kelly", self.kelly, 0.001, 1)
        require_between("min_edge", self.min_edge, 0, 10)
        require_between("bankroll", self.bankroll, 0.01, 1e12)


class Backtest(NamedTuple):
    bets: pd.DataFrame
    days: pd.DataFrame  # cumulative profit and drawdown after each day with a bet
    yield_: Estimate
    closing_value: Estimate
    verdict: str

    @property
    def figures(self) -> dict[str, float]:
        return {
            "bets": len(self.bets),
            "staked": float(self.bets["stake"].sum()),
            "profit": float(self.bets["profit"].sum()),
            **dict(zip(("yield", "yield_low", "yield_high"), self.yield_[:3], strict=True)),
            "max_drawdown": float(self.days["drawdown"].max()) if len(self.days) else 0.0,
            **dict(
                zip(("closing_value", "closing_value_low", "closing_value_high"), self.closing_value[:3], strict=True)
            ),
        }


@remembered
def _fair(study: Study, algorithm: Spec, with_models: bool) -> Floats:
    """Forecasts made without the lone quotes, which would make everyone else's price look like value."""
    panel, changes = study.panel, dict[str, object]()
    if panel.suspect.any():
        changes["screen"] = True
    if panel.is_model.any() and not with_models:
        changes["experts"] = tuple(expert.name for expert in panel.experts if expert.kind != "model")
    if not changes:
        return study.run(algorithm).forecasts
    clean, forecasts = study.aside(**changes), np.full((len(study.matches), 3), np.nan)
    if len(clean.panel.rows):
        forecasts[clean.panel.rows] = clean.run(algorithm).forecasts
    return forecasts[panel.rows]


def _stakes(study: Study, rule: Staking, wanted: Bools) -> tuple[Ints, tuple[Floats, Offers, Floats]]:
    """The wanted rows that have a sound quote, and their forecasts, best offers and stakes."""
    study.require_forecasts()
    panel = study.panel
    mine = np.isin(panel.columns, find_experts(study.matches.experts, rule.bookmakers))
    require(mine.any(), f"there is no bookmaker to bet with: the chosen experts leave out {listed(rule.bookmakers)}")
    mine &= ~panel.is_model
    require(mine.any(), "there is no bookmaker to bet with: a model's probabilities are not prices")
    fair = _fair(study, rule.algorithm, rule.with_models)
    rows = np.flatnonzero(wanted & ~np.isnan(fair[:, 0]))
    forecasts, prices = fair[rows], panel.prices(rows)
    prices[panel.suspect[rows] | ~mine] = np.nan
    offers = best_offers(
        forecasts, prices, np.array([rule.commission * (each.kind == "exchange") for each in panel.experts])
    )
    stakes = rule.bankroll * kelly_stakes(offers, panel.days[rows], rule.kelly, rule.min_edge)
    return rows, (forecasts, offers, stakes)


def _listing(
    study: Study, rows: Ints, found: tuple[Floats, Offers, Floats], cells: tuple[np.ndarray, ...]
) -> pd.DataFrame:
    (forecasts, offers, stakes), labels = found, np.array([expert.label for expert in study.panel.experts])
    with np.errstate(divide="ignore"):
        return (
            study.panel.frame[["date", "league", "home", "away"]]
            .take(rows[cells[0]])
            .assign(
                outcome=np.array(OUTCOMES)[cells[1]],
                probability=forecasts[cells],
                fair_odds=1 / forecasts[cells],
                best_price=offers.price[cells],
                bookmaker=np.where(np.isnan(offers.price[cells]), "", labels[offers.expert[cells]]),
                edge=offers.edge[cells],
                stake=stakes[cells],
            )
            .reset_index(drop=True)
        )


@remembered
def value(study: Study, rule: Staking = Staking()) -> pd.DataFrame:
    """For each outcome of each coming match: fair odds, the best price, its edge and a stake."""
    rows, found = _stakes(study, rule, study.matches.upcoming[study.panel.rows])
    listing = _listing(study, rows, found, np.ones((len(rows), 3)).nonzero())
    return listing.assign(algorithm=label_of(rule.algorithm))


def cautions(study: Study, rule: Staking = Staking()) -> list[str]:
    """What a bettor should know before reading `value`."""
    panel, found = study.panel, []
    if overdue := int(study.matches.overdue[panel.rows].sum()):
        found.append(
            f"{counted(overdue, 'match')} without a result {'was' if overdue == 1 else 'were'} due before today, so"
            " those prices can no longer be had. Load newer fixtures."
        )
    if models := listed([expert.label for expert in panel.experts if expert.kind == "model"]):
        found.append(
            f"The fair odds include {models}. A model that only disagrees with the market also shows edges, so check"
            " first that it adds something."
            if rule.with_models
            else f"The fair odds leave out {models}, and come from the bookmakers alone."
        )
    return found


@remembered
def flagged_quotes(study: Study, upcoming: bool = True) -> pd.DataFrame:
    """Quotes so far from the other bookmakers' that they are not offered as value."""
    panel = study.panel
    rows, experts = (panel.suspect & (study.matches.upcoming[panel.rows] == upcoming)[:, None]).nonzero()
    prices = panel.prices(rows)[np.arange(len(rows)), experts]
    return (
        panel.frame[["date", "home", "away"]]
        .take(rows)
        .assign(
            bookmaker=[panel.experts[k].label for k in experts],
            **{f"{name}_price": prices[:, x] for x, name in enumerate(OUTCOMES)},
        )
        .reset_index(drop=True)
    )


@remembered
def backtest(study: Study, rule: Staking = Staking()) -> Backtest:
    """The same rule on played matches. A day's stakes never depend on its results, whatever `reveal` is."""
    panel = study.panel
    rows, found = _stakes(study.with_settings(reveal="day"), rule, panel.outcomes >= 0)
    _, offers, stakes = found
    cells = stakes.nonzero()
    at, stake, net = rows[cells[0]], stakes[cells], offers.net[cells]
    profit = stake * (net * (panel.outcomes[at] == cells[1]) - 1)
    beats_close = net * panel.closing_consensus[at, cells[1]] - 1
    bets = _listing(study, rows, found, cells).assign(profit=profit, closing_value=beats_close)
    days = bets.groupby("date")[["profit"]].sum().cumsum().reset_index()
    days["drawdown"] = drawdown(days["profit"].to_numpy())
    gained = clustered(profit, panel.days[at], stake)
    closing_value = clustered(beats_close * stake, panel.days[at], stake)
    return Backtest(bets, days, gained, closing_value, _verdict(gained, rule) + _at_stale_prices(study, bets))


def _at_stale_prices(study: Study, bets: pd.DataFrame) -> str:
    months = bets["date"].to_numpy().astype("datetime64[M]").astype("datetime64[s]")
    stale = bets[["bookmaker"]].assign(month=months).merge(drift(study)[["bookmaker", "month"]].drop_duplicates())
    if stale.empty:
        return ""
    sources = listed(sorted(set(stale["bookmaker"])))
    return f" {len(stale):,} of the bets took prices from {sources} in months when the feed may have been stale."


def _verdict(gained: Estimate, rule: Staking) -> str:
    if not gained.matches:
        return f"With {label_of(rule.algorithm)}'s fair odds, no past price had an edge above {rule.min_edge:.1%}."
    result = (
        f"With {label_of(rule.algorithm)}'s fair odds, {counted(gained.matches, 'bet')} gave a yield of"
        f" {percent(gained.value)}"
    )
    # A handful of bets that all lose, or all win, has a narrow interval that means nothing.
    if gained.matches < 30 or math.isnan(gained.low):
        return f"{result}: too few to be told from luck."
    interval = f"(95% interval {percent(gained.low)} to {percent(gained.high)})"
    if not gained.measurable:
        return f"{result} {interval}, which cannot be told from luck."
    return f"{result} {interval}: a {'profit' if gained.value > 0 else 'loss'} that luck alone is unlikely to explain."
