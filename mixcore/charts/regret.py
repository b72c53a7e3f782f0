"""Cumulative regret, drawn so that neither the bound nor the lines' closeness hides anything."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mixcore.catalogue import DEFAULTS, Spec, label_of
from mixcore.charts.style import Figure, Trace, algorithm_line, figure, line, titled
from mixcore.game.losses import Loss
from mixcore.odds.matches import Matches
from mixcore.questions.curves import Comparator, Regrets, regrets
from mixcore.questions.wording import listed
from mixcore.study import Study
from mixcore.text import markup

_FLATTENS = 2.2  # a bound that would stretch the axis this many times gets a strip of its own


def regret_figure(
    data: Matches | Study,
    loss: Loss | None = None,
    algorithms: Sequence[Spec] = DEFAULTS,
    against: Comparator = None,
    **settings: Any,
) -> Figure:
    """Cumulative regret with its bound. `against` is an expert, an algorithm or a `Hindsight` oracle."""
    study = (data if isinstance(data, Study) else Study(data)).with_settings(
        **settings, **({"loss": loss} if loss else {})
    )
    return regret(regrets(study, algorithms, against))


def regret(found: Regrets, gaps: bool = True) -> Figure:
    x, dated = found.x, found.x.dtype.kind == "M"
    bounds = {
        name: curve.bound
        for name, curve in found.curves.items()
        if curve.bound is not None and np.isfinite(curve.bound).any()
    }
    lines = [curve.regret for curve in found.curves.values()]
    strip = bool(bounds) and _span([*lines, *bounds.values()]) > _FLATTENS * _span(lines)
    learners = [name for name in found.curves if name != label_of("mean")]
    gaps = gaps and len(learners) > 1

    def trace(name: str, y: np.ndarray, **more: Any) -> Trace:
        return line(x, y, name, algorithm_line(name), legendgroup=markup(name), hovertemplate="%{y:.4f}") | more

    # The average goes underneath, where it cannot hide the learners.
    order = sorted(enumerate(found.curves), key=lambda item: item[1] in learners)
    traces = [trace(name, found.curves[name].regret, legendrank=rank + 1) for rank, name in order]
    for name, bound in bounds.items():
        dashed = algorithm_line(name) | {"width": 1.3, "dash": "dash"}
        traces.append(
            trace(name, bound, line=dashed, showlegend=False, yaxis="y2" if strip else "y")
            | {"name": f"{markup(name)} bound"}
        )
    if gaps:
        with np.errstate(invalid="ignore"):
            traces += [
                trace(
                    name,
                    found.losses[name] - found.losses[learners[0]],
                    showlegend=False,
                    yaxis="y3",
                    hovertemplate="%{y:+.5f}",
                )
                for name in learners
            ]
    axes = {
        "xaxis": {"type": "date", "hoverformat": "%e %b %Y"} if dated else titled("Round"),
        "yaxis": titled("Regret", domain=[0.3 if gaps else 0, 0.82 if strip else 1], zeroline=True),
    }
    if strip:
        axes["yaxis2"] = titled("Bound", domain=[0.87, 1], nticks=3)
    if gaps:
        axes["yaxis3"] = titled(
            f"Gap to {markup(learners[0].partition(' (')[0])}", domain=[0, 0.23], nticks=4, exponentformat="none"
        )
        axes["xaxis"]["anchor"] = "y3"
    return figure(traces, 500 if gaps else 400, showlegend=True, **axes)


def caption(found: Regrets) -> str:
    """What the lines are measured against, and why any has no bound."""
    comparators = _grouped(found.comparators)
    text = (
        "Regret to "
        + "; ".join(name + f" ({listed(who)})" * (len(comparators) > 1) for name, who in comparators.items())
        + "."
    )
    if any(curve.bound is not None for curve in found.curves.values()):
        text += (
            " Dashed: the theorem's bound"
            + " plus the measured cost of waiting for each day's results" * (found.x.dtype.kind == "M")
            + "."
        )
    if broken := [
        name for name, curve in found.curves.items() if curve.bound is not None and np.isinf(curve.bound).any()
    ]:
        text += f" For {listed(broken)} it is drawn only while the comparator has quoted every match."
    reasons = _grouped({name: curve.why_no_bound for name, curve in found.curves.items() if curve.bound is None})
    return text + "".join(f" No bound for {listed(who)}: {reason}." for reason, who in reasons.items())


def _grouped(values: dict[str, str]) -> dict[str, list[str]]:
    return {value: [name for name in values if values[name] == value] for value in values.values()}


def _span(lines: list[np.ndarray]) -> float:
    finite = [each[np.isfinite(each)] for each in lines]
    return float(max(each.max(initial=0) for each in finite) - min(each.min(initial=0) for each in finite))
