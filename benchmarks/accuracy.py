"""How much log loss each algorithm saves over the plain average, with 95% intervals."""

import numpy as np

import mixcore as mc
from benchmarks.timing import header, row
from mixcore.blend.features import GROUPS
from mixcore.catalogue import CATALOGUE, label_of
from mixcore.evaluation.intervals import paired

# The blend's inputs were chosen on these divisions alone.
CHOSEN_ON = ("E0", "E2", "EC", "SC0", "SC2", "D2", "G1")


def gain(study, algorithm, rows=slice(None)):
    played = np.where(study.game.played, 1, np.nan)
    saved = paired((study.run("mean").losses * played)[rows], study.run(algorithm).losses[rows], study.panel.days[rows])
    return f"{saved.value * saved.matches:.1f} ± {(saved.high - saved.value) * saved.matches:.1f}".replace("-", "−")


def run(sets):
    study = mc.Study(mc.read_odds(sets.archive))
    frame, names = study.panel.frame, [name for name in CATALOGUE if name != "mean"]
    leagues, recent = list(frame["league"].cat.categories), (frame["date"].dt.year >= 2015).to_numpy()
    header("algorithm", f"all {study.panel.rounds:,}", "of which since 2015")
    for name in names:
        row(label_of(name), gain(study, name), gain(study, name, recent))
    header("within that run", *map(label_of, names))
    for league in leagues:
        row(league, *(gain(study, name, (frame["league"] == league).to_numpy()) for name in names))

    parts = {
        "the divisions it was chosen on": {"leagues": [each for each in leagues if each in CHOSEN_ON]},
        "the other divisions": {"leagues": [each for each in leagues if each not in CHOSEN_ON]},
        "all, from 2015/16": {"seasons": (2015, 2100)},
        "E0 alone": {"leagues": "E0"},
    }
    header("started afresh on", "matches", "Blend", "MLpol", "meta-AA")
    for title, settings in parts.items():
        part = study.aside(**settings)
        row(title, f"{part.panel.rounds:,}", *(gain(part, name) for name in ("blend", "mlpol", "meta-aa")))

    header("the blend's inputs", "added in this order", "all but these")
    for place, group in enumerate(GROUPS, 1):
        row(group, gain(study, mc.Blend(GROUPS[:place])), gain(study, mc.Blend(tuple(set(GROUPS) - {group}))))

    regrets = zip(study.panel.experts, study.run("blend").regret[-1], strict=True)
    print("\nThe blend's regret:", ", ".join(f"{expert.label} {regret:+.1f}" for expert, regret in regrets))
    singles = (study.aside(leagues=league, seasons=(year, year)) for league in leagues for year in range(2000, 2030))
    totals = np.array([(s.run("blend").total - s.run("mean").total, s.panel.rounds) for s in singles if s.panel.rounds])
    mean = totals[:, 0].sum() / totals[:, 1].sum()
    print(f"On {len(totals)} single seasons it loses {mean:+.6f} a match to the average.")
