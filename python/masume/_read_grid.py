"""`read_grid`"""

import itertools
import os
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from pathlib import PurePath
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import whole
from ._cells import characters
from ._text import Text, encoded, warn

_FORMS = {".rle": "rle", ".cells": "cells"}


def read_grid(
    file: str | os.PathLike[str] | IO[str] | IO[bytes],
    *,
    header: bool | None = None,
    verbatim: bool = False,
    max_cells: int = _core.DEFAULT_MAX_CELLS,
) -> NDArray[np.str_]:
    r"""Read a path or an open file with the command's reader, as a 2-D array of characters.

    `header` says whether there is a size line, and `verbatim` takes spaces as cells. An RLE or
    `.cells` pattern gives `O` and `.`, in the size that its file states; `life` lets it grow with
    `edge="open"`. What the reader skips, it reports as a warning.

    >>> import io
    >>> read_grid(io.StringIO("2 3\n#,.,.\n.,#,#\n")) == "#"
    array([[ True, False, False],
           [False,  True,  True]])
    """
    if isinstance(file, str) and "\n" in file:
        raise ValueError("read_grid takes a path, and this has a line break; wrap a text in io.StringIO")
    if not isinstance(file, str | os.PathLike) and not hasattr(file, "read"):
        raise TypeError(f"read_grid takes a path or an open file, not {type(file).__name__}")
    if header not in (None, True, False):
        raise TypeError(f"header must be True, False or None, not {header!r}")
    header, verbatim = None if header is None else bool(header), bool(verbatim)
    with open(file, "rb") if isinstance(file, str | os.PathLike) else nullcontext(file) as opened:
        name, chunks = str(getattr(opened, "name", "the grid")), _chunks(opened)
        start = next(chunks, b"")
        text = Text(itertools.chain([start], chunks), name, header, verbatim, whole("max_cells", max_cells))
        form = _FORMS.get(PurePath(name).suffix.lower())
        is_pattern = form or (header is None and not verbatim and _core.is_pattern(start))
        return characters(_read_pattern(text, form) if is_pattern else text.read("any")[0])


def _chunks(file: IO[Any]) -> Iterator[bytes]:
    while chunk := file.read(1 << 20):
        yield encoded(chunk)


def _read_pattern(text: Text, form: str | None) -> NDArray[np.uint8]:
    chunks = list(text.chunks)
    # The open plane would crop the pattern, so its cells come from a second, bounded reading.
    own, framed = (
        _core.Pattern.read(replace(text, chunks=iter(chunks)), form, None, None, edge) for edge in (None, "bounded")
    )
    warn(own.notes)
    if own.rule != "B3/S23" or own.edge != "open":
        settings = f"rule={own.rule!r}, edge={own.edge!r}"
        warn([f"{text.name}: an array cannot hold the pattern's rule and bounds; pass {settings} to life"])
    return np.array(own.characters, np.uint8)[framed.after(0, 1)[0]]
