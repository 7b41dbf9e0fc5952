"""`count`"""

from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np
from numpy.typing import DTypeLike

from . import _core
from ._arguments import Edges, Radius, Shape, thread_count
from ._cells import NO_TEXT, Array, Bits, Cells, GridLike, Values, is_by_columns, packed
from ._options import converted

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Options(TypedDict, total=False):
    mark: Values | None
    radius: Radius
    shape: Shape
    no_self: bool
    sum: bool
    mean: bool
    edge: Edges


def count(
    grid: GridLike,
    *,
    kernel: GridLike | None = None,
    keep_marks: bool = False,
    zero: str | None = None,
    dtype: DTypeLike | None = None,
    volume: bool = False,
    threads: int | None = None,
    **options: "Unpack[Options]",
) -> Array:
    """The number of marked cells around every cell, as `int32`, or `int64` if a count could pass that.

    `dtype` asks for another integer type, such as `np.uint8`, which must hold every possible count.

    `mark` lists the values to count. By default they are `#` in a grid of `#` and `.`, and all but 0
    among numbers and digits. With `keep_marks` or `zero` the result is strings, as a Minesweeper field
    shows them.

    `sum` adds up the cells' values in place of counting marks, as `int64`, or `float64` for floats. `mean`
    gives their mean, or with `mark` the share that are marks, as `float64`, or `float32` for such cells.
    It leaves out the cells that are missing or beyond the edge.

    The neighbourhood has a `shape`, and a `radius` that may be one for each axis. By default it is the
    3×3 square, or in a volume the cube. `no_self` leaves the cell itself out. `edge` is "bounded"
    or "wrap", or one for each axis. `volume` keeps a first or last axis of length 1 as a third axis.

    `kernel` is a grid of weights with odd sides, in place of `shape`, `radius` and `no_self`.
    It is laid over each cell as `scipy.ndimage.correlate` lays it, and the result is `int64`, or `float64`
    if a weight is a fraction.

    >>> count([[1, 0, 0, 0], [0, 0, 0, 0]], shape="cross", edge="wrap")
    array([[1, 1, 0, 1],
           [2, 0, 0, 0]], dtype=int32)
    >>> ["".join(row) for row in count(["*...", "...."], mark="*", keep_marks=True, zero=" ")]
    ['*1  ', '11  ']
    >>> count([[1, 5, 2]], kernel=[[-1, 0, 1]], sum=True)
    array([[ 5,  1, -5]])
    >>> count([[1, 5, np.nan, 2]], mean=True)
    array([[ 3.,  3., nan,  2.]])
    """
    threads = thread_count(threads)
    wanted = None if dtype is None else np.dtype(dtype)
    mark = options.pop("mark", None)
    is_plain = mark is None and zero is None and not keep_marks
    if is_plain and kernel is None and _core.is_plain("count", grid, options):
        return _core.count(grid, options, None, False, wanted, threads)
    keywords = converted("count", options)
    weights = None if kernel is None else kernel_cells(kernel).bits()
    adds_up = options.get("sum") or options.get("mean")
    if weights and (keep_marks or zero is not None):
        raise ValueError("a kernel's counts are numbers that may be negative, so it takes no keep_marks or zero")
    if options.get("sum") and not is_plain:
        raise ValueError("sum adds up every cell, so it takes no mark, keep_marks or zero")
    if adds_up and (keep_marks or zero is not None):
        raise ValueError("a mean is no count, so it takes no keep_marks or zero")
    if dtype is not None and (keep_marks or zero is not None):
        raise ValueError("keep_marks and zero give strings, so they take no dtype")

    def counted(bits: Bits, transposed: bool = False) -> Array:
        return _core.count(bits, keywords, weights, transposed, wanted, threads)

    shown_zero = "0" if zero is None else chr(NO_TEXT.single("zero", zero))
    asked = options if weights is None else {**options, "kernel": weights[0]}
    cells = Cells.of(grid, "marks" if mark is None and not adds_up else "any", "", volume, asked)
    if mark is not None:
        keywords["mark"] = cells.listed("mark", mark)
    if mark is not None or adds_up or cells.array.dtype.kind == "f":
        counts = counted(cells.bits())
    # NumPy finds the marks where they lie, so a strided array of wide cells is not copied first.
    elif is_by_columns(marks := cells.marks()) and cells.missing is None and weights is None:
        counts = counted((packed(marks.T), "u", None, None), transposed=True).T
    else:
        counts = counted(Cells(marks, missing=cells.missing).bits())
    if not keep_marks and zero is None:
        return cells.result(counts)
    shown = np.where(counts, counts.astype(str), shown_zero)
    symbols = "#" if cells.array.dtype.kind == "b" else cells.restored(cells.integers().array).astype(str)
    return cells.result(np.where(cells.marks(keywords.get("mark")), symbols, shown) if keep_marks else shown)


def kernel_cells(kernel: Any) -> Cells:
    """Each axis of a kernel lies along one of the grid's, also one of length 1."""
    return Cells.of(kernel, volume=not isinstance(kernel, str))
