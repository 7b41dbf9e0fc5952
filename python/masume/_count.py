"""`count`"""

import numpy as np

from . import _core
from ._arguments import Edge, Radius, Shape, radii, thread_count
from ._cells import NO_TEXT, Array, Cells, GridLike, Values, is_by_columns, is_plain_bytes, packed


def count(
    grid: GridLike,
    *,
    mark: Values | None = None,
    radius: Radius = 1,
    shape: Shape = "square",
    no_self: bool = False,
    sum: bool = False,
    keep_marks: bool = False,
    zero: str | None = None,
    edge: Edge = "bounded",
    threads: int | None = None,
) -> Array:
    """The number of marked cells around every cell, in the smallest unsigned type that can hold any.

    `mark` lists the values to count. By default they are `#` in a grid of `#` and `.`, and all but 0
    among numbers and in a grid of `0` and `1`. With `keep_marks` or `zero` the result is strings, as a
    Minesweeper field shows them. `radius` may be rows and columns. `sum` adds up the cells' values
    in place of counting marks, as `int64`.

    >>> count([[1, 0, 0, 0], [0, 0, 0, 0]], shape="cross", edge="wrap")
    array([[1, 1, 0, 1],
           [2, 0, 0, 0]], dtype=uint8)
    >>> ["".join(row) for row in count(["*...", "...."], mark="*", keep_marks=True, zero=" ")]
    ['*1  ', '11  ']
    """
    (rows, cols), threads = radii(radius), thread_count(threads)
    if sum:
        if mark is not None or keep_marks or zero is not None:
            raise ValueError("sum adds up every cell, so it takes no mark, keep_marks or zero")
        return _core.sums(Cells.of(grid).bits(), ((rows, cols), shape, bool(no_self)), edge, threads)
    # On a small array, the general conversions would take longer than the count.
    if is_plain_bytes(grid) and mark is None and zero is None and not keep_marks:
        return _core.count(packed(grid), ((rows, cols), shape, bool(no_self)), edge, threads)
    shown_zero = "0" if zero is None else chr(NO_TEXT.single("zero", zero))
    cells = Cells.of(grid, "marks" if mark is None else "any")
    marks = cells.marks(None if mark is None else cells.listed("mark", mark))
    if is_by_columns(marks):
        counts = _core.count(packed(marks.T), ((cols, rows), shape, bool(no_self)), edge, threads).T
    else:
        counts = _core.count(packed(marks), ((rows, cols), shape, bool(no_self)), edge, threads)
    if not keep_marks and zero is None:
        return counts
    shown = np.where(counts, counts.astype(str), shown_zero)
    symbols = "#" if cells.array.dtype.kind == "b" else cells.restored(cells.array).astype(str)
    return np.where(marks, symbols, shown) if keep_marks else shown
