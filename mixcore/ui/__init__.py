"""What the pages share: the shell, the sidebar, the loaded data and a few widgets."""

from mixcore.ui.glossary import HELP, share
from mixcore.ui.shell import begin, path_of
from mixcore.ui.widgets import (
    KEPT,
    algorithm,
    answer,
    chart,
    choice,
    drift_flags,
    forecaster,
    kept,
    metric,
    need_results,
    note,
    table,
    tabs,
)

__all__ = [
    "HELP", "KEPT", "algorithm", "answer", "begin", "chart", "choice", "drift_flags", "forecaster", "kept",
    "metric", "need_results", "note", "path_of", "share", "table", "tabs",
]  # fmt: skip
