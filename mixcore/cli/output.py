"""Answers as text or as JSON."""

import json
import math
import re
from typing import Any

lazy import pandas as pd


def emit(as_json: bool, **parts: Any) -> None:
    """Print named sentences, tables and figures."""
    if as_json:
        print(json.dumps(_plain(parts), indent=2, ensure_ascii=False))
    else:
        shown = (_text(name, part) for name, part in parts.items() if not hasattr(part, "__len__") or len(part))
        print(printable("\n\n".join(shown)))


def printable(text: str) -> str:
    """Names from files must not drive the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text)


def _text(name: str, part: Any) -> str:
    title = name.replace("_", " ").capitalize()
    if isinstance(part, pd.DataFrame):
        return f"{title}\n{part.to_string(index=False, na_rep='–', float_format=_number)}"
    if isinstance(part, dict):
        return "\n".join(
            [
                title,
                *(f"  {key}: {_number(value) if isinstance(value, float) else value}" for key, value in part.items()),
            ]
        )
    if isinstance(part, list | tuple):
        return "\n".join(map(str, part))
    return part if isinstance(part, str) else f"{title}: {part:,}"


def _number(value: float) -> str:
    return "–" if math.isnan(value) else f"{value:.{6 if abs(value) < 0.1 else 4}f}"


def _plain(value: Any) -> Any:
    """JSON has no NaN or infinity, so they become null."""
    if isinstance(value, pd.DataFrame):
        return _plain(value.to_dict("records"))
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, pd.Timestamp):
        return f"{value:%Y-%m-%d}"
    value = value.item() if hasattr(value, "item") else value
    return None if isinstance(value, float) and not math.isfinite(value) else value
