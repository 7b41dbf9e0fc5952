"""`distance` in straight lines: each chunk's own transform, lowered by the outlines of the others."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any

import dask.array as da
import numpy as np
from numpy.typing import DTypeLike

import masume

from .. import _core, _xarray
from .._arguments import Edges
from .._cells import Array, Values, numbers
from ._again import again
from ._chunks import Chunked, Layout, as_grid, integers, is_masked, masked_like
from ._outside import Outline
from ._passes import Index, revisit, summarise

#: The most starts of other chunks that are tried at once.
_SITES = 2**18


def distance(
    grid: Any,
    *,
    start: Values,
    metric: str = "steps",
    spacing: float | Sequence[float] | None = None,
    edge: Edges = "bounded",
    dtype: DTypeLike | None = None,
    volume: bool = False,
) -> Any:
    """`masume.distance` with `metric="euclidean"`, lazily. Every cell is `inf` if there is no start.

    >>> distance(da.from_array([[1, 0, 0, 0]], chunks=1), start=1, metric="euclidean", spacing=30).compute()
    array([[ 0., 30., 60., 90.]])
    """
    source = Chunked.of(grid, volume, {"spacing": spacing, "edge": edge})
    array = integers(source.array)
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
    spacing = source.spacing() if spacing is None else spacing
    # A call on one cell checks the other options before anything is computed.
    dtype = _transform(np.ones((1,) * array.ndim, np.bool_), spacing=spacing, edge=edge, dtype=dtype).dtype
    if array.size == 0:
        return source.dressed(da.zeros_like(array, dtype=dtype))
    sizes = np.full(array.ndim, 1 if spacing is None else spacing, np.float64)
    layout = Layout.of(array, edge)
    no_data = None if source.given is None else _xarray.no_data(source.given)
    outlines = summarise(partial(_report, starts, no_data, layout), partial(_Outlines.of, layout), array)
    step = partial(_result, starts, layout, sizes, dtype, is_masked(source.array))
    cells = again(array, outlines)
    return source.dressed(revisit(step, outlines, cells, dtype=dtype, chunks=array.chunks, is_masked=is_masked(array)))


@dataclass(frozen=True)
class _Outlines:
    """Those of all the chunks with starts, and of their copies beyond each edge that wraps."""

    outlines: list[Outline]
    boxes: Array
    #: The place of one start of each.
    starts: Array
    #: Whether no-data is 0 and every other cell is a start, as in a map of roads. Missing cells are then measured.
    is_roads: bool

    @staticmethod
    def of(layout: Layout, reports: list[tuple[Outline | None, bool]]) -> "_Outlines":
        laps = [(0, -size, size) if wraps else (0,) for size, wraps in zip(layout.shape, layout.wraps, strict=True)]
        outlines = [replace(found, box=found.box + lap) for lap in product(*laps) for found, _ in reports if found]
        boxes = np.array([outline.box for outline in outlines])
        starts = np.array([outline.any_start() for outline in outlines])
        return _Outlines(outlines, boxes, starts, all(is_roads for _, is_roads in reports))

    def farthest(self, box: Array, spacing: Array) -> float:
        """No cell of a chunk's box is further than this from its nearest start."""
        apart = np.abs(self.starts - box[:, None]).max(axis=0)
        return float(np.linalg.norm(apart * spacing, axis=1).min())

    def around(self, box: Array, spacing: Array, reach: float) -> Iterator[list[Outline]]:
        """Those outside a chunk's box and within `reach` of it, in batches whose sites take little memory."""
        apart = np.maximum(self.boxes[:, 0] - box[1], box[0] - self.boxes[:, 1]).clip(0)
        gaps = np.linalg.norm(apart * spacing, axis=1)
        near = np.flatnonzero(apart.any(axis=1) & (gaps <= reach))
        sides = np.sort(np.diff(self.boxes, axis=1).max(axis=0)[0] + 1)
        step = max(1, _SITES // int(sides[1:].prod()))
        return ([self.outlines[at] for at in near[first : first + step]] for first in range(0, len(near), step))


def _transform(is_start: Array, **options: Any) -> Array:
    return np.asarray(masume.distance(is_start, start=1, metric="euclidean", volume=True, threads=1, **options))


def _report(starts: list[int], no_data: Any, layout: Layout, index: Index, chunk: Array) -> tuple[Outline | None, bool]:
    cells = as_grid(chunk)
    is_start = cells.marks(starts).view(np.bool_)
    if cells.missing is None:
        is_roads = is_start.all()
    else:
        is_roads = (cells.no_data if no_data is None else no_data) == 0 and (is_start | cells.missing).all()
    return Outline.of(is_start, layout.corner(index)), bool(is_roads)


def _result(
    starts: list[int],
    layout: Layout,
    spacing: Array,
    dtype: Any,
    wants_mask: bool,
    others: _Outlines,
    index: Index,
    chunk: Array,
) -> Array:
    cells = as_grid(chunk)
    distances = _distances(cells.marks(starts).view(np.bool_), layout, spacing, others, index).astype(dtype, copy=False)
    missing = None if others.is_roads else cells.missing
    if missing is not None:
        distances[missing] = np.nan
    return masked_like(chunk, distances, missing) if wants_mask else distances


def _distances(is_start: Array, layout: Layout, spacing: Array, others: _Outlines, index: Index) -> Array:
    if not others.outlines:
        return np.full(is_start.shape, np.inf)
    distances = _transform(is_start, spacing=tuple(spacing)) if is_start.any() else np.full(is_start.shape, np.inf)
    corner = np.array(layout.corner(index))
    box = np.array([corner, corner + is_start.shape - 1])
    farthest = min(distances.max(), others.farthest(box, spacing))
    # A flat chunk is a volume of one layer.
    absent = 3 - is_start.ndim
    for outlines in others.around(box, spacing, farthest):
        sites = np.concatenate([outline.sites(box, np.ceil(farthest / spacing)) for outline in outlines]) - corner
        sites = np.pad(sites, ((0, 0), (absent, 0))).astype(np.float64, order="C")
        _core.lower_to_sites(distances.reshape((1,) * absent + distances.shape), [1] * absent + [*spacing], sites)
    return distances
