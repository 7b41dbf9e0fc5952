"""`groups`"""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import Edge, joins_corners, thread_count
from ._cells import Cells, GridLike, Values


@dataclass(frozen=True, eq=False)
class Groups:
    """The groups of a grid, numbered from 1 in reading order.

    `labels` has each cell's group, or 0. `table[i]` describes group `i + 1`: the `value` of its
    first cell, its `size`, its `perimeter`, and its inclusive box `top`, `left`, `bottom`, `right`.
    """

    labels: NDArray[np.uint32]
    table: NDArray[np.void]

    @property
    def count(self) -> int:
        """The number of groups."""
        return len(self.table)

    @property
    def largest(self) -> int:
        """The size of the largest group, or 0."""
        return int(self.table["size"].max(initial=0))


def groups(
    grid: GridLike,
    *,
    of: Values | None = None,
    together: bool = False,
    connect: Literal[4, 8] = 4,
    edge: Edge = "bounded",
    threads: int | None = None,
) -> Groups:
    """Label and measure the connected groups. Each value forms its own, unless `together`.

    `of` lists the values that form groups. By default they are all but 0 among numbers, and among
    characters all but `.`, or `1` in a grid of `0` and `1`. `connect=8` joins corners too.

    >>> found = groups([[7, 7, 0, 7], [0, 5, 0, 0]], edge="wrap")
    >>> found.labels
    array([[1, 1, 0, 1],
           [0, 2, 0, 0]], dtype=uint32)
    >>> found.table[["value", "size"]].tolist()
    [(7, 3), (5, 1)]
    """
    cells = Cells.of(grid)
    members, corners = None if of is None else cells.listed("of", of), joins_corners(connect)
    labels, words = _core.groups(cells.bits(), members, bool(together), corners, edge, thread_count(threads))
    return Groups(labels, words.view(record(np.dtype("U1") if cells.is_text else cells.array.dtype)))


def record(value: np.dtype[Any]) -> np.dtype[np.void]:
    """The type of a row of the table, as `groups.rs` writes it."""
    return np.dtype(
        {
            "names": ["value", "size", "perimeter", "top", "left", "bottom", "right"],
            "formats": [value.newbyteorder("<"), "<i8", "<i8", "<u4", "<u4", "<u4", "<u4"],
            "offsets": [0, 8, 16, 24, 28, 32, 36],
        }
    )
