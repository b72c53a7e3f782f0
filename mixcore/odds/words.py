"""Names with case, accents and punctuation taken out, so that spellings can be compared."""

import re
import unicodedata
from functools import lru_cache

_UNDECOMPOSED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "'": "", "’": ""})


@lru_cache(maxsize=1 << 14)
def words(text: str) -> tuple[str, ...]:
    """
    >>> words("1. FC Köln")
    ('1', 'fc', 'koln')
    """
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_UNDECOMPOSED))
    return tuple(re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c))))


@lru_cache(maxsize=1 << 14)
def squash(text: str) -> str:
    return "".join(words(text))
