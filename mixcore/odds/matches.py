"""The one value that passes from reading to everything else."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from mixcore.arrays import Bools, Floats, Ints
from mixcore.odds.bookmakers import Expert
from mixcore.odds.notices import Notice, counted

type PriceSet = Literal["early", "closing"]

RESULTS = ("H", "D", "A")
OUTCOMES = ("home", "draw", "away")
SIMULATED = "Simulated"  # how the name of every simulated league begins


@dataclass(frozen=True, eq=False, repr=False)
class Matches:
    """Matches in order of (date, league, home, away), with every usable quote.

    `frame` has date, kickoff, league (as given), competition (its full name), season, home, away,
    home_goals, away_goals, outcome (0, 1, 2, or −1 if not played) and has_closing (a source told closing
    prices from early ones). Prices are decimal, NaN where absent; a model's are 1/probability.
    """

    frame: pd.DataFrame
    experts: tuple[Expert, ...]
    early: Floats  # (match, expert, outcome)
    closing: Floats
    early_market: Floats  # (match, best and average, outcome)
    closing_market: Floats
    offered: tuple[int, ...]  # the rows of each expert in the files, usable or not
    notices: tuple[Notice, ...]

    def __len__(self) -> int:
        return len(self.frame)

    def __repr__(self) -> str:
        parts = {"match": len(self), "expert": len(self.experts), "notice": len(self.notices)}
        return f"<Matches: {', '.join(counted(count, noun) for noun, count in parts.items())}>"

    @cached_property
    def outcomes(self) -> Ints:
        return self.frame["outcome"].to_numpy(np.int64)

    @cached_property
    def is_model(self) -> Bools:
        return np.array([expert.kind == "model" for expert in self.experts], dtype=bool)

    @cached_property
    def quoted(self) -> dict[PriceSet, Bools]:
        """(match, expert) for each set of prices."""
        return {"early": ~np.isnan(self.early[..., 0]), "closing": ~np.isnan(self.closing[..., 0])}

    @cached_property
    def simulated(self) -> bool:
        return any(name.startswith(SIMULATED) for name in self.frame["competition"].cat.categories)

    @cached_property
    def upcoming(self) -> Bools:
        """Unplayed, and not overtaken by a later result in its competition, or by a month in any."""
        dates = self.frame["date"]
        played = dates.where(self.outcomes >= 0)
        latest = played.groupby(self.frame["competition"]).transform("max")
        overtaken = (dates < latest) | (dates < played.max() - pd.Timedelta(days=31))
        return np.asarray((self.outcomes < 0) & ~overtaken)

    @property
    def overdue(self) -> Bools:
        """Upcoming as far as the files know, but dated before today. A simulated league has no today."""
        past = self.frame["date"].to_numpy() < pd.Timestamp.today().normalize().to_datetime64()
        return np.asarray(self.upcoming & past & (not self.simulated))
