"""`groups`, `label` and `keep`"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict, overload

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import Edges, Neighbours, thread_count
from ._cells import Array, Bits, Cells, GridLike, Values, missing_in
from ._options import converted

if TYPE_CHECKING:
    from typing_extensions import Unpack

Measure: TypeAlias = Literal["centroid", "wraps", "axes", "crofton", "mass", "area", "std"]


class Options(TypedDict, total=False):
    """What `groups`, `label` and `keep` all take."""

    of: Values | None
    empty: Values | None
    together: bool
    by_value: bool
    connect: Neighbours
    edge: Edges
    spacing: float | Sequence[float] | None
    sieve: int
    fill_holes: bool
    min_size: int
    max_size: int | None
    inner: bool
    top: int | None


@dataclass(frozen=True, eq=False)
class Groups:
    """The groups of a grid, numbered from 1 in reading order, or with `by_value` by rising value.

    `labels` has each cell's group, or 0. `table[i]` describes group `i + 1`: the `value` of its
    first cell, its `size`, its `perimeter`, and its inclusive box `top`, `left`, `bottom`, `right`.
    A volume's table has the `surface` in place of the perimeter, and the layers `front` and `back`.
    """

    labels: NDArray[np.int32]
    table: NDArray[np.void]

    @property
    def count(self) -> int:
        """The number of groups."""
        return len(self.table)

    @property
    def largest(self) -> int:
        """The size of the largest group, or 0."""
        return int(self.table["size"].max(initial=0))

    @property
    def sizes(self) -> NDArray[np.int64]:
        """The sizes, from the largest down."""
        return np.sort(self.table["size"])[::-1]

    @property
    def columns(self) -> dict[str, Array]:
        """The table as flat arrays, under the names that the command's CSV has. `pandas.DataFrame` takes it."""
        columns: dict[str, Array] = {"label": np.arange(1, self.count + 1)}
        for name in self.table.dtype.names or ():
            column = self.table[name]
            if column.ndim == 2:
                axes = ("layer", "row", "col")[-column.shape[1] :]
                columns.update((f"{name}_{axis}", part) for axis, part in zip(axes, column.T, strict=True))
            else:
                columns["character" if name == "value" and column.dtype.kind == "U" else name] = column
        return columns


class _Arguments(Options, total=False):
    measure: Measure | str | Iterable[Measure]
    values: GridLike | None
    volume: bool
    threads: int | None


@overload
def groups(grid: GridLike, *, total: None = None, **options: "Unpack[_Arguments]") -> Groups: ...
@overload
def groups(grid: GridLike, *, total: str, **options: "Unpack[_Arguments]") -> int | float: ...
def groups(
    grid: GridLike,
    *,
    measure: Measure | str | Iterable[Measure] = (),
    values: GridLike | None = None,
    total: str | None = None,
    volume: bool = False,
    threads: int | None = None,
    **options: "Unpack[Options]",
) -> Groups | int | float:
    """Label and measure the connected groups. Each value forms its own, unless `together`.

    `of` lists the values that form groups. By default they are all but the `empty` ones, which are 0
    among numbers and digits, and `.` among characters. `empty=[]` makes 0 a class. `connect=8` joins corners too, as
    18 and 26 join edges and corners in a volume, and `edge="wrap"` makes a torus. `by_value` makes
    one group of each value, joined or not, as in a grid of labels, and adds the number of its `patches`
    and the size of the `largest` to the table.

    `sieve` first merges each group of fewer cells than that into its largest neighbour, as `gdal_sieve` does.
    `fill_holes` next gives each cell of a hole the innermost value that encloses it alone. Then only
    groups from `min_size` to `max_size` are kept, with `inner` only those that touch neither the edge
    nor a missing cell, and of those the `top` largest.

    `measure` adds `centroid`, `wraps`, `axes`, `crofton`, `area`, `mass` or `std` to the table. `axes`, `crofton`
    and `area` are in the units of `spacing`: a cell's size, or its size along each axis, which by default is
    a `DataArray`'s own, or else 1. `values` is a second grid, which `mass` and `std` need. It adds its `sum`,
    `mean`, `min` and `max` over each group, leaving out missing cells. `total` returns only the sum over the
    groups of a column, or of a product of columns.

    `volume` keeps a first or last axis of length 1 as a third axis.

    >>> found = groups([[7, 7, 0, 7], [0, 5, 0, 0]], edge="wrap")
    >>> found.labels
    array([[1, 1, 0, 1],
           [0, 2, 0, 0]], dtype=int32)
    >>> found.table[["value", "size"]].tolist()
    [(7, 3), (5, 1)]
    >>> groups([[1, 1, 0, 1]], min_size=2, measure="centroid").table["centroid"].tolist()
    [[0.0, 0.5]]
    >>> groups([[7, 7, 0, 7], [0, 5, 0, 0]], by_value=True).columns["patches"].tolist()
    [1, 2]
    >>> groups(["PPQ", "PQQ"], total="size*perimeter")
    48
    """
    if (
        type(measure) is tuple
        and not measure
        and values is None
        and total is None
        and _core.is_plain("groups", grid, options)
    ):
        dtype = np.asarray(grid).dtype
        if dtype.kind == "b" and not _lists_values(options):
            options["together"] = True
        labels, words, further = _core.groups(grid, options, ([], None), thread_count(threads))
        table = np.frombuffer(words, record(dtype))
        return Groups(labels, _widened(table, dict(further)) if further else table)
    cells = Cells.of(grid, volume=volume, options=options)
    names = measure_names(measure)
    wanted = names, None if values is None else cells.beside("values", values)
    if cells.given is not None and options.get("spacing") is None and needs_spacing(names):
        options["spacing"] = cells.spacing()
    if total is not None:
        # Where only zeros matter, True may not reach the library as 1.
        return _core.total(cells.bits(), _ask(cells, options)[1], wanted, total, thread_count(threads))
    labels, words, further = _core.groups(*_ask(cells, options), wanted, thread_count(threads))
    table = words.view(record(_value_type(cells), labels.ndim == 3))
    if cells.is_side_by_side:
        table["value"].view("<u4")[:] += ord("0")
    if cells.array.dtype.kind == "b":
        # True need not be stored as 1.
        table["value"] = table["value"].view(np.uint8) != 0
    more = dict(further)
    if max(labels.shape) >= 2**31:
        more |= {side: table[side].view("<u4").astype(np.int64) for side in ("top", "left", "bottom", "right")}
    return Groups(cells.result(labels), _widened(table, more) if more else table)


