"""The data that a visitor can choose. Uploads live in that visitor's session and nowhere else."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from mixcore.odds.dates import DateOrder
from mixcore.odds.files import File
from mixcore.odds.read import read_odds
from mixcore.paths import SAMPLE
from mixcore.sources import store
from mixcore.study import Study

SIMULATED, DOWNLOADS, YOURS = "Simulated league", "Downloads", "Your files"
_ARRIVED = "arrived"


@dataclass(frozen=True)
class Recipe:
    """What to read, and how."""

    files: tuple[Path | File, ...]
    columns: tuple[tuple[str, tuple[str, ...]], ...] = ()
    dates: DateOrder | None = None

    @property
    def names(self) -> list[str]:
        return [file.name if isinstance(file, File) else str(file) for file in self.files]

    @property
    def flags(self) -> list[str]:
        mapping = [word for key, names in self.columns for word in ("--map", f"{key}={','.join(names)}")]
        return mapping + (["--dates", self.dates] if self.dates else [])

    def plus(self, files: Sequence[Path | File]) -> Recipe:
        """With these files, which replace any of the same name."""
        added = Recipe(tuple(files))
        kept = [file for file, name in zip(self.files, self.names, strict=True) if name not in added.names]
        return Recipe((*kept, *files), self.columns, self.dates)


@dataclass(frozen=True)
class Dataset:
    recipe: Recipe
    study: Study


def _read(recipe: Recipe, show_progress: bool = False) -> Dataset:
    bar = st.empty() if show_progress and len(recipe.files) > 20 else None
    matches = read_odds(
        [file.open() if isinstance(file, File) else file for file in recipe.files],
        columns=dict(recipe.columns),
        dates=recipe.dates,
        progress=(lambda share: bar.progress(share, "Reading files…")) if bar else None,
    )
    if bar:
        bar.empty()
    return Dataset(recipe, Study(matches))


@st.cache_resource(show_spinner=False)
def sample() -> Dataset:
    return _read(Recipe((SAMPLE,)))


@st.cache_resource(max_entries=1, show_spinner="Reading the downloaded files…")
def _downloads(signature: tuple[tuple[str, int], ...]) -> Dataset:
    return _read(Recipe(tuple(store.sources())))


def available() -> list[str]:
    """The first is the default."""
    return [DOWNLOADS] * bool(store.histories()) + [SIMULATED] + [YOURS] * (YOURS in st.session_state)


def current() -> Dataset:
    source = st.session_state.get("data")
    if source == YOURS and YOURS in st.session_state:
        return st.session_state[YOURS]  # type: ignore[no-any-return]
    return _downloads(store.signature()) if source == DOWNLOADS and store.histories() else sample()


def load(recipe: Recipe) -> None:
    """Make this the data in use. If it cannot be read, the error is raised and nothing changes."""
    arrived = _read(recipe, show_progress=True)
    st.session_state[YOURS] = _model_with_odds(current(), arrived) or arrived
    switch_to(YOURS)


def use_downloads() -> None:
    before = current()
    if _only_models(before) and (joined := _model_with_odds(before, _downloads(store.signature()))):
        st.session_state[YOURS] = joined
        switch_to(YOURS)
    else:
        switch_to(DOWNLOADS)


def _only_models(dataset: Dataset) -> bool:
    is_model = dataset.study.matches.is_model
    return bool(len(is_model) and is_model.all())


def _model_with_odds(before: Dataset, arrived: Dataset) -> Dataset | None:
    """A model is no use without the odds for its matches, so neither takes the other's place."""
    if _only_models(before) == _only_models(arrived) or before.study.matches.simulated:
        return None
    old, new = before.recipe, arrived.recipe
    if set(old.names) & set(new.names):
        return None
    joined = _read(Recipe(old.files + new.files, old.columns + new.columns, new.dates or old.dates))
    return joined if len(joined.study.matches) < len(before.study.matches) + len(arrived.study.matches) else None


def switch_to(source: str) -> None:
    """Takes effect at the next run, as the sidebar has been drawn by now."""
    st.session_state[_ARRIVED] = source


def arrival() -> str | None:
    return st.session_state.pop(_ARRIVED, None)  # type: ignore[no-any-return]
