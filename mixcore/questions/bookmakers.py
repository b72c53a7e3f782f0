"""Which bookmaker is sharp?"""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
lazy from scipy.special import ndtri

from mixcore.arrays import Ints
from mixcore.evaluation import drift as drifting
from mixcore.evaluation.intervals import Estimate, clustered, paired
from mixcore.game.losses import score
from mixcore.odds.panel import Panel, Selection, find_experts
from mixcore.questions.wording import INFINITE, NOT_COMPARABLE, columns, listed, with_interval
from mixcore.study import Study, remembered

PRICE_BANDS = (1.5, 2, 2.75, 3.5, 5, 8)


def _bookmakers(panel: Panel) -> list[tuple[int, str]]:
    return [(place, expert.label) for place, expert in enumerate(panel.experts) if expert.kind != "model"]


def _months(panel: Panel) -> tuple[np.ndarray, Ints]:
    return np.unique(panel.frame["date"].to_numpy().astype("datetime64[M]"), return_inverse=True)


@remembered
def sharpness(study: Study) -> pd.DataFrame:
    """Each bookmaker's loss less the mean loss of the others on the matches that they shared, and its margin."""
    panel, game = study.panel, study.game
    counts = game.scored & ~panel.is_model
    ruined = counts & np.isinf(game.losses)
    finite = np.where(counts & ~ruined, game.losses, 0)
    quotes, total, ruins, margins = counts.sum(axis=1), finite.sum(axis=1), ruined.sum(axis=1), panel.margins
    rows = []
    for place, name in _bookmakers(panel):
        shared = np.flatnonzero(counts[:, place] & (quotes > 1))
        others = (total[shared] - finite[shared, place]) / (quotes[shared] - 1)
        others[ruins[shared] > ruined[shared, place]] = np.inf
        gap = paired(game.losses[shared, place], others, panel.days[shared])
        rows.append({"bookmaker": name} | columns(gap) | {"margin": margins[panel.present[:, place], place].mean()})
    table = pd.DataFrame(rows, columns=["bookmaker", "matches", "difference", "low", "high", "finding", "margin"])
    return table.sort_values("difference", ignore_index=True)


def sharpness_verdict(table: pd.DataFrame) -> str:
    """It names a bookmaker only if its lead survives Bonferroni's allowance for looking at all of them."""
    if table["low"].isna().all():
        if (table["finding"] == INFINITE).any():
            return f"The bookmakers {NOT_COMPARABLE}."
        return "Too few played matches have two bookmakers to say who is sharper."
    nobody = "No bookmaker is measurably sharper than the others on the matches that they share."
    ahead = table[table["finding"] == "better"]
    if ahead.empty:
        return nobody
    tried = int(table["low"].notna().sum())
    reach = (ahead["high"] - ahead["difference"]) * ndtri(0.025 / tried) / ndtri(0.025)
    sharp = ahead[ahead["difference"] + reach < 0]
    if sharp.empty:
        return f"{nobody} Among {tried} of them, the narrow lead of {listed([*ahead['bookmaker']])} can be chance."
    best = sharp.iloc[int(sharp["high"].argmin())]
    gap = Estimate(*best[["difference", "low", "high", "matches"]])
    return (
        f"{best['bookmaker']} has the clearest lead over the others on the matches that they share"
        f" ({with_interval(gap)}), even allowing for the {tried} that were compared."
    )


@remembered
def by_month(study: Study) -> pd.DataFrame:
    """Each bookmaker's share of the month's matches, and its mean margin."""
    panel, (months, month) = study.panel, _months(study.panel)
    tables = []
    for place, name in _bookmakers(panel):
        quoted = panel.present[:, place]
        quotes, margins = (
            np.bincount(month[quoted], values, len(months)) for values in (None, panel.margins[quoted, place])
        )
        with np.errstate(invalid="ignore"):
            tables.append(
                pd.DataFrame(
                    {
                        "bookmaker": name,
                        "month": months,
                        "quotes": quotes,
                        "coverage": quotes / np.bincount(month),
                        "margin": margins / quotes,
                    }
                )
            )
    return pd.concat(tables, ignore_index=True)


