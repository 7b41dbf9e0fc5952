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
from ._chunks import as_grid, chunked, sample, unmasked, wraps

if TYPE_CHECKING:
    from typing_extensions import Unpack

_MOST_EXCHANGES = 1000


def count(
    grid: Any, *, kernel: GridLike | None = None, dtype: DTypeLike | None = None, **options: "Unpack[Options]"
) -> da.Array:
    """`masume.count`, lazily.

    >>> count(da.ones((2, 4), dtype=bool, chunks=2)).compute()
    array([[4, 6, 6, 4],
           [4, 6, 6, 4]], dtype=int32)
    """
    array = chunked(grid)
    # Marks are found apart, or each chunk that has none would give a note. With sum, count refuses them.
    if (mark := options.get("mark")) is not None and not options.get("sum"):
        del options["mark"]
        find_marks = partial(_marks, numbers("mark", mark, array.dtype))
        array = array.map_blocks(find_marks, meta=find_marks(sample(array)))
    sides = () if kernel is None else kernel_cells(kernel).array.shape
    if not isinstance(kernel, str | None):
        # The copy is in C order, since Dask gives an array and its transposed view the same key.
        kernel = np.asanyarray(kernel).copy()
    operation = partial(_count_chunk, **deepcopy(options), kernel=kernel, dtype=dtype)
    meta = operation(sample(array))
    if kernel is None:
        depth = tuple(np.broadcast_to(radii(options.get("radius", 1)), array.ndim))
    else:
        depth = (0,) * (array.ndim - len(sides)) + tuple(side // 2 for side in sides)
    return _with_halo(operation, array, depth, options.get("edge", "bounded"), meta)


def _marks(values: list[int], chunk: Array) -> Array:
    return Cells(unmasked(chunk)).marks(values)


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
) -> da.Array:
    """`masume.life`, lazily. Chunks exchange `halo` cells whenever those are used up. No step is skipped.

    >>> life(da.ones((3, 3), dtype=int, chunks=2)).compute()
    array([[1, 0, 1],
           [0, 0, 0],
           [1, 0, 1]])
    """
    array, steps, halo = chunked(grid), whole("steps", steps), whole("halo", halo, least=1)
    if edge not in ("bounded", "wrap") or ":" in str(rule):
        raise ValueError("a Dask array keeps its size, so edge is 'bounded' or 'wrap' and the rule has no bounds")
    _, _, states, radius, _ = masume.Pattern([[0]], rule=rule)._core.facts()
    file = None if rule is None else _core.Pattern.rule_file(rule)
    mark = None if mark is None else Cells(sample(array)).single("mark", mark)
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
    if mark is None or states > 2:
        return array
    return da.where(array, dtype.type(mark), dtype.type(mark == 0))


def _life_chunk(rule: str | bytes | None, chunk: Array, **options: Any) -> Array:
    """`rule` is spelled out, or is what a `.rule` file held at the call."""
    if not isinstance(rule, bytes):
        return np.asarray(masume.life(as_grid(chunk), rule=rule, **options, threads=1))
    with TemporaryDirectory() as folder:
        # The working folder is searched first, so the copy takes a name that no file there has.
        copy = Path(folder, f"copy-{Path(folder).name}.rule")
        copy.write_bytes(rule)
        return np.asarray(masume.life(as_grid(chunk), rule=copy.name, rules=folder, **options, threads=1))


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
