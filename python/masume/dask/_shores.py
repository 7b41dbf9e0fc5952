"""The check that one value surrounds each hole, without which chunks cannot tell what fills it.

A *gap* is a region of cells in no group, and a *land* is a region of the other cells, joined by
corners too. One land lies round a hole, and starts before it in reading order. Any other that the
hole touches is an island in it. If the hole touches only one value of the land round it, that value
encloses it alone. It is also the innermost, since whatever else encloses the hole encloses that shore.

Where the shore has several values, a ring of one value may or may not lie anywhere further out.
"""

from dataclasses import dataclass

import numpy as np

import masume

from .._cells import Array
from ._chunks import Layout
from ._passes import Index
from ._seams import Rim, Seams


@dataclass(frozen=True)
class Shores:
    """Where a chunk's listed gaps meet its listed lands. No other land can lie round such a gap."""

    lands: Rim
    #: The position of each listed land's first cell, in the whole grid's reading order.
    positions: Array
    #: Three rows, with a column for each distinct meeting: the gap, the land and the land's value.
    meetings: Array

    @staticmethod
    def of(
        cells: Array, gaps: Array, listed: Array, positions: Array, values: Array, layout: Layout, index: Index
    ) -> "Shores":
        """Also checks the holes within the chunk. `positions` and `values` are those of each label of `gaps`."""
        lands, count = masume.label(gaps == 0, connect=8 if cells.ndim == 2 else 26, threads=1)
        rim = Rim.of(cells, lands)
        # Labels are in reading order, so each starts where the highest so far reaches it.
        firsts = np.searchsorted(np.maximum.accumulate(lands.ravel()), np.arange(count + 1, dtype=lands.dtype))
        land_positions = layout.positions(np.unravel_index(firsts, cells.shape), layout.corner(index))
        listed_gap, listed_land = _indices(listed, len(values)), _indices(rim.labels, count + 1)

        meetings = []
        for axis in range(cells.ndim):
            before = (slice(None),) * axis + (slice(None, -1),)
            after = (slice(None),) * axis + (slice(1, None),)
            for near, far in [(before, after), (after, before)]:
                meet = (gaps[near] > 0) & (lands[far] > 0)
                gap, land, value = gaps[near][meet], lands[far][meet], cells[far][meet]
                is_round = (listed_gap[gap] < 0) & (land_positions[land] < positions[gap])
                _refuse(positions[gap[is_round & (value != values[gap])]], layout)
                found = np.stack([listed_gap[gap], listed_land[land], value.astype(np.int64)])
                meetings.append(_distinct(found[:, (found[:2] >= 0).all(axis=0)]))
        return Shores(rim, land_positions[rim.labels], _distinct(np.hstack(meetings)))


def check(
    chunks: list[Shores], gaps: Seams, gap: Array, is_hole: Array, at_edge: Array, positions: Array, values: Array
) -> None:
    """Checks the holes that touch a side of a chunk. The last four arrays describe the gaps that `gap` numbers."""
    layout = gaps.layout
    lands = Seams([chunk.lands for chunk in chunks], layout)
    land = lands.groups(len(layout.shape), together=True)
    land_positions = np.full(lands.count, np.iinfo(np.uint64).max)
    np.minimum.at(land_positions, land, np.concatenate([chunk.positions for chunk in chunks]))

    meetings = [
        chunk.meetings + np.array([[gap_span.start], [land_span.start], [0]])
        for chunk, gap_span, land_span in zip(chunks, gaps.spans, lands.spans, strict=True)
    ]
    for axis in range(len(layout.shape)):
        for (_, *gap_sides), (_, *land_sides) in zip(gaps.across(axis), lands.across(axis), strict=True):
            for near, far in zip(gap_sides, reversed(land_sides), strict=True):
                meet = (near.parts >= 0) & (far.parts >= 0)
                meetings.append(np.stack([near.parts[meet], far.parts[meet], far.values[meet].astype(np.int64)]))
    gap_part, land_part, value = np.hstack(meetings)
    met = gap[gap_part]
    # An island starts after its hole does, unless the edge of a torus cuts them.
    may_be_round = at_edge[met] | (land_positions[land[land_part]] < positions[met])
    _refuse(positions[met[is_hole[met] & may_be_round & (value != values[met].astype(np.int64))]], layout)


def _refuse(positions: Array, layout: Layout) -> None:
    """Raises if there are any of these holes, which have several values round them."""
    if len(positions):
        place = tuple(map(int, np.unravel_index(int(positions.min()), layout.shape)))
        raise ValueError(
            f"several values lie round the hole at {place}, so what fills it can depend on the whole grid;"
            " pass together=True or a single value for of, or use masume.groups"
        )


def _indices(listed: Array, labels: int) -> Array:
    """For each label, its index among those `listed`, or -1."""
    indices = np.full(labels, -1, np.int32)
    indices[listed] = np.arange(len(listed))
    return indices


def _distinct(columns: Array) -> Array:
    """As `np.unique` along the second axis, but with a sort of integers in place of records."""
    columns = columns[:, np.lexsort(columns)]
    return columns[:, np.diff(columns, prepend=-1).any(axis=0)]
