"""Which parts of chunks touch across the seams between them, for any number of axes.

Within a chunk, a group is a *part*. The *listed* parts are those that a chunk reports, which include
all that touch one of its sides. The listed parts of all chunks are numbered in one sequence.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from .._cells import Array
from ._chunks import Layout, along

#: What a side has in place of a part, for a cell that is in no group and for one that is missing.
_NO_PART, _MISSING = -1, -2


class Side(NamedTuple):
    """A slice that is one cell thick: each cell's listed part or a negative number, and its value."""

    parts: Array
    values: Array

    def take(self, places: Array, axis: int) -> "Side":
        return Side(self.parts.take(places, axis), self.values.take(places, axis))


@dataclass(frozen=True)
class Rim:
    """The outermost cells of a chunk."""

    #: The labels of the listed parts, rising.
    labels: Array
    #: For each axis, the first side and the last.
    sides: list[list[Side]]

    @staticmethod
    def of(cells: Array, labels: Array, also_listed: ArrayLike = ()) -> "Rim":
        listed = np.union1d(on_sides(labels), np.asarray(also_listed, labels.dtype))

        def side(axis: int, end: int) -> Side:
            parts = np.searchsorted(listed, _slice(labels, axis, end), "right").astype(np.int32) - 1
            values = _slice(cells, axis, end)
            if np.ma.is_masked(values):
                parts[np.ma.getmask(values) & (parts < 0)] = _MISSING
            return Side(parts, np.array(values))

        return Rim(listed, [[side(axis, 0), side(axis, -1)] for axis in range(cells.ndim)])


def on_sides(labels: Array) -> Array:
    """The labels of the parts that touch a side, rising."""
    sides = [_slice(labels, axis, end).ravel() for axis in range(labels.ndim) for end in (0, -1)]
    found = np.unique(np.concatenate(sides))
    return found[found > 0]


def _slice(array: Array, axis: int, at: int) -> Array:
    return array[(slice(None),) * axis + (at, np.newaxis)]


class Contacts(NamedTuple):
    """Pairs of neighbouring cells on the two sides of a seam, all in one direction."""

    #: The axis that the seam cuts.
    axis: int
    #: The parts of the near cells, and those of the far cells.
    parts: Array
    have_one_value: Array
    #: For each axis, 1 or -1 where the step from near to far crosses the grid's edge, and otherwise 0.
    laps: Array


