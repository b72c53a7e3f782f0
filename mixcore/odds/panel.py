"""The matches, experts and prices that a set of choices leaves, as the arrays of a game."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from mixcore.arrays import Bools, Floats, Ints
from mixcore.errors import require, require_choice
from mixcore.game.game import Context
from mixcore.odds.bookmakers import Expert, identity
from mixcore.odds.margins import MARGINS, Margin, book, remove_margin
from mixcore.odds.matches import Matches, PriceSet
from mixcore.odds.outliers import lone_quotes


@dataclass(frozen=True)
class Selection:
    """Empty tuples choose everything. `seasons` is the first and last year in which one may start."""

    margin: Margin = "power"
    prices: PriceSet | Literal["auto"] = "auto"
    experts: tuple[str, ...] = ()
    complete: bool = False
    leagues: tuple[str, ...] = ()
    seasons: tuple[int, int] | None = None
    screen: bool = False  # leave out quotes that stand far from all the others

    def __post_init__(self) -> None:
        require_choice("margin", self.margin, MARGINS)
        require_choice("prices", self.prices, ("auto", "early", "closing"))
        for name in ("experts", "leagues"):
            value = getattr(self, name) or ()
            object.__setattr__(self, name, (value,) if isinstance(value, str) else tuple(value))
        if self.seasons is not None:
            years = np.atleast_1d(self.seasons)
            require(
                years.dtype.kind in "iu" and years.shape in ((1,), (2,)) and years[0] <= years[-1],
                f"seasons must be a year, or the first and the last such as (2021, 2025), not {self.seasons!r}",
            )
            object.__setattr__(self, "seasons", (int(years[0]), int(years[-1])))


@dataclass(frozen=True, eq=False)
class Panel:
    matches: Matches
    selection: Selection
    chosen: Bools  # of all matches: those in the chosen leagues and seasons, quoted or not
    rows: Ints  # the chosen matches that have a quote
    columns: Ints  # the chosen experts that have one
    at_close: Bools  # for each row: whether it uses closing prices
    present: Bools

    @classmethod
    def of(cls, matches: Matches, selection: Selection) -> Panel:
        columns, chosen = find_experts(matches.experts, selection.experts), _chosen_matches(matches, selection)
        at_close = _uses_closing(matches, selection.prices, columns)
        present = np.where(at_close[:, None], matches.quoted["closing"], matches.quoted["early"])[:, columns]
        present &= chosen[:, None]
        quoting = present.any(axis=0)
        if selection.complete:
            chosen = chosen & present[:, quoting | bool(selection.experts)].all(axis=1)
        rows = np.flatnonzero(chosen & present.any(axis=1))
        quoting &= bool(len(rows))
        panel = cls(matches, selection, chosen, rows, columns[quoting], at_close[rows], present[rows][:, quoting])
        if not selection.screen:
            return panel
        present = panel.present & ~panel.suspect
        kept = present.any(axis=1)
        return cls(matches, selection, chosen, rows[kept], panel.columns, panel.at_close[kept], present[kept])

    @cached_property
    def frame(self) -> pd.DataFrame:
        return self.matches.frame.iloc[self.rows].reset_index(drop=True)

    @cached_property
    def experts(self) -> list[Expert]:
        return [self.matches.experts[column] for column in self.columns]

    @cached_property
    def is_model(self) -> Bools:
        return self.matches.is_model[self.columns]

    @cached_property
    def outcomes(self) -> Ints:
        return self.matches.outcomes[self.rows]

    @cached_property
    def days(self) -> Ints:
        return self.frame["date"].to_numpy().astype("datetime64[D]").astype(np.int64)

    @property
    def rounds(self) -> int:
        return int((self.outcomes >= 0).sum())

    def prices(self, rows: Ints | slice = slice(None), of: PriceSet | None = None) -> Floats:
        """(row, expert, outcome): the prices in use, or those of one set."""
        matches, wanted = self.matches, self.rows[rows]
        if of:
            return self._take(matches.early if of == "early" else matches.closing, wanted)
        prices, late = self._take(matches.early, wanted), self.at_close[rows]
        prices[late] = self._take(matches.closing, wanted[late])
        if self.selection.screen:
            prices[~self.present[rows]] = np.nan
        return prices

    def probabilities(self, prices: Floats) -> Floats:
        """A model's prices have no margin, so every method returns its own probabilities."""
        return remove_margin(prices, self.selection.margin, out=prices)

    @cached_property
    def forecasts(self) -> Floats:
        return self.probabilities(self.prices())

    @cached_property
    def suspect(self) -> Bools:
        """(row, expert): quotes that look stale or mistyped beside all that were loaded, chosen or not."""
        if not self.selection.experts:
            return self._lone(self.forecasts, slice(None), self.at_close)
        everyone = np.arange(len(self.matches.experts))
        return replace(self, selection=Selection(self.selection.margin), columns=everyone).suspect[:, self.columns]

    @cached_property
    def closing_consensus(self) -> Floats:
        """The bookmakers' mean closing forecast where the row uses early prices, without the lone quotes."""
        rows = np.flatnonzero(self.frame["has_closing"].to_numpy() & ~self.at_close)
        quotes = self.probabilities(self.prices(rows, "closing"))
        quotes[self.is_model | self._lone(quotes, rows, np.ones(len(rows), dtype=bool))] = np.nan
        total, consensus = np.nansum(quotes, axis=1), np.full((len(self.rows), 3), np.nan)
        with np.errstate(invalid="ignore"):
            consensus[rows] = total / total.sum(axis=1, keepdims=True)
        return consensus

    @cached_property
    def only_in_other_prices(self) -> int:
        """How many played matches are left out because their quotes are all in the set that is not in use."""
        left_out = self.chosen & (self.matches.outcomes >= 0)
        left_out[self.rows] = False
        columns = find_experts(self.matches.experts, self.selection.experts)
        early, closing = (quoted[left_out][:, columns] for quoted in self.matches.quoted.values())
        return int((early | closing).any(axis=1).sum())

    def context(self) -> Context:
        frame, market = self.frame, self._market(slice(None), self.at_close)
        prices, best = self.prices(), np.full((len(self.rows), 3), np.nan)
        for column in np.flatnonzero(~self.is_model):
            np.fmax(best, prices[:, column], out=best)
        return Context(
            league=np.asarray(frame["competition"].cat.codes, np.int64),
            teams=np.column_stack([frame[side].cat.codes.to_numpy(np.int64) for side in ("home", "away")]),
            day=self.days,
            market=remove_margin(np.concatenate([market, best[:, None]], axis=1)),
            goal_difference=(frame["home_goals"] - frame["away_goals"]).to_numpy(),
            closing=self.closing_consensus,
        )

    @cached_property
    def margins(self) -> Floats:
        return np.where(self.is_model, np.nan, book(self.prices()) - 1)

    def _market(self, rows: Ints | slice, at_close: Bools) -> Floats:
        matches, wanted = self.matches, self.rows[rows]
        return np.where(at_close[:, None, None], matches.closing_market[wanted], matches.early_market[wanted])

    def _lone(self, forecasts: Floats, rows: Ints | slice, at_close: Bools) -> Bools:
        average = remove_margin(self._market(rows, at_close)[:, 1], self.selection.margin)
        return lone_quotes(forecasts, ~np.isnan(forecasts[..., 0]) & ~self.is_model, average)

    def _take(self, prices: Floats, rows: Ints) -> Floats:
        prices = prices.take(rows, axis=0)
        return prices if len(self.columns) == prices.shape[1] else prices.take(self.columns, axis=1)


