"""Timing on a machine whose speed wanders: rivals take turns, and each keeps its best."""

import subprocess
import sys
import time


def seconds(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def race(*jobs, turns=9):
    """Each job's best time. The first turn also pays for compiling, so it never is the best."""
    return [min(times) for times in zip(*([seconds(job) for job in jobs] for _ in range(turns)), strict=True)]


def process(*words):
    subprocess.run(list(map(str, words)), check=True, capture_output=True)


def peak_memory(*words):
    """In MB. A child inherits its parent's peak, so a small process stands in between."""
    script = (
        "import resource as r, subprocess as s, sys;"
        "s.run(sys.argv[1:], check=True, capture_output=True); print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return int(subprocess.check_output([sys.executable, "-c", script, *map(str, words)])) / 1000


def header(*names):
    print("\n| " + " | ".join(names) + " |\n" + "|---" * len(names) + "|")


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def duration(value):
    return f"{value:.2f} s" if value >= 1 else f"{value * 1000:.3g} ms"


def at_most(what, ours, reference, goal):
    ratio = ours / reference
    row(what, f"{ratio:.2f}×", f"at most {goal}×", "met" if ratio <= goal else "**missed**")


def at_least(what, ours, peer, goal):
    ratio = peer / ours
    times = f"{ratio:.2f}" if ratio < 10 else f"{ratio:,.0f}"
    row(what, f"{times}× as fast", f"at least {goal}×", "met" if ratio >= goal else "**missed**")
