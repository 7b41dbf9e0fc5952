"""What `groups` was asked, in the form that its tasks need."""

from dataclasses import dataclass, replace
from typing import Any

import masume

from .._cells import Array
from ._chunks import Layout, as_grid
from ._filter import Filter
from ._table import with_wide_boxes


@dataclass(frozen=True)
class Question:
    layout: Layout
    of: list[int] | None
    together: bool
    connect: str
    by_value: bool
    measure: Any
    wanted: Filter

    @property
    def slant(self) -> int:
        """The most axes along which two cells that join may differ."""
        return {"4": 1, "8": 2, "6": 1, "18": 2, "26": 3}[self.connect]

    def labels(self, cells: Array, **changes: Any) -> masume.Groups:
        """A chunk's parts, unfiltered, without the further columns."""
        grid = as_grid(cells)
        # A chunk that has none of the values would give a note, though other chunks have them.
        of = [] if self.of and not grid.marks(self.of).any() else self.of
        options: dict[str, Any] = dict(of=of, together=self.together, connect=self.connect, by_value=self.by_value)
        return masume.groups(grid, threads=1, **(options | changes))

    def measures(self, cells: Array, values: Array | None, **changes: Any) -> masume.Groups:
        """A chunk's parts, unfiltered, with all the columns."""
        found = self.labels(cells, measure=self.measure, values=values, **changes)
        if max(self.layout.shape) < 2**31:
            return found
        return replace(found, table=with_wide_boxes(found.table))
