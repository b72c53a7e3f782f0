"""What was read."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from mixcore.odds.notices import counted
from mixcore.questions.wording import listed
from mixcore.study import Study, remembered


@remembered
def coverage(study: Study) -> pd.DataFrame:
    """Each expert's usable quotes in the prices in use."""
    panel = study.panel
    quotes, dates = panel.present.sum(axis=0), panel.frame["date"]
    return pd.DataFrame(panel.experts, columns=["name", "kind", "label"]).assign(
        quotes=quotes,
        share=quotes / max(int(panel.chosen.sum()), 1),
        first=[dates[quoted].min() for quoted in panel.present.T],
        last=[dates[quoted].max() for quoted in panel.present.T],
    )


def summary(study: Study) -> dict[str, Any]:
    panel, frame = study.panel, study.matches.frame[study.panel.chosen]
    ends = [
        {"date": f"{match.date:%Y-%m-%d}", "home": match.home, "away": match.away}
        for match in frame.iloc[[0, -1] if len(frame) else []].itertuples()
    ] or [None, None]  # type: ignore[list-item]
    return {
        "matches": len(frame),
        "played": int((frame["outcome"] >= 0).sum()),
        "quotes": int(panel.present.sum()),
        "experts": coverage(study)[["name", "quotes", "label", "kind"]].to_dict("records"),
        "first": ends[0],
        "last": ends[1],
        "prices": prices_in_use(study),
        "simulated": study.matches.simulated,
        "notices": list(map(asdict, study.matches.notices)),
    }


@remembered
def prices_in_use(study: Study) -> str:
    if left_out := study.panel.only_in_other_prices:
        return f"{_price_sets(study)}, which leaves out {counted(left_out, 'match')} quoted only in the other set"
    return _price_sets(study)


def _price_sets(study: Study) -> str:
    panel = study.panel
    counts = panel.outcomes >= 0 if panel.rounds else np.ones(len(panel.rows), dtype=bool)
    closing = panel.frame["competition"][panel.at_close & counts].unique().tolist()
    if closing and (~panel.at_close & counts).any():
        return (
            f"closing prices for {listed(closing) if len(closing) < 4 else counted(len(closing), 'league')}, early for"
            " the rest"
        )
    sample = panel.rows[:: max(len(panel.rows) // 200, 1)]
    if np.array_equal(study.matches.early[sample], study.matches.closing[sample], equal_nan=True):
        return "prices as given"
    return "closing prices" if closing else "early prices"
