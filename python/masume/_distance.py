"""`distance`"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict, overload

import numpy as np

from . import _core
from ._arguments import Edge, thread_count, whole
from ._cells import Array, Cells, GridLike, Values
from ._text import warn

if TYPE_CHECKING:
    from typing_extensions import Unpack

#: A row and a column, or several such pairs.
Places: TypeAlias = Sequence[int] | Sequence[Sequence[int]] | Array


class _Options(TypedDict, total=False):
    start: Values | None
    start_at: Places
    wall: Values | None
    connect: Literal[4, 8]
    edge: Edge
    threads: int | None


@overload
def distance(grid: GridLike, **options: "Unpack[_Options]") -> Array: ...
@overload
def distance(grid: GridLike, *, farthest: Literal[True], **options: "Unpack[_Options]") -> int: ...
@overload
def distance(
    grid: GridLike, *, path: Literal[True], goal: Values = ..., goal_at: Places = ..., **options: "Unpack[_Options]"
) -> Array: ...
@overload
def distance(grid: GridLike, *, goal: Values, goal_at: Places = ..., **options: "Unpack[_Options]") -> int: ...
@overload
def distance(grid: GridLike, *, goal_at: Places, **options: "Unpack[_Options]") -> int: ...
def distance(
    grid: GridLike,
    *,
    start: Values | None = None,
    start_at: Places = (),
    wall: Values | None = None,
    goal: Values | None = None,
    goal_at: Places = (),
    path: bool = False,
    farthest: bool = False,
    connect: Literal[4, 8] = 4,
    edge: Edge = "bounded",
    threads: int | None = None,
) -> Array | int:
    """The fewest steps from the nearest start to every cell, as `int32`. Walls and cells out of reach get -1.

    `start`, `goal` and `wall` list values. The wall is `#` among characters, and nothing among
    numbers. `start_at` and `goal_at` are a `(row, col)` or several. With a goal the result is only the
    distance to the nearest, and with `path` the places of one shortest way there, as rows of an
    array. `farthest` returns only the largest distance. The search takes one thread, whatever `threads` allows.

    >>> distance(["S.#", "#.."], start="S").tolist()
    [[0, 1, -1], [-1, 2, 3]]
    >>> distance([[0, 1], [0, 0]], start_at=(0, 0), goal_at=(1, 1), wall=1, path=True).tolist()
    [[0, 0], [1, 0], [1, 1]]
    """
    cells = Cells.of(grid)
    thread_count(threads)
    if any(np.ndim(values) > 1 for values in (start, goal, wall) if isinstance(values, np.ndarray)):
        raise TypeError(
            "start, goal and wall list values, not masks; give the walls as the grid, and start_at=np.argwhere(mask)"
        )
    starts = ([] if start is None else cells.listed("start", start), _places("start_at", start_at))
    goals = ([] if goal is None else cells.listed("goal", goal), _places("goal_at", goal_at))
    has_goal = goal is not None or not (isinstance(goal_at, tuple) and not goal_at)
    if path and not has_goal:
        raise ValueError("path needs a goal or goal_at")
    if farthest and has_goal:
        raise ValueError("farthest looks at every cell, so it takes no goal")
    wanted = "path" if path else "farthest" if farthest else "goal" if has_goal else "distances"
    walls = None if wall is None else cells.listed("wall", wall)
    result: Array | int
    result, notes = _core.distance(cells.bits(), (starts, goals), walls, connect, edge, wanted)
    warn(notes)
    return result


def _places(name: str, given: Any) -> list[tuple[int, int]]:
    if isinstance(given, tuple) and any(isinstance(part, np.ndarray) and part.ndim for part in given):
        raise TypeError(
            f"{name} could be places, or their rows and then their columns; pass np.argwhere(mask), or a list"
        )
    array = np.asarray(given, object)
    if array.size and (array.ndim not in (1, 2) or array.shape[-1] != 2):
        raise ValueError(f"{name} must be a row and a column, or a list of such pairs, not {given!r}")
    return [(whole(name, row), whole(name, col)) for row, col in array.reshape(-1, 2).tolist()]
