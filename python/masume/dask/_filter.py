"""Which groups are kept, as in `masume.groups`."""

from dataclasses import dataclass

import numpy as np

from .._cells import Array
from .._groups import Groups
from ._chunks import Layout
from ._table import box_names


@dataclass(frozen=True, eq=False)
class Found(Groups):
    """A chunk's parts. Their labels are a plain array."""

    #: Whether `inner` drops each, because it touches a missing cell of this chunk.
    is_exposed: Array


@dataclass(frozen=True)
class Filter:
    min_size: int
    max_size: int
    inner: bool
    top: int | None

    def fits(self, table: Array) -> Array:
        return np.asarray((table["size"] >= self.min_size) & (table["size"] <= self.max_size))

    def kept(self, table: Array, layout: Layout, is_exposed: Array) -> Array:
        """The indices of the rows that pass every filter, rising. A tie goes to the earlier row."""
        allowed = ~is_exposed
        for (first, last), size, wraps in zip(box_names(len(layout.shape)), layout.shape, layout.wraps, strict=True):
            if self.inner and not wraps:
                allowed &= (table[first] > 0) & (table[last] < size - 1)
        return self.largest(table, allowed)

    def largest(self, table: Array, among: Array) -> Array:
        """The indices of the `top` largest rows that fit, from those that are marked in `among`, rising."""
        indices = np.flatnonzero(self.fits(table) & among)
        return np.sort(indices[np.argsort(-table["size"][indices], kind="stable")[: self.top]])

    def unlisted(self, found: Found, listed: Array) -> Array:
        """Whether each part is kept, and is not among those at the `listed` indices."""
        kept = self.fits(found.table) & ~found.is_exposed & (self.top is None)
        kept[listed] = False
        return kept
