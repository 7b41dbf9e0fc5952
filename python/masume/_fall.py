"""`fall`"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, TypedDict, overload

from . import _core
from ._arguments import thread_count, whole
from ._cells import Array, Cells, GridLike, Values
from ._life import Cycle

if TYPE_CHECKING:
    from typing_extensions import Unpack


class _Options(TypedDict, total=False):
    empty: Values | None
    fixed: Values | None
    clear: int | None
    threads: int | None


@overload
def fall(
    grid: GridLike, toward: str | Sequence[str] = "down", *, repeat: int = 1, **options: "Unpack[_Options]"
) -> Array: ...
@overload
def fall(
    grid: GridLike, toward: str | Sequence[str] = "down", *, cycle: Literal[True], **options: "Unpack[_Options]"
) -> Cycle: ...
@overload
def fall(
    grid: GridLike,
    toward: str | Sequence[str] = "down",
    *,
    chain: Literal[True],
    repeat: int = 1,
    **options: "Unpack[_Options]",
) -> int: ...
def fall(
    grid: GridLike,
    toward: str | Sequence[str] = "down",
    *,
    repeat: int = 1,
    empty: Values | None = None,
    fixed: Values | None = None,
    clear: int | None = None,
    chain: bool = False,
    cycle: bool = False,
    threads: int | None = None,
) -> Array | Cycle | int:
    """Let every cell fall that is neither `empty` nor `fixed`. The result has the type of `grid`.

    `toward` is down, up, left or right, or several of them, and the list runs `repeat` times. By
    default `.` is empty and `-` is fixed, or among numbers 0 is empty. A block leaves the first
    empty value behind. `cycle` returns only the `Cycle` that the rounds end in.

    After each fall, groups of `clear` or more like blocks vanish and the rest fall again, until none
    does. `chain` returns only how many times that happened.

    >>> fall([[2, 0, 1000], [0, -1, 3]], "left", fixed=-1)
    array([[   2, 1000,    0],
           [   0,   -1,    3]])
    """
    repeat, threads = whole("repeat", repeat), thread_count(threads)
    if cycle and repeat != 1:
        raise ValueError("cycle runs until the grid repeats, so it takes no repeat")
    if chain and (cycle or clear is None):
        raise ValueError("chain counts how often groups vanish, so it needs clear and takes no cycle")
    clear = None if clear is None else whole("clear", clear, least=1)
    directions = [name.strip() for name in toward.split(",")] if isinstance(toward, str) else list(toward)
    cells = Cells.of(grid)
    empties = None if empty is None else cells.listed("empty", empty)
    falls = _core.Fall(directions, empties, None if fixed is None else cells.listed("fixed", fixed), clear)
    if cycle:
        return Cycle(*falls.cycle(cells.bits(), threads))
    landed, times_cleared = falls.repeat(cells.bits(), repeat, threads)
    return times_cleared if chain else cells.retyped(landed)
