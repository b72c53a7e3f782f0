"""How kernels are compiled, cached and spread over cores."""

import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, cast

lazy import numba

# numba's cache notices edits only to a kernel's own file, so the shared steps' checksum joins its name.
_STEPS_CHECKSUM = zlib.crc32((Path(__file__).parent / "game" / "steps.py").read_bytes())
_CORES = min(os.process_cpu_count() or 1, 8)
_ROWS_WORTH_A_THREAD = 20_000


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


def in_turn[T, R](job: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Map over threads, in order. numba's own `parallel=True` aborts under Streamlit's threads."""
    with ThreadPoolExecutor(_CORES) as pool:
        yield from pool.map(job, items, buffersize=4 * _CORES)


def in_parallel[T, R](job: Callable[[T], R], items: Iterable[T]) -> list[R]:
    return list(in_turn(job, items))


def over_rows[R](job: Callable[[int, int], R], rows: int) -> list[R]:
    """Call `job(start, stop)` on stretches that cover `rows` independent rows."""
    if rows < _ROWS_WORTH_A_THREAD:
        return [job(0, rows)]
    return in_parallel(lambda i: job(rows * i // _CORES, rows * (i + 1) // _CORES), range(_CORES))
