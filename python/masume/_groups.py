"""`groups`, `label` and `keep`"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict, overload

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import Edges, Neighbours, thread_count
from ._cells import Array, Bits, Cells, GridLike, Values, fractions, has_fractions
from ._options import converted

if TYPE_CHECKING:
    from typing_extensions import Unpack

Measure: TypeAlias = Literal["centroid", "wraps", "axes", "crofton", "mass"]


class Options(TypedDict, total=False):
    """What `groups`, `label` and `keep` all take."""

    of: Values | None
    together: bool
    by_value: bool
    connect: Neighbours
    edge: Edges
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
    threads: int | None = None,
    **options: "Unpack[Options]",
) -> Groups | int | float:
    """Label and measure the connected groups. Each value forms its own, unless `together`.

    `of` lists the values that form groups. By default they are all but 0 among numbers, and among
    characters all but `.`, or `1` in a grid of `0` and `1`. `connect=8` joins corners too, as
    18 and 26 join edges and corners in a volume, and `edge="wrap"` makes a torus. `by_value` makes
    one group of each value, joined or not, as in a grid of labels, and adds the number of its `patches`
    and the size of the `largest` to the table.

    `fill_holes` first gives each cell of a hole the innermost value that encloses it alone. Then only
    groups from `min_size` to `max_size` are kept, with `inner` only those that touch neither the edge
    nor a missing cell, and of those the `top` largest.

    `measure` adds `centroid`, `wraps`, `axes`, `crofton` or `mass` to the table. `values` is a second grid,
    which may hold floats. It adds its `sum`, `mean`, `min` and `max` over each group, leaving out NaN and
    masked cells. `total` returns only the sum over the groups of a column, or of a product of columns.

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
    cells = Cells.of(grid)
    names: list[str] = [name.strip() for name in measure.split(",")] if isinstance(measure, str) else [*measure]
    wanted = names, None if values is None else _numbers(values)
    if total is not None:
        # Where only zeros matter, True may not reach the library as 1.
        return _core.total(cells.bits(), _ask(cells, options)[1], wanted, total, thread_count(threads))
    labels, words, further = _core.groups(*_ask(cells, options), wanted, thread_count(threads))
    table = words.view(record(np.dtype("U1") if cells.is_text else cells.array.dtype, labels.ndim == 3))
    if cells.array.dtype.kind == "b":
        # True need not be stored as 1.
        table["value"] = table["value"].view(np.uint8) != 0
    more = dict(further)
    if max(labels.shape) >= 2**31:
        more |= {side: table[side].view("<u4").astype(np.int64) for side in ("top", "left", "bottom", "right")}
    return Groups(cells.masked(labels), _widened(table, more) if more else table)


def label(
    grid: GridLike,
    *,
    out: NDArray[np.int32] | NDArray[np.uint32] | None = None,
    threads: int | None = None,
    **options: "Unpack[Options]",
) -> tuple[Array, int]:
    """The labels as `int32`, and their number, as from `scipy.ndimage.label`. It measures nothing.

    All the values that form groups are one, unless `together=False` or `by_value`. The other arguments
    are those of `groups`. `out` is a C-ordered `int32` or `uint32` array to write to.

    >>> label([[7, 5, 0, 7]])
    (array([[1, 1, 0, 2]], dtype=int32), 2)
    """
    cells = Cells.of(grid)
    options.setdefault("together", not options.get("by_value"))
    if out is None:
        bits, keywords = _ask(cells, options)
        labels, count = _core.label(bits, keywords, None, thread_count(threads))
        return cells.masked(labels), count
    if not isinstance(out, np.ndarray) or out.dtype not in (np.int32, np.uint32):
        raise TypeError(f"out must be an array of int32 or uint32, not {getattr(out, 'dtype', type(out).__name__)}")
    if out.shape != cells.array.shape or not out.flags.carray:
        raise ValueError(f"out must be a writeable C-ordered array of the shape {cells.array.shape}")
    if np.may_share_memory(out, cells.array):
        cells = cells._replace(array=cells.array.copy())
    question = _ask(cells, options)
    return cells.masked(out), _core.label(*question, out.view(np.uint32), thread_count(threads))[1]


def keep(
    grid: GridLike,
    *,
    threads: int | None = None,
    **options: "Unpack[Options]",
) -> Array:
    """The grid, in its own type, with only the groups that `groups` would keep. It is `groups --grid`.

    >>> keep([[7, 7, 0, 7]], top=1)
    array([[7, 7, 0, 0]])
    """
    cells = Cells.of(grid)
    bits, keywords = _ask(cells, options)
    kept = _core.keep(bits, keywords, thread_count(threads))
    # Where every value of the type forms groups, the dropped cells need one from a wider type.
    has_both_booleans = cells.array.dtype.kind == "b" and {0, 1} <= set(keywords.get("of", ()))
    is_wider = has_both_booleans or kept.itemsize > cells.array.itemsize
    return cells.masked(kept) if is_wider else cells.retyped(kept)


def _ask(cells: Cells, options: Options) -> tuple[Bits, dict[str, Any]]:
    keywords = converted("groups", options, cells)
    if "of" in keywords:
        return cells.bits(), keywords
    if cells.array.dtype.kind == "b":
        keywords["together"] = True
    return cells.bits(only_zeros_matter=keywords.get("together", False)), keywords


def _numbers(values: Any) -> Bits | NDArray[np.float64]:
    return fractions("values", values) if has_fractions(values) else Cells.of(values).bits()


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