@remembered
def longshot_bias(study: Study, bookmaker: str | None = None) -> pd.DataFrame:
    """The return on a unit bet at every price in each band, for one bookmaker or all together."""
    panel = study.panel
    counts = study.game.scored & ~panel.is_model
    if bookmaker:
        counts = counts & (panel.columns == find_experts(study.matches.experts, (bookmaker,))[0])
    row, prices = counts.nonzero()[0], panel.prices()[counts]
    cells = (row[:, None] * (bands := len(PRICE_BANDS) + 1) + np.searchsorted(PRICE_BANDS, prices, "right")).ravel()
    profit = prices * (panel.outcomes[row, None] == np.arange(3)) - 1
    bets, profits = (
        np.bincount(cells, values, len(panel.rows) * bands).reshape(-1, bands).T.astype(float)
        for values in (None, profit.ravel())
    )
    names = [
        f"under {PRICE_BANDS[0]}",
        *(f"{low} to {high}" for low, high in pairwise(PRICE_BANDS)),
        f"{PRICE_BANDS[-1]} and over",
    ]
    rows = []
    for name, staked, won in zip(names, bets, profits, strict=True):
        if (used := staked > 0).any():
            rows.append((name, staked.sum(), *clustered(won[used], panel.days[used], staked[used])[:3]))
    return pd.DataFrame(rows, columns=["prices", "bets", "return", "low", "high"])


@remembered
def closing_against_early(study: Study) -> pd.DataFrame:
    """Each bookmaker's closing loss less its early loss, where it gave both."""
    panel = study.panel
    rows = np.flatnonzero(panel.frame["has_closing"].to_numpy() & (panel.outcomes >= 0))
    early, closing = (
        score(panel.probabilities(panel.prices(rows, of)), panel.outcomes[rows, None], study.settings.loss)
        for of in ("early", "closing")
    )
    found = [
        {"bookmaker": name} | columns(paired(closing[:, place], early[:, place], panel.days[rows]))
        for place, name in _bookmakers(panel)
    ]
    return pd.DataFrame([each for each in found if each["matches"]])


@remembered
def drift(study: Study) -> pd.DataFrame:
    """The months in which a chosen source stood much further from the market than in its own past.

    The past and the market are all that was loaded, whatever seasons and bookmakers are chosen.
    """
    table = study.answers.get((drift, study.settings.leagues), lambda: _all_drift(study))
    dates, names = study.panel.frame["date"], [expert.label for expert in study.panel.experts]
    shown = table["month"].between(dates.min() - pd.offsets.MonthBegin(), dates.max()) & table["bookmaker"].isin(names)
    return table[shown].reset_index(drop=True)


def _all_drift(study: Study) -> pd.DataFrame:
    found = []
    for prices in list(study.matches.quoted)[: 1 + study.matches.frame["has_closing"].any()]:
        selection = Selection(leagues=study.settings.leagues, prices=prices)
        in_use = (
            replace(study.settings.selection, prices=prices) == selection
            and (study.panel.at_close == (prices == "closing")).all()
        )
        panel = study.panel if in_use else Panel.of(study.matches, selection)
        if len(panel.rows):
            months, month = _months(panel)
            result = drifting.drift(panel.forecasts, panel.present & ~panel.is_model, month)
            found += [
                (panel.experts[k].label, months[m], prices, result.distance[m, k], result.ratio[m, k])
                for m, k in zip(*result.flagged.nonzero(), strict=True)
            ]
    table = pd.DataFrame(found, columns=["bookmaker", "month", "prices", "distance", "ratio"])
    return table.astype({"month": "datetime64[s]", "ratio": float}).sort_values(
        ["month", "bookmaker"], ignore_index=True
    )


def drift_warnings(study: Study) -> dict[str, str]:
    """A sentence for each source that drifted in the last year of the chosen matches."""
    table = drift(study)
    recent = table[table["month"] > study.panel.frame["date"].max() - pd.DateOffset(years=1)]
    warnings = {}
    for name, months in recent.groupby("bookmaker"):
        worst = months.iloc[int(months["ratio"].argmax())]
        span = dict.fromkeys(f"{month:%B %Y}" for month in (months["month"].min(), months["month"].max()))
        warnings[str(name)] = (
            f"{name} drifted from the market ({' to '.join(span)}): its {worst['prices']} prices were up to "
            f"{worst['ratio']:.1f} times as far from the others as in its own past. Its feed may be stale."
        )
    return warnings
