"""Every table's quotes, gathered under one name for each source and laid out as arrays."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
import pandas as pd

from mixcore.arrays import Bools, Floats, Ints
from mixcore.odds.bookmakers import KNOWN, Expert, expert, identity
from mixcore.odds.dates import MISSING
from mixcore.odds.quotes import UNNAMED_BOOKMAKER, UNNAMED_MODEL, Quotes
from mixcore.odds.tables import Table

type Sources = dict[str, list[tuple[int, Quotes]]]  # with each table's number, and rows counted across tables


class Laid(NamedTuple):
    prices: Floats  # (match, source, outcome)
    told_apart: Bools  # for each match: whether a source gave prices for this set alone
    replaced: Ints  # rows whose prices lost to different ones


def gather(tables: Sequence[Table], match: Ints) -> Sources:
    sources: Sources = {}
    start, orphans = 0, match.min() < 0
    for file, table in enumerate(tables):
        for quotes in table.quotes:
            quotes = quotes._replace(rows=quotes.rows + start)
            if not orphans or (match[quotes.rows] >= 0).any():
                sources.setdefault(_key(quotes.source), []).append((file, quotes))
        start += len(table.fixtures.line)
    # Files that name no source are seasons of one source, unless they disagree about the same match.
    for key in (_key(expert(UNNAMED_BOOKMAKER)), _key(expert(UNNAMED_MODEL, True))):
        if len(parts := sources.get(key, [])) > 1 and _disagree(parts, match):
            names = _short_names({file: tables[file].log.file for file, _ in parts})
            for file, quotes in sources.pop(key):
                renamed = expert(names[file], quotes.kind == "model")
                sources.setdefault(_key(renamed), []).append((file, quotes._replace(source=renamed)))
    return sources


def lay_out(sources: Sources, keys: Sequence[str], timing: str, match: Ints, played: Bools) -> Laid:
    """Where rows share a match, a played row outranks a fixture, then a later stamp, then a later row."""
    count = int(match.max()) + 1
    prices, told_apart, replaced = np.full((count, len(keys), 3), np.nan), np.zeros(count, bool), [match[:0]]
    simple = len(match) == count and match.min() >= 0
    for place, key in enumerate(keys):
        if not (parts := [quotes for _, quotes in sources.get(key, ()) if quotes.timing in (timing, "both")]):
            continue
        rows, values = np.concatenate([q.rows for q in parts]), np.concatenate([q.prices for q in parts])
        own = match[rows[np.repeat([q.timing == timing for q in parts], [len(q.rows) for q in parts])]]
        told_apart[own[own >= 0]] = True
        if simple:
            prices[match[rows], place] = values
            continue
        stamps = np.concatenate([np.full(len(q.rows), MISSING) if q.stamps is None else q.stamps for q in parts])
        order = np.lexsort((rows, stamps, played[rows]))
        order = order[match[rows[order]] >= 0]
        rows, values = rows[order], values[order]
        prices[match[rows], place] = values
        differ = (np.abs(values - prices[match[rows], place]) > 1e-9 * values).any(axis=1)
        replaced.append(rows[differ & (stamps[order] == MISSING)])
    return Laid(prices, told_apart, np.concatenate(replaced))


def _key(source: Expert | str) -> str:
    return source if isinstance(source, str) else f"{source.kind == 'model'} {identity(source.name)}"


def _disagree(parts: list[tuple[int, Quotes]], match: Ints) -> bool:
    said = pd.concat(
        pd.DataFrame({"match": match[q.rows], "price": q.prices[:, 0].round(9), "timing": q.timing}).drop_duplicates(
            "match", keep="last"
        )
        for _, q in parts
    )
    return bool(said[said["match"] >= 0].drop_duplicates().duplicated(["match", "timing"]).any())


def _short_names(files: dict[int, str]) -> dict[int, str]:
    """Each file's sheet or stem, or its whole name where those repeat."""
    short = {
        n: name.rpartition("[")[2][:-1] if name.endswith("]") else PurePath(name).stem for n, name in files.items()
    }
    return short if len(set(short.values())) == len(short) else files


def name_experts(sources: Sources) -> dict[str, Expert]:
    """One expert a key, in order of name, with no two names or labels the same."""
    chosen = {
        key: min(spellings, key=lambda each: (each.name not in KNOWN, each.name))
        for key, parts in sources.items()
        if (spellings := {quotes.source for _, quotes in parts if isinstance(quotes.source, Expert)})
    }
    names, labels = (
        Counter(getattr(each, field).casefold() for each in chosen.values()) for field in ("name", "label")
    )
    for key, (name, kind, label) in chosen.items():
        if kind == "model" and names[name.casefold()] + labels[label.casefold()] > 2:
            chosen[key] = Expert(f"{name} (model)", kind, f"{label} (model)")
        elif labels[label.casefold()] > 1 and label != name:
            chosen[key] = Expert(name, kind, f"{label} ({name})")
    return dict(sorted(chosen.items(), key=lambda item: item[1].name.casefold()))
