"""One sentence for every term, and the heading and format of every column."""

from typing import Any

from streamlit.column_config import DateColumn, NumberColumn, ProgressColumn, TextColumn

from mixcore.charts.style import OUTCOME_COLOURS

HELP = {
    "data": "The simulated sample, the files that you uploaded, or those that you downloaded on the Data page.",
    "leagues": "The algorithms learn one set of weights over all the chosen leagues.",
    "seasons": "Learning starts afresh at the first chosen season.",
    "experts": "The bookmakers and models whose forecasts are combined.",
    "loss": "The penalty for a forecast once the result is in, which the algorithms learn from and the tables report.",
    "brier": "Brier loss is the squared distance between a forecast and what happened, from 0 to 2.",
    "log": "Log loss is minus the logarithm of the probability that was given to what happened.",
    "rps": "The ranked probability score is like Brier loss, but counts a draw as nearer to a win than a defeat is.",
    "margin method": "How the bookmaker's cut is taken out of its prices to leave probabilities.",
    "margin": "The bookmaker's cut: how far its implied probabilities sum above 100%.",
    "prices": (
        "Early prices are collected days ahead and closing ones at kick-off; Auto uses early ones where a league has"
        " them."
    ),
    "reveal": "By day, no match is forecast from another on the same day; by match is the papers' game.",
    "complete": "Keeps only the matches that every chosen bookmaker quoted.",
    "algorithm": "The rule that combines the bookmakers' forecasts, learning from past results whom to trust.",
    "regret": "Regret is how much more loss an algorithm has run up than its comparator; below zero, it is ahead.",
    "against": "What regret is measured against; an oracle is the best of its kind in hindsight.",
    "switches": "How often the oracle may change the bookmaker that it follows.",
    "bound": "The most regret that the algorithm's theorem allows, plus any measured cost of learning by day.",
    "difference": "Loss a match less the comparator's on the same matches, so below zero is better.",
    "interval": "An end of the 95% interval, which allows for matches on one day moving together.",
    "finding": "A difference is measurable when its 95% interval leaves out zero.",
    "weight": "The share of the forecast that comes from this bookmaker or model.",
    "fair odds": "The price at which a bet would break even if the forecast is right: 1 over the probability.",
    "edge": "The expected profit on a unit stake at the best price, after commission, if the forecast is right.",
    "kelly": "The Kelly stake grows money fastest if the forecast is exactly right; a fraction of it is safer.",
    "commission": "The share of winnings that an exchange keeps.",
    "bankroll": "The fixed sum that stakes are shares of.",
    "yield": "Profit divided by the total staked.",
    "drawdown": "The furthest that profit fell below an earlier peak.",
    "closing value": "What the bets were worth by the closing prices: a faster test of an edge than profit is.",
    "miscalibration": "The loss that could be removed by relabelling the probabilities, so lower is better.",
    "discrimination": "The loss saved by telling matches apart, so higher is better.",
    "uncertainty": "The loss of always forecasting the overall frequencies.",
    "quotes": "A quote is one bookmaker's three prices for one match.",
    "repeats": "How many times each algorithm plays, each time with other random choices.",
    "seed": "The same seed gives the same result.",
    "context": "What the Φ versions keep a separate learner for.",
}


def _number(label: str, pattern: str, term: str = "") -> Any:
    return NumberColumn(label, format=pattern, help=HELP.get(term))


def share(label: str, term: str = "") -> Any:
    return NumberColumn(label, format="percent", step=0.001, help=HELP.get(term))


COLUMNS: dict[str, Any] = {
    **{name: DateColumn(name.title(), format="D MMM YYYY") for name in ("date", "first", "last")},
    "month": DateColumn("Month", format="MMM YYYY"),
    **{
        f"p_{name}": ProgressColumn(
            name.title(), format="percent", step=0.001, min_value=0, max_value=1, color=colour, width=100
        )
        for name, colour in OUTCOME_COLOURS.items()
    },
    **{f"fair_{name}": _number(f"Fair {name}", "%.2f", "fair odds") for name in OUTCOME_COLOURS},
    **{f"{name}_price": _number(f"{name.title()} price", "%.2f") for name in OUTCOME_COLOURS},
    "home": TextColumn("Home team"),
    "away": TextColumn("Away team"),
    "difference": _number("Difference", "%+.5f", "difference"),
    "low": _number("95% from", "%+.5f", "interval"),
    "high": _number("to", "%+.5f", "interval"),
    "flag": TextColumn(
        "Flag", help="A quote far from the other bookmakers' may be stale or mistyped; the Value page leaves it out."
    ),
    "finding": TextColumn("Finding", help=HELP["finding"]),
    "brier": _number("Brier", "%.5f", "brier"),
    "log": _number("Log loss", "%.5f", "log"),
    "rps": _number("RPS", "%.5f", "rps"),
    **{name: _number(name.title(), "%.5f", name) for name in ("miscalibration", "discrimination", "uncertainty")},
    **{name: _number(name.title(), "localized", name) for name in ("matches", "quotes", "bets", "rows")},
    **{
        name: share(name.replace("_", " ").capitalize(), name.replace("_", " "))
        for name in (
            "margin",
            "weight",
            "edge",
            "probability",
            "forecast",
            "observed",
            "return",
            "closing_value",
            "coverage",
        )
    },
    "share": share("Coverage"),
    "fair_odds": _number("Fair odds", "%.2f", "fair odds"),
    "best_price": _number("Best price", "%.2f"),
    "stake": _number("Stake", "%.2f", "kelly"),
    "profit": _number("Profit", "%+.2f"),
    "regret": _number("Mean regret", "%.2f", "regret"),
    "p5": _number("5th percentile", "%.2f"),
    "p95": _number("95th", "%.2f"),
    "bound": _number("Bound", "%.1f", "bound"),
    "mean_loss": _number("Loss a round", "%.4f"),
}
SHARE_INTERVAL = {"low": share("95% from"), "high": share("to")}
