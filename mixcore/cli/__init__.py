"""The command line. It imports the heavy libraries only once a command needs them."""

import os
import sys

from mixcore.cli import forecasting, questions, services
from mixcore.cli.options import app
from mixcore.errors import MixcoreError

__all__ = ["app", "forecasting", "main", "questions", "services"]


def main() -> None:
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        app(prog_name="mixcore")
    except MixcoreError as error:
        sys.exit(f"mixcore: {error}")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        sys.exit(f"mixcore: {error.filename}: {error.strerror}")
