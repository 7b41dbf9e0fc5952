"""`distance`"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict, overload

import numpy as np
from numpy.typing import DTypeLike

from . import _core, _xarray
from ._arguments import Edges, Neighbours, places, points, thread_count
from ._cells import Array, Cells, GridLike, Values, missing_in
from ._options import converted

if TYPE_CHECKING:
    from typing_extensions import Unpack

#: An index for each axis, or several such places.
Places: TypeAlias = Sequence[int] | Sequence[Sequence[int]] | Array
#: An x and a y, or several such points.
Points: TypeAlias = Sequence[float] | Sequence[Sequence[float]] | Array

_SEVERAL = (tuple, np.ndarray)


class _Options(TypedDict, total=False):
    start: Values | None
    start_at: Places
    start_xy: Points
    wall: Values | None
    metric: Literal["steps", "euclidean", "geodesic"]
    spacing: float | Sequence[float] | None
    cost: Mapping[Any, float] | GridLike | None
    connect: Neighbours
    no_corner_cutting: bool
    inside: bool
    inclusive: bool
    edge: Edges
    volume: bool
    threads: int | None


@overload
def distance(
    grid: GridLike, *, nearest: bool = ..., dtype: DTypeLike | None = ..., **options: "Unpack[_Options]"
) -> Array: ...
@overload
def distance(grid: GridLike, *, farthest: Literal[True], all: bool = ..., **options: "Unpack[_Options]") -> Any: ...
@overload
def distance(grid: GridLike, *, reached: Literal[True], **options: "Unpack[_Options]") -> int: ...
@overload
def distance(
    grid: GridLike,
    *,
    path: Literal[True],
    goal: Values = ...,
    goal_at: Places = ...,
    goal_xy: Points = ...,
    **options: "Unpack[_Options]",
) -> Array: ...
@overload
def distance(
    grid: GridLike, *, goal: Values, goal_at: Places = ..., goal_xy: Points = ..., **options: "Unpack[_Options]"
) -> Any: ...
@overload
def distance(grid: GridLike, *, goal_at: Places, goal_xy: Points = ..., **options: "Unpack[_Options]") -> Any: ...
@overload
def distance(grid: GridLike, *, goal_xy: Points, **options: "Unpack[_Options]") -> Any: ...
def distance(
    grid: GridLike,
    *,
    goal: Values | None = None,
    goal_at: Places = (),
    goal_xy: Points | None = None,
    path: bool = False,
    farthest: bool = False,
    all: bool = False,
    reached: bool = False,
    nearest: bool = False,
    dtype: DTypeLike | None = None,
    volume: bool = False,
    threads: int | None = None,
    **options: Any,
) -> Array | float:
    """The distance from the nearest start to every cell.

    Walls and cells out of reach get -1, or `inf` where distances are floats.

    `start`, `goal` and `wall` list values. The wall is `#` among characters, and `wall=[]` is none.
    `start_at` and `goal_at` are a `(row, col)`, a `(layer, row, col)` or several, where -1 is the last.
    `start_xy` and `goal_xy` are an `(x, y)` or several, in the coordinates of a `DataArray`.

    `metric` is "steps", "euclidean" for the straight line, or "geodesic" for the shortest way round
    walls. Those two take the `spacing` of each axis, which by default is a `DataArray`'s own, or else 1.
    `cost` is a dict of values, an array, "own", or a text such as "own,G=0".
    `inside` measures from each cell that is not empty to the nearest of another value. `connect`,
    `no_corner_cutting`, `inclusive`, `edge` and `volume` are the command's flags.

    Steps are `int32`, whole costs `int64`, and fractions `float64`, or `float32` if that is the `dtype`.
    With a goal the result is only the distance to the nearest, and with `path` the places of one
    shortest way there, as rows of an array. `farthest` returns only the largest distance, or with `all`
    -1 or `inf` unless every open cell is reached. `reached` returns only the number of cells that are. `nearest`
    returns the grid with the value of its nearest start in each cell.

    >>> distance(["S.#", "#.."], start="S").tolist()
    [[0, 1, -1], [-1, 2, 3]]
    >>> distance([[0, 1], [0, 0]], start_at=(0, 0), goal_at=(1, 1), wall=1, path=True).tolist()
    [[0, 0], [1, 0], [1, 1]]
    >>> distance([[1, 0], [0, 0]], start=1, metric="euclidean", spacing=(3, 4)).tolist()
    [[0.0, 4.0], [3.0, 5.0]]
    """
    has_goal = goal is not None or goal_xy is not None or not (isinstance(goal_at, tuple) and not goal_at)
    question = _question(has_goal, path, farthest, all, reached, nearest)
    letter = "d" if dtype is None else np.dtype(dtype).char
    if letter not in "fd":
        raise TypeError(f"dtype is for fractions, so it must be float32 or float64, not {np.dtype(dtype)}")

    if question == "distances" and _core.is_plain("distance", grid, options):
        plain = _core.distance(grid, options, None, question, letter == "f", thread_count(threads))
        return plain if dtype is None else np.asarray(plain, dtype)
    if has_goal:
        options["goal"], options["goal_at"] = goal, goal_at
    cells = Cells.of(grid, "any", "distance", volume, options)
    for name in ("start", "goal", "wall"):
        if isinstance(options.get(name), _SEVERAL):
            _check_values(name, options[name], cells)
    costs = None
    if (cost := options.get("cost")) is not None and not isinstance(cost, str | Mapping):
        options["cost"], costs = None, cells.beside("cost", cost)
    for end, given in [("start", options.pop("start_xy", None)), ("goal", goal_xy)]:
        if given is not None:
            found = _xarray.places_at(cells.given, cells.axes, end, points(f"{end}_xy", given))
            named = options.get(f"{end}_at")
            options[f"{end}_at"] = found if named is None else places(f"{end}_at", named) + found
    keywords = converted("distance", options, cells)
    if (
        cells.given is not None
        and "spacing" not in keywords
        and keywords.get("metric", ["steps"])[0].lower() != "steps"
    ):
        keywords |= converted("distance", {"spacing": cells.spacing()})
    result = _core.distance(cells.bits(), keywords, costs, question, letter == "f", thread_count(threads))
    if not isinstance(result, np.ndarray) or path:
        return result
    if nearest:
        return cells.retyped(result)
    # Whole distances say -1 for a missing cell, and the others NaN, so only a masked array needs more.
    missing = None
    if isinstance(cells.given, np.ma.MaskedArray):
        missing = missing_in(result) if result.dtype.kind == "f" else cells.missing
    return cells.dressed(result if dtype is None else result.astype(dtype, copy=False), missing, has_nan=True)


def _check_values(name: str, values: Any, cells: Cells) -> None:
    """Refuses a mask or a place where values belong."""
    if isinstance(values, np.ndarray):
        if values.ndim > 1:
            raise TypeError(
                f"{name} lists values, not masks; give the walls as the grid, and start_at=np.argwhere(mask)"
            )
    elif name != "wall" and len(values) == cells.array.ndim and not isinstance(values[0], str):
        raise TypeError(f"{name}={values!r} may be a place; pass a place as {name}_at, or values as a list")


def _question(has_goal: bool, path: bool, farthest: bool, all: bool, reached: bool, nearest: bool) -> str:
    if not (path or farthest or all or reached or nearest):
        return "goal" if has_goal else "distances"
    of_every_cell = [
        name for name, is_asked in [("farthest", farthest), ("reached", reached), ("nearest", nearest)] if is_asked
    ]
    if path and not has_goal:
        raise ValueError("path needs a goal or goal_at")
    if all and not farthest:
        raise ValueError("all goes with farthest=True")
    if len(of_every_cell) > 1:
        raise ValueError(f"ask for one of {' and '.join(of_every_cell)} at a time")
    if of_every_cell and has_goal:
        raise ValueError(f"{of_every_cell[0]} looks at every cell, so it takes no goal")
    if of_every_cell:
        return "all" if all else of_every_cell[0]
    return "path"
