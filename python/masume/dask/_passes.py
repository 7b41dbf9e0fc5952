"""Two passes over the chunks: each sends a small report to one task, whose summary each then uses."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import dask.array as da
import numpy as np

from .._cells import Array

#: A chunk's place among the chunks.
Index: TypeAlias = tuple[int, ...]


@dataclass(frozen=True)
class Summary:
    """What the first pass found, and the checksums of the chunks that it saw at each index."""

    found: Any
    checksums: dict[Index, list[int]]


def summarise(report: Callable[..., object], combine: Callable[[list[Any]], object], *arrays: da.Array) -> da.Array:
    """An array of one `Summary`, with `combine` of each `report(index, *chunks)`, in reading order."""
    reports = objects(partial(_report, report), *arrays)
    return objects(partial(_combine, combine), reports.rechunk(-1, method="tasks"))


def revisit(
    step: Callable[..., Array], summary: da.Array, *arrays: da.Array, dtype: Any, chunks: Any, is_masked: bool = False
) -> da.Array:
    """`step(summary.found, index, *chunks)` for each chunk. Pass arrays from `again`, or Dask holds them all.

    The summary is one chunk, and is also what `again` waits for. If it were split up first, the
    threaded scheduler could read the whole input before it did the splitting.
    """
    meta = np.empty((0,) * summary.ndim, dtype)
    if is_masked:
        meta = np.ma.MaskedArray(meta)
    return da.map_blocks(partial(_revisit, step), summary, *arrays, chunks=chunks, dtype=dtype, meta=meta)


def objects(function: Callable[..., Array], *arrays: da.Array) -> da.Array:
    """An array with one element for each chunk, which `function` gives in a box."""
    axes = arrays[0].ndim
    return da.map_blocks(function, *arrays, chunks=(1,) * axes, meta=np.empty((0,) * axes, object))


def boxed(value: object, axes: int) -> Array:
    box = np.empty((1,) * axes, object)
    box[(0,) * axes] = value
    return box


def _report(report: Callable[..., object], *chunks: Array, block_id: Index = ()) -> Array:
    checksums = [_checksum(chunk) for chunk in chunks]
    return boxed((report(block_id, *chunks), checksums), len(block_id))


def _combine(combine: Callable[[list[Any]], object], reports: Array) -> Array:
    found = combine([report for report, _ in reports.flat])
    checksums = {index: checksums for index, (_, checksums) in np.ndenumerate(reports)}
    return boxed(Summary(found, checksums), reports.ndim)


def _revisit(step: Callable[..., Array], summary: Array, *chunks: Array, block_id: Index = ()) -> Array:
    first_pass: Summary = summary.item()
    # A step may need only the first of the arrays.
    for chunk, checksum in zip(chunks, first_pass.checksums[block_id], strict=False):
        if _checksum(chunk) != checksum:
            raise ValueError(
                f"the input is computed more than once, and its chunk {block_id} came out differently;"
                " store it, or call persist() on it"
            )
    return step(first_pass.found, block_id, *chunks)


def _checksum(chunk: Array) -> int:
    # The padding of a long double holds arbitrary bytes.
    cells = np.ascontiguousarray(np.ma.filled(chunk, 0), np.float64 if chunk.itemsize > 8 else None)
    checksum = zlib.crc32(cells.data)
    return (
        zlib.crc32(np.packbits(np.ma.getmaskarray(chunk)).tobytes(), checksum) if np.ma.is_masked(chunk) else checksum
    )
