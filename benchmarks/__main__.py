"""Speed as ratios within one run, peak memory, and the accuracy tables."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import accuracy, commands, features, goals, pages, stress
from benchmarks.data import Sets
from mixcore.sources import store

SECTIONS = {
    module.__name__.rpartition(".")[2]: module.run for module in (goals, features, commands, pages, stress, accuracy)
}
ARCHIVES = (Path("../shared/data/football-data/mmz4281"), store.folder() / "mmz4281")

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument("sections", nargs="*", choices=SECTIONS)
parser.add_argument("--archive", type=Path, default=next(filter(Path.is_dir, ARCHIVES), None))
arguments = parser.parse_args()
if not arguments.archive:
    parser.error("no archive: give --archive, or download one with `mixcore fetch E0 E1 D1 --seasons 2000-2025`")
with tempfile.TemporaryDirectory() as scratch:
    sets = Sets(arguments.archive.resolve(), Path(scratch))
    for section in arguments.sections or SECTIONS:
        print(f"\n## {section}", flush=True)
        SECTIONS[section](sets)
