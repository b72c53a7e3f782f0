"""Finding the home, draw and away columns of each quote, and reading the rest of their names."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from mixcore.odds.bookmakers import KNOWN, known_code
from mixcore.odds.synonyms import AWAY, DRAW, HOME, QUALIFIERS
from mixcore.odds.words import squash

type Timing = Literal["early", "closing", "both"]

TIMINGS: tuple[Timing, ...] = ("both", "early", "closing")
_MILD = ("closing", "early", "probability", "model", "nothing")
_TOKEN = re.compile(r"1[xX]2|[hH]2[hH]|1[xX]B(?:et)?|\d[HhTt]\b|[A-Z]?[^\W\dA-Z_]+\d*|[A-Z]+\d*(?![a-z])|\d+[a-z]*|%")


class Triple(NamedTuple):
    columns: tuple[int, ...]
    name: str  # blank where the header names no source
    timing: Timing = "both"
    says: frozenset[str] = frozenset()  # meanings from QUALIFIERS
    title: str = ""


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
            if (other := home if away is None else away) is not None and (len(word) > 1 or (word == "d" and not after)):
                partial.append((other, draw))
    partial += [
        (places[key], places[key[:-1] + "a"])
        for key in places
        if key.endswith("h") and known_code(key[:-1]) and key[:-1] + "a" in places
    ]
    glued = {squash(stem) for stem in stems.values()}
    triples = [_describe(columns, stem, glued, football_data) for columns, stem in stems.items()]
    used = {column for triple in triples for column in triple.columns}
    return triples, list(dict.fromkeys(header[c] for pair in partial if used.isdisjoint(pair) for c in pair))


def looks_two_way(names: list[str]) -> bool:
    """Whether some source prices a home and an away win, to a reader that has found no draw."""
    keys = set(map(squash, names))
    if any(re.search("draw|tie$|^x$|odds?[0x]$", key) for key in keys):
        return False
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
    key, timing = squash(stem), TIMINGS[0]
    # football-data glues a C to a prefix for closing prices, and others an O for opening ones.
    if (
        key[-1:] in ("c", "o")
        and not known_code(key)
        and (base := key[:-1])
        and (known_code(base) or base in (*stems, "max", "avg"))
    ):
        key, stem, timing = base, stem[:-1].rstrip(" _-."), "closing" if key[-1] == "c" else "early"
    # A lone P is Pinnacle only beside the market's prices, as in the site's fixtures.
    if key.upper() in KNOWN or (key == "p" and football_data and "avg" in stems):
        return Triple(columns, known_code(key) or key, timing)
    triple = describe_column(columns, stem)
    if football_data and stem.isalnum() and stem.islower() and not triple.says:
        triple = triple._replace(name=stem.upper())
    return triple if timing == "both" else triple._replace(timing=timing)


def describe_column(columns: tuple[int, ...], stem: str) -> Triple:
    """A name with its qualifiers taken out and understood."""
    name, says = [], set()
    for word in [stem] if known_code(stem) and len(stem) > 1 else re.split(r"[\s_.()\[\]:/]+", stem):
        whole = known_code(word) or squash(word) in QUALIFIERS
        tokens = [word] if whole else _TOKEN.findall(word)
        meanings = ["probability" if token in "%pP" else QUALIFIERS.get(squash(token)) for token in tokens]
        for token, meaning in zip(tokens, meanings, strict=True):
            # Inside a brand such as TopSport or LiveScoreBet, a telling word tells nothing.
            if meaning and (all(meanings) or meaning in _MILD or token.isupper()):
                says.add(meaning)
                word = word if meaning == "model" else "".join(word.rsplit(token, 1))
        name += [word.strip("-")] * bool(squash(word))
    joined = " ".join(name)
    timing: Timing = "closing" if "closing" in says else "early" if "early" in says else "both"
    return Triple(columns, joined.upper() if joined.upper() in KNOWN else joined, timing, frozenset(says))
