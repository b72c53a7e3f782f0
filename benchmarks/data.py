"""The inputs: one season, the archive, a generated set ten times its size, and a wide one."""

import gzip
import json
import re
import sys
import warnings
import zipfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from data.simulate import simulate
from tests.stand_in import event

BARE_LOOP = (
    "pd.concat(pd.read_csv(f, encoding='latin-1', index_col=False, on_bad_lines='skip') "
    "for f in sorted(pathlib.Path(sys.argv[1]).rglob('*.csv')))"
)


def bare_loop(folder):
    with warnings.catch_warnings(action="ignore"):
        files = sorted(folder.rglob("*.csv"))
        return pd.concat(pd.read_csv(f, encoding="latin-1", index_col=False, on_bad_lines="skip") for f in files)


def bare_process(folder):
    return sys.executable, "-c", f"import pathlib, sys, pandas as pd; {BARE_LOOP}", folder


@dataclass(frozen=True)
class Sets:
    archive: Path
    scratch: Path

    @cached_property
    def season(self):
        return sorted(self.archive.glob("2*/E0.csv"))[-3:][0]

    @cached_property
    def tenfold(self):
        """Ten copies of every file, each as a division of its own."""
        for path in self.archive.rglob("*.csv"):
            for copy in range(10):
                target = self.scratch / "tenfold" / path.parent.name / f"{path.stem}-{copy}.csv"
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(re.sub(rb"\n(\w+),", rb"\n\1-%d," % copy, path.read_bytes()))
        return self.scratch / "tenfold"

    @cached_property
    def wide(self):
        bookmakers = {f"Book{number}": (0.05, 0.06, 0.1) for number in range(100)}
        simulate(42, bookmakers=bookmakers)[0].to_csv(path := self.scratch / "wide.csv", index=False)
        return path

    @property
    def all(self):
        return {
            "one season": self.season,
            "archive": self.archive,
            "ten archives": self.tenfold,
            "100 experts": self.wide,
        }

    def home(self, source):
        """A user data folder whose downloads are this file or folder."""
        home = self.scratch / f"home-{source.name}"
        link = home / "football-data" / "mmz4281" / ("" if source.is_dir() else f"2324/{source.name}")
        if not link.exists():
            link.parent.mkdir(parents=True)
            link.symlink_to(source)
        return home

    def layouts(self):
        """The same 10,000 simulated matches in every layout."""
        frame, model = simulate(42)
        keys = ["Date", "Home", "Away"]
        prices = frame.set_index(keys).filter(regex=r"^[^_]+_[HDA]$")
        prices.columns = pd.MultiIndex.from_tuples(
            [tuple(name.split("_")) for name in prices], names=["bookmaker", "outcome"]
        )
        by_bookmaker = prices.stack("bookmaker").dropna()
        texts = {
            "wide.txt": frame.to_csv(index=False),
            "quoted.csv": frame.to_csv(index=False, quoting=1),
            "row per bookmaker.csv": by_bookmaker.add_prefix("odds_").to_csv(),
            "row per outcome.csv": by_bookmaker.stack().rename("price").to_csv(),
            "probabilities.csv": model.to_csv(index=False),
            "odds api.json": json.dumps(
                [
                    event(home, away, f"{day:%Y-%m-%d}T15:00:00Z", acme=(2, 3.5, 4)) | {"id": f"{n:032}"}
                    for n, (day, home, away) in enumerate(prices.index)
                ]
            ),
        }
        (folder := self.scratch / "layouts").mkdir(exist_ok=True)
        for name, text in texts.items():
            (folder / name).write_text(text)
        (folder / "wide.gz").write_bytes(gzip.compress(texts["wide.txt"].encode()))
        with zipfile.ZipFile(folder / "wide.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("wide.csv", texts["wide.txt"])
        frame.to_excel(folder / "wide.xlsx", index=False)
        return sorted(folder.iterdir())
