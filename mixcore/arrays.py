"""The array types that every layer shares."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mixcore.errors import MixcoreError

type Floats = NDArray[np.float64]
type Ints = NDArray[np.int64]
type Bools = NDArray[np.bool_]


def as_floats(argument: str, values: ArrayLike) -> Floats:
    """In the one memory layout that kernels are compiled for."""
    try:
        return np.require(values, np.float64, ["C", "W"])
    except (TypeError, ValueError) as error:
        raise MixcoreError(f"{argument} must be an array of numbers: {error}") from None
