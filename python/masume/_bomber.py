"""`bomber`"""

from . import _core
from ._arguments import Edge, whole, word
from ._cells import Array, Cells, GridLike, is_by_columns, packed


def bomber(grid: GridLike, seconds: int | None = None, *, reach: int = 1, edge: Edge = "bounded") -> Array:
    """The Bomberman board after `seconds`, in the type of `grid`. A bomb is `O`, or any number but 0.

    A string's size line may give the seconds. `reach` is the length of a blast's arms.

    >>> ["".join(row) for row in bomber([".O..", "O.O.", "...."], 10**9 + 1)]
    ['OO..', 'O.O.', '....']
    """
    cells = Cells.of(grid, "bombs").flat("bomber")
    seconds = cells.seconds if seconds is None else seconds
    if seconds is None:
        raise TypeError("the number of seconds is missing; pass seconds")
    seconds, reach = whole("seconds", seconds), whole("reach", reach)
    if is_by_columns(bombs := cells.marks()):
        later = _core.bomber(packed(bombs.T), seconds, reach, word(edge)).T
    else:
        later = _core.bomber(packed(bombs), seconds, reach, word(edge))
    missing = cells.integers().missing
    still_missing = None if missing is None else missing & (later == 0)
    return cells.dressed(cells.two_state(later, *cells.states), still_missing, is_alike=True)
