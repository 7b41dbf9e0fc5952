"""`distance` in straight lines: each chunk's own transform, lowered by the outlines of the others."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any

import dask.array as da
import numpy as np
from numpy.typing import DTypeLike

import masume

from .._arguments import Edges
from .._cells import Array, Cells, Values, numbers
from ._again import again
from ._chunks import Layout, along, chunked
from ._outside import Outline, bounding_box, window
from ._passes import Index, revisit, summarise

#: The most cells that are lowered at once, which keeps the temporary arrays small.
_SLAB = 2**17


def distance(
    grid: Any,
    *,
    start: Values,
    metric: str = "steps",
    spacing: float | Sequence[float] | None = None,
    edge: Edges = "bounded",
    dtype: DTypeLike | None = None,
) -> da.Array:
    """`masume.distance` with `metric="euclidean"`, lazily. Every cell is -1 if there is no start.

    >>> distance(da.from_array([[1, 0, 0, 0]], chunks=1), start=1, metric="euclidean", spacing=30).compute()
    array([[ 0., 30., 60., 90.]])
    """
    array = chunked(grid)
    if metric != "euclidean":
        raise ValueError(
            f"masume.dask.distance needs metric='euclidean'; a search by metric={metric!r} needs the whole grid at once"
        )
    if isinstance(start, tuple) and len(start) == array.ndim and not isinstance(start[0], str):
        raise TypeError(
            f"start={start!r} may be a place, and masume.dask.distance has no start_at;"
            " pass a list for several values, or a grid that marks the place"
        )
    starts = numbers("start", start, array.dtype)
    # A call on one cell checks the other options before anything is computed.
    dtype = _transform(np.ones((1,) * array.ndim, np.bool_), spacing=spacing, edge=edge, dtype=dtype).dtype
    if array.size == 0:
        return da.zeros_like(array, dtype=dtype)
    sizes = np.full(array.ndim, 1 if spacing is None else spacing, np.float64)
    layout = Layout.of(array, edge)
    outlines = summarise(partial(_outline, starts, layout), partial(_Outlines.of, layout), array)
    step = partial(_distances, starts, layout, sizes, dtype)
    return revisit(step, outlines, again(array, outlines), dtype=dtype, chunks=array.chunks)


@dataclass(frozen=True)
class _Outlines:
    """Those of all the chunks with starts, and of their copies beyond each edge that wraps."""

    outlines: list[Outline]
    boxes: Array

    @staticmethod
    def of(layout: Layout, reports: list[Outline | None]) -> "_Outlines":
        laps = [(0, -size, size) if wraps else (0,) for size, wraps in zip(layout.shape, layout.wraps, strict=True)]
        outlines = [replace(found, box=found.box + lap) for lap in product(*laps) for found in reports if found]
        return _Outlines(outlines, np.array([outline.box for outline in outlines]))

    def around(self, box: Array, spacing: Array) -> Iterator[tuple[float, Outline]]:
        """Those outside a chunk's box, each after the least distance between the two, from the nearest."""
        apart = np.maximum(self.boxes[:, 0] - box[1], box[0] - self.boxes[:, 1]).clip(0)
        gaps = np.linalg.norm(apart * spacing, axis=1)
        return ((gaps[at], self.outlines[at]) for at in np.argsort(gaps) if apart[at].any())


def _transform(is_start: Array, **options: Any) -> Array:
    return np.asarray(masume.distance(is_start, start=1, metric="euclidean", threads=1, **options))


def _is_start(cells: Array, starts: list[int]) -> Array:
    return Cells(cells).marks(starts).view(np.bool_)


def _outline(starts: list[int], layout: Layout, index: Index, cells: Array) -> Outline | None:
    return Outline.of(_is_start(cells, starts), layout.corner(index))


def _distances(
    starts: list[int], layout: Layout, spacing: Array, dtype: Any, others: _Outlines, index: Index, cells: Array
) -> Array:
    if not others.outlines:
        return np.full(cells.shape, -1, dtype)
    is_start = _is_start(cells, starts)
    distances = _transform(is_start, spacing=tuple(spacing)) if is_start.any() else np.full(cells.shape, np.inf)
    corner = np.array(layout.corner(index))
    box = np.array([corner, corner + cells.shape - 1])
    farthest = distances.max()
    for gap, outline in others.around(box, spacing):
        if gap >= farthest:
            break
        reach = np.ceil(farthest / spacing)
        near = np.clip([outline.box[0] - reach, outline.box[1] + reach], *box).astype(np.int64)
        for slab in _slabs(near):
            _lower(distances[window(slab - corner)], slab, outline, spacing)
        # An earlier maximum is still a bound, so it is not worth finding again after a small change.
        if 2 * np.prod(near[1] - near[0] + 1) > cells.size:
            farthest = distances.max()
    return distances.astype(dtype, copy=False)


def _slabs(box: Array) -> Iterator[Array]:
    """The box, cut across its first axis."""
    thickness = math.ceil(_SLAB / np.prod(box[1, 1:] - box[0, 1:] + 1))
    for first in range(box[0, 0], box[1, 0] + 1, thickness):
        slab = box.copy()
        slab[:, 0] = first, min(first + thickness - 1, box[1, 0])
        yield slab


def _lower(distances: Array, box: Array, outline: Outline, spacing: Array) -> None:
    """Lowers the distances of the cells in `box` to those from an outline's starts."""
    squares_to_outline = np.zeros(())
    for axis, (first, last) in enumerate(box.T):
        places = np.arange(first, last + 1)
        apart = (places - places.clip(*outline.box[:, axis])) * spacing[axis]
        squares_to_outline = squares_to_outline + along(apart * apart, axis, distances.ndim)
    # A cell gains nothing if it is as near to a start as it is to the outline's box.
    targets = bounding_box(squares_to_outline < distances * distances)
    if targets is not None:
        distances = distances[window(targets)]
        squares = outline.squared_distances(targets + box[0], distances.max(), spacing)
        np.minimum(distances, np.sqrt(squares), out=distances)
