"""What each team's earlier matches say. Row t sees only played rows before `known[t]`."""

import numpy as np

from mixcore.arrays import Bools, Floats, Ints
from mixcore.jit import kernel

_SETTLED = 4  # matches after which a team's rating is trusted
_GAIN = 0.25  # how far one match's prices move a settled rating


@kernel
def running_means(
    teams: Ints, played: Bools, known: Ints, signals: Floats, half_lives: Floats, signs: Floats
) -> Floats:
    """(T, S): the home team's running mean of each signal, plus `sign` times the away team's.

    A signal is from the home team's side, so the away team records it times `sign`. NaN teaches nothing.
    """
    T, S = signals.shape
    means, out, rates = np.zeros((teams.max() + 1, S)), np.empty((T, S)), 1 - 0.5 ** (1 / half_lives)
    seen = 0
    for t in range(T):
        for past in range(seen, known[t]):
            home, away = means[teams[past, 0]], means[teams[past, 1]]
            for s in range(S):
                if played[past] and np.isfinite(signals[past, s]):
                    home[s] += rates[s] * (signals[past, s] - home[s])
                    away[s] += rates[s] * (signs[s] * signals[past, s] - away[s])
        seen = known[t]
        for s in range(S):
            out[t, s] = means[teams[t, 0], s] + signs[s] * means[teams[t, 1], s]
    return out


@kernel
def rating_gaps(teams: Ints, league: Ints, day: Ints, played: Bools, known: Ints, now: Floats, final: Floats) -> Floats:
    """How much stronger the home side looks from both teams' earlier prices than from this match's.

    Ratings and each league's home advantage are fitted to `final`, the log odds at which earlier matches
    closed. A rating starts afresh after a summer break or a change of league.
    """
    count = teams.max() + 1
    rating, matches, last_day, last_league = np.zeros(count), np.zeros(count), np.zeros(count), np.full(count, -1)
    advantage, league_matches = np.zeros(league.max() + 1), np.zeros(league.max() + 1)
    out, seen = np.zeros(len(now)), 0
    for t in range(len(now)):
        for past in range(seen, known[t]):
            if not played[past]:
                continue
            where = league[past]
            surprise = final[past] - (rating[teams[past, 0]] - rating[teams[past, 1]] + advantage[where])
            league_matches[where] += 1
            advantage[where] += surprise * max(1 / league_matches[where], 0.005)
            for side in range(2):
                team = teams[past, side]
                current = last_league[team] == where and day[past] - last_day[team] <= 60
                matches[team] = matches[team] + 1 if current else 1
                rating[team] += (1 - 2 * side) * surprise * max(_GAIN, 0.5 / np.sqrt(matches[team]))
                last_day[team], last_league[team] = day[past], where
        seen = known[t]
        trusted = True
        for team in teams[t]:
            trusted &= matches[team] >= _SETTLED and last_league[team] == league[t] and day[t] - last_day[team] <= 60
        if trusted:
            out[t] = rating[teams[t, 0]] - rating[teams[t, 1]] + advantage[league[t]] - now[t]
    return out
