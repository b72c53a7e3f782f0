"""Is that difference real? Every comparison is paired, on the matches that both forecasters covered."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd

from mixcore.arrays import Floats
from mixcore.catalogue import DEFAULTS, Spec, build, label_of, name_of
from mixcore.errors import require_choice
from mixcore.evaluation.intervals import Estimate, paired
from mixcore.game.losses import SCORES, score
from mixcore.odds.margins import MARGINS
from mixcore.odds.notices import counted
from mixcore.questions.wording import LOSS_NAMES, NOT_COMPARABLE, about, columns, listed, with_interval
from mixcore.study import Study, remembered


def losses_of(study: Study, forecaster: Spec) -> Floats:
    return score(study.forecasts(forecaster), study.panel.outcomes, study.settings.loss)


@remembered
def difference(study: Study, forecaster: Spec = "meta-aa", baseline: Spec = "mean") -> Estimate:
    """Loss a match, less the baseline's, with a 95% interval clustered by match day. Lower is better."""
    return paired(losses_of(study, forecaster), losses_of(study, baseline), study.panel.days)


@remembered
def totals(study: Study, algorithms: Sequence[Spec] = DEFAULTS) -> pd.DataFrame:
    """Total loss, regret to the best expert and its bound, and the difference from the plain average."""
    rows = []
    for algorithm in algorithms:
        run, gap = study.run(algorithm), difference(study, algorithm)
        regret, bound, _ = run.to_best
        rows.append(
            {
                "algorithm": name_of(algorithm),
                "loss": study.settings.loss,
                "total": run.total,
                "regret": regret[-1],
                "max_regret": regret[run.game.played].max() if study.panel.rounds else 0.0,
                "bound": bound[-1] if bound is not None and math.isfinite(bound[-1]) else math.nan,
                "difference": gap.value,
                "low": gap.low,
                "high": gap.high,
                **_mean_scores(run.forecasts, study.panel.outcomes),
            }
        )
    return pd.DataFrame(rows)


@remembered
def standings(study: Study, algorithms: Sequence[Spec] = DEFAULTS) -> pd.DataFrame:
    """Algorithms and experts, in order of their difference from the plain average on their own matches."""
    outcomes = study.panel.outcomes
    rows = [
        {"forecaster": label_of(each), "kind": "algorithm"}
        | columns(difference(study, each))
        | _mean_scores(study.run(each).forecasts, outcomes)
        for each in algorithms
    ]
    table = pd.concat([pd.DataFrame(rows), _expert_standings(study)], ignore_index=True)
    table.loc[(table["forecaster"] == label_of("mean")) & (table["kind"] == "algorithm"), "finding"] = "the baseline"
    return table.sort_values("difference", kind="stable", ignore_index=True)


@remembered
def _expert_standings(study: Study) -> pd.DataFrame:
    panel, game, average, rows = study.panel, study.game, study.run("mean").losses, []
    for place, expert in enumerate(panel.experts):
        if (own := np.flatnonzero(game.scored[:, place])).size:
            gap = paired(game.losses[own, place], average[own], panel.days[own])
            scores = _mean_scores(panel.forecasts[own, place], panel.outcomes[own])
            rows.append({"forecaster": expert.label, "kind": expert.kind} | columns(gap) | scores)
    return pd.DataFrame(rows)


def _mean_scores(forecasts: Floats, outcomes: np.ndarray) -> dict[str, float]:
    played = outcomes >= 0
    return {
        rule: float(score(forecasts, outcomes, rule)[played].mean()) if played.any() else math.nan for rule in SCORES
    }


