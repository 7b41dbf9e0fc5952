"""What the chunked operations ask of their input, and where its chunks lie."""

import math
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import dask.array as da
import numpy as np

from .._cells import Array, Cells, _has_mask, check_numbers
from .._options import converted

_NO_MASKS = "masume.dask takes no masked arrays; pass dask.array.ma.filled(grid, 0)"


def chunked(grid: Any) -> da.Array:
    """`grid` as a Dask array, whose chunks have known sizes and are not empty unless it is."""
    array: Any = plain(grid)
    check_numbers(array)
    return array.rechunk(tuple(tuple(filter(None, sizes)) or (0,) for sizes in array.chunks))


def plain(grid: Any) -> da.Array:
    """`grid` as a Dask array of any type, with a known shape and no mask."""
    array = grid if isinstance(grid, da.Array) else da.asanyarray(grid)
    if isinstance(da.utils.meta_from_array(array), np.ma.MaskedArray) or _has_mask(grid):
        raise TypeError(_NO_MASKS)
    if any(map(math.isnan, array.shape)):
        raise ValueError("the sizes of the chunks are unknown; call compute_chunk_sizes() first")
    return da.asarray(array)


def unmasked(chunk: Array) -> Array:
    """Refuses masked cells in a chunk of an array that did not declare them, as one from NetCDF may not."""
    if np.ma.is_masked(chunk):
        raise TypeError(_NO_MASKS)
    return np.asarray(chunk)


def as_grid(chunk: Array) -> Any:
    """A chunk as masume's functions take it with no note on its shape, which is not the user's."""
    return Cells(unmasked(chunk))


def sample(array: da.Array) -> Array:
    """No cells, of the array's type. A call on it checks the options before anything is computed."""
    return np.empty((0,) * array.ndim, array.dtype)


def wraps(edge: Any, axes: int) -> tuple[bool, ...]:
    """Whether each axis wraps. The operation itself checks the names, and their number."""
    names = converted("groups", {"edge": edge}).get("edge") or ["bounded"]
    return tuple(name.lower() == "wrap" for name in (names * axes)[:axes])


@dataclass(frozen=True)
class Layout:
    """Where the chunks lie in the whole grid, and which of its axes wrap."""

    #: For each axis, the first cell of each chunk and then the axis's length.
    bounds: tuple[tuple[int, ...], ...]
    wraps: tuple[bool, ...]

    @staticmethod
    def of(array: da.Array, edge: Any) -> "Layout":
        return Layout(tuple(tuple(accumulate(sizes, initial=0)) for sizes in array.chunks), wraps(edge, array.ndim))

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(bounds[-1] for bounds in self.bounds)

    @property
    def blocks(self) -> tuple[int, ...]:
        """The number of chunks along each axis."""
        return tuple(len(bounds) - 1 for bounds in self.bounds)

    def corner(self, index: tuple[int, ...]) -> tuple[int, ...]:
        """The place of a chunk's first cell."""
        return tuple(bounds[at] for bounds, at in zip(self.bounds, index, strict=True))

    def positions(self, places: tuple[Array, ...], corner: tuple[int, ...]) -> Array:
        """The positions in the whole grid's reading order of places that are counted from `corner`."""
        positions = np.zeros(len(places[0]), np.uint64)
        for line, start, length in zip(places, corner, self.shape, strict=True):
            positions = positions * np.uint64(length) + (line + start).astype(np.uint64)
        return positions

    def window(self, index: tuple[int, ...]) -> tuple[slice, ...]:
        return tuple(slice(*bounds[at : at + 2]) for bounds, at in zip(self.bounds, index, strict=True))


def along(line: Array, axis: int, axes: int) -> Array:
    """A flat array, shaped to broadcast along one axis."""
    return line.reshape([-1 if other == axis else 1 for other in range(axes)])
