"""`count`"""

import numpy as np

from . import _core
from ._arguments import Edge, Shape, thread_count, whole
from ._cells import NO_TEXT, Array, Cells, GridLike, Values, along_memory


def count(
    grid: GridLike,
    *,
    mark: Values | None = None,
    radius: int = 1,
    shape: Shape = "square",
    no_self: bool = False,
    keep_marks: bool = False,
    zero: str | None = None,
    edge: Edge = "bounded",
    threads: int | None = None,
) -> Array:
    """The number of marked cells around every cell, in the smallest unsigned type that can hold any.

    `mark` lists the values to count. By default they are `#` in a grid of `#` and `.`, and all but 0
    among numbers and in a grid of `0` and `1`. With `keep_marks` or `zero` the result is strings, as a
    Minesweeper field shows them.

    >>> count([[1, 0, 0, 0], [0, 0, 0, 0]], shape="cross", edge="wrap")
    array([[1, 1, 0, 1],
           [2, 0, 0, 0]], dtype=uint8)
    >>> ["".join(row) for row in count(["*...", "...."], mark="*", keep_marks=True, zero=" ")]
    ['*1  ', '11  ']
    """
    radius = whole("radius", radius, most=2**31 - 1)
    shown_zero = "0" if zero is None else chr(NO_TEXT.single("zero", zero))
    cells = Cells.of(grid, "marks" if mark is None else "any")
    marks = cells.marks(None if mark is None else cells.listed("mark", mark))
    threads = thread_count(threads)
    counts = along_memory(lambda marks: _core.count(marks, radius, shape, bool(no_self), edge, threads), marks)
    if not keep_marks and zero is None:
        return counts
    shown = np.where(counts, counts.astype(str), shown_zero)
    symbols = "#" if cells.array.dtype.kind == "b" else cells.restored(cells.array).astype(str)
    return np.where(marks, symbols, shown) if keep_marks else shown
