"""`read_grid`"""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import IO, TYPE_CHECKING, Any, Literal, TypedDict, overload

import numpy as np

from ._cells import Array, characters, masked, missing_in
from ._options import converted
from ._text import File, Loaded, Text, encoded

if TYPE_CHECKING:
    from typing_extensions import Unpack


class _Options(TypedDict, total=False):
    header: bool | Literal["wh"] | None
    skip: int | None
    ignore_rest: bool
    verbatim: bool
    volume: bool
    max_cells: int
    from_: str | None
    where: str | None
    missing: float | Iterable[float] | str | None
    band: int | None
    stored: bool
    masked: bool


@overload
def read_grid(file: File, **options: "Unpack[_Options]") -> Array: ...
@overload
def read_grid(file: File, *, each: Literal[True], **options: "Unpack[_Options]") -> list[Array]: ...
def read_grid(file: File, *, each: bool = False, masked: bool = False, **options: Any) -> Array | list[Array]:
    r"""Read a path or an open file, in any form that the command reads, as an array.

    Cells that are all digits or other numbers give numbers, and others give characters. `where` is
    a test such as `">127"`, and gives 1 where it holds and 0 elsewhere. `missing` names the numbers
    that stand for missing cells. `from_` names the form, and `band` and `stored` say what to read
    of an image. `header` says whether there is a size line, or with `"wh"` that its width comes
    first. `skip` drops the first lines, and `ignore_rest` those under the grid. `verbatim` takes
    spaces as cells, and `max_cells` limits them. `each` gives a list of the grids under size lines
    or between blank lines. `volume` reads the layers of a text.

    If a cell is missing, or with `masked`, it is a masked array whose `fill_value` is the file's no-data.

    A Life pattern gives `O` and `.`, in the size that its file states; `life` lets it grow with
    `edge="open"`. What the reader skips, it reports as a warning.

    >>> import io
    >>> read_grid(io.StringIO("2 3\n#,.,.\n.,#,#\n")) == "#"
    array([[ True, False, False],
           [False,  True,  True]])
    >>> read_grid(io.StringIO("11,0\n-3,42\n"))
    array([[11,  0],
           [-3, 42]])
    """
    if isinstance(file, str) and "\n" in file:
        raise ValueError("read_grid takes a path, and this has a line break; wrap a text in io.StringIO")
    if (header := options.get("header")) not in (None, True, False, "wh"):
        raise TypeError(f'header must be True, False or None, or else "wh", not {header!r}')
    if "where_" in options:
        raise TypeError("unexpected keyword argument 'where_'; it is called where")
    if not isinstance(form := options.get("from_"), str | None):
        raise TypeError(f'from_ must be a string, such as "csv", not {form!r}')
    if not isinstance(missing := options.get("missing"), str | None):
        options["missing"] = ",".join(map(str, missing)) if isinstance(missing, Iterable) else str(missing)
    where = options.pop("where", None)
    names: dict[Any, Any] = {True: "yes", False: "no"}
    keywords = converted("read_grid", {**options, "header": names.get(header, header), "where_": where})
    with opened_text("read_grid", file) as plain:
        text = replace(plain, options=keywords, each=bool(each))
        grids = [_array(grid, is_tested=where is not None, is_masked=masked) for grid in text.read(framed=True)]
    return grids if each else grids[0]


@contextmanager
def opened_text(taker: str, file: File) -> Iterator[Text]:
    """A path or an open file, ready for the reader. `taker` is the function or keyword that was given it."""
    if isinstance(file, str | os.PathLike):
        with open(file, "rb") as opened, opened_text(taker, opened) as text:
            yield replace(text, path=os.fsdecode(file) if os.path.isfile(file) else None)
    elif hasattr(file, "read"):
        yield Text(_chunks(file), encoded(str(getattr(file, "name", "the grid"))).decode(errors="replace"))
    else:
        raise TypeError(f"{taker} takes a path or an open file, not {type(file).__name__}")


def _chunks(file: IO[Any]) -> Iterator[bytes]:
    while chunk := file.read(1 << 18):
        yield encoded(chunk)


def _array(grid: Loaded, is_tested: bool, is_masked: bool) -> Array:
    cells = np.ma.getdata(grid["cells"])
    if is_tested:
        cells = (cells == 1).view(np.uint8)
    elif grid["is_text"]:
        cells = characters(cells)
    missing = missing_in(grid["cells"])
    return masked(cells, missing, grid["no_data"]) if is_masked or missing is not None else cells
