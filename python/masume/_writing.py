"""`write_grid`"""

import errno
import io
import os
from contextlib import nullcontext
from typing import Any, Literal

from . import _core
from ._cells import Cells, GridLike
from ._reading import opened_text
from ._text import File


def write_grid(
    grid: GridLike,
    file: File,
    *,
    to: Literal["text", "csv", "json", "npy", "tiff", "png"] | None = None,
    like: File | None = None,
    fill: float | None = None,
) -> None:
    """Write a grid to a path or an open file, in the form `to`, or of the path's extension, or else as text.

    A path's file is replaced only once the new one is complete, and keeps its mode.
    A TIFF takes its georeferencing, its cell size and its no-data value from the file `like`, which must
    have the grid's rows and columns. `fill` is a number to write for each missing cell.

    >>> import sys
    >>> write_grid([[11, 0], [-3, 42]], sys.stdout, to="csv")
    11,0
    -3,42
    """
    if isinstance(file, io.TextIOBase) and to in ("npy", "tiff", "png"):
        raise TypeError(f'{"an array" if to == "npy" else "an image"} needs a binary file; open it with "wb"')
    opened: Any = file

    def write(chunk: bytes) -> None:
        if isinstance(file, io.TextIOBase):
            opened.write(chunk.decode())
            return
        # An unbuffered file may take only a part. Other objects often return nothing, and take all.
        while chunk:
            taken = opened.write(chunk)
            if not taken and isinstance(file, io.RawIOBase):
                raise BlockingIOError(errno.EAGAIN, "the file takes no more; open it in blocking mode")
            chunk = chunk[taken:] if taken else b""

    destination = os.fsdecode(file) if isinstance(file, str | os.PathLike) else write
    form = to or (os.path.splitext(destination)[1][1:] if isinstance(destination, str) else "")
    # These forms hold any shape, so an axis of length 1 stays.
    cells = Cells.of(grid, volume=not isinstance(grid, str) and str(form).lower() in ("npy", "json"))
    with nullcontext() if like is None else opened_text("like", like) as other:
        _core.write(cells.bits(), to, destination, other, fill)
