"""A run's regret to any comparator, with the bound that holds against that one."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from mixcore.arrays import Bools, Floats
from mixcore.errors import require_choice
from mixcore.evaluation.oracles import Oracle, best_expert, best_mixture, best_recurring, best_switching
from mixcore.game.algorithm import Algorithm, NoBound
from mixcore.game.run import Curve, Run, cumulative_gap

type OracleKind = Literal["expert", "mixture", "switching", "recurring", "own"]


class Hindsight(NamedTuple):
    """An oracle to measure against. "own" is the one that each algorithm's theorem speaks of."""

    kind: OracleKind
    switches: int | None = 5
    experts: int = 2


def to_losses(
    run: Run, losses: Floats, bound: Callable[[], Floats | float] | None = None, counted: Bools | None = None
) -> Curve:
    """Regret to a comparator with these losses. `bound` gives its match-by-match bound or raises NoBound."""
    rounds = (run.game.played if counted is None else counted)[:, None]
    regret = cumulative_gap(run.losses, losses[:, None], rounds)[:, 0]
    try:
        if bound is None:
            raise NoBound("no theorem covers this comparator")
        return Curve(regret, run.with_delay(np.reshape(bound(), (-1, 1)), rounds)[:, 0])
    except NoBound as reason:
        return Curve(regret, None, str(reason))


def to_oracle(run: Run, algorithm: Algorithm, hindsight: Hindsight) -> tuple[Curve, str]:
    """The curve and the comparator's name. `algorithm` is the one asked for, of which the run may be a preset."""
    require_choice("oracle", hindsight.kind, ("expert", "mixture", "switching", "recurring", "own"))
    kind = algorithm.competes_with if hindsight.kind == "own" else hindsight.kind
    if kind == "rival":
        try:
            rival = run.algorithm.rival(run)
        except NoBound as reason:
            return to_oracle(run, algorithm, Hindsight("expert"))[0]._replace(
                bound=None, why_no_bound=str(reason)
            ), "the best expert"
        return to_losses(run, rival.losses, lambda: rival.bound), rival.label
    if kind == "expert":
        return run.against(best_expert(run).path), "the best expert"  # type: ignore[arg-type]
    if kind == "mixture":
        return to_losses(run, best_mixture(run).losses), "the best constant mixture"
    limit = "any number of" if hindsight.switches is None else f"at most {hindsight.switches}"
    if kind == "switching":
        return _to_path(run, best_switching(run, hindsight.switches)), f"the best sequence with {limit} switches"
    oracle = best_recurring(
        run, len(run.losses) if hindsight.switches is None else hindsight.switches, hindsight.experts
    )
    found = "" if oracle.exact else " that a greedy search found"
    return _to_path(run, oracle), f"the best sequence{found} with {limit} switches among {hindsight.experts} experts"


def _to_path(run: Run, oracle: Oracle) -> Curve:
    path = np.asarray(oracle.path)
    quoted = run.game.scored[np.arange(len(path)), path]
    return to_losses(run, oracle.losses, lambda: run.algorithm.path_bound(run, path), quoted)
