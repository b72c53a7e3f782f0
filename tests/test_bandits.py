import numpy as np
import pytest
from pytest import approx
from scipy.optimize import brentq
from scipy.special import rel_entr, softmax

import mixcore as mc
from mixcore.catalogue import BANDITS, build_bandit
from mixcore.lab.bandit_scenarios import BANDIT_SCENARIOS
from mixcore.questions.bandits import football

T, A = 300, 3
RANDOM = np.random.default_rng(0)
LOSSES, ADVICE = RANDOM.random((T, A)) * [0.6, 1, 1], RANDOM.dirichlet(np.ones(A), (T, 2))
EVERY = [
    *BANDITS,
    "exp3:eta=0.05,gamma=0.1",
    "phi-exp3:context=arms-2",
    "phi-exp4:context=period-2",
    "tsallis-inf:a=0.7",
]


def play(name, losses=LOSSES, **options):
    return mc.run_bandit(build_bandit(name), losses, **options)


@pytest.mark.parametrize("name", EVERY)
def test_no_algorithm_sees_a_loss_that_it_did_not_choose(name):
    arms = play(name, advice=ADVICE, repeats=1).arms[0]
    others_changed = np.where(np.eye(A)[arms], LOSSES, 1 - LOSSES)
    assert np.array_equal(play(name, others_changed, advice=ADVICE, repeats=1).arms[0], arms)
    assert not np.array_equal(play(name, 1 - LOSSES, advice=ADVICE, repeats=1).arms[0], arms)


@pytest.mark.parametrize("name", EVERY)
def test_seeds_shares_and_bounds(name):
    losses = BANDIT_SCENARIOS["Steady losses"].losses(5000)
    run = play(name, losses, repeats=20, seed=3)
    assert np.array_equal(run.regret, play(name, losses, repeats=20, seed=3).regret)
    assert run.shares.sum() == approx(1)
    assert run.shares.argmax() == 2
    assert (run.bound is None) == (name.startswith(("phi-exp4", "meta", "ucb", "kl", "thompson", "tsallis-inf:")))
    assert run.bound is None or (run.regret.mean(axis=0) <= run.bound).all()


@pytest.mark.parametrize("name", BANDITS)
def test_a_million_rounds(name):
    assert 0 <= play(name, np.tile([1.0, 0.0, 1.0], (1_000_000, 1)), repeats=1).mean_regret < 30_000


@pytest.mark.parametrize("bad", [1.01, -0.01, np.nan])
def test_losses_outside_the_unit_interval_are_refused(bad):
    with pytest.raises(mc.MixcoreError, match="losses: row 1"):
        play("exp3", [[0, 1], [bad, 0]])


def tsallis(totals, t):
    x = brentq(
        lambda x: (t / (totals - x) ** 2).sum() - 1, totals.min() - (2 * A * t) ** 0.5, totals.min() - 0.9 * t**0.5
    )
    return t / (totals - x) ** 2


IX, P_GAMMA, P_BONUS = (
    np.sqrt(2 * np.log(A) / (A * T)),
    1.05 * np.sqrt(A * np.log(A) / T),
    np.sqrt(np.log(A / 0.05) / (A * T)),
)
WITH_UNIFORM = np.concatenate([ADVICE, np.full((T, 1, A), 1 / A)], axis=1)
FORMULAS = {
    "exp3": (lambda S, t: softmax(-np.sqrt(np.log(A) / (A * t)) * S), lambda loss, hit, p, t: loss * hit / p),
    "exp3-ix": (lambda S, t: softmax(-IX * S), lambda loss, hit, p, t: loss * hit / (p + IX / 2)),
    "exp3-p": (
        lambda S, t: (1 - P_GAMMA) * softmax(0.95 * np.sqrt(np.log(A) / (T * A)) * S) + P_GAMMA / A,
        lambda loss, hit, p, t: ((1 - loss) * hit + P_BONUS) / p,
    ),
    "exp4:gamma=0.2": (
        lambda S, t: 0.8 * softmax(0.2 / A * S) @ WITH_UNIFORM[t - 1] + 0.2 / A,
        lambda loss, hit, p, t: WITH_UNIFORM[t - 1] @ ((1 - loss) * hit / p),
    ),
    "tsallis-inf": (tsallis, lambda loss, hit, p, t: loss * hit / p),
}


@pytest.mark.parametrize("name", FORMULAS)
def test_against_a_transcription(name):
    (distribution, estimate), totals, arms = FORMULAS[name], np.zeros(A), []
    for t, (losses, u) in enumerate(zip(LOSSES, np.random.default_rng([0, 0]).random(T), strict=True), 1):
        p = distribution(totals, t)
        arms.append(np.searchsorted(p.cumsum(), u))
        totals = totals + estimate(losses[arms[-1]], np.eye(A)[arms[-1]], p, t)
    assert play(name, advice=ADVICE, repeats=1).arms[0].tolist() == arms


@pytest.mark.parametrize("name", ["ucb", "kl-ucb"])
def test_indices_against_a_transcription(name):
    def index(gains, t):
        mean, budget = np.mean(gains), np.log(t) / len(gains)
        if name == "ucb":
            return mean + np.sqrt(2 * budget)
        return brentq(lambda q: rel_entr(mean, q) + rel_entr(1 - mean, 1 - q) - budget, mean, 1 - 1e-16)

    seen, arms = [[] for _ in range(A)], []
    for t, losses in enumerate(LOSSES, 1):
        arms.append(t - 1 if t <= A else np.argmax([index(gains, t) for gains in seen]))
        seen[arms[-1]].append(1 - losses[arms[-1]])
    assert play(name, repeats=1).arms[0].tolist() == arms


def scenario(name):
    _, losses, algorithms = BANDIT_SCENARIOS[name]
    return [play(each, losses(10_000)) for each in algorithms]


def test_exp3_has_the_heavy_tail():
    exp3, *others = (run.regret[:, -1] for run in scenario("Exp3's heavy tail"))
    assert all(exp3.max() > 2 * other.max() for other in others)


def test_ucb_fails_on_hostile_losses_and_tsallis_inf_does_not():
    ucb, exp3, inf = (run.mean_regret for run in scenario("Hostile losses"))
    assert ucb > 6000
    assert abs(inf - exp3) < 50


def test_tsallis_inf_is_among_the_stochastic_algorithms_on_steady_losses():
    exp3, inf, ucb, kl, thompson = (run.mean_regret for run in scenario("Steady losses"))
    assert max(kl, thompson) < inf < min(exp3, ucb)


def test_a_period_is_used_and_found():
    exp3, phi, meta = scenario("A periodic sequence")
    assert max(phi.mean_regret, meta.mean_regret) < exp3.mean_regret - 3000
    assert meta.trust[3] > 0.95


def test_the_football_games(sample):
    study = mc.Study(sample, experts=("Keenline", "Oakbet"))
    game, arms, note = football(study, "follow-one-bookmaker")
    both = study.game.scored.all(axis=1)
    assert arms == ["Keenline", "Oakbet"]
    assert note.startswith(f"{both.sum():,} of")
    assert game.losses == approx(study.with_settings(loss="brier").game.losses[both] / 2)
    picking = football(study, "pick-a-result").game
    assert np.array_equal(picking.losses.argmin(axis=1), study.panel.outcomes[study.game.played])
