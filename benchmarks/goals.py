"""The library against its references and its peers."""

from functools import partial

import numpy as np
lazy from penaltyblog.implied import calculate_implied
lazy from river import bandit, base, ensemble, optim, proba

import mixcore as mc
from benchmarks.data import bare_loop
from benchmarks.timing import at_least, at_most, header, race
from mixcore.odds.margins import MARGINS

ROUNDS, PEER_ROUNDS = 200_000, 2000
PEER_MARGINS = dict(zip(MARGINS, ("power", "multiplicative", "shin", "odds_ratio", "additive"), strict=True))


def run(sets):
    random = np.random.default_rng(0)
    forecasts, outcomes = random.dirichlet([30, 20, 20], (ROUNDS, 8)), random.integers(3, size=ROUNDS)
    days = np.arange(ROUNDS) // 10
    header("what", "measured", "goal", "")
    for loss in ("brier", "log"):
        for name in ("aa", "agaa"):
            job = partial(mc.run, mc.algorithm(name), forecasts, outcomes, loss, days)
            at_most(f"{name.upper()}, {loss}, against one np.exp", *race(job, partial(np.exp, forecasts), turns=40), 4)

    two_way = np.stack([forecasts[..., 0], 1 - forecasts[..., 0]], axis=2)
    ours, peer = race(partial(mc.run, mc.EWA(), two_way, outcomes % 2), partial(_river_ewa, two_way, outcomes % 2))
    at_least("EWA against river's, a round", ours / ROUNDS, peer / PEER_ROUNDS, 50)
    losses = random.random((ROUNDS, 8))
    ours, peer = race(partial(mc.run_bandit, mc.Exp3(), losses, repeats=10), partial(_river_exp3, losses))
    at_least("Exp3 against river's, a round (10 repeats)", ours / ROUNDS / 10, peer / PEER_ROUNDS, 50)
    ours, peer = race(partial(mc.run_bandit, mc.Exp3(), losses, repeats=1), partial(_river_exp3, losses))
    at_least("Exp3 against river's, a round (1 repeat)", ours / ROUNDS, peer / PEER_ROUNDS, 50)

    prices = (1 / (1.05 * forecasts[:, 0])).round(2)
    for method, theirs in PEER_MARGINS.items():
        ours, peer = race(
            partial(mc.remove_margin, prices, method), partial(_penaltyblog, prices[:500].tolist(), theirs)
        )
        at_least(f"{method} against penaltyblog's, a quote", ours / ROUNDS, peer / 500, 200)

    reading = race(partial(mc.read_odds, sets.archive), partial(bare_loop, sets.archive), turns=6)
    at_least("reading the archive against the bare pandas loop", *reading, 2)
    study = mc.Study(mc.read_odds(sets.archive))
    (blend,) = race(lambda: study.aside().run("blend"), turns=3)
    at_most("the blend from matches, against 10 µs a match", blend, 1e-5 * len(study.matches), 1)
    (oracle,) = race(partial(mc.best_switching, study.run("aa"), 20), turns=3)
    at_most("the oracle with 20 switches on the archive, against 1 s", oracle, 1, 1)


def _penaltyblog(quotes, method):
    for quote in quotes:
        calculate_implied(quote, method=method)


def _river_exp3(losses):
    policy, arms = bandit.Exp3(gamma=0.1, reward_obj=proba.Gaussian(), seed=0), range(losses.shape[1])
    for row in losses[:PEER_ROUNDS].tolist():
        arm = policy.pull(arms)
        policy.update(arm, 1 - row[arm])


def _river_ewa(forecasts, outcomes):
    class Bookmaker(base.Regressor):
        def __init__(self, place):
            self.place = place

        def learn_one(self, x, y):
            pass

        def predict_one(self, x):
            return x[self.place]

    model = ensemble.EWARegressor([Bookmaker(place) for place in range(forecasts.shape[1])], optim.losses.Squared())
    for advice, outcome in zip(forecasts[:PEER_ROUNDS, :, 1].tolist(), outcomes.tolist(), strict=False):
        model.predict_one(advice)
        model.learn_one(advice, outcome)