def label(
    grid: GridLike,
    *,
    out: NDArray[np.int32] | NDArray[np.uint32] | None = None,
    volume: bool = False,
    threads: int | None = None,
    **options: "Unpack[Options]",
) -> tuple[Array, int]:
    """The labels as `int32`, and their number, as from `scipy.ndimage.label`. It measures nothing.

    All the values that form groups are one, unless `together=False` or `by_value`. The other arguments
    are those of `groups`. `out` is a C-ordered `int32` or `uint32` array to write to.

    >>> label([[7, 5, 0, 7]])
    (array([[1, 1, 0, 2]], dtype=int32), 2)
    """
    options.setdefault("together", not options.get("by_value"))
    if out is None and _core.is_plain("groups", grid, options):
        return _core.label(grid, options, None, thread_count(threads))
    cells = Cells.of(grid, volume=volume, options=options)
    if out is None:
        bits, keywords = _ask(cells, options)
        labels, count = _core.label(bits, keywords, None, thread_count(threads))
        return cells.result(labels), count
    if not isinstance(out, np.ndarray) or out.dtype not in (np.int32, np.uint32):
        raise TypeError(f"out must be an array of int32 or uint32, not {getattr(out, 'dtype', type(out).__name__)}")
    if out.shape != cells.shape or not out.flags.carray:
        raise ValueError(f"out must be a writeable C-ordered array of the shape {cells.shape}")
    if np.may_share_memory(out, cells.array):
        cells = cells._replace(array=cells.array.copy())
    flat: Array = out if out.ndim == cells.array.ndim else out.reshape(cells.array.shape)
    count = _core.label(*_ask(cells, options), flat.view(np.uint32), thread_count(threads))[1]
    return cells.result(flat), count


def keep(
    grid: GridLike,
    *,
    volume: bool = False,
    threads: int | None = None,
    **options: "Unpack[Options]",
) -> Array:
    """The grid, in its own type, with only the groups that `groups` would keep. It is `groups --grid`.

    The other cells become empty, or with `empty=[]` missing.

    >>> keep([[7, 7, 0, 7]], top=1)
    array([[7, 7, 0, 0]])
    >>> keep([[7, 7, 0, 5]], sieve=2)
    array([[7, 7, 7, 7]])
    """
    cells = Cells.of(grid, volume=volume, options=options)
    bits, keywords = _ask(cells, options)
    kept = _core.keep(bits, keywords, thread_count(threads))
    # Where every value of the type forms groups, the dropped cells need one from a wider type.
    has_both_booleans = cells.array.dtype.kind == "b" and {0, 1} <= set(keywords.get("of", ()))
    is_wider = has_both_booleans or kept.itemsize > cells.array.itemsize
    if is_wider and "of" in keywords and cells.array.dtype.kind != "f":
        return cells.dressed(np.asarray(kept), missing_in(kept))
    return cells.retyped(kept)


def measure_names(measure: str | Iterable[str]) -> list[str]:
    return [name.strip() for name in measure.split(",")] if isinstance(measure, str) else [*measure]


def needs_spacing(measures: list[str]) -> bool:
    return any(str(name).lower() in ("axes", "crofton", "area", "volume") for name in measures)


def _ask(cells: Cells, options: Options) -> tuple[Bits, dict[str, Any]]:
    keywords = converted("groups", options, cells)
    if _lists_values(keywords):
        return cells.bits(), keywords
    if cells.array.dtype.kind == "b":
        keywords["together"] = True
    return cells.bits(only_zeros_matter=keywords.get("together", False)), keywords


def _lists_values(keywords: Mapping[str, Any]) -> bool:
    """Whether the groups may be of other cells than those that are not 0."""
    return "of" in keywords or "empty" in keywords or "sieve" in keywords


def _value_type(cells: Cells) -> np.dtype[Any]:
    if cells.is_text or cells.is_side_by_side:
        return np.dtype("U1")
    return np.dtype(np.int64) if cells.array.dtype.kind == "f" else cells.array.dtype


def _widened(table: Array, more: dict[str, Array]) -> Array:
    columns = {name: table[name] for name in table.dtype.names or ()} | more
    wider = np.empty(len(table), [(name, column.dtype, column.shape[1:]) for name, column in columns.items()])
    for name, column in columns.items():
        wider[name] = column
    return wider


@cache
def record(value: np.dtype[Any], is_volume: bool = False) -> np.dtype[np.void]:
    """The type of a row of the table, as `groups.rs` writes it."""
    return np.dtype(
        {
            "names": ["value", "size", "surface" if is_volume else "perimeter", "top", "left", "bottom", "right"],
            "formats": [value.newbyteorder("<"), "<i8", "<i8", "<i4", "<i4", "<i4", "<i4"],
            "offsets": [0, 8, 16, 24, 28, 32, 36],
        }
    )