@remembered
def verdict(study: Study, algorithms: Sequence[Spec] = DEFAULTS) -> str:
    """One sentence on these algorithms against the plain average."""
    if not study.panel.rounds:
        return "No match has a result yet, so there are forecasts but nothing to compare."
    over, loss = f"Over {counted(study.panel.rounds, 'match')}", LOSS_NAMES[study.settings.loss]
    if study.game.scored.sum(axis=1).max() == 1:
        return (
            f"{over} there is only one quote a match, so there is nothing to combine: add bookmakers to see the"
            " algorithms differ."
        )
    gaps = {label_of(each): difference(study, each) for each in algorithms if build(each) != build("mean")}
    if not gaps:
        return "Choose an algorithm to compare with the plain average."
    if ruined := [name for name, gap in gaps.items() if gap.infinite]:
        return f"{over}, {listed([*ruined, 'the plain average'])} {NOT_COMPARABLE}."
    clear = {name: gap for name, gap in gaps.items() if gap.measurable}
    if not clear:
        name = label_of("meta-aa") if label_of("meta-aa") in gaps else next(iter(gaps))
        return (
            f"{over} there is no measurable difference in {loss} between {listed([*gaps, 'the plain average'])} "
            f"({name}: {with_interval(gaps[name])}){_to_tell(gaps[name])}."
        )
    parts = [
        f"{name} did measurably {'better' if gap.value < 0 else 'worse'} than the plain average in {loss}"
        f" ({with_interval(gap)})"
        for name, gap in sorted(clear.items(), key=lambda item: item[1].value)
    ]
    if unclear := [name for name in gaps if name not in clear]:
        parts.append(f"for {listed(unclear)} there is no measurable difference")
    return f"{over}, {'; '.join(parts)}."


def describe(gap: Estimate, name: str, baseline: str, loss: str) -> str:
    """One comparison as a sentence."""
    if not gap.matches:
        return f"{name} and {baseline} have no played match in common."
    name, baseline = ("the plain average" if each == label_of("mean") else each for each in (name, baseline))
    over = f"Over {counted(gap.matches, 'match')}"
    if gap.infinite:
        return f"{over}, {name} and {baseline} {NOT_COMPARABLE}."
    if gap.measurable:
        return (
            f"{over}, {name} did measurably {'better' if gap.value < 0 else 'worse'} than {baseline} in"
            f" {LOSS_NAMES[loss]} ({with_interval(gap)})."
        )
    return (
        f"{over} there is no measurable difference in {LOSS_NAMES[loss]} between {name} and {baseline}"
        f" ({with_interval(gap)}){_to_tell(gap)}."
    )


def _to_tell(gap: Estimate) -> str:
    return (
        f"; a gap this small would take {about(gap.matches_to_tell)} matches to tell"
        if gap.matches_to_tell < math.inf
        else ""
    )


@remembered
def split(
    study: Study, forecaster: Spec = "meta-aa", baseline: Spec = "mean", by: Literal["league", "season"] = "league"
) -> pd.DataFrame:
    """The difference within each league or season, from the one run over all of them."""
    require_choice("by", by, ("league", "season"))
    own, other, days = losses_of(study, forecaster), losses_of(study, baseline), study.panel.days
    groups = study.panel.frame.groupby("competition" if by == "league" else "season").indices
    table = pd.DataFrame(
        [{by: name} | columns(paired(own[rows], other[rows], days[rows])) for name, rows in sorted(groups.items())]
    )
    return table[table["matches"] > 0].reset_index(drop=True)


@remembered
def by_margin(study: Study, forecaster: Spec = "meta-aa", baseline: Spec = "mean") -> pd.DataFrame:
    """The difference under every way of removing the bookmakers' margin."""
    studies = (study if margin == study.settings.margin else study.aside(margin=margin) for margin in MARGINS)
    return pd.DataFrame(
        [{"margin": each.settings.margin} | columns(difference(each, forecaster, baseline)) for each in studies]
    )


def survival(table: pd.DataFrame) -> str:
    """Whether the finding in `by_margin`'s table is the same throughout."""
    if table["finding"].nunique() == 1:
        return f"The verdict survives every margin method: {table['finding'].iloc[0]}."
    parts = [
        f"{finding} under {listed(rows['margin'].tolist())}" for finding, rows in table.groupby("finding", sort=False)
    ]
    return f"The verdict depends on the margin method: {'; '.join(parts)}."
