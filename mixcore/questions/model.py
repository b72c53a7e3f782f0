"""Does my model add anything?"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from mixcore.catalogue import Spec, label_of
from mixcore.errors import require
from mixcore.evaluation.intervals import Estimate, paired
from mixcore.game.losses import score
from mixcore.odds.panel import find_experts
from mixcore.questions.curves import weights
from mixcore.questions.differences import describe
from mixcore.questions.wording import columns
from mixcore.study import Study, remembered

# AA looks for the one best expert. A model can help without being that, so a rule that mixes is the fair judge.
JUDGE = "mlpol"


class ModelVerdict(NamedTuple):
    model: str
    headline: str
    alone: Estimate  # the model's loss less the market's
    added: Estimate  # the aggregate's loss with the model less without it
    sentences: tuple[str, str]
    weight: pd.Series
    rows: dict[str, int]

    @property
    def table(self) -> pd.DataFrame:
        comparisons = {
            "Model alone against the market": self.alone,
            "Aggregate with the model against without": self.added,
        }
        return pd.DataFrame([{"comparison": name} | columns(gap) for name, gap in comparisons.items()])


@remembered
def model_verdict(study: Study, model: str | None = None, algorithm: Spec = JUDGE) -> ModelVerdict:
    """A model against the aggregate of the chosen bookmakers, alone and as one more expert."""
    matches, loss = study.matches, study.settings.loss
    require(model or matches.is_model.any(), "none of the files has a model's probabilities")
    column = int(find_experts(matches.experts, (model,))[0] if model else matches.is_model.argmax())
    name, _, label = matches.experts[column]
    bookmakers = tuple(expert.name for expert in study.panel.experts if expert.kind != "model" and expert.name != name)
    require(bookmakers, "there are no bookmakers' odds to compare the model with")
    # Both learn from every match, or the model would be credited with the rows that `complete` drops.
    market, joint = (study.aside(experts=each, complete=False) for each in (bookmakers, (*bookmakers, name)))
    place = joint.place_of(name)
    require(place is not None, f"{label} has no forecast for the chosen matches")
    quoted = np.flatnonzero(joint.panel.present[:, place] & study.panel.chosen[joint.panel.rows])
    _, in_market, among_quoted = np.intersect1d(market.panel.rows, joint.panel.rows[quoted], return_indices=True)
    shared = quoted[among_quoted]
    require(len(shared), f"none of {label}'s matches has odds: check that its dates and teams are those of the odds")
    outcomes, days = joint.panel.outcomes[shared], joint.panel.days[shared]
    require((outcomes >= 0).any(), f"none of {label}'s matches has a result yet, so it cannot be judged")
    without = score(market.run(algorithm).forecasts[in_market], outcomes, loss)
    alone = paired(score(joint.forecasts(name)[shared], outcomes, loss), without, days)
    added = paired(score(joint.run(algorithm).forecasts[shared], outcomes, loss), without, days)
    read = int(matches.quoted["early"][:, column].sum())
    rows = {
        "used": alone.matches,
        "unreadable, repeated or unmatched": matches.offered[column] - read,
        "outside the chosen matches": read - len(quoted),
        "without odds": len(quoted) - len(shared),
        "not played yet": len(shared) - alone.matches,
    }
    if added.measurable:
        headline = f"Yes: {label} adds to the market." if added.value < 0 else f"No: {label} makes the aggregate worse."
    else:
        headline = f"Not measurably: on these matches there is no sign that {label} adds to the market."
    judge = label_of(algorithm)
    sentences = (
        describe(alone, label, "the market", loss),
        describe(added, f"{judge} with it", f"{judge} without it", loss),
    )
    return ModelVerdict(label, headline, alone, added, sentences, weights(joint, algorithm)[label], rows)
