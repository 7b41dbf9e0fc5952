"""What `groups` was asked, in the form that its tasks need."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import ndimage

import masume

from .._cells import Array
from ._chunks import Layout, as_grid, unmasked
from ._filter import Filter, Found
from ._seams import Seams
from ._table import with_wide_boxes


@dataclass(frozen=True)
class Question:
    layout: Layout
    of: list[int] | None
    empty: list[int] | None
    together: bool
    connect: str
    by_value: bool
    measure: Any
    #: The size of a cell along each axis.
    spacing: tuple[float, ...]
    wanted: Filter

    @property
    def slant(self) -> int:
        """The most axes along which two cells that join may differ."""
        return {"4": 1, "8": 2, "6": 1, "18": 2, "26": 3}[self.connect]

    def members(self, cells: Array) -> Array:
        """Whether each cell is in a group."""
        grid = as_grid(cells)
        if self.of is not None or self.empty is None:
            return np.asarray(grid.marks(self.of) != 0)
        return np.asarray((grid.marks(self.empty) == 0) & ~np.ma.getmask(cells))

    def exposed(self, seams: Seams, group: Array, is_exposed: list[Array], count: int) -> Array:
        """Whether `inner` drops each group for a missing cell, given that of the listed parts within their chunks."""
        exposed = np.zeros(count, np.bool_)
        if self.wanted.inner:
            exposed[group[np.concatenate(is_exposed)]] = True
            exposed[group[seams.at_missing(self.slant)]] = True
        return exposed

    def labels(self, cells: Array, **changes: Any) -> Found:
        """A chunk's parts, unfiltered, without the further columns."""
        grid = as_grid(cells)
        # A chunk that has none of the values would give a note, though other chunks have them.
        of = [] if self.of and not grid.marks(self.of).any() else self.of
        options: dict[str, Any] = dict(
            of=of, empty=self.empty, together=self.together, connect=self.connect, by_value=self.by_value
        )
        found = masume.groups(grid, threads=1, **(options | changes))
        labels, is_exposed = np.asarray(found.labels), np.zeros(found.count + 1, np.bool_)
        if self.wanted.inner and grid.missing is not None:
            neighbours = ndimage.generate_binary_structure(cells.ndim, self.slant)
            is_exposed[labels[ndimage.binary_dilation(grid.missing, neighbours)]] = True
        return Found(labels, found.table, is_exposed[1:])

    def measures(self, cells: Array, values: Array | None, **changes: Any) -> Found:
        """A chunk's parts, unfiltered, with all the columns."""
        values = None if values is None else unmasked(values)
        found = self.labels(cells, measure=self.measure, spacing=self.spacing, values=values, **changes)
        if max(self.layout.shape) < 2**31:
            return found
        return replace(found, table=with_wide_boxes(found.table))
