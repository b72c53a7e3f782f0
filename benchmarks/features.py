"""Every feature of the library on every set, each from a study that has only its forecasts ready."""

from functools import partial

import mixcore as mc
from benchmarks.timing import duration, header, race, row, seconds
from mixcore.catalogue import BANDITS, CATALOGUE, build_bandit
from mixcore.lab.bandit_scenarios import BANDIT_SCENARIOS
from mixcore.odds.margins import MARGINS
from mixcore.questions import bookmakers
from mixcore.text import to_csv

FEATURES = {
    **{f"margin {name}": lambda s, name=name: mc.remove_margin(s.panel.prices(), name) for name in MARGINS},
    **{name: lambda s, name=name: s.run(name) for name in CATALOGUE},
    "best expert": lambda s: mc.best_expert(s.run("aa")),
    "best mixture": lambda s: mc.best_mixture(s.run("aa")),
    "best with 20 switches": lambda s: mc.best_switching(s.run("aa"), 20),
    "best with 5 among 3": lambda s: mc.best_recurring(s.run("aa"), 5, 3),
    **{
        job.__name__: job
        for job in (mc.totals, mc.standings, mc.split, mc.by_margin, mc.reliability, mc.brier_split, mc.sharpness)
    },
    **{job.__name__: job for job in (mc.longshot_bias, bookmakers.closing_against_early, mc.drift, mc.backtest)},
    "regret figure": mc.regret_figure,
    "predictions as CSV": lambda s: to_csv(s.predictions()),
    "report": mc.html_report,
}


def run(sets):
    layouts = sets.layouts()
    times = race(*(partial(mc.read_odds, path) for path in layouts), turns=3)
    header("10,000 matches as", "time", "against plain wide")
    for path, time in zip(layouts, times, strict=True):
        row(path.name, duration(time), f"{time / times[[each.name for each in layouts].index('wide.txt')]:.1f}×")

    losses = BANDIT_SCENARIOS["Steady losses"].losses(10_000)
    header("100 repeats of 10,000 rounds", "time")
    for name in BANDITS:
        row(name, duration(*race(partial(mc.run_bandit, build_bandit(name), losses), turns=2)))

    header("feature", *sets.all, "ten archives against one")
    loaded = []

    def report(name, times):
        row(name, *map(duration, times), f"{times[2] / times[1]:.1f}×")

    report("reading", [seconds(lambda path=path: loaded.append(mc.read_odds(path))) for path in sets.all.values()])
    turns = (3, 2, 1, 2)  # for each set: the larger it is, the fewer
    for name, job in FEATURES.items():
        report(name, [min(_afresh(job, each) for _ in range(n)) for each, n in zip(loaded, turns, strict=True)])


def _afresh(job, matches):
    study = mc.Study(matches)
    study.run("mean")
    return seconds(partial(job, study))
