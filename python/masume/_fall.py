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
    threads: int | None


@overload
def fall(
    grid: GridLike, toward: str | Sequence[str] = "down", *, repeat: int = 1, **options: "Unpack[_Options]"
) -> Array: ...
@overload
def fall(
    grid: GridLike, toward: str | Sequence[str] = "down", *, cycle: Literal[True], **options: "Unpack[_Options]"
) -> Cycle: ...
def fall(
    grid: GridLike,
    toward: str | Sequence[str] = "down",
    *,
    repeat: int = 1,
    empty: Values | None = None,
    fixed: Values | None = None,
    cycle: bool = False,
    threads: int | None = None,
) -> Array | Cycle:
    """Let every cell fall that is neither `empty` nor `fixed`. The result has the type of `grid`.

    `toward` is down, up, left or right, or several of them, and the list runs `repeat` times. By
    default `.` is empty and `-` is fixed, or among numbers 0 is empty. A block leaves the first
    empty value behind. `cycle` returns only the `Cycle` that the rounds end in.

    >>> fall([[2, 0, 1000], [0, -1, 3]], "left", fixed=-1)
    array([[   2, 1000,    0],
           [   0,   -1,    3]])
    """
    repeat, threads = whole("repeat", repeat), thread_count(threads)
    if cycle and repeat != 1:
        raise ValueError("cycle runs until the grid repeats, so it takes no repeat")
    directions = [name.strip() for name in toward.split(",")] if isinstance(toward, str) else list(toward)
    cells = Cells.of(grid)
    empties = None if empty is None else cells.listed("empty", empty)
    falls = _core.Fall(directions, empties, None if fixed is None else cells.listed("fixed", fixed))
    if cycle:
        return Cycle(*falls.cycle(cells.bits(), threads))
    landed, dtype = falls.repeat(cells.bits(), repeat, threads), cells.array.dtype
    return cells.restored(landed.view(dtype.newbyteorder("=")).astype(dtype, copy=False))
