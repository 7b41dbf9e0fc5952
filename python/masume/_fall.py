"""`fall`"""

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal, TypedDict, overload

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import thread_count, whole
from ._cells import Array, Cells, GridLike, Values, packed
from ._life import Cycle

if TYPE_CHECKING:
    from typing_extensions import Unpack

# The library moves bytes. Values of any width ride on them seven bits at a time, under a flag.
_VACATED, _EMPTY, _FIXED, _BLOCK = 0, 1, 2, 128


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
    empties = [ord(".") if cells.is_text else 0] if empty is None else cells.listed("empty", empty)
    usual = [ord("-")] if cells.is_text and ord("-") not in empties else []
    fixeds = usual if fixed is None else cells.listed("fixed", fixed)
    if not empties or set(empties) & set(fixeds):
        raise ValueError(f"empty needs at least one value, and none that is fixed: {empty=}, {fixed=}")

    array = cells.array
    if array.itemsize == 1 and array.dtype.kind != "b":
        options = directions, bytes(value % 256 for value in empties), bytes(value % 256 for value in fixeds)
        if cycle:
            return Cycle(*_core.fall_cycle(packed(array), *options, threads))
        return cells.restored(_core.fall(packed(array), *options, repeat, threads).view(array.dtype))

    options = directions, bytes([_VACATED, _EMPTY]), bytes([_FIXED])
    if cycle:
        cycles = [_core.fall_cycle(plane, *options, threads) for plane in _planes(cells, empties, fixeds)]
        return Cycle(max(onset for onset, _ in cycles), math.lcm(*(period for _, period in cycles)))
    values = np.zeros(array.shape, f"u{array.itemsize}")
    for index, plane in enumerate(_planes(cells, empties, fixeds)):
        landed = _core.fall(plane, *options, repeat, threads)
        values |= (landed % _BLOCK).astype(values.dtype) << 7 * index
    result = array.copy()
    np.copyto(result, values.view(array.dtype.newbyteorder("=")), where=landed >= _BLOCK)
    result[landed == _VACATED] = empties[0]
    return result


def _planes(cells: Cells, empties: list[int], fixeds: list[int]) -> Iterator[NDArray[np.uint8]]:
    """Grids of bytes that all fall as the cells do, and between them carry the blocks' values."""
    kinds = np.full(cells.array.shape, _BLOCK, np.uint8)
    for kind, listed in [(_EMPTY, empties[1:]), (_VACATED, empties[:1]), (_FIXED, fixeds)]:
        np.copyto(kinds, kind, where=cells.marks(listed).view(np.bool_))
    is_block = kinds == _BLOCK
    values = packed(cells.array) * is_block
    for shift in range(0, max(1, int(values.max(initial=0)).bit_length()), 7):
        yield packed(kinds | (values >> shift).astype(np.uint8))
