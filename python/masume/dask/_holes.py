"""`fill_holes`: the gaps between groups are labelled and joined as groups are, and each hole gets a value."""

from dataclasses import dataclass
from functools import partial

import dask.array as da
import numpy as np

import masume

from .._cells import Array, missing_in
from ._chunks import Layout, masked_like
from ._passes import Index, revisit, summarise
from ._question import Question
from ._seams import Rim, Seams
from ._shores import Shores, check

_NOWHERE = np.iinfo(np.uint64).max


@dataclass(frozen=True)
class _Gaps:
    """The parts of a chunk that are in no group."""

    labels: Array
    #: For each label, the first of its cells with a group on its left in this chunk, as a position in
    #: the whole grid's reading order, and that group's value.
    positions: Array
    values: Array

    @staticmethod
    def of(cells: Array, question: Question, index: Index) -> "_Gaps":
        layout = question.layout
        is_gap = ~question.members(cells)
        labels, count = masume.label(is_gap, volume=True, threads=1)
        on_the_left = np.nonzero(~is_gap[..., :-1] & is_gap[..., 1:])
        found, first = np.unique(labels[..., 1:][on_the_left], return_index=True)
        on_the_left = tuple(line[first] for line in on_the_left)
        positions = np.full(count + 1, _NOWHERE)
        positions[found] = layout.positions(on_the_left, layout.corner(index)) + np.uint64(1)
        values = np.zeros(count + 1, cells.dtype)
        values[found] = cells[on_the_left]
        return _Gaps(labels, positions, values)


@dataclass(frozen=True)
class _Filling:
    """For each gap that touches a side of a chunk: its label, whether it is in a hole, and the hole's value."""

    labels: Array
    is_hole: Array
    values: Array


@dataclass(frozen=True)
class _Report:
    rim: Rim
    #: For each listed gap: whether it touches an end of each of the grid's axes, and what `_Gaps` has.
    at_ends: Array
    positions: Array
    values: Array
    #: `None` if the values cannot differ, or all count as one.
    shores: Shores | None


def find(array: da.Array, question: Question) -> da.Array:
    """The summary that `filled` needs. Its computation raises if chunks cannot tell what fills a hole."""
    return summarise(partial(_report, question), partial(_join, question.layout), array)


def filled(array: da.Array, holes: da.Array, question: Question) -> da.Array:
    return revisit(partial(_fill, question), holes, array, dtype=array.dtype, chunks=array.chunks)


def _report(question: Question, index: Index, cells: Array) -> _Report:
    layout = question.layout
    gaps = _Gaps.of(cells, question, index)
    rim = Rim.of(cells, gaps.labels)
    at_ends = np.zeros((len(rim.labels), cells.ndim), np.bool_)
    for axis, sides in enumerate(rim.sides):
        for side, outermost in zip(sides, [0, layout.blocks[axis] - 1], strict=True):
            at_ends[side.parts[side.parts >= 0], axis] |= index[axis] == outermost
    shores = None
    is_single = (
        len(set(question.of)) == 1 if question.of is not None else cells.dtype.kind == "b" and question.empty is None
    )
    if not (question.together or is_single):
        shores = Shores.of(np.asarray(cells), gaps.labels, rim.labels, gaps.positions, gaps.values, layout, index)
    return _Report(rim, at_ends, gaps.positions[rim.labels], gaps.values[rim.labels], shores)


def _join(layout: Layout, reports: list[_Report]) -> dict[Index, _Filling]:
    seams = Seams([report.rim for report in reports], layout)
    gap = seams.groups(1, together=True)
    goes_round = seams.wrapping(gap, 1, together=True)
    at_ends = np.zeros_like(goes_round)
    np.logical_or.at(at_ends, gap, np.concatenate([report.at_ends for report in reports]))
    is_hole = np.where(layout.wraps, goes_round, at_ends).sum(axis=1) == 0

    # The group on a gap's left may be in the chunk before.
    gaps = [gap]
    positions = [report.positions for report in reports]
    values = [report.values for report in reports]
    last_axis = len(layout.shape) - 1
    for column, near, far in seams.across(last_axis):
        starts = np.nonzero((near.parts < 0) & (far.parts >= 0))
        gaps.append(gap[far.parts[starts]])
        positions.append(layout.positions(starts, (0,) * last_axis + (column,)))
        values.append(near.values[starts])
    order = np.argsort(np.concatenate(positions))
    first = order[np.unique(np.concatenate(gaps)[order], return_index=True)[1]]
    position, value = np.concatenate(positions)[first], np.concatenate(values)[first]
    if shores := [report.shores for report in reports if report.shores]:
        check(shores, seams, gap, is_hole, at_ends.sum(axis=1) > 0, position, value)
    return {
        index: _Filling(report.rim.labels, is_hole[gap[span]], value[gap[span]])
        for index, report, span in zip(np.ndindex(layout.blocks), reports, seams.spans, strict=True)
    }


def _fill(question: Question, fillings: dict[Index, _Filling], index: Index, cells: Array) -> Array:
    gaps = _Gaps.of(cells, question, index)
    filling = fillings[index]
    # A gap that touches no side of its chunk is a hole.
    is_hole = np.arange(len(gaps.values)) > 0
    is_hole[filling.labels] = filling.is_hole
    gaps.values[filling.labels] = filling.values
    return masked_like(cells, np.where(is_hole[gaps.labels], gaps.values[gaps.labels], cells), missing_in(cells))
