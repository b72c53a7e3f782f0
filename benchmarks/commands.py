"""Whole processes, start-up included."""

import sys
from functools import partial

from benchmarks.data import bare_process
from benchmarks.timing import at_most, duration, header, peak_memory, process, race, row, seconds
from mixcore.paths import SAMPLE, SAMPLE_MODEL

MIXCORE = sys.executable, "-m", "mixcore"


def run(sets):
    compare = {name: partial(process, *MIXCORE, "compare", path) for name, path in sets.all.items()}
    imports = partial(process, sys.executable, "-c", "import pandas, numba")
    header("what", "measured", "goal", "")
    at_most(
        "compare on one season, against importing pandas and numba", *race(compare["one season"], imports, turns=6), 2
    )
    archive, bare = race(compare["archive"], partial(process, *bare_process(sets.archive)), turns=4)
    at_most("compare on the archive, against the bare loop's process", archive, bare, 2)
    memory = {name: peak_memory(*MIXCORE, "compare", sets.all[name]) for name in ("archive", "ten archives")}
    at_most("its peak memory, against 1 GB", memory["archive"], 1000, 1)
    at_most("ten archives against one, in time", seconds(compare["ten archives"]), archive, 12)
    at_most("ten archives against one, in memory", memory["ten archives"], memory["archive"], 12)

    def measured(*words):
        memory = peak_memory(*MIXCORE, *words)
        return f"{duration(seconds(partial(process, *MIXCORE, *words)))}, {memory:.0f} MB"

    paths = {name: path for name, path in sets.all.items() if name != "ten archives"}
    header("command", *paths)
    flags = {"report": ["-o", sets.scratch / "report.html"], "bandits": ["--repeats", 20]}
    for command in (
        "inspect",
        "predict",
        "compare",
        "difference",
        "calibration",
        "bookmakers",
        "value",
        "bandits",
        "report",
    ):
        row(command, *(measured(command, path, *flags.get(command, ())) for path in paths.values()))
    row("model, on the sample", measured("model", SAMPLE, SAMPLE_MODEL), "", "")
    row("--help", measured("--help"), "", "")
