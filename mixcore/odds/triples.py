"""Finding the home, draw and away columns of each quote, and reading the rest of their names."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from mixcore.odds.bookmakers import KNOWN, known_code
from mixcore.odds.synonyms import AWAY, DRAW, HOME, QUALIFIERS
from mixcore.odds.words import squash

type Timing = Literal["early", "closing", "both"]

_TOKEN = re.compile(
    r"1[xX]2|[hH]2[hH]|1[xX]B(?:et)?|\d[HhTt]\b|[A-Z]?[^\W\dA-Z_]+\d*|[A-Z]+\d*(?![a-z])|\d+[a-z]*|%"
)


class Triple(NamedTuple):
    columns: tuple[int, ...]
    name: str  # blank where the header names no source
    timing: Timing = "both"
    says: frozenset[str] = frozenset()  # meanings from QUALIFIERS


def find_triples(header: dict[int, str], football_data: bool) -> tuple[list[Triple], list[str]]:
    """The whole triples among these columns, and the names of columns whose triple lacks one."""
    places: dict[str, int] = {}
    for column, name in header.items():
        places.setdefault(squash(name), column)
    stems: dict[tuple[int, ...], str] = {}
    partial: list[tuple[int, int]] = []
    for key, draw in places.items():
        for before, after, word in _draw_words(key):
            home, away = (
                next((places[before + w + after] for w in side if before + w + after in places), None)
                for side in (HOME, AWAY)
            )
            if home is not None and away is not None:
                stems[home, draw, away] = _without(header[draw], len(before), len(word))
                break
            if (other := home if away is None else away) is not None and (
                len(word) > 1 or (word == "d" and not after)
            ):
                partial.append((other, draw))
    partial += [
        (places[key], places[key[:-1] + "a"])
        for key in places
        if key.endswith("h") and known_code(key[:-1]) and key[:-1] + "a" in places
    ]
    glued = {squash(stem) for stem in stems.values()}
    triples = [_describe(columns, stem, glued, football_data) for columns, stem in stems.items()]
    if football_data or any(triple.timing == "closing" for triple in triples):
        triples = [
            triple._replace(timing="early") if triple.timing == "both" else triple for triple in triples
        ]
    used = {column for triple in triples for column in triple.columns}
    return triples, list(dict.fromkeys(header[c] for pair in partial if used.isdisjoint(pair) for c in pair))


def looks_two_way(names: list[str]) -> bool:
    """Whether some source prices a home and an away win, to a reader that has found no draw."""
    keys = set(map(squash, names))
    for key in keys:
        for home, away in zip(HOME, AWAY, strict=True):
            before, found, after = key.rpartition(home)
            stem = before + after
            if (
                found
                and before + away + after in keys
                and (re.search("odd|price|moneyline|^ml$|prob", stem) or known_code(stem))
            ):
                return True
    return False


@lru_cache(maxsize=1 << 12)
def _draw_words(key: str) -> tuple[tuple[str, str, str], ...]:
    def splits() -> Iterator[tuple[str, str, str]]:
        for word in DRAW:
            for found in reversed(list(re.finditer(word, key[:80]))):
                yield key[: found.start()], key[found.end() :], word

    return tuple(splits())


def _without(name: str, start: int, length: int) -> str:
    """The name with `length` of its letters and digits, from the `start`th, replaced by a space."""
    letters = [place for place, letter in enumerate(name) for _ in squash(letter)]
    if start + length > len(letters):
        return name
    return f"{name[: letters[start]]} {name[letters[start + length - 1] + 1 :]}".strip(" _-.()[]:/")


def _describe(columns: tuple[int, ...], stem: str, stems: set[str], football_data: bool) -> Triple:
    key, timing = squash(stem), "both"
    base = key.removesuffix("c")
    coded = football_data and stem.isalnum() and (len(stem) < 3 or not stem.istitle())
    if base and base != key and not known_code(key) and (known_code(base) or base in (*stems, "max", "avg")):
        key, stem, timing = base, stem.rstrip("cC _-."), "closing"
    if key in ("max", "avg", "bbmx", "bbav"):
        return Triple(columns, "", timing, frozenset({QUALIFIERS[key]}))  # type: ignore[arg-type]
    if key.upper() in KNOWN or (key == "p" and coded):
        return Triple(columns, known_code(key) or key, timing)  # type: ignore[arg-type]
    tokens = [stem] if known_code(key) else _TOKEN.findall(stem)
    meanings = ["probability" if token in "%pP" else QUALIFIERS.get(squash(token)) for token in tokens]
    says = frozenset(filter(None, meanings))
    name = stem
    for token, meaning in zip(tokens, meanings, strict=True):
        if meaning and meaning != "model":
            name = re.sub(
                rf"(?<![A-Z]){re.escape(token)}(?![a-z])|(?<=[A-Z]){re.escape(token)}$", " ", name, count=1
            )
    name = re.sub(r"[\s_]*\s[\s_]*|__+", " ", name).strip(" _-.()[]:/")
    timing = "closing" if "closing" in says else "early" if "early" in says else timing
    return Triple(
        columns,
        name.upper() if squash(name).upper() in KNOWN or (coded and name.islower() and not says) else name,
        timing,
        says,
    )  # type: ignore[arg-type]
