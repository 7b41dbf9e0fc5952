"""`Pattern`"""

import copy
import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import Edge, thread_count, whole
from ._cells import Array, Cells, GridLike, Values, characters, digits, masked, missing_in, own_fill_value
from ._options import converted
from ._text import Text

Form: TypeAlias = Literal["rle", "mc", "cells", "text", "csv", "json"]


class Box(NamedTuple):
    """The first and the last row and column of a rectangle."""

    top: int
    left: int
    bottom: int
    right: int


class Motion(NamedTuple):
    """The shape after `onset` steps comes back every `period` steps, this far down and right."""

    onset: int
    period: int
    down: int
    right: int


class Pattern:
    """A pattern under its rule, which may be far too large for an array. It never changes.

    `grid` is any grid, the text of a pattern file, or a `pathlib.Path` to a file of any form. The
    other arguments are those of `life`.

    >>> glider = Pattern("bo$2bo$3o!").after(10**18)
    >>> glider.population, glider.box.top
    (5, 250000000000000000)
    >>> glider.cycle()
    Motion(onset=0, period=4, down=1, right=1)
    """

    def __init__(
        self,
        grid: GridLike | os.PathLike[str],
        *,
        rule: str | None = None,
        edge: Edge | Literal["open"] | None = None,
        mark: str | int | None = None,
        states: str | None = None,
        fixed: Values = (),
        rules: str | os.PathLike[str] | None = None,
        max_cells: int = _core.DEFAULT_MAX_CELLS,
        max_memory: int = _core.DEFAULT_MAX_MEMORY,
    ) -> None:
        options = {"rule": rule, "edge": edge, "states": states, "max_memory": max_memory}
        max_cells = whole("max_cells", max_cells)
        # The type of the numbers that it gives back, and the user's array if results take after that.
        self._dtype: np.dtype[np.generic] = np.dtype(np.int64)
        self._given: Any = None
        # The shape of a grid that still has that array's cells.
        self._shape: tuple[int, ...] | None = None
        if isinstance(grid, str | os.PathLike):
            text = Text.of(grid) if isinstance(grid, str) else Text(iter([]), str(grid), path=os.fsdecode(grid))
            text = replace(text, options={"max_cells": [max_cells]})
            live = None if mark is None else str(mark)
            still = list(map(str, fixed if isinstance(fixed, Iterable) else [fixed]))
            self._core = _core.Pattern.read(text, converted("life", options), rules, live, still)
        else:
            cells = Cells.of(grid)
            keywords = converted("life", {**options, "mark": mark, "fixed": fixed}, cells)
            self._core = _core.Pattern.of(cells.bits(), keywords, rules, max_cells)
            self._dtype = self._dtype if cells.is_text else cells.array.dtype
            self._given = cells.given
            self._shape = None if str(edge).lower() == "open" else cells.array.shape

    def __repr__(self) -> str:
        return f"<Pattern of {self.population} cells under {self.rule}, at generation {self.generation}>"

    @property
    def rule(self) -> str:
        """Its rule with its bounds, as a pattern file spells them."""
        return self._core.facts()[0]

    @property
    def generation(self) -> int:
        return self._core.facts()[1]

    @property
    def inverted(self) -> bool:
        """Whether the whole open plane is alive, so that everything here describes its inverse."""
        return self._core.facts()[4]

    @property
    def population(self) -> int:
        """The cells that are not in state 0."""
        return int(self._core.population())

    @property
    def box(self) -> Box | None:
        """The box around those cells, in Golly's places for a pattern file."""
        if (extent := self._core.extent()) is None:
            return None
        top, left, rows, cols = extent
        return Box(top, left, top + rows - 1, left + cols - 1)

    def after(self, steps: int = 1, *, threads: int | None = None) -> "Pattern":
        """The pattern `steps` generations later."""
        later = copy.copy(self)
        later._core = self._core.after(whole("steps", steps), thread_count(threads))
        return later

    def cycle(self, steps: int | None = None, *, threads: int | None = None) -> Motion:
        """The cycle that it ends in. It gives up after `steps`, or by default once it keeps growing."""
        return Motion(*self._core.cycle(None if steps is None else whole("steps", steps), thread_count(threads)))

    def states(self, box: tuple[int, int, int, int] | None = None) -> NDArray[np.uint8]:
        """The state of each cell in a `Box`: by default its bounds, or else the one around it."""
        if box is None:
            return self._core.states(None)
        top, left, bottom, right = (whole("a side of the box", side, -(2**125), 2**125) for side in box)
        return self._core.states((top, left, max(bottom + 1 - top, 0), max(right + 1 - left, 0)))

    def grid(self) -> Array:
        """Its cells in the type and the values that it was given, as `life` returns them."""
        array, is_text, is_side_by_side = self._core.grid()
        cells, missing, given = np.asarray(array), missing_in(array), self._given
        cells = characters(cells) if is_text else digits(cells) if is_side_by_side else self._typed(cells)
        if cells.shape != self._shape:
            if isinstance(given, np.ma.MaskedArray):
                return masked(cells, missing, own_fill_value(given))
            given = None
        return Cells(cells, given=given).dressed(cells, missing, is_alike=True)

    def _typed(self, array: Array) -> Array:
        if self._dtype.kind == "f":
            return array.astype(self._dtype)
        if self._core.facts()[2] > (2 if self._dtype.kind == "b" else np.iinfo(self._dtype.str).max + 1):
            return array.astype(np.promote_types(self._dtype, np.uint8), copy=False)
        return array.view(self._dtype) if array.itemsize == self._dtype.itemsize == 1 else array.astype(self._dtype)

    def text(self, to: Form = "rle", *, position: bool = False) -> str:
        """The pattern as a file's text. `position` keeps its place and generation."""
        return self._core.text(to, bool(position))
