"""How each row's match ended, from its goals, its score or its result."""

import numpy as np
from numpy.typing import NDArray

from mixcore.arrays import Floats, Ints
from mixcore.errors import require
from mixcore.odds import values
from mixcore.odds.cells import Cells
from mixcore.odds.layout import WINNER_FIRST, Layout
from mixcore.odds.notices import Log
from mixcore.odds.synonyms import UNFINISHED
from mixcore.odds.words import squash

type Texts = NDArray[np.object_]

_FORMS = "use H/D/A, 1/X/2, goals or a score"
_OTHER_CODES = {"0", "0.0", "-1", "-1.0", "3", "3.0", "w", "l", "win", "loss", "lose"}
_TELLING = 30  # matches without one away win that show the winner to be listed first


def side_named(cells: Cells, column: int, home: Texts, away: Texts) -> Ints:
    """0, 1 or 2 for a cell that names a team of its row or says home, draw or away; otherwise negative."""
    side = cells.parse(column, lambda text: values.result(text)[0], np.int64)
    if (unknown := side == values.UNKNOWN_RESULT).any():
        named = cells.parse(column, squash, object)[unknown]
        at_home, visiting = (named == np.array(list(map(squash, team[unknown])), object) for team in (home, away))
        side[unknown] = np.select([at_home, visiting], [0, 2], values.UNKNOWN_RESULT)
    return side


def read_results(cells: Cells, layout: Layout, home: Texts, away: Texts, log: Log) -> tuple[Ints, Floats]:
    """Outcomes, and (2, rows) goals."""
    roles = layout.roles
    goals = np.array([cells.parse(roles.get(role), values.goals, float) for role in ("home_goals", "away_goals")])
    lead = goals[0] - np.where(goals[1] == values.UNREADABLE, np.nan, goals[1])
    known = np.isfinite(lead)
    unread, void = ~known & ~(np.isnan(goals[0]) & np.isnan(goals[1])), np.zeros(len(cells), dtype=bool)
    goals[:, ~known] = np.nan
    outcome = np.where(known, 1 - np.sign(lead), values.NO_RESULT).astype(np.int64)
    for column in (roles[role] for role in ("score", "result") if role in roles):
        stated = side_named(cells, column, home, away)
        unknown = stated == values.UNKNOWN_RESULT
        if unknown.any() and (codes := _OTHER_CODES & {text.strip().lower() for text in cells.distinct(column)[0]}):
            coded = f"the column {layout.header[column]} codes results with {min(codes)}"
            require((outcome >= 0).any(), f"{coded}, which can mean several things; {_FORMS}")
            continue
        void |= (stated >= 0) & (outcome >= 0) & (stated != outcome)
        unread |= unknown
        outcome = np.where(stated >= 0, stated, outcome)
        if not known.all():
            goals = np.where(np.isnan(goals), cells.parse(column, values.result, float)[:, 1:].T, goals)
    log.count(cells.lines[void], "result", "at odds with the goals, treated as unplayed")
    if unread.any():
        # Where each selection says whether it won, that will give the result.
        lost = unread & (outcome < 0) & ("won" not in roles)
        log.count(cells.lines[lost], "unreadable result", f"treated as unplayed; {_FORMS}")
        log.count(cells.lines[unread & (outcome >= 0)], "row", "with unreadable goals or result; the other is used")
    if "status" in roles:
        unfinished = cells.parse(roles["status"], lambda text: squash(text) in UNFINISHED, bool) & (outcome >= 0)
        log.count(cells.lines[unfinished], "score", "not marked as final after 90 minutes, treated as unplayed")
        void |= unfinished
    outcome[void], goals[:, void] = values.NO_RESULT, np.nan
    if not (outcome == 2).any():
        wins = len(set(zip(home[outcome == 0], away[outcome == 0], strict=True)))
        require(wins < _TELLING, f"the second team never wins: {WINNER_FIRST}")
    return outcome, goals
