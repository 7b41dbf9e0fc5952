"""What the chunked operations ask of their input."""

import math
from typing import Any

import dask.array as da
import numpy as np

from .._cells import Array, Cells, check_numbers


def chunked(grid: Any) -> da.Array:
    """`grid` as a Dask array, whose chunks have known sizes and are not empty unless it is."""
    array = da.asarray(grid)
    check_numbers(array)
    if any(map(math.isnan, array.shape)):
        raise ValueError("the sizes of the chunks are unknown; call compute_chunk_sizes() first")
    return array.rechunk(tuple(tuple(filter(None, sizes)) or (0,) for sizes in array.chunks))


def sample(array: da.Array) -> Array:
    """No cells, of the array's type. A call on it checks the options before anything is computed."""
    return np.empty((0, 0), Cells.of(array._meta).array.dtype)
