"""The dashboard's questions, with the same numbers."""

from typing import Annotated

from typer import Option

from mixcore.cli.options import Algorithm, Job, Json, names, on_files
from mixcore.cli.output import emit
lazy import mixcore.questions.bookmakers as sources
lazy import mixcore.questions.differences as differences
lazy import mixcore.questions.value as betting
lazy from mixcore.catalogue import BANDITS
lazy from mixcore.questions.bandits import bandit_results
lazy from mixcore.questions.calibration import brier_split, calibration_verdict, reliability
lazy from mixcore.questions.model import model_verdict
lazy from mixcore.questions.wording import columns

Forecaster = Annotated[str, Option("--forecaster", "--algorithm", help="An algorithm, or an expert by name.")]


@on_files
def difference(
    job: Job,
    forecaster: Forecaster = "meta-aa",
    baseline: Annotated[str, Option(help="What to compare it with.")] = "mean",
    as_json: Json = False,
) -> None:
    """Is the difference between two forecasters real? By league, season and margin method too."""
    study, pair = job.study, (forecaster, baseline)
    gap, margins = differences.difference(study, *pair), differences.by_margin(study, *pair)
    emit(
        as_json,
        verdict=differences.describe(gap, *map(study.label_of, pair), study.settings.loss),  # type: ignore[call-arg]
        overall=columns(gap) | {"matches_to_tell": gap.matches_to_tell},
        by_league=differences.split(study, *pair, "league"),
        by_season=differences.split(study, *pair, "season"),
        by_margin=margins,
        survives=differences.survival(margins),
    )


@on_files
def calibration(job: Job, forecaster: Forecaster = "meta-aa", as_json: Json = False) -> None:
    """Are the probabilities calibrated?"""
    bins = reliability(job.study, forecaster)
    emit(as_json, verdict=calibration_verdict(bins), brier_split=brier_split(job.study, forecaster), reliability=bins)


@on_files
def bookmakers(job: Job, as_json: Json = False) -> None:
    """Which bookmaker is sharp, and has any drifted?"""
    study, table = job.study, sources.sharpness(job.study)
    emit(
        as_json,
        verdict=sources.sharpness_verdict(table),
        warnings=list(sources.drift_warnings(study).values()),
        sharpness=table,
        longshot_bias=sources.longshot_bias(study),
        closing_against_early=sources.closing_against_early(study),
        **({"drift": sources.drift(study), "by_month": sources.by_month(study)} if as_json else {}),
    )


@on_files
def model(
    job: Job,
    name: Annotated[str | None, Option("--model", help="Which model, if there are several.")] = None,
    algorithm: Algorithm = "mlpol",
    as_json: Json = False,
) -> None:
    """Does a model add anything? Give its probabilities beside the odds."""
    found = model_verdict(job.study, name, algorithm)
    weight = {"mean": float(found.weight.mean()), "last": float(found.weight.iloc[-1])}
    emit(
        as_json,
        verdict=found.headline,
        findings=found.sentences,
        comparisons=found.table,
        weight=weight,
        rows=found.rows,
    )


@on_files
def value(
    job: Job,
    algorithm: Algorithm = "meta-aa",
    mine: Annotated[str, Option("--bookmakers", help="Those that you can bet with. [default: all]")] = "",
    commission: Annotated[float, Option(help="The exchanges' share of winnings.")] = 0.05,
    kelly: Annotated[float, Option(help="The fraction of the Kelly stake.")] = 0.25,
    min_edge: Annotated[float, Option(help="The edge below which nothing is staked.")] = 0.02,
    bankroll: Annotated[float, Option(help="What stakes are shares of.")] = 100,
    with_models: Annotated[bool, Option("--with-models", help="Let your models inform the fair odds.")] = False,
    as_json: Json = False,
) -> None:
    """What are the coming matches' prices worth, and how did the same rule do in the past?"""
    rule = betting.Staking(algorithm, tuple(names(mine)), commission, kelly, min_edge, bankroll, with_models)
    past = betting.backtest(job.study, rule)
    emit(
        as_json,
        warnings=[*sources.drift_warnings(job.study).values(), *betting.cautions(job.study, rule)],
        coming=betting.value(job.study, rule),
        flagged=betting.flagged_quotes(job.study),
        backtest=past.figures,
        verdict=past.verdict,
        caveat=betting.CAVEAT,
    )


@on_files
def bandits(
    job: Job,
    algorithms: Annotated[
        list[str] | None, Option("--algorithm", help="A bandit from `mixcore algorithms`. [default: all]")
    ] = None,
    repeats: Annotated[int, Option(help="Seeded repeats of each.")] = 100,
    seed: int = 0,
    as_json: Json = False,
) -> None:
    """Play both football games in which only the chosen arm's loss is seen."""
    results = bandit_results(job.study, tuple(algorithms or BANDITS), repeats, seed)
    emit(as_json, results=results, notes=results.attrs["notes"])
