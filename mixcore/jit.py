"""How kernels are compiled, cached and spread over cores."""

import os
import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, cast

lazy import numba

# numba's cache notices edits only to a kernel's own file, so the shared steps' checksum joins its name.
_STEPS_CHECKSUM = zlib.crc32((Path(__file__).parent / "game" / "steps.py").read_bytes())
_CORES = min(os.process_cpu_count() or 1, 8)
_HELPERS = ThreadPoolExecutor(max(_CORES - 1, 1), "mixcore")


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile on first call, and keep the machine code on disk wherever a folder is writable."""
    function.__qualname__ += f"_{_STEPS_CHECKSUM:x}"
    try:
        return cast(F, numba.njit(function, cache=True, nogil=True, error_model="numpy"))
    except RuntimeError:
        return cast(F, numba.njit(function, nogil=True, error_model="numpy"))


def step[F: Callable[..., Any]](function: F) -> F:
    """A part of a kernel: inlined where a kernel calls it, and plain Python anywhere else."""
    # Steps allocate nothing, and counting references to their arrays would cost more than their work.
    options = {"forceinline": True, "error_model": "numpy", "_nrt": False}
    return cast(F, numba.extending.register_jitable(**options)(function))


def in_parallel[T, R](job: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Map with the help of whichever threads are free. numba's `parallel=True` aborts under Streamlit's.

    The caller works too and never waits for a helper to start, so calls can nest. Of several errors,
    the earliest item's is raised.
    """
    results: dict[int, R] = {}
    errors: dict[int, Exception] = {}
    places = iter(range(len(items)))

    def work() -> None:
        for place in places:
            try:
                results[place] = job(items[place])
            except Exception as error:
                errors[place] = error
            if errors:
                return

    helpers = [_HELPERS.submit(work) for _ in range(min(_CORES, len(items)) - 1)]
    work()
    wait([helper for helper in helpers if not helper.cancel()])
    if errors:
        raise errors[min(errors)]
    return [results[place] for place in range(len(items))]


def over_rows(job: Callable[[slice], None], rows: int, block: int = 8192) -> None:
    """Call `job` on blocks of independent rows, each small enough to stay in the processor's cache."""
    in_parallel(job, [slice(start, min(start + block, rows)) for start in range(0, rows, block)])
