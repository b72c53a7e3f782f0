"""The bandit recursions. Each reads `losses[t, arm]` for its chosen arm and no other."""

import math
from typing import NamedTuple

import numpy as np

from mixcore.arrays import Floats, Ints
from mixcore.game.steps import normalise
from mixcore.jit import kernel, step


class Tuning(NamedTuple):
    rate: float
    anytime: bool = False  # the rate is divided by √(visits to the class)
    exploration: float = 0.0
    implicit: float = 0.0  # added to p in the estimate
    on_gains: bool = False
    bonus: float = 0.0  # added to every arm's gain


@step
def _softmin(totals: Floats, rate: float, w: Floats) -> None:
    least = totals[0]
    for i in range(len(w)):
        least = min(least, totals[i])
    for i in range(len(w)):
        w[i] = math.exp(rate * (least - totals[i]))
    normalise(w)


@step
def _follow(advice: Floats, w: Floats, p: Floats) -> None:
    for a in range(len(p)):
        p[a] = 0.0
        for m in range(len(w)):
            p[a] += w[m] * advice[m, a]


@step
def _draw(p: Floats, exploration: float, u: float) -> int:
    """Mix exploration into p, and pick the arm at which its running sum passes u."""
    arm, total = 0, 0.0
    for a in range(len(p)):
        p[a] += exploration * (1 / len(p) - p[a])
        arm = a if total <= u and p[a] > 0 else arm
        total += p[a]
    return arm


@step
def _estimate(tuning: Tuning, loss: float, chance: float) -> float:
    """The chosen arm's importance-weighted loss; a gain counts as a negative loss."""
    return (loss - tuning.on_gains) / (chance + tuning.implicit)


@kernel
def exponential(
    losses: Floats, advice: Floats, classes: Ints, recalled: int, tuning: Tuning, u: Floats
) -> tuple[Ints, Ints]:
    """Exp3, or Exp4 if there is advice, with one learner per class. Returns the arms and each round's visit number.

    `recalled` is the number of classes that the last arms make: A to the power of the memory.
    """
    T, A = losses.shape
    M = advice.shape[1] if len(advice) else A
    totals = np.zeros(((classes.max() + 1) * recalled, M))
    seen, w, p = np.zeros(len(totals), np.int64), np.empty(M), np.empty(A)
    arms, visits, history = np.empty(T, np.int64), np.empty(T, np.int64), 0
    for t in range(T):
        c = classes[t] * recalled + history
        seen[c] += 1
        _softmin(
            totals[c], tuning.rate / math.sqrt(seen[c]) if tuning.anytime else tuning.rate, w if len(advice) else p
        )
        row = min(t, len(advice) - 1)  # advice that never changes has one row
        if len(advice):
            _follow(advice[row], w, p)
        arm = _draw(p, tuning.exploration, u[t])
        estimate = _estimate(tuning, losses[t, arm], p[arm])
        if len(advice):
            for m in range(M):
                totals[c, m] += advice[row, m, arm] * estimate
        else:
            totals[c, arm] += estimate
        if tuning.bonus:
            for a in range(A):
                totals[c, a] -= tuning.bonus / p[a]
        arms[t], visits[t] = arm, seen[c]
        if recalled > 1:
            history = (history * A + arm) % recalled
    return arms, visits


