"""Every algorithm by name. The command line, the pages, the docs' index and the generic tests read this."""

import ast
from dataclasses import fields
from typing import Any, NamedTuple

from mixcore.algorithms.aggregating import AA, AGAA, GAA
from mixcore.algorithms.counting import KT
from mixcore.algorithms.exponential import EWA, Mean
from mixcore.algorithms.gradient import BOA, MLpol
from mixcore.algorithms.meta import MetaAA
from mixcore.algorithms.mixtures import EWOO
from mixcore.algorithms.tracking import MPP, FixedShare, MarkovHedge, VariableShare
from mixcore.bandits.algorithms import (
    KLUCB,
    UCB,
    Exp3,
    Exp3IX,
    Exp3P,
    Exp4,
    MetaExp4,
    PhiExp3,
    PhiExp4,
    Thompson,
    TsallisINF,
)
from mixcore.bandits.game import Bandit
from mixcore.blend.blend import Blend
from mixcore.errors import require, require_choice
from mixcore.game.algorithm import Algorithm


class Entry(NamedTuple):
    build: type[Any]
    label: str
    purpose: str
    description: str

    @property
    def parameters(self) -> dict[str, Any]:
        return {parameter.name: parameter.default for parameter in fields(self.build)}


MAIN, BEST, CHANGING, MIXING, OTHER = PURPOSES = (
    "The main four",
    "Follow the best bookmaker",
    "Track a changing best",
    "Find the best mixture",
    "Go beyond the odds",
)
CATALOGUE = {
    "aa": Entry(AA, "AA", MAIN, "Never trails the best bookmaker by more than a small constant."),
    "agaa": Entry(AGAA, "AGAA", MAIN, "AA that forgives a bad spell, and can then beat the best bookmaker."),
    "meta-aa": Entry(MetaAA, "meta-AA", MAIN, "Follows whichever of AA and AGAA is doing better."),
    "mean": Entry(Mean, "Plain average", MAIN, "The average of the bookmakers: the baseline to beat."),
    "gaa": Entry(GAA, "GAA", BEST, "AA with Tsallis' entropy: slower to write a bookmaker off."),
    "ewa": Entry(EWA, "EWA", BEST, "The textbook weighted average, for when the forecast must be one."),
    "fixed-share": Entry(FixedShare, "Fixed Share", CHANGING, "For when the best bookmaker changes now and then."),
    "variable-share": Entry(VariableShare, "Variable Share", CHANGING, "For a leader that stays until it errs."),
    "markov-hedge": Entry(MarkovHedge, "Markov-Hedge", CHANGING, "For when you know how the lead tends to pass."),
    "mpp": Entry(MPP, "MPP", CHANGING, "For when the lead passes back and forth among a few."),
    "ewoo": Entry(EWOO, "EWOO", MIXING, "For when a fixed mixture of bookmakers beats each alone."),
    "mlpol": Entry(MLpol, "MLpol", MIXING, "Finds a good mixture fast, with nothing to tune."),
    "boa": Entry(BOA, "BOA", MIXING, "Like MLpol, with smoother weights."),
    "blend": Entry(Blend, "Blend", OTHER, "Corrects what all bookmakers get wrong. Best on years of data."),
    "kt": Entry(KT, "KT", OTHER, "Counts past results and ignores the odds: shows what the odds are worth."),
}
DEFAULTS = ("aa", "agaa", "meta-aa", "mean")

HOSTILE, ADVISED, STEADY = "Any losses", "With advice or contexts", "Steady losses"
BANDITS = {
    "exp3": Entry(Exp3, "Exp3", HOSTILE, "Good on average against any losses, with a heavy tail."),
    "exp3-p": Entry(Exp3P, "Exp3.P", HOSTILE, "Explores more, for a bound that holds with high probability."),
    "exp3-ix": Entry(Exp3IX, "Exp3-IX", HOSTILE, "The same kind of bound without forced exploration."),
    "tsallis-inf": Entry(TsallisINF, "Tsallis-INF", HOSTILE, "Near the best on both steady and hostile losses."),
    "exp4": Entry(Exp4, "Exp4", ADVISED, "Competes with the best expert instead of the best arm."),
    "phi-exp3": Entry(PhiExp3, "Φ-Exp3", ADVISED, "For when the best arm depends on a context."),
    "phi-exp4": Entry(PhiExp4, "Φ-Exp4", ADVISED, "For when the best expert depends on a context."),
    "meta-exp4": Entry(MetaExp4, "meta-Exp4", ADVISED, "For when you do not know which context matters."),
    "ucb": Entry(UCB, "UCB", STEADY, "Optimism about little-tried arms. It can be exploited."),
    "kl-ucb": Entry(KLUCB, "KL-UCB", STEADY, "UCB with tighter confidence limits."),
    "thompson": Entry(Thompson, "Thompson", STEADY, "Pulls each arm as often as it is likely to be the best."),
}

type Spec = str | Algorithm


def build(spec: Spec) -> Algorithm:
    """An algorithm from `name` or `name:parameter=value,…`.

    >>> build("fixed-share:alpha=0.001")
    FixedShare(alpha=0.001, eta=None, prior='equal')
    """
    if isinstance(spec, Algorithm):
        return spec
    return _from_text(spec, CATALOGUE)  # type: ignore[no-any-return]


def build_bandit(spec: str) -> Bandit:
    return _from_text(spec, BANDITS)  # type: ignore[no-any-return]


def _from_text(spec: str, catalogue: dict[str, Entry]) -> Any:
    name, _, rest = str(spec).strip().partition(":")
    require_choice("algorithm", name := name.lower(), catalogue)
    entry, given = catalogue[name], {}
    for setting in _split(rest):
        key, equals, value = (part.strip() for part in setting.partition("="))
        require(
            equals and key in entry.parameters,
            f"{name} takes {', '.join(f'{key}=…' for key in entry.parameters) or 'no parameters'}, not {setting!r}",
        )
        if key in ("algorithms", "inputs", "contexts"):
            items = [item.strip() for item in _split(value.removeprefix("[").removesuffix("]"))]
            given[key] = tuple(map(build, items) if key == "algorithms" else items)
        else:
            given[key] = _value(value)
    return entry.build(**given)


def name_of(spec: Spec) -> str:
    if isinstance(spec, str):
        return spec
    name, entry = next(((n, e) for n, e in CATALOGUE.items() if type(spec) is e.build), (type(spec).__name__, None))
    changed = [
        f"{key}={getattr(spec, key)}"
        for key, usual in (entry.parameters if entry else {}).items()
        if getattr(spec, key) != usual
    ]
    return f"{name}:{','.join(changed)}" if changed else name


def label_of(spec: Spec) -> str:
    name, _, settings = name_of(spec).partition(":")
    label = entry.label if (entry := (CATALOGUE | BANDITS).get(name.lower())) else name
    return f"{label} ({settings})" if settings else label


def _split(text: str) -> list[str]:
    """At the commas that are outside brackets."""
    parts, depth = [""], 0
    for letter in text:
        depth += (letter in "[(") - (letter in "])")
        if letter == "," and not depth:
            parts.append("")
        else:
            parts[-1] += letter
    return [part for part in parts if part.strip()]


def _value(text: str) -> Any:
    try:
        return text if "{" in text else ast.literal_eval(text)
    except ValueError, SyntaxError, TypeError:
        return text
