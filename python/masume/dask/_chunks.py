"""What the chunked operations ask of their input, and where its chunks lie."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import dask.array as da
import numpy as np

from .. import _xarray
from .._cells import Array, Cells, check_has_no_masked_parts, check_numbers, grid_axes, masked, own_fill_value
from .._options import converted


@dataclass(frozen=True)
class Chunked:
    """A user's grid as a Dask array, and the way back to its form."""

    #: Its chunks have known sizes, and are not empty unless it is. A missing cell is masked or NaN.
    array: da.Array
    given: Any
    #: The axes that the user's array has, and those of them that `array` has.
    ndim: int
    axes: range

    @staticmethod
    def of(grid: Any, volume: bool = False, options: Mapping[str, Any] | None = None) -> "Chunked":
        check_has_no_masked_parts(grid)
        is_data_array = _xarray.is_data_array(grid)
        array: Any = da.asanyarray(grid.data if is_data_array else grid)
        if any(map(math.isnan, array.shape)):
            raise ValueError("the sizes of the chunks are unknown; call compute_chunk_sizes() first")
        check_numbers(array)
        ndim, axes = array.ndim, range(array.ndim) if volume else grid_axes(array.shape, options)
        if len(axes) < ndim:
            array = array[tuple(slice(None) if axis in axes else 0 for axis in range(ndim))]
        if is_data_array and (fill := _xarray.fill_value(grid)) is not None:
            array = da.ma.masked_equal(array, fill)
        array = array.rechunk(tuple(tuple(filter(None, sizes)) or (0,) for sizes in array.chunks))
        return Chunked(array, grid if is_data_array else None, ndim, axes)

    def spacing(self) -> list[float] | None:
        """The size of a cell, if the user's array says it."""
        return None if self.given is None else _xarray.spacing(self.given, self.axes)

    def dressed(self, result: da.Array, is_alike: bool = False) -> Any:
        """A result in the user's form. It `is_alike` if its values mean what the input's do."""
        if len(self.axes) < self.ndim:
            result = result[tuple(slice(None) if axis in self.axes else None for axis in range(self.ndim))]
        if self.given is None:
            return result
        is_alike = is_alike and result.dtype == self.given.dtype
        if is_alike and (fill := _xarray.fill_value(self.given)) is not None:
            result = da.ma.filled(result, fill)
        elif may_have_missing(self.array):
            result = with_nan(result)
        return _xarray.wrapped(self.given, result, is_alike)


def is_masked(array: da.Array) -> bool:
    return isinstance(da.utils.meta_from_array(array), np.ma.MaskedArray)


def may_have_missing(array: da.Array) -> bool:
    return array.dtype.kind == "f" or is_masked(array)


def with_nan(array: da.Array) -> da.Array:
    """The array as plain floats, with NaN in each masked cell."""
    return da.ma.filled(array if array.dtype.kind == "f" else array.astype(np.float64), np.nan)  # type: ignore[no-any-return]


def integers(array: da.Array) -> da.Array:
    """The array with its floats as integers, and masked where they are NaN."""
    if array.dtype.kind != "f":
        return array
    return da.map_blocks(_integers, array, meta=sample(array).astype(np.int64))


def _integers(chunk: Array) -> Array:
    try:
        cells = as_grid(chunk).integers()
    except ValueError as error:
        raise ValueError(f"in one of the chunks, {error}") from None
    return masked_like(chunk, cells.array.astype(np.int64), cells.missing)


def masked_like(chunk: Array, result: Array, missing: Array | None) -> Array:
    """A chunk's result, as a masked array if the chunk is one or a cell is missing."""
    if isinstance(chunk, np.ma.MaskedArray):
        return masked(result, missing, own_fill_value(chunk))
    return result if missing is None else masked(result, missing)


def unmasked(chunk: Array) -> Array:
    """Refuses masked cells in a chunk of an array that did not declare them, as one from NetCDF may not."""
    if np.ma.is_masked(chunk):
        raise TypeError("a chunk is masked, and its array is not; pass dask.array.ma.masked_array(grid)")
    return np.asarray(chunk)


def as_grid(chunk: Array) -> Any:
    """A chunk as masume's functions take it. Its shape is not the user's, so it says nothing of the grid."""
    return Cells.of(chunk, volume=True)


def sample(array: da.Array) -> Array:
    """No cells, of the array's type. A call on it checks the options before anything is computed."""
    cells = np.empty((0,) * array.ndim, array.dtype)
    return np.ma.MaskedArray(cells) if is_masked(array) else cells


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
