"""`life`"""

from typing import TYPE_CHECKING, Literal, NamedTuple, TypedDict, overload

import numpy as np

from . import _core
from ._arguments import Edge, thread_count, whole
from ._cells import NO_TEXT, Array, Cells, GridLike, packed
from ._text import Text, warn

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Cycle(NamedTuple):
    """The state after `onset` steps comes back every `period` steps. Both are the least that do."""

    onset: int
    period: int


class _Options(TypedDict, total=False):
    rule: str | None
    edge: Edge | Literal["open"] | None
    mark: str | int | None
    max_cells: int
    threads: int | None


@overload
def life(grid: GridLike, steps: int = 1, **options: "Unpack[_Options]") -> Array: ...
@overload
def life(grid: GridLike, steps: int = 1, *, population: Literal[True], **options: "Unpack[_Options]") -> int: ...
@overload
def life(grid: GridLike, *, cycle: Literal[True], **options: "Unpack[_Options]") -> Cycle: ...
def life(
    grid: GridLike,
    steps: int = 1,
    *,
    rule: str | None = None,
    edge: Edge | Literal["open"] | None = None,
    mark: str | int | None = None,
    population: bool = False,
    cycle: bool = False,
    max_cells: int = _core.DEFAULT_MAX_CELLS,
    threads: int | None = None,
) -> Array | int | Cycle:
    """A Life-like automaton after `steps`, in the type of `grid`. Repeating steps are skipped.

    The live value is `mark`. By default it is whichever of `#O*1` a text grid holds, and all but 0
    among numbers. The rule is B3/S23 and the edge is bounded, unless `grid` is the text of a
    pattern file, which has its own. The open plane grows up to `max_cells`, and comes back cropped.
    `population` returns only the number of live cells, and `cycle` only the `Cycle`.

    >>> life([[0, 0, 0], [1, 1, 1], [0, 0, 0]], 10**18 + 1)
    array([[0, 1, 0],
           [0, 1, 0],
           [0, 1, 0]])
    >>> life("bo$2bo$3o!", rule="B3/S23:T8,8", cycle=True)
    Cycle(onset=0, period=32)
    """
    steps, max_cells, threads = whole("steps", steps), whole("max_cells", max_cells), thread_count(threads)
    if cycle and (population or steps != 1):
        raise ValueError("cycle runs until the pattern repeats, so it takes neither steps nor population")
    if not isinstance(rule, str | None):
        raise TypeError(f"rule must be a string such as 'B3/S23', not {rule!r}")
    if isinstance(grid, str):
        pattern = _core.Pattern.read(Text.of(grid, max_cells), None if mark is None else str(mark), rule, edge)
        cells = NO_TEXT if pattern.is_text else Cells(np.empty((0, 0), np.int64))
    else:
        cells = Cells.of(grid)
        live = None if mark is None else cells.single("mark", mark)
        # Without a mark any byte but 0 is alive, so booleans need no pass that makes them 1.
        bits = (packed(cells.marks()), "u") if live is None and not cells.is_text else cells.bits()
        pattern = _core.Pattern.of(bits, live, rule, edge, max_cells)
    warn(pattern.notes)
    if cycle:
        return Cycle(*pattern.cycle(threads))
    later, is_inverted = pattern.after(steps, threads)
    if is_inverted:
        warn(["the whole open plane is alive, so this is the inverse: it marks the dead cells"])
    return int(np.count_nonzero(later)) if population else cells.two_state(later, *pattern.states)
