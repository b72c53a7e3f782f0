"""Whether two spellings can be one team."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

lazy from rapidfuzz import fuzz

from mixcore.odds.words import words

_FILLER = frozenset(
    words("fc afc cf sc ac as ss ssc sv vfb vfl tsg fsv bv sk fk if bk cd ud rc rcd ca club de and the calcio")
)
_SHORT_FORMS = {"utd": "united", "weds": "wednesday", "wed": "wednesday", "saint": "st", "rvs": "rovers"}
_SHORT_FORMS |= {"munchen": "munich", "muenchen": "munich", "cologne": "koln", "koeln": "koln", "nottm": "nottingham"}
# A club's other sides: these words must agree for two names to be one team.
_OTHER_SIDES = frozenset(
    words(
        "women womens w wfc ladies fem femenino b ii iii reserves res youth jong castilla atletic vrouwen frauen "
        "feminine femminile northern south bissau"
    )
)

# Whole names that a neighbour's name begins with.
_COMPLETE = {("dundee",), ("paris",), ("guinea",)}

# Names that no rule of spelling connects.
ALIASES = {
    "wolves": "wolverhampton wanderers",
    "spurs": "tottenham hotspur",
    "qpr": "queens park rangers",
    "west brom": "west bromwich albion",
    "mk dons": "milton keynes dons",
    "hearts": "heart of midlothian",
    "mgladbach": "borussia monchengladbach",
    "gladbach": "borussia monchengladbach",
    "ath madrid": "atletico madrid",
    "ath bilbao": "athletic bilbao",
    "athletic": "athletic bilbao",
    "espanol": "espanyol",
    "inter": "internazionale",
    "inter milan": "internazionale",
    "psg": "paris st germain",
    "paris sg": "paris st germain",
    "sp lisbon": "sporting lisbon",
    "sporting cp": "sporting lisbon",
    "rennes": "stade rennais",
    "buyuksehyr": "basaksehir",
}


def tokens(name: str) -> tuple[str, ...]:
    """
    >>> tokens("1. FC Köln"), tokens("Man Utd")
    (('koln',), ('man', 'united'))
    """
    parts = [_SHORT_FORMS.get(word, word) for word in words(name)]
    kept = [word for place, word in enumerate(parts) if word not in _FILLER and (place, word) != (0, "1")] or parts
    return tuple(ALIASES.get(joined := " ".join(kept), joined).split())


def alike(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether every word of the shorter name abbreviates or nearly spells a word of the longer."""
    if marks(one) != marks(other) or (one != other and not _COMPLETE.isdisjoint((one, other))):
        return False
    shorter, longer = sorted(([word for word in name if not word.isdigit()] for name in (one, other)), key=len)
    numbers = [{word for word in name if word.isdigit()} for name in (one, other)]
    if numbers[0] != numbers[1] and (all(numbers) or not shorter):
        return False
    for word in shorter:
        partner = next((each for each in longer if _same_word(word, each)), None)
        if partner is None:
            return "".join(one) == "".join(other)
        longer.remove(partner)
    return True


def alike_pairs(names: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The places of names that may be one team, found among those with a word that starts alike."""
    split, buckets = list(map(tokens, names)), defaultdict(list)
    for place, name in enumerate(split):
        for start in {word if word.isdigit() else word[:3] for word in name}:
            buckets[start].append(place)
    # A start that hundreds of names share, as in "United", tells nothing; their other words will.
    pairs = {pair for bucket in buckets.values() if len(bucket) <= 300 for pair in combinations(bucket, 2)}
    return (pair for pair in pairs if alike(split[pair[0]], split[pair[1]]))


def marks(name: Sequence[str]) -> set[str]:
    return {word for word in name if word in _OTHER_SIDES or (word[0] == "u" and word[1:].isdigit())} | {"2"} & set(
        name
    )


def _same_word(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if any(map(str.isdigit, one + other)):
        return one == other
    return (
        short == long or (2 <= len(short) <= len(long) - 3 and long.startswith(short)) or fuzz.ratio(one, other) >= 85
    )
