"""`groups`, in two passes: each chunk reports its border, and is labelled again after the join."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import dask.array as da
import numpy as np

import masume

from .. import _xarray
from .._arguments import Edges, Neighbours, whole, word
from .._cells import Array, Values, missing_in, numbers
from .._groups import Measure, measure_names, needs_spacing
from . import _by_value, _holes, _join
from ._again import again
from ._chunks import Chunked, Layout, integers, is_masked, masked_like, sample, with_nan
from ._filter import Filter
from ._passes import Index, boxed, revisit, summarise
from ._question import Question
from ._table import stacked


@dataclass(frozen=True, eq=False)
class Groups:
    """`masume.Groups` as Dask arrays. Compute those that you need together, to share the first pass."""

    #: A Dask array, or a `DataArray` of one if the grid is.
    labels: Any
    #: One chunk for each row of chunks, or one in all under `by_value`. Their lengths are unknown.
    table: da.Array
    count: da.Array
    largest: da.Array

    @property
    def columns(self) -> dict[str, da.Array]:
        """The table as flat arrays in the table's chunks, under the names that the command's CSV has."""
        no_rows = np.empty(0, self.table.dtype)
        columns = {
            name: self.table.map_blocks(partial(_column, name), meta=column)
            for name, column in _columns(no_rows).items()
        }
        # A chunk of the table numbers its rows from 1, so it must add the rows before it.
        lengths = self.table.map_blocks(lambda rows: np.array([len(rows)]), chunks=(1,), dtype=np.int64)
        before = lengths.cumsum(0) - lengths
        label = columns["label"]
        columns["label"] = da.blockwise(np.add, "i", label, "i", before, "i", align_arrays=False, dtype=label.dtype)
        return columns


def groups(
    grid: Any,
    *,
    of: Values | None = None,
    empty: Values | None = None,
    together: bool = False,
    connect: Neighbours | None = None,
    edge: Edges = "bounded",
    by_value: bool = False,
    spacing: float | Sequence[float] | None = None,
    sieve: int = 0,
    fill_holes: bool = False,
    min_size: int = 0,
    max_size: int | None = None,
    inner: bool = False,
    top: int | None = None,
    measure: Measure | str | Iterable[Measure] = (),
    values: Any = None,
    volume: bool = False,
) -> Groups:
    """`masume.groups`, lazily and with the same numbering. Labels are `int32`, or `int64` from 2^31 cells on.

    `sieve` is refused.

    >>> groups(da.from_array([[1, 0, 1], [0, 1, 0]], chunks=1), edge="wrap").labels.compute()
    array([[1, 0, 1],
           [0, 2, 0]], dtype=int32)
    """
    if whole("sieve", sieve) > 1:
        raise ValueError(
            "masume.dask.groups has no sieve, since a merge can lead on through any number of chunks;"
            " use masume.keep(grid, sieve=) in memory, or drop small groups with min_size"
        )
    source = Chunked.of(grid, volume, {"connect": connect, "edge": edge, "spacing": spacing})
    array, names = integers(source.array), measure_names(measure)
    _xarray.check_beside(grid, "values", values)
    if spacing is None and needs_spacing(names):
        spacing = source.spacing()
    # A call on no cells checks it.
    masume.groups(sample(array), spacing=spacing, volume=True)
    seconds = [] if values is None else [_aligned(values, array)]
    most = 2**64 if max_size is None else whole("max_size", max_size)
    question = Question(
        layout=Layout.of(array, edge),
        of=None if of is None else numbers("of", of, array.dtype),
        empty=None if empty is None else numbers("empty", empty, array.dtype),
        together=bool(together),
        connect=word(2 * array.ndim if connect is None else connect),
        by_value=bool(by_value),
        measure=tuple(names),
        spacing=tuple(np.full(array.ndim, 1 if spacing is None else spacing, np.float64).tolist()),
        wanted=Filter(whole("min_size", min_size), most, bool(inner), None if top is None else whole("top", top)),
    )
    no_rows = question.measures(sample(array), sample(seconds[0]) if seconds else None, edge=edge).table
    dtype = np.dtype(np.int32 if array.size < 2**31 else np.int64)
    if array.size == 0:
        none = da.zeros((), dtype=np.int64)
        return Groups(source.dressed(da.zeros_like(array, dtype=dtype)), da.from_array(no_rows), none, none)

    holes = _holes.find(array, question) if fill_holes else None

    def cells(after: da.Array | None) -> da.Array:
        """The cells to label, read once `after` is ready. Dask would otherwise hold them from the pass before."""
        read = array if after is None else again(array, after)
        return read if holes is None else _holes.filled(read, holes, question)

    first = [cells(after=holes), *(second if holes is None else again(second, holes) for second in seconds)]
    if by_value:
        joined = summarise(partial(_by_value.Report.of, question), partial(_by_value.join, question), *first)
    else:
        joined = summarise(partial(_join.Border.of, question), partial(_join.join, question), *first)
    last = cells(after=joined)
    labels = revisit(
        partial(_labels, question, dtype), joined, last, dtype=dtype, chunks=array.chunks, is_masked=is_masked(array)
    )
    if by_value:
        table = _bands(_whole_table, joined, no_rows)
    else:
        inputs = [last, *(again(second, joined) for second in seconds)]
        rows = revisit(partial(_own_rows, question), joined, *inputs, dtype=object, chunks=(1,) * array.ndim)
        table = _bands(_in_order, rows, no_rows)
    return Groups(source.dressed(labels), table, _number("count", joined), _number("largest", joined))


def _columns(table: Array) -> dict[str, Array]:
    return masume.Groups(np.empty((0, 0), np.int32), table).columns


def _column(name: str, table: Array) -> Array:
    return _columns(table)[name]


def _aligned(given: Any, array: da.Array) -> da.Array:
    values = Chunked.of(given, volume=array.ndim == 3).array
    if is_masked(values):
        values = with_nan(values)
    if values.shape != array.shape:
        raise ValueError(f"values has the shape {values.shape}, but the grid has {array.shape}")
    return values.rechunk(array.chunks, method="tasks")


def _labels(
    question: Question, dtype: Any, joined: _join.Joined | _by_value.Joined, index: Index, cells: Array
) -> Array:
    found = question.labels(cells)
    labels = np.concatenate([[0], joined.relabelling(index, found)]).astype(dtype)[found.labels]
    return masked_like(cells, labels, missing_in(cells))


def _own_rows(
    question: Question, joined: _join.Joined, index: Index, cells: Array, values: Array | None = None
) -> Array:
    rows = joined.verdicts[index].own_rows(question.measures(cells, values), question.layout.corner(index))
    return boxed(rows, cells.ndim)


def _bands(function: Any, boxes: da.Array, no_rows: Array) -> da.Array:
    """A table with one chunk for each position along the first axis of `boxes`."""
    unknown = {0: lambda _: np.nan}
    axes = tuple(range(boxes.ndim))
    return da.blockwise(function, (0,), boxes, axes, concatenate=True, adjust_chunks=unknown, meta=no_rows)


def _whole_table(joined: Array) -> Array:
    return np.asarray(joined.item().found.table)


def _in_order(rows: Array) -> Array:
    labels, tables = zip(*rows.flat, strict=True)
    return stacked(list(tables))[np.argsort(np.concatenate(labels))]


def _number(name: str, joined: da.Array) -> da.Array:
    meta = np.empty((0,) * joined.ndim, np.int64)
    return joined.map_blocks(partial(_field, name), meta=meta)[(0,) * joined.ndim]


def _field(name: str, joined: Array) -> Array:
    return np.full(joined.shape, getattr(joined.item().found, name), np.int64)
