"""The season of a match whose file names none."""

import numpy as np
import pandas as pd

# The 2019/20 season was suspended, and ran on into the summer.
_LATE_FINISH = np.datetime64("2020-07-01"), np.datetime64("2020-08-01")


def fill_seasons(frame: pd.DataFrame) -> pd.Categorical:
    """Seasons run from July to June, or by calendar year where the competition's named seasons do."""
    dates, given, competition = (
        frame["date"].to_numpy(),
        frame["season"].cat,
        frame["competition"].cat.codes.to_numpy(),
    )
    named = np.asarray(given.categories != "")[given.codes]
    by_year = np.asarray(given.categories.str.len() == 4)[given.codes]
    calendar = (2 * np.bincount(competition, by_year) > np.bincount(competition, named))[competition]
    months = dates.astype("datetime64[M]").astype(np.int64)
    late = (dates >= _LATE_FINISH[0]) & (dates < _LATE_FINISH[1])
    start = 1970 + np.where(calendar, months // 12, (months - 6) // 12 - late)
    place, keys = pd.factorize(np.where(named, -1 - given.codes.to_numpy(np.int64), 2 * start + calendar))
    labels = [given.categories[-1 - key] if key < 0 else str(key // 2) if key % 2 else label(key // 2) for key in keys]
    return pd.Categorical(labels).take(place)


def label(start: int) -> str:
    """
    >>> label(1999)
    '1999/00'
    """
    return f"{start}/{(start + 1) % 100:02}"
