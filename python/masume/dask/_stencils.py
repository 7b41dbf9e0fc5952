"""`count` and `life`, which need only a halo around each chunk."""

from collections.abc import Callable
from copy import deepcopy
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import dask.array as da
import numpy as np
from numpy.typing import DTypeLike

import masume

from .. import _core
from .._arguments import Edge, Edges, radii, whole
from .._cells import Array, Cells, GridLike, numbers
from .._count import Options, kernel_cells
from ._chunks import (
    Chunked,
    as_grid,
    integers,
    is_masked,
    masked_like,
    may_have_missing,
    sample,
    unmasked,
    with_nan,
    wraps,
)

if TYPE_CHECKING:
    from typing_extensions import Unpack

_MOST_EXCHANGES = 1000


def count(
    grid: Any,
    *,
    kernel: GridLike | None = None,
    dtype: DTypeLike | None = None,
    volume: bool = False,
    **options: "Unpack[Options]",
) -> Any:
    """`masume.count`, lazily.

    >>> count(da.ones((2, 4), dtype=bool, chunks=2)).compute()
    array([[4, 6, 6, 4],
           [4, 6, 6, 4]], dtype=int32)
    """
    weights = None if kernel is None else kernel_cells(kernel).array
    source = Chunked.of(grid, volume, {**options, "kernel": weights})
    is_of_values = options.get("sum") or options.get("mean") and options.get("mark") is None
    array = source.array if is_of_values else integers(source.array)
    # Marks are found apart, or each chunk that has none would give a note. With sum, count refuses them.
    if (mark := options.get("mark")) is not None and not options.get("sum"):
        del options["mark"]
        find_marks = partial(_marks, numbers("mark", mark, array.dtype))
        array = array.map_blocks(find_marks, meta=find_marks(sample(array)))
    if not isinstance(kernel, str | None):
        # The copy is in C order, since Dask gives an array and its transposed view the same key.
        kernel = np.asanyarray(kernel).copy()
    operation = partial(_count_chunk, **deepcopy(options), kernel=kernel, dtype=dtype)
    meta = operation(sample(array))
    if weights is None:
        depth = tuple(np.broadcast_to(radii(options.get("radius", 1)), array.ndim))
    else:
        depth = (0,) * (array.ndim - weights.ndim) + tuple(side // 2 for side in weights.shape)
    counts = _with_halo(operation, array, depth, options.get("edge", "bounded"), meta)
    if counts.dtype.kind == source.array.dtype.kind == "f" and not is_masked(source.array):
        # Plain floats were masked on their way to integers.
        counts = with_nan(counts)
    return source.dressed(counts)


def _marks(values: list[int], chunk: Array) -> Array:
    cells = as_grid(chunk)
    return masked_like(chunk, cells.marks(values), cells.missing)


def _count_chunk(chunk: Array, **options: Any) -> Array:
    return masume.count(as_grid(chunk), **options, keep_marks=False, zero=None, threads=1)


def life(
    grid: Any,
    steps: int = 1,
    *,
    rule: str | None = None,
    edge: Edge = "bounded",
    mark: int | None = None,
    halo: int = 64,
) -> Any:
    """`masume.life`, lazily. Chunks exchange `halo` cells whenever those are used up. No step is skipped.

    >>> life(da.ones((3, 3), dtype=int, chunks=2)).compute()
    array([[1, 0, 1],
           [0, 0, 0],
           [1, 0, 1]])
    """
    source, steps, halo = Chunked.of(grid), whole("steps", steps), whole("halo", halo, least=1)
    array = start = integers(source.array)
    if may_have_missing(source.array):
        array = da.ma.filled(start, 0)
    if edge not in ("bounded", "wrap") or ":" in str(rule):
        raise ValueError("a Dask array keeps its size, so edge is 'bounded' or 'wrap' and the rule has no bounds")
    _, _, states, radius, _ = masume.Pattern([[0]], rule=rule)._core.facts()
    file = None if rule is None else _core.Pattern.rule_file(rule)
    mark = None if mark is None else Cells(sample(start)).single("mark", mark)
    advance = partial(_life_chunk, rule if file is None else file.read_bytes(), edge=edge)
    if mark is not None:
        # The marks are found first, since a chunk that has none would get a note.
        dtype = array.dtype
        array = (array == mark).astype(dtype)
    halo = max(halo // radius, 1)
    if steps > halo * _MOST_EXCHANGES:
        raise ValueError(
            f"{steps} steps need more than {_MOST_EXCHANGES} exchanges of {halo * radius} cells;"
            " raise halo, or store the result of fewer steps and go on from it"
        )
    for done in range(0, max(steps, 1), halo):
        stride = min(halo, steps - done)
        operation = partial(advance, steps=stride)
        array = _with_halo(operation, array, (stride * radius,) * 2, edge, operation(sample(array)))
    empty = 0
    if mark is not None and states == 2:
        empty = int(mark == 0)
        array = da.where(array, dtype.type(mark), dtype.type(empty))
    if may_have_missing(source.array):
        meta = _still_missing(empty, sample(source.array), sample(array))
        array = da.map_blocks(partial(_still_missing, empty), source.array, array, meta=meta)
    return source.dressed(array, is_alike=True)


def _still_missing(empty: int, before: Array, after: Array) -> Array:
    """A missing cell stays missing if it ends empty."""
    cells = as_grid(before).integers()
    missing = None if cells.missing is None else cells.missing & (after == empty)
    result = after.astype(before.dtype if before.dtype.kind == "f" else after.dtype)
    return cells.dressed(result, missing, is_alike=True)  # type: ignore[no-any-return]


def _life_chunk(rule: str | bytes | None, chunk: Array, **options: Any) -> Array:
    """`rule` is spelled out, or is what a `.rule` file held at the call."""
    if not isinstance(rule, bytes):
        return np.asarray(masume.life(as_grid(unmasked(chunk)), rule=rule, **options, threads=1))
    with TemporaryDirectory() as folder:
        # The working folder is searched first, so the copy takes a name that no file there has.
        copy = Path(folder, f"copy-{Path(folder).name}.rule")
        copy.write_bytes(rule)
        return np.asarray(masume.life(as_grid(unmasked(chunk)), rule=copy.name, rules=folder, **options, threads=1))


def _with_halo(
    operation: Callable[[Array], Array], array: da.Array, depth: tuple[int, ...], edge: Edges, meta: Array
) -> da.Array:
    """Whatever `operation` assumes beyond a halo cannot reach the chunk, so it takes the real edge."""
    # An axis that the halo would span is held whole, and the operation meets that edge itself.
    merged = array.rechunk({axis: -1 for axis, size in enumerate(array.shape) if size <= depth[axis]})
    depths = {axis: int(depth[axis]) if blocks > 1 else 0 for axis, blocks in enumerate(merged.numblocks)}
    boundary = tuple("periodic" if wrap else "none" for wrap in wraps(edge, array.ndim))
    result = da.map_overlap(operation, merged, depth=depths, boundary=boundary, meta=meta, dtype=meta.dtype)
    return result.rechunk(array.chunks)