@kernel
def mastered(
    losses: Floats, classes: Ints, recalled: Ints, rate: float, master: Tuning, u: Floats
) -> tuple[Ints, Floats]:
    """Exp4 over anytime Φ-Exp3 learners, one a column of `classes`, who all learn from the master's arm."""
    (T, A), B = losses.shape, len(recalled)
    totals = np.zeros((B, max([(classes[:, b].max() + 1) * recalled[b] for b in range(B)]), A))
    seen, history, now = np.zeros(totals.shape[:2]), np.zeros(B, np.int64), np.zeros(B, np.int64)
    advice, regrets, w, p = np.full((B + 1, A), 1 / A), np.zeros(B + 1), np.empty(B + 1), np.empty(A)
    arms, plain = np.empty(T, np.int64), Tuning(rate, True, 0.0, 0.0, False, 0.0)
    for t in range(T):
        for b in range(B):
            now[b] = classes[t, b] * recalled[b] + history[b]
            seen[b, now[b]] += 1
            _softmin(totals[b, now[b]], rate / math.sqrt(seen[b, now[b]]), advice[b])
        _softmin(regrets, master.rate, w)
        _follow(advice, w, p)
        arms[t] = arm = _draw(p, master.exploration, u[t])
        for b in range(B + 1):
            regrets[b] += advice[b, arm] * _estimate(master, losses[t, arm], p[arm])
        for b in range(B):
            totals[b, now[b], arm] += _estimate(plain, losses[t, arm], p[arm])
            if recalled[b] > 1:
                history[b] = (history[b] * A + arm) % recalled[b]
    return arms, w


@kernel
def tsallis(losses: Floats, power: float, u: Floats) -> Ints:
    """p = (η (estimate − x))^−power, with x found by Newton's method from the last round's."""
    T, A = losses.shape
    totals, p, arms, x = np.zeros(A), np.empty(A), np.empty(T, np.int64), 0.0
    for t in range(T):
        root, least = math.sqrt(t + 1), math.inf
        for a in range(A):
            least = min(least, totals[a])
        for _ in range(100):
            x = min(x, least - root)
            excess, slope = -1.0, 0.0
            for a in range(A):
                ratio = root / (totals[a] - x)
                p[a] = ratio * ratio if power == 2 else ratio**power
                excess += p[a]
                slope += p[a] * ratio
            if abs(excess) < 1e-8:
                break
            x -= excess * root / (power * slope)
        arms[t] = arm = _draw(p, 0.0, u[t])
        totals[arm] += losses[t, arm] / p[arm]
    return arms


@step
def _kl_index(mean: float, budget: float, q: float) -> float:
    """The largest q with kl(mean, q) ≤ budget, by Newton's method from the last one."""
    if mean > 1 - 1e-12:
        return 1.0
    m = max(mean, 1e-300)
    entropy = m * math.log(m) + (1 - m) * math.log(1 - m)
    if not mean < q < 1:
        q = (mean + 1) / 2
    for _ in range(100):
        excess = entropy - m * math.log(q) - (1 - m) * math.log(1 - q) - budget
        moved = q - excess * q * (1 - q) / (q - m)
        moved = moved if moved < 1 else (q + 1) / 2
        if abs(moved - q) < 1e-9:
            return moved
        q = moved
    return q


@kernel
def optimistic(losses: Floats, kl: bool) -> Ints:
    """UCB or KL-UCB on gains: each arm once, then the one with the highest index."""
    T, A = losses.shape
    gains, counts, index, arms = np.zeros(A), np.zeros(A), np.zeros(A), np.empty(T, np.int64)
    for t in range(T):
        arm = t if t < A else 0
        if t >= A:
            confidence = math.log(t + 1)
            for a in range(A):
                mean, budget = gains[a] / counts[a], confidence / counts[a]
                index[a] = _kl_index(mean, budget, index[a]) if kl else mean + math.sqrt(2 * budget)
                arm = a if index[a] > index[arm] + 1e-12 else arm
        arms[t] = arm
        gains[arm] += 1 - losses[t, arm]
        counts[arm] += 1
    return arms


@kernel
def thompson(losses: Floats, random: np.random.Generator) -> Ints:
    T, A = losses.shape
    wins, misses, arms = np.ones(A), np.ones(A), np.empty(T, np.int64)
    for t in range(T):
        arm, best = 0, -1.0
        for a in range(A):
            sample = random.beta(wins[a], misses[a])
            if sample > best:
                arm, best = a, sample
        won = random.random() >= losses[t, arm]
        wins[arm] += won
        misses[arm] += not won
        arms[t] = arm
    return arms
