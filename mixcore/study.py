"""Matches and settings in, results out: what the library, the command line and the pages all call."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, fields, replace
from functools import cached_property, wraps
from typing import Any, Concatenate, Literal

import numpy as np
import pandas as pd

from mixcore.arrays import Floats, Ints
from mixcore.catalogue import CATALOGUE, Spec, build, label_of
from mixcore.errors import MixcoreError, require, require_choice
from mixcore.game.game import Game
from mixcore.game.losses import LOSSES, Loss
from mixcore.game.run import Run, play
from mixcore.odds.matches import OUTCOMES, RESULTS, Matches
from mixcore.odds.panel import Panel, Selection


@dataclass(frozen=True)
class Settings(Selection):
    loss: Loss = "log"
    reveal: Literal["day", "match"] = "day"

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("loss", self.loss, LOSSES)
        require_choice("reveal", self.reveal, ("day", "match"))

    @property
    def selection(self) -> Selection:
        return Selection(**{field.name: getattr(self, field.name) for field in fields(Selection)})


class Recent:
    """The values that were used last."""

    def __init__(self, capacity: int) -> None:
        self._capacity, self._lock = capacity, threading.Lock()
        self._values: OrderedDict[Hashable, Any] = OrderedDict()

    def get[T](self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            if key in self._values:
                self._values.move_to_end(key)
                return self._values[key]  # type: ignore[no-any-return]
            self._trim(self._capacity - 1)  # first, so that the old and the new are never both in memory
        value = make()
        with self._lock:
            self._values[key] = value
            self._trim(self._capacity)
        return value

    def _trim(self, size: int) -> None:
        while len(self._values) > size:
            self._values.popitem(last=False)


class Study:
    """Matches under one choice of settings. Results are computed when asked for, and remembered.

    Takes `Settings`, or its fields as keywords: loss, margin, reveal, prices, experts, complete,
    leagues and seasons.
    """

    def __init__(self, matches: Matches, settings: Settings | None = None, **changes: Any) -> None:
        require(isinstance(matches, Matches), f"expected the matches from read_odds, not {type(matches).__name__}")
        self.matches, self.settings = matches, replace(settings or Settings(), **changes)
        # Panels and runs are as large as the data, so the more data, the fewer are kept.
        self._room = int(np.clip(3e6 // (len(matches) * max(len(matches.experts), 1)), 1, 6))
        self._panels, self.answers = Recent(self._room), Recent(256)

    def with_settings(self, **changes: Any) -> Study:
        """The same matches under other settings, sharing every result that does not depend on the change."""
        other = Study(self.matches, self.settings, **changes)
        other._panels, other.answers = self._panels, self.answers
        return other

    def aside(self, **changes: Any) -> Study:
        """The same for a passing question, whose arrays should not push this study's out of memory."""
        return Study(self.matches, self.settings, **changes)

    @cached_property
    def _bench(self) -> tuple[Panel, Recent, Recent]:
        selection = self.settings.selection
        return self._panels.get(
            selection, lambda: (Panel.of(self.matches, selection), Recent(4), Recent(10 * self._room))
        )

    def let_go(self) -> None:
        """Stop holding these settings' arrays, so that they are freed as soon as others take their place."""
        vars(self).pop("_bench", None)

    @property
    def panel(self) -> Panel:
        return self._bench[0]

    def require_forecasts(self) -> None:
        """Raise the reason, if there is nothing to forecast from."""
        if not self.matches.experts:
            causes = "".join(f". {notice}" for notice in self.matches.notices[:1])
            raise MixcoreError(f"there are no usable odds or probabilities to forecast from{causes}")
        require(len(self.panel.rows), "no match has a usable quote with these settings")

    @property
    def game(self) -> Game:
        self.require_forecasts()
        (panel, games, _), loss = self._bench, self.settings.loss
        game = games.get(loss, lambda: Game.of(panel.forecasts, panel.outcomes, loss, panel.days, panel.context))
        if self.settings.reveal == "day":
            return game
        return games.get((loss, "match"), lambda: game.revealed(np.arange(len(panel.rows))))

    def run(self, algorithm: Spec = "meta-aa") -> Run:
        built, game = build(algorithm), self.game
        return self._bench[2].get((built, game), lambda: play(built, game))

    def place_of(self, forecaster: Spec) -> int | None:
        """An expert's column, by its name or label. An algorithm's name always means the algorithm."""
        if not isinstance(forecaster, str) or forecaster in CATALOGUE:
            return None
        spellings = ((expert.name.casefold(), expert.label.casefold()) for expert in self.panel.experts)
        return next((place for place, names in enumerate(spellings) if forecaster.casefold() in names), None)

    def label_of(self, forecaster: Spec) -> str:
        place = self.place_of(forecaster)
        return label_of(forecaster) if place is None else self.panel.experts[place].label

    def forecasts(self, forecaster: Spec) -> Floats:
        """(T, 3) from an algorithm, or from an expert by its name or label; NaN where that is absent."""
        place = self.place_of(forecaster)
        return self.run(forecaster).forecasts if place is None else self.panel.forecasts[:, place]

    def predictions(self, algorithm: Spec = "meta-aa", rows: Ints | slice = slice(None)) -> pd.DataFrame:
        """One row for each match with a usable quote: its probabilities, fair odds and result."""
        frame, p = self.panel.frame.iloc[rows], self.run(algorithm).forecasts[rows]
        with np.errstate(divide="ignore"):
            return frame[["date", "league", "home", "away"]].assign(
                result=pd.Categorical.from_codes(self.panel.outcomes[rows] + 1, pd.Index(["", *RESULTS])),
                **{f"p_{name}": p[:, x] for x, name in enumerate(OUTCOMES)},
                **{f"fair_{name}": 1 / p[:, x] for x, name in enumerate(OUTCOMES)},
                prices=pd.Categorical.from_codes(self.panel.at_close[rows].astype(int), pd.Index(["early", "closing"])),
            )


def remembered[**P, R](question: Callable[Concatenate[Study, P], R]) -> Callable[Concatenate[Study | Matches, P], R]:
    """Let a function of a study take bare matches too, and keep its answer for the same settings."""

    @wraps(question)
    def ask(data: Study | Matches, /, *args: P.args, **kwargs: P.kwargs) -> R:
        study = data if isinstance(data, Study) else Study(data)
        given = (tuple(value) if isinstance(value, list) else value for value in (*args, *kwargs.values()))
        answer = study.answers.get(
            (question, study.settings, *kwargs, *given), lambda: question(study, *args, **kwargs)
        )
        # A caller who edits a frame must not edit the remembered one.
        return answer.copy(deep=False) if isinstance(answer, pd.DataFrame) else answer

    return ask


def predict(matches: Matches, algorithm: Spec = "meta-aa", **settings: Any) -> pd.DataFrame:
    """A forecast for every match with a usable quote, from results before its day."""
    return Study(matches, **settings).predictions(algorithm)