def find_experts(experts: tuple[Expert, ...] | list[Expert], names: tuple[str, ...]) -> Ints:
    """The places of these experts, by the file's name for them or their real one. No names means all."""
    if not names:
        return np.arange(len(experts))
    places = {identity(expert.name): place for place, expert in enumerate(experts)}
    places |= {name.casefold(): place for place, expert in enumerate(experts) for name in (expert.label, expert.name)}
    found = [places.get(name.casefold(), places.get(identity(name))) for name in names]
    for name, place in zip(names, found, strict=True):
        require(
            place is not None, f"no expert is named {name!r}; there are {', '.join(e.name for e in experts) or 'none'}"
        )
    return np.unique(np.array(found, dtype=np.int64))


def _chosen_matches(matches: Matches, selection: Selection) -> Bools:
    frame, chosen = matches.frame, np.full(len(matches), not selection.leagues)
    for league in selection.leagues:
        named = np.asarray((frame["competition"] == league) | (frame["league"] == league))
        require(named.any(), f"no league is named {league!r}; there are {', '.join(frame['league'].cat.categories)}")
        chosen |= named
    if selection.seasons:
        starts = np.array([int(season[:4]) for season in frame["season"].cat.categories])[frame["season"].cat.codes]
        chosen &= (starts >= selection.seasons[0]) & (starts <= selection.seasons[1])
    return chosen


def _uses_closing(matches: Matches, prices: str, columns: Ints) -> Bools:
    played, bookmakers = matches.outcomes >= 0, ~matches.is_model
    if prices == "auto":
        league = matches.frame["competition"].cat.codes.to_numpy()
        early, closing = (np.bincount(league, played & (quoted @ bookmakers)) for quoted in matches.quoted.values())
        # A few played fixtures with early prices must not cost a league its whole history of closing ones.
        at_close = (2 * early < closing)[league]
    else:
        at_close = np.full(len(matches), prices == "closing")
    waiting = np.flatnonzero(~played)
    has_early, has_closing = (quoted[waiting][:, columns] @ bookmakers[columns] for quoted in matches.quoted.values())
    at_close[waiting] = np.where(has_early == has_closing, at_close[waiting], has_closing)
    return np.asarray(at_close)
