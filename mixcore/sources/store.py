"""Downloaded files, kept as served under the site's own paths."""

import os
import tempfile
from datetime import datetime
from pathlib import Path

import platformdirs

from mixcore.errors import MixcoreError
from mixcore.odds.files import File
from mixcore.odds.leagues import COUNTRIES

FIXTURES, EXTRA_FIXTURES = "fixtures.csv", "new_league_fixtures.csv"


def folder() -> Path:
    return (
        Path(os.environ.get("MIXCORE_HOME") or platformdirs.user_data_dir("mixcore", appauthor=False)) / "football-data"
    )


def save(path: str, body: bytes) -> None:
    """Write a whole file or nothing."""
    target = folder() / path
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=target.parent, prefix=".", suffix=".part", delete_on_close=False) as draft:
            draft.write(body)
            draft.flush()
            os.fsync(draft.fileno())
            draft.close()
            Path(draft.name).replace(target)
    except OSError as error:
        raise MixcoreError(
            f"cannot write to {folder()} ({error.strerror}); set MIXCORE_HOME to a writable folder"
        ) from None


def fetched_at(path: str | Path) -> datetime | None:
    file = folder() / path
    return datetime.fromtimestamp(file.stat().st_mtime) if file.is_file() else None


def histories() -> list[Path]:
    return sorted([*folder().glob("mmz4281/*/*.csv"), *folder().glob("new/*.csv")])


def signature() -> tuple[tuple[str, int], ...]:
    """Changes whenever a stored file does."""
    return tuple((str(file), file.stat().st_mtime_ns) for file in sorted(folder().rglob("*.csv")))


def sources() -> list[Path | File]:
    """The stored histories, and the coming fixtures of those leagues only."""
    files = histories()
    wanted = {COUNTRIES.get(file.stem, file.stem).encode() for file in files}
    found: list[Path | File] = list(files)
    for name in (FIXTURES, EXTRA_FIXTURES):
        if (folder() / name).is_file():
            header, *rows = (folder() / name).read_bytes().splitlines() or [b""]
            # Other leagues' rows become blank, so that notices keep the file's line numbers.
            rows = [row if row.partition(b",")[0].strip() in wanted else b"" for row in rows]
            if any(rows):
                found.append(File(str(folder() / name), b"\n".join([header, *rows])))
    return found
