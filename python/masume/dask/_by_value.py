"""`by_value`: a part is all the cells of one value in a chunk, and the parts of a value make its group."""

from dataclasses import dataclass

import numpy as np

from .._cells import Array
from ._filter import Found
from ._passes import Index
from ._question import Question
from ._seams import Rim, Seams
from ._table import Parts, merged, set_wraps, stacked


@dataclass(frozen=True)
class Report:
    """All that the join needs of a chunk. Every part is listed."""

    rim: Rim
    parts: Parts
    is_exposed: Array
    #: The connected patches that touch a side, and their rows of a plain table.
    patch_rim: Rim
    patches: Array
    #: The place in the whole grid of the chunk's first cell that is in a group.
    first: tuple[int, ...]

    @staticmethod
    def of(question: Question, index: Index, cells: Array, values: Array | None = None) -> "Report":
        found = question.measures(cells, values)
        rim = Rim.of(cells, found.labels, also_listed=np.arange(1, found.count + 1))
        corner = question.layout.corner(index)
        parts = Parts.of(found.table, found.labels, rim.labels, values, corner)
        patches = question.labels(cells, by_value=False)
        patch_rim = Rim.of(cells, patches.labels)
        first = np.add(corner, np.unravel_index(np.argmax(found.labels > 0), cells.shape))
        return Report(rim, parts, found.is_exposed, patch_rim, patches.table[patch_rim.labels - 1], tuple(first))


@dataclass(frozen=True)
class Joined:
    #: The whole table, in the order of its values.
    table: Array
    together: bool

    @property
    def count(self) -> int:
        return len(self.table)

    @property
    def largest(self) -> int:
        return int(self.table["size"].max(initial=0))

    def relabelling(self, _index: Index, found: Found) -> Array:
        """The label in the whole grid of each of a chunk's parts."""
        kept = _keys(self.table, self.together)
        own = _keys(found.table, self.together)
        return np.where(np.isin(own, kept), np.searchsorted(kept, own) + 1, 0)


def join(question: Question, reports: list[Report]) -> Joined:
    parts = stacked([report.parts.table for report in reports])
    keys, leaders, group = np.unique(_keys(parts, question.together), return_index=True, return_inverse=True)
    if question.together and len(parts):
        # There is one group, and its value is that of its first cell.
        firsts = [report.first for report in reports if len(report.parts.table)]
        leaders[0] = firsts.index(min(firsts))
    seams = Seams([report.rim for report in reports], question.layout)
    table = merged([report.parts for report in reports], group, leaders, seams, question.spacing)
    is_exposed = question.exposed(seams, group, [report.is_exposed for report in reports], len(table))

    # Each chunk counted its own pieces of the patches that cross a seam.
    seams = Seams([report.patch_rim for report in reports], question.layout)
    pieces = stacked([report.patches for report in reports])
    patch = seams.groups(question.slant, question.together)
    owner_of_piece = np.searchsorted(keys, _keys(pieces, question.together))
    owner_of_patch = owner_of_piece[np.unique(patch, return_index=True)[1]]
    table["patches"] = np.bincount(owner_of_patch, minlength=len(table))
    np.add.at(table["patches"], group, parts["patches"])
    np.subtract.at(table["patches"], owner_of_piece, 1)
    sizes = np.zeros(len(owner_of_patch), table["largest"].dtype)
    np.add.at(sizes, patch, pieces["size"])
    np.maximum.at(table["largest"], group, parts["largest"])
    np.maximum.at(table["largest"], owner_of_patch, sizes)
    if "wraps" in (table.dtype.names or ()):
        goes_round = np.zeros((len(table), len(question.layout.shape)), np.bool_)
        np.logical_or.at(goes_round, owner_of_patch, seams.wrapping(patch, question.slant, question.together))
        set_wraps(table, goes_round)
    return Joined(table[question.wanted.kept(table, question.layout, is_exposed)], question.together)


def _keys(table: Array, together: bool) -> Array:
    """What the rows are grouped by."""
    return np.zeros(len(table), np.bool_) if together else table["value"]
