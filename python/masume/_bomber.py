"""`bomber`"""

from . import _core
from ._arguments import Edge, whole
from ._cells import Array, Cells, GridLike, along_memory
from ._text import Text


def bomber(grid: GridLike, seconds: int | None = None, *, reach: int = 1, edge: Edge = "bounded") -> Array:
    """The Bomberman board after `seconds`, in the type of `grid`. A bomb is `O`, or any number but 0.

    A string's size line may give the seconds. `reach` is the length of a blast's arms.

    >>> ["".join(row) for row in bomber([".O..", "O.O.", "...."], 10**9 + 1)]
    ['OO..', 'O.O.', '....']
    """
    if isinstance(grid, str):
        codes, stated = Text.of(grid).read("bombs")
        cells, seconds = Cells(codes, is_text=True), stated if seconds is None else seconds
    else:
        cells = Cells.of(grid, "bombs")
    if seconds is None:
        raise TypeError("the number of seconds is missing; pass seconds")
    off, on = b".O" if cells.is_text else (0, 1)
    bombs = cells.marks([on] if cells.is_text else None)
    seconds, reach = whole("seconds", seconds), whole("reach", reach)
    return cells.two_state(along_memory(lambda bombs: _core.bomber(bombs, seconds, reach, edge), bombs), off, on)
