"""Small inputs that many tests build."""

import io
import json
import sys

import numpy as np

import mixcore as mc
from mixcore.cli import main


def file(content, name="odds.csv"):
    buffer = io.BytesIO(content.encode() if isinstance(content, str) else content)
    buffer.name = name
    return buffer


def read(*texts, **options):
    return mc.read_odds([file(text, f"file{number}.csv") for number, text in enumerate(texts, 1)], **options)


def read_frames(*frames):
    return read(*(frame.to_csv(index=False) for frame in frames))


def causes(matches):
    return " | ".join(notice.cause for notice in matches.notices)


def random_game(seed, rounds=60, experts=4, choices=3, absent=0.25, unplayed=0.05):
    """Forecasts, outcomes and days. Each outcome is often the one that the experts think least likely."""
    random = np.random.default_rng(seed)
    forecasts = random.dirichlet(np.full(choices, 0.7), (rounds, experts)) * 0.98 + 0.02 / choices
    outcomes = np.where(
        random.random(rounds) < 0.6, forecasts.mean(axis=1).argmin(axis=1), forecasts[:, 0].argmax(axis=1)
    )
    gone = random.random((rounds, experts)) < absent
    gone[np.arange(rounds), random.integers(experts, size=rounds)] = False
    forecasts[gone] = np.nan
    outcomes[random.random(rounds) < unplayed] = -1
    return forecasts, outcomes, np.cumsum(random.random(rounds) < 0.3)


def command(capsys, *words):
    """Exit status, output and errors of the command line, run in this process."""
    arguments, sys.argv = sys.argv, ["mixcore", *map(str, words)]
    try:
        main()
    except SystemExit as exit:
        status = exit.code
    finally:
        sys.argv = arguments
    out, err = capsys.readouterr()
    return (1, out, err + status) if isinstance(status, str) else (status, out, err)


def command_json(capsys, *words):
    status, out, err = command(capsys, *words, "--json")
    assert status == 0, err
    return json.loads(out)
