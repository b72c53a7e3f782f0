"""Timing on a machine whose speed wanders: rivals take turns, and each keeps its best."""

import os
import subprocess
import time


def seconds(job):
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def race(*jobs, turns=9):
    """Each job's best time. The first turn also pays for compiling, so it never is the best."""
    return [min(times) for times in zip(*([seconds(job) for job in jobs] for _ in range(turns)), strict=True)]


def process(*words, **environment):
    """Run to the end, and return the peak memory in MB."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    child = subprocess.Popen(list(map(str, words)), env=os.environ | environment, **quiet)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = status
    if status:
        raise RuntimeError(f"failed: {words}")
    return usage.ru_maxrss / 1000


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
