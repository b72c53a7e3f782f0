"""Keeping users' text as text wherever it is shown or saved."""

import html
import re

lazy import pandas as pd


def markdown(text: object) -> str:
    r"""
    >>> print(markdown("**Bold** [a](b)"))
    \*\*Bold\*\* \[a\]\(b\)
    """
    # A word joiner stops what escapes cannot: automatic links, emoji codes and typographic arrows.
    inert = re.sub(r"(?i)(:(?=\S)|@|www(?=\.)|[<>-](?=[-=>])|^\d+(?=\.))", "\\1\u2060", str(text))
    return re.sub(r"([\\`*_{}\[\]()<>#+!|~$&:=-])", r"\\\1", inert)


def markup(text: object) -> str:
    """For HTML, and for plotly's labels, which also read %{…} as a template and $…$ as TeX."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def inert_cell(value: object) -> object:
    """
    >>> inert_cell("=1+1"), inert_cell("Leeds")
    ("'=1+1", 'Leeds')
    """
    return f"'{value}" if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")) else value


def to_csv(frame: pd.DataFrame) -> str:
    """CSV in which no text can run as a spreadsheet formula."""
    texts = {
        str(name): frame[name].map(inert_cell) for name in frame.select_dtypes(exclude=["number", "datetime", "bool"])
    }
    safe = frame.assign(**texts).rename(columns=inert_cell)
    return str(safe.to_csv(index=False, lineterminator="\n", float_format="%.10f"))
