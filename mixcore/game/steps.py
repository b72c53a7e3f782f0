"""The parts of one round that every kernel shares."""

import math
from typing import NamedTuple

from mixcore.arrays import Bools, Floats, Ints
from mixcore.jit import step

# A living expert's weight never rounds to 0, however far it trails: exp(-690) is still a normal float.
LOG_FLOOR = -690.0
FLOOR = math.exp(LOG_FLOOR)


class Board(NamedTuple):
    """A game as kernels see it, with the rule that turns weights into a forecast."""

    advice: Floats
    present: Bools
    outcomes: Ints
    losses: Floats
    brier: bool
    gains: Floats  # exp(−rate × loss) of each expert under each outcome; the advice itself for the mean
    rate: float  # 0 forecasts the weighted mean


@step
def loss_of(p: Floats, outcome: int, brier: bool) -> float:
    if not brier:
        return -math.log(p[outcome]) if p[outcome] > 0 else math.inf
    total = 0.0
    for x in range(len(p)):
        miss = p[x] - (x == outcome)
        total += miss * miss
    return total


@step
def normalise(w: Floats) -> None:
    """Scale to sum 1. All zeros become equal shares."""
    total = 0.0
    for k in range(len(w)):
        total += w[k]
    scale = 1 / total if total > 0 else 0.0
    for k in range(len(w)):
        w[k] = w[k] * scale if total > 0 else 1 / len(w)


@step
def project(v: Floats) -> None:
    """Replace v by the nearest point of the simplex (Michelot's method)."""
    total, least = 0.0, math.inf
    for x in range(len(v)):
        total += v[x]
        least = min(least, v[x])
    level, kept = (total - 1) / len(v), len(v)
    while least <= level:
        total, above = 0.0, 0
        for x in range(len(v)):
            if v[x] > level:
                total += v[x]
                above += 1
        if above >= kept:
            break
        level, kept = (total - 1) / above, above
    for x in range(len(v)):
        v[x] = max(v[x] - level, 0.0)


@step
def substitute(g: Floats, brier: bool) -> None:
    """Replace the generalised prediction G by a forecast whose loss is at most G under every outcome."""
    if brier:
        for x in range(len(g)):
            g[x] *= -0.5
        project(g)
    else:
        for x in range(len(g)):
            g[x] = math.exp(-g[x])
        normalise(g)


@step
def mix_gains(board: Board, t: int, w: Floats, out: Floats) -> None:
    """Σ w × gain for each outcome. An absent expert must have weight 0."""
    if len(out) == 3:
        # Football's three sums stay in registers, which halves the cost of the hottest loop.
        home = draw = away = 0.0
        for k in range(len(w)):
            if w[k] > 0:
                home += w[k] * board.gains[t, k, 0]
                draw += w[k] * board.gains[t, k, 1]
                away += w[k] * board.gains[t, k, 2]
        out[0], out[1], out[2] = home, draw, away
        return
    for x in range(len(out)):
        out[x] = 0.0
        for k in range(len(w)):
            out[x] += w[k] * board.gains[t, k, x] if w[k] > 0 else 0.0


@step
def forecast(board: Board, t: int, w: Floats, p: Floats) -> None:
    """Write round t's forecast into p. The weights need not sum to 1."""
    mix_gains(board, t, w, p)
    if board.rate == 0:
        normalise(p)
        return
    scale = -1 / board.rate
    for x in range(len(p)):
        p[x] = scale * math.log(p[x])
    substitute(p, board.brier)


@step
def behind_leader(log_w: Floats, present: Bools, out: Floats) -> None:
    """Log weights relative to the best expert present. If all present have weight 0, they count equally."""
    top = -math.inf
    for k in range(len(out)):
        top = max(top, log_w[k] if present[k] else -math.inf)
    for k in range(len(out)):
        if not present[k] or log_w[k] == -math.inf:
            out[k] = 0.0 if present[k] and top == -math.inf else -math.inf
        else:
            out[k] = max(log_w[k] - top, LOG_FLOOR)


@step
def weigh_logs(log_w: Floats, present: Bools, w: Floats) -> None:
    behind_leader(log_w, present, w)
    for k in range(len(w)):
        w[k] = math.exp(w[k]) if present[k] else 0.0


@step
def weigh(weights: Floats, present: Bools, w: Floats) -> None:
    """The weights of those present, summing to 1. If all have weight 0, they count equally."""
    total = 0.0
    for k in range(len(w)):
        w[k] = weights[k] if present[k] else 0.0
        total += w[k]
    if total == 0:
        for k in range(len(w)):
            w[k] = present[k]
    normalise(w)


@step
def anyone_absent(present: Bools) -> bool:
    count = 0
    for k in range(len(present)):
        count += present[k]
    return count < len(present)


@step
def charge(board: Board, t: int, own: float, charged: Floats) -> None:
    """Each expert's loss in round t. The absent pay the learner's own, or nothing if that is infinite."""
    stand_in = own if own < math.inf else 0.0
    for k in range(len(charged)):
        charged[k] = board.losses[t, k] if board.present[t, k] else stand_in


@step
def correct(charged: Floats, totals: Floats, share: float, given: Floats, t: int) -> None:
    """AGAA's step: add v to the charge. It is −share × each expert's total loss, plus row t of `given` if any."""
    for k in range(len(charged)):
        totals[k] += charged[k]
        charged[k] -= share * totals[k] if totals[k] < math.inf else 0.0
    for k in range(len(charged) if len(given) else 0):
        charged[k] += given[t, k]