class Seams:
    """The rims of all chunks, in reading order."""

    def __init__(self, rims: list[Rim], layout: Layout) -> None:
        self.layout = layout
        self._rims = rims
        ends = np.cumsum([0, *(len(rim.labels) for rim in rims)])
        #: The number of listed parts, and the numbers of each chunk's.
        self.count = int(ends[-1])
        if self.count >= 2**31:
            raise ValueError("2^31 groups or more touch the sides of chunks; rechunk into larger ones")
        self.spans = [slice(start, stop) for start, stop in pairwise(ends)]

    def across(self, axis: int) -> Iterator[tuple[int, Side, Side]]:
        """Each seam that cuts an axis: its place, and the sides before and after it.

        A seam runs through the whole grid, so the edges and corners of chunks need no case of their own.
        """
        for seam in range(0 if self.layout.wraps[axis] else 1, self.layout.blocks[axis]):
            yield self.layout.bounds[axis][seam], self._side(axis, seam - 1, -1), self._side(axis, seam, 0)

    def contacts(self, slants: Container[int], with_missing: bool = False) -> Iterator[Contacts]:
        """Each pair of cells once, whose places differ along as many axes as one of `slants` says."""
        axes = len(self.layout.shape)
        steps = [step for step in product((-1, 0, 1), repeat=axes) if np.count_nonzero(step) in slants]
        for axis in range(axes):
            for place, near, far in self.across(axis):
                for step in steps:
                    if step[axis] == 1:
                        yield self._contacts(axis, place, near, far, step, with_missing)

    def at_missing(self, slant: int) -> Array:
        """Whether each part touches a missing cell across a seam."""
        touches = np.zeros(self.count, np.bool_)
        for contacts in self.contacts(range(1, slant + 1), with_missing=True):
            lower, higher = np.sort(contacts.parts, axis=0)
            touches[higher[(lower == _MISSING) & (higher >= 0)]] = True
        return touches

    def groups(self, slant: int, together: bool) -> Array:
        """Each part's group. Cells join if they differ along at most `slant` axes."""
        return self._components(parts for parts, _ in self._joins(slant, together))

    def wrapping(self, group: Array, slant: int, together: bool) -> Array:
        """For each group and axis, whether the group goes right round.

        Cut at the grid's edges, a group falls into pieces. Each is laid out in the copy of the grid
        that its contacts lead to, and the group wraps if a piece is led to two different copies.
        """
        goes_round = np.zeros((group.max(initial=-1) + 1, len(self.layout.shape)), np.bool_)
        if not any(self.layout.wraps):
            return goes_round
        piece = self._components(parts[:, ~laps.any(axis=0)] for parts, laps in self._joins(slant, together))
        links = defaultdict(list)
        for parts, laps in self._joins(slant, together):
            crossings = np.vstack([piece[parts], laps])[:, laps.any(axis=0)]
            for near, far, *lap in set(map(tuple, crossings.T.tolist())):
                links[near].append((far, np.array(lap)))
                links[far].append((near, -np.array(lap)))
        group_of_piece = np.zeros_like(group)
        group_of_piece[piece] = group
        copies: dict[int, Array] = {}
        for first in links:
            pending = [] if first in copies else [(first, np.zeros(goes_round.shape[1], np.int64))]
            while pending:
                at, copy = pending.pop()
                if at in copies:
                    goes_round[group_of_piece[at]] |= copies[at] != copy
                else:
                    copies[at] = copy
                    pending += [(other, copy + lap) for other, lap in links[at]]
        return goes_round

    def _joins(self, slant: int, together: bool) -> Iterator[tuple[Array, Array]]:
        for _, parts, have_one_value, laps in self.contacts(range(1, slant + 1)):
            joined = together | have_one_value
            yield parts.compress(joined, axis=1), laps.compress(joined, axis=1)

    def _components(self, pairs: Iterable[Array]) -> Array:
        # Along a seam, most pairs repeat the one before.
        fewer = [parts.compress(np.diff(parts, prepend=-1).any(axis=0), axis=1) for parts in pairs]
        # With 64-bit indices, SciPy 1.11 returns nonsense and raises nothing.
        near, far = np.concatenate([np.empty((2, 0), np.int64), *fewer], axis=1).astype(np.int32)
        graph = coo_array((np.ones(len(near), np.bool_), (near, far)), shape=(self.count, self.count))
        return np.asarray(connected_components(graph, directed=False)[1])

    def _side(self, axis: int, block: int, end: int) -> Side:
        """One side of all the chunks at one position along an axis."""
        numbers = _slice(np.arange(len(self._rims)).reshape(self.layout.blocks), axis, block)
        parts = np.empty(numbers.shape, object)
        values = np.empty(numbers.shape, object)
        for index, number in np.ndenumerate(numbers):
            own, values[index] = self._rims[number].sides[axis][end]
            parts[index] = np.where(own < 0, own, own.astype(np.int64) + self.spans[number].start)
        return Side(np.block(parts.tolist()), np.block(values.tolist()))

    def _contacts(
        self, axis: int, place: int, near: Side, far: Side, step: tuple[int, ...], with_missing: bool
    ) -> Contacts:
        moves = [self._moves(other, by, other < axis) for other, by in enumerate(step) if other != axis]
        moves.insert(axis, np.array([[0], [0], [place == 0]]))
        for other, (sources, targets, _) in enumerate(moves):
            if other != axis and step[other] != 0:
                near, far = near.take(sources, other), far.take(targets, other)
        if with_missing:
            both = (near.parts != _NO_PART) & (far.parts != _NO_PART)
        else:
            both = (near.parts >= 0) & (far.parts >= 0)
        laps = [np.broadcast_to(along(move[2], other, both.ndim), both.shape)[both] for other, move in enumerate(moves)]
        return Contacts(
            axis, np.stack([near.parts[both], far.parts[both]]), (near.values == far.values)[both], np.stack(laps)
        )

    def _moves(self, axis: int, by: int, stay_in_chunk: bool) -> Array:
        """Three rows: the places along an axis from which a step can be made, where it leads, and its lap.

        A step across the seams of two axes counts for the first, so it must `stay_in_chunk` for the second.
        """
        bounds = self.layout.bounds[axis]
        sources = np.arange(bounds[-1])
        laps, targets = np.divmod(sources + by, bounds[-1])
        allowed = self.layout.wraps[axis] | (laps == 0)
        if stay_in_chunk:
            allowed &= np.searchsorted(bounds, sources, "right") == np.searchsorted(bounds, sources + by, "right")
        return np.stack([sources, targets, laps])[:, allowed]
