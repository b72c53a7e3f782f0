"""Who is behind a column prefix or a feed's key. Unknown bookmakers work too, under their own spelling."""

from functools import lru_cache
from typing import Literal, NamedTuple

from mixcore.odds.words import squash

type Kind = Literal["bookmaker", "exchange", "model"]

# football-data.co.uk's prefix: the real name, then other spellings.
KNOWN = {
    "1XB": ("1xBet", "onexbet"),
    "B365": ("Bet365",),
    "BF": ("Betfair Sportsbook", "betfair_sb_uk"),
    "BFD": ("Betfred", "betfred_uk"),
    "BFE": ("Betfair Exchange", "betfair_ex_uk"),
    "BMGM": ("BetMGM",),
    "BS": ("Blue Square",),
    "BV": ("BetVictor",),
    "BW": ("bwin", "Bet&Win"),
    "CL": ("Coral",),
    "GB": ("Gamebookers",),
    "IW": ("Interwetten",),
    "LB": ("Ladbrokes", "ladbrokes_uk"),
    "PP": ("Paddy Power",),
    "PS": ("Pinnacle", "P", "Pinnacle Sports"),
    "SB": ("Sportingbet",),
    "SJ": ("Stan James",),
    "SKB": ("Sky Bet",),
    "SO": ("Sporting Odds",),
    "SY": ("Stanleybet",),
    "VC": ("VC Bet",),
    "WH": ("William Hill",),
}
_CODES = {squash(spelling): code for code, spellings in KNOWN.items() for spelling in (code, *spellings)}
_EXCHANGES = ("exchange", "betfairex", "matchbook", "smarkets", "betdaq")


class Expert(NamedTuple):
    """`name` is as the file has it; `label` is what people call it."""

    name: str
    kind: Kind
    label: str


def known_code(name: str) -> str | None:
    return _CODES.get(squash(name))


def identity(name: str) -> str:
    """The same for every spelling of one expert."""
    return known_code(name) or squash(name) or name


@lru_cache(maxsize=1024)
def expert(name: str, is_model: bool = False, title: str = "") -> Expert:
    if is_model:
        return Expert(name, "model", name)
    code = known_code(name)
    label = KNOWN[code][0] if code else title or name
    exchange = any(word in squash(label + name) for word in _EXCHANGES)
    return Expert(name, "exchange" if exchange else "bookmaker", label)
