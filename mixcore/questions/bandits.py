"""Football as two bandit games."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from mixcore.arrays import Bools, Ints
from mixcore.bandits.algorithms import MetaExp4
from mixcore.bandits.game import BanditGame, BanditRun, full_information, repeat
from mixcore.catalogue import BANDITS, build_bandit
from mixcore.errors import MixcoreError, require, require_choice
from mixcore.game.losses import score
from mixcore.odds.matches import OUTCOMES
from mixcore.odds.notices import counted
from mixcore.questions.wording import listed
from mixcore.study import Study, remembered

type GameName = Literal["follow-one-bookmaker", "pick-a-result"]

GAMES: tuple[GameName, ...] = ("follow-one-bookmaker", "pick-a-result")
FULL_INFORMATION = "ewa"


class Football(NamedTuple):
    game: BanditGame
    arms: list[str]
    note: str


def football(study: Study, name: GameName) -> Football:
    require_choice("game", name, GAMES)
    panel, scored, average = study.panel, study.game.scored, study.run("mean").forecasts
    require(panel.rounds, "bandits need played matches")
    contexts = {"favourite": average.argmax(axis=1), "league": panel.frame["competition"].cat.codes.to_numpy()}
    if name == "pick-a-result":
        rows = np.flatnonzero(study.game.played)
        # A bookmaker who gave no quote advises as the others do.
        advice = np.where(scored[rows, :, None], panel.forecasts[rows], average[rows, None])
        losses, arms, note = 1 - np.eye(3)[panel.outcomes[rows]], list(OUTCOMES), f"{counted(len(rows), 'match')}."
    else:
        kept = np.flatnonzero(scored.any(axis=0)) if study.settings.experts else _overlapping(scored)
        require(len(kept) > 1, "following one bookmaker needs at least two to choose from")
        rows, arms = np.flatnonzero(scored[:, kept].all(axis=1)), [panel.experts[k].label for k in kept]
        require(len(rows), "no played match was quoted by all the chosen bookmakers; choose fewer")
        losses, advice = score(panel.forecasts[rows][:, kept], panel.outcomes[rows, None], "brier") / 2, None
        who = (
            "every chosen bookmaker"
            if len(kept) == scored.any(axis=0).sum()
            else f"{listed(arms)} (no match has all the bookmakers)"
        )
        note = f"{len(rows):,} of {counted(panel.rounds, 'played match')} are left: those quoted by {who}."
    return Football(BanditGame.of(losses, advice, {key: labels[rows] for key, labels in contexts.items()}), arms, note)


def _overlapping(scored: Bools) -> Ints:
    """Everyone, if they share a match; otherwise the widest quoters, for as long as half the matches remain."""
    if scored[:, everyone := np.flatnonzero(scored.any(axis=0))].all(axis=1).any():
        return everyone
    kept: list[int] = []
    shared = scored.any(axis=1)
    for expert in np.argsort(-scored.sum(axis=0), kind="stable"):
        if (left := shared & scored[:, expert]).sum() >= (len(scored) / 2 if len(kept) > 1 else 1):
            kept, shared = [*kept, expert], left
    return np.sort(kept)


def play_all(game: BanditGame, algorithms: Sequence[str], repeats: int, seed: int) -> dict[str, BanditRun]:
    """Each algorithm's run, without the record of every pull."""
    runs = (
        full_information(game) if each == FULL_INFORMATION else repeat(build_bandit(each), game, repeats, seed)
        for each in algorithms
    )
    return {each: run.summary() for each, run in zip(algorithms, runs, strict=True)}


def trust(game: BanditGame, run: BanditRun) -> str:
    """Which context a run of meta-Exp4 with its usual learners came to prefer."""
    shares = dict(zip((*MetaExp4().learners(game), "uniform"), np.asarray(run.trust), strict=True))
    return (
        "meta-Exp4's final weight on each context:"
        f" {', '.join(f'{name} {share:.0%}' for name, share in shares.items())}."
    )


def table(runs: dict[str, BanditRun]) -> pd.DataFrame:
    rows = []
    for name, run in runs.items():
        low, high = np.percentile(run.regret[:, -1], [5, 95])
        bound = math.nan if run.bound is None else run.bound[-1]
        rows.append((name, run.mean_regret, low, high, bound, run.bound_kind, run.comparator, run.mean_loss))
    return pd.DataFrame(
        rows, columns=["algorithm", "regret", "p5", "p95", "bound", "bound_kind", "against", "mean_loss"]
    )


@remembered
def bandit_results(
    study: Study, algorithms: Sequence[str] = tuple(BANDITS), repeats: int = 100, seed: int = 0
) -> pd.DataFrame:
    """Mean regret and its bound in both games. `attrs["notes"]` says which matches each used, or why none."""
    picking = football(study, "pick-a-result")
    games, notes = {}, {}
    try:
        games[GAMES[0]] = football(study, GAMES[0])
    except MixcoreError as reason:
        notes[GAMES[0]] = f"Not played: {reason}."
    games[GAMES[1]] = picking
    tables = []
    for name, (game, _, note) in games.items():
        found = table(play_all(game, [*algorithms, *[FULL_INFORMATION] * (name == GAMES[0])], repeats, seed))
        found.insert(0, "game", name)
        tables.append(found.assign(rounds=len(game.losses)))
        notes[name] = note
    results = pd.concat(tables, ignore_index=True)
    results.attrs["notes"] = notes
    return results
