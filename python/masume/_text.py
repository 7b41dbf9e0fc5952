"""Texts on their way to the reader, and its notes on their way back."""

import inspect
import os
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from . import _core


@dataclass(frozen=True)
class Text:
    """A text that can be read once."""

    chunks: Iterator[bytes]
    name: str = "the grid"
    header: bool | None = None
    verbatim: bool = False
    max_cells: int = _core.DEFAULT_MAX_CELLS

    @staticmethod
    def of(grid: str | NDArray[np.uint8], max_cells: int = _core.DEFAULT_MAX_CELLS) -> "Text":
        """A string, whose layout is detected, or character codes, which are cells as they stand."""
        if isinstance(grid, str):
            if len(grid) < 4096 and os.path.isfile(grid):
                raise ValueError(f"{grid!r} names a file, but a string is the grid itself; pass read_grid({grid!r})")
            return Text(iter([encoded(grid)]), max_cells=max_cells)
        return Text(iter([lines(grid)]), header=False, verbatim=True, max_cells=max_cells)

    def read(self, alphabet: str) -> tuple[NDArray[np.uint8], int | None]:
        """The character codes, and the seconds of a bomber's size line."""
        codes, seconds, notes = _core.read(self, alphabet)
        warn(notes)
        return codes, seconds


def encoded(text: str | bytes) -> bytes:
    # The reader, not the codec, should say where a broken character is.
    return text.encode(errors="surrogatepass") if isinstance(text, str) else text


def lines(codes: NDArray[np.uint8]) -> bytes:
    return np.pad(codes, ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes()


def warn(notes: Iterable[str]) -> None:
    """Warns at the line that called into this package."""
    for note in notes:
        frame, level = inspect.currentframe(), 1
        while frame and frame.f_globals.get("__package__") == __package__:
            frame, level = frame.f_back, level + 1
        warnings.warn(note, stacklevel=level)
