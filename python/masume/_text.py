"""Files and texts on their way to the reader, and its notes on their way back."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, Any, TypeAlias, TypedDict

import numpy as np
from numpy.typing import NDArray

from . import _core

File: TypeAlias = str | os.PathLike[str] | IO[str] | IO[bytes]

_USUAL_EXTENSION = re.compile(
    r"\w\.(asc|bmp|cells|csv|dat|gif|gz|in|jpe?g|json|lif|mc|np[yz]|out|p[bgnp]m|png|rle|tiff?|tsv|txt|xlsx?|zip)$",
    re.I,
)
_ANY_PATH = re.compile(r"^\S*(\w\w\.[a-z]\w{1,6}$|[/\\]\w\w)", re.I)


class Loaded(TypedDict):
    """A grid from the reader. Characters come as their codes, and missing cells as a mask or as NaN.

    `states` are an empty cell and a mark.
    """

    cells: NDArray[Any]
    is_text: bool
    is_side_by_side: bool
    has_width: bool
    states: tuple[int, int]
    seconds: int | None
    no_data: float | None
    notes: list[str]


@dataclass(frozen=True)
class Text:
    """A file or a text that can be read once."""

    chunks: Iterator[bytes]
    name: str = "the grid"
    #: The keywords of `read_grid`, converted.
    options: dict[str, Any] = field(default_factory=dict)
    each: bool = False
    path: str | None = None

    @staticmethod
    def of(grid: str | NDArray[np.uint8]) -> "Text":
        """A string, whose form is detected, or character codes, which are cells as they stand."""
        if not isinstance(grid, str):
            return Text(iter([lines(grid)]), options={"header": ["no"], "verbatim": True})
        if len(grid) < 4096 and (os.path.isfile(grid) or _looks_like_a_path(grid.strip())):
            raise ValueError(
                f"{grid!r} names a file, but a string is the grid itself;"
                f" pass read_grid({grid!r}), or [{grid!r}] for a grid of one row"
            )
        return Text(iter([encoded(grid)]))

    def read(self, alphabet: str = "any", framed: bool = False, operation: str = "") -> list[Loaded]:
        """Its grids. With `framed`, a pattern has the size that its file states."""
        grids = _core.read(self, alphabet, framed, operation)
        for grid in grids:
            _core.warn(grid["notes"])
            # Numbers in a text have no type of their own, and a narrow one would wrap in arithmetic.
            if (
                not grid["is_text"]
                and not grid["has_width"]
                and grid["cells"].dtype.kind != "f"
                and grid["cells"].itemsize < 8
            ):
                grid["cells"] = grid["cells"].astype(np.int64)
        return grids


def _looks_like_a_path(text: str) -> bool:
    # A row such as `oo.xx` has the shape of a file name, but few distinct letters.
    has_words = len(set(filter(str.isalpha, text))) >= 5
    return "\n" not in text and bool(_USUAL_EXTENSION.search(text) or has_words and _ANY_PATH.search(text))


def encoded(text: str | bytes) -> bytes:
    # The reader, not the codec, should say where a broken character is.
    return text.encode(errors="surrogatepass") if isinstance(text, str) else text


def lines(codes: NDArray[np.uint8]) -> bytes:
    return np.pad(codes, ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes()
