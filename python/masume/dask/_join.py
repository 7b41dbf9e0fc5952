"""Joins the parts of chunks into the groups of the whole grid, and numbers those in reading order.

A *line* is the cells along the last axis: a row of the grid, or of one of its layers. The part that
holds a group's first cell *leads* it. A group's label is one more than the number of leaders that
start before it.

The join sees only the listed parts: those that touch a side of their chunk, or might be among the
largest. Each other part is a whole group, and its chunk can tell whether it is kept.
"""

from dataclasses import dataclass

import numpy as np

from .._cells import Array
from ._filter import Filter, Found
from ._passes import Index
from ._question import Question
from ._seams import Rim, Seams, on_sides
from ._table import Parts, merged, moved, set_wraps


@dataclass(frozen=True)
class Border:
    """All that the join needs of a chunk."""

    rim: Rim
    parts: Parts
    #: The line of the chunk in which each listed part starts.
    lines: Array
    is_exposed: Array
    #: Of the other parts that are kept: how many start in each line and before each listed part,
    #: and the largest size.
    starts: Array
    earlier: Array
    largest: int

    @staticmethod
    def of(question: Question, index: Index, cells: Array, values: Array | None = None) -> "Border":
        found = question.measures(cells, values)
        largest = np.empty(0, np.int64)
        if question.wanted.top is not None:
            inside = np.isin(np.arange(1, found.count + 1), on_sides(found.labels), invert=True)
            largest = question.wanted.largest(found.table, inside & ~found.is_exposed)
        rim = Rim.of(cells, found.labels, also_listed=largest + 1)
        kept = question.wanted.unlisted(found, rim.labels - 1)
        lines = _first_lines(found)
        return Border(
            rim=rim,
            parts=Parts.of(found.table, found.labels, rim.labels, values, question.layout.corner(index)),
            lines=lines[rim.labels - 1],
            is_exposed=found.is_exposed[rim.labels - 1],
            starts=np.bincount(lines[kept], minlength=cells[..., 0].size),
            earlier=np.cumsum(kept)[rim.labels - 1],
            largest=int(found.table["size"][kept].max(initial=0)),
        )


@dataclass(frozen=True)
class Verdict:
    """All that a chunk needs of the join."""

    wanted: Filter
    #: For each line, the groups of the whole grid that start before this chunk's piece of it.
    before: Array
    #: For each listed part: its index in the chunk, whether it leads a group that is kept, and that
    #: group's label or 0.
    indices: Array
    leads: Array
    labels: Array
    #: The rows of the table for those that lead.
    table: Array

    def relabelling(self, found: Found) -> Array:
        """The label in the whole grid of each of the chunk's parts."""
        leads = self._leaders(found)
        lines = _first_lines(found)
        elsewhere = self.before - _before(np.bincount(lines[leads], minlength=len(self.before)))
        labels = np.where(leads, np.cumsum(leads) + elsewhere[lines], 0)
        labels[self.indices] = self.labels
        return labels

    def own_rows(self, found: Found, corner: tuple[int, ...]) -> tuple[Array, Array]:
        """The labels of the groups that start in this chunk, and their rows of the whole table."""
        table = moved(found.table, corner)
        table[self.indices[self.leads]] = self.table
        leads = self._leaders(found)
        return self.relabelling(found)[leads], table[leads]

    def _leaders(self, found: Found) -> Array:
        leads = self.wanted.unlisted(found, self.indices)
        leads[self.indices] = self.leads
        return leads


@dataclass(frozen=True)
class Joined:
    verdicts: dict[Index, Verdict]
    count: int
    largest: int

    def relabelling(self, index: Index, found: Found) -> Array:
        return self.verdicts[index].relabelling(found)


def join(question: Question, borders: list[Border]) -> Joined:
    layout = question.layout
    seams = Seams([border.rim for border in borders], layout)
    chunks = list(zip(np.ndindex(layout.blocks), borders, seams.spans, strict=True))
    line_numbers = np.arange(np.prod(layout.shape[:-1])).reshape(layout.shape[:-1])
    lines = {index: line_numbers[layout.window(index)[:-1]].ravel() for index, _, _ in chunks}

    # Parts that start in the same line are already in reading order, so a stable sort is enough.
    order = np.argsort(np.concatenate([lines[index][border.lines] for index, border, _ in chunks]), kind="stable")
    group = seams.groups(question.slant, question.together)
    firsts = np.unique(group[order], return_index=True)[1]
    leaders = order[firsts]
    table = merged([border.parts for border in borders], group, leaders, seams, question.spacing)
    if "wraps" in (table.dtype.names or ()):
        set_wraps(table, seams.wrapping(group, question.slant, question.together))
    in_reading_order = np.argsort(firsts)
    is_exposed = question.exposed(seams, group, [border.is_exposed for border in borders], len(table))
    kept = in_reading_order[question.wanted.kept(table[in_reading_order], layout, is_exposed[in_reading_order])]
    leads = np.zeros(seams.count, np.bool_)
    leads[leaders[kept]] = True

    # For each line of the grid and each column of chunks, the groups that start there.
    starts = np.zeros((line_numbers.size, layout.blocks[-1]), np.int64)
    for index, border, span in chunks:
        listed = np.bincount(border.lines[leads[span]], minlength=len(border.starts))
        starts[lines[index], index[-1]] = border.starts + listed
    before = _before(starts)
    labels = np.zeros(seams.count, np.int64)
    for index, border, span in chunks:
        elsewhere = before[lines[index], index[-1]] - _before(starts[lines[index], index[-1]])
        labels[span] = border.earlier + np.cumsum(leads[span]) + elsewhere[border.lines]
    labels[~leads] = 0

    verdicts = {
        index: Verdict(
            wanted=question.wanted,
            before=before[lines[index], index[-1]],
            indices=border.rim.labels - 1,
            leads=leads[span],
            labels=labels[leaders[group[span]]],
            table=table[group[span][leads[span]]],
        )
        for index, border, span in chunks
    }
    largest = table["size"][kept].max(initial=max(border.largest for border in borders))
    return Joined(verdicts, int(starts.sum()), int(largest))


def _first_lines(found: Found) -> Array:
    """The line in which each part starts. Labels are in reading order, so it is where the highest passes it."""
    highest: Array = np.maximum.accumulate(found.labels.max(axis=-1).ravel(), dtype=np.int64)
    return np.repeat(np.arange(len(highest)), np.diff(highest, prepend=0))


def _before(counts: Array) -> Array:
    """For each element, the sum of those before it in reading order."""
    return np.cumsum(counts).reshape(counts.shape) - counts
