"""Where the dashboard's own files are: inside an installed package, or beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
DASHBOARD = _PACKAGE / "dashboard" if (_PACKAGE / "dashboard").is_dir() else _PACKAGE.parent
SAMPLE = DASHBOARD / "data" / "simulated-league.csv"
SAMPLE_MODEL = DASHBOARD / "data" / "simulated-model.csv"
