"""The starts of one chunk that can be the nearest to cells outside it, for any number of axes.

Seen from beyond one side of a chunk, only the first start of each line can be the nearest. So the
depths of those starts, which are as many as the chunk's outermost cells, stand for the whole chunk.
"""

from dataclasses import dataclass

import numpy as np

from .._cells import Array
from ._chunks import along


@dataclass(frozen=True)
class Outline:
    """The starts of a chunk as they are seen from outside."""

    #: The first and the last place of the smallest box that holds them.
    box: Array
    #: For each axis, from the box's first side and from its last: the cells before each line's first
    #: start, or the box's length if the line has none.
    depths: list[list[Array]]

    @staticmethod
    def of(is_start: Array, corner: tuple[int, ...]) -> "Outline | None":
        box = bounding_box(is_start)
        if box is None:
            return None
        is_start = is_start[window(box)]
        depths = []
        for axis, length in enumerate(is_start.shape):
            # The greatest weight marks the first start. NumPy's argmax is far slower across lines.
            weights = along(np.arange(length, 0, -1, dtype=np.min_scalar_type(length)), axis, is_start.ndim)
            ends = [weights, np.flip(weights)]
            depths.append([length - (is_start * end).max(axis, keepdims=True) for end in ends])
        return Outline(box + corner, depths)

    def sites(self, targets: Array, reach: Array) -> Array:
        """The places of the starts that face the box `targets`, and are at most `reach` cells to its side."""
        axis = int(np.argmax((targets[1] < self.box[0]) | (targets[0] > self.box[1])))
        is_after = int(targets[0, axis] > self.box[1, axis])
        near = np.clip([targets[0] - reach, targets[1] + reach], *self.box).astype(np.int64)
        near[:, axis] = self.box[0, axis]
        depths = self.depths[axis][is_after][window(near - self.box[0])]
        has_start = depths <= self.box[1, axis] - self.box[0, axis]
        sites: Array = np.argwhere(has_start) + near[0]
        inward = depths[has_start].astype(np.int64)
        sites[:, axis] = self.box[is_after, axis] + (-inward if is_after else inward)
        return sites

    def any_start(self) -> Array:
        """The place of one of the starts."""
        depths = self.depths[0][0]
        return self.box[0] + np.unravel_index(depths.argmin(), depths.shape)  # type: ignore[no-any-return]


def bounding_box(marks: Array) -> Array | None:
    """The first and the last place of the smallest box that holds every mark, if there is one."""
    axes = range(marks.ndim)
    found = [np.flatnonzero(marks.any(tuple(other for other in axes if other != axis))) for axis in axes]
    return np.array([line[[0, -1]] for line in found]).T if len(found[0]) else None


def window(box: Array) -> tuple[slice, ...]:
    return tuple(slice(first, last + 1) for first, last in box.T)
