"""Whatever users pass as a grid, as an array of numbers, and results in the same terms."""

import operator
import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeGuard

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._text import Text

Array: TypeAlias = NDArray[Any]
GridLike: TypeAlias = ArrayLike | Sequence[str]
#: The characters of a text grid, or the numbers of any other.
Values: TypeAlias = str | int | np.integer[Any] | np.bool_ | Iterable[str] | Iterable[int]

#: Unsigned cells, a letter for their kind, and the missing ones. The letter is NumPy's, or `D` for digits.
Bits: TypeAlias = tuple[Array, str, Array | None]

_COLOUR = re.compile("#[0-9a-f]{6}", re.I)
_BYTE = np.dtype(np.uint8)


class Cells(NamedTuple):
    """Booleans or integers in any memory order. A text grid's are its character codes."""

    array: Array
    is_text: bool = False
    #: An empty cell and a mark, for a text with an alphabet of two.
    states: tuple[int, int] = (0, 1)
    #: The third number of a bomber's size line.
    seconds: int | None = None
    #: Whether the characters are a table's digits, which mean what numbers mean.
    is_digits: bool = False
    #: The cells that have no value, if there are any.
    missing: NDArray[np.bool_] | None = None
    #: Whether the user gave a masked array, and so gets one back.
    is_masked: bool = False

    @staticmethod
    def of(grid: "GridLike | Cells", alphabet: str = "any", operation: str = "") -> "Cells":
        """`alphabet` limits the characters of a text grid, as the command does, and `operation` its size."""
        # On a small array, the checks below would take longer than the work.
        if type(grid) is np.ndarray and grid.ndim == 2 and grid.dtype.kind in "biu":
            return Cells(grid)
        if isinstance(grid, Cells):
            return grid
        if isinstance(grid, str):
            return Cells._read(grid, alphabet, operation)
        if isinstance(grid, np.ma.MaskedArray):
            cells = Cells.of(grid.filled(_empty_cell(grid)), alphabet)
            return cells._replace(missing=_missing(grid), is_masked=True)
        array = _as_array(grid)
        if array.dtype.kind in "SU":
            codes = _codes(array)
            if alphabet == "any" or not codes.size:
                return Cells(codes, is_text=True)
            cells = Cells._read(codes.reshape(-1, codes.shape[-1]), alphabet)
            return cells._replace(array=cells.array.reshape(codes.shape))
        check_numbers(array)
        if array.dtype == _BYTE and (note := _core.note_on_colours(array.shape)):
            _core.warn([note])
        return Cells(array)

    @staticmethod
    def _read(text: str | NDArray[np.uint8], alphabet: str, operation: str = "") -> "Cells":
        [grid] = Text.of(text).read(alphabet, operation=operation)
        array, missing = np.ma.getdata(grid["cells"]), _missing(grid["cells"])
        return Cells(array, grid["is_text"], grid["states"], grid["seconds"], False, missing)

    def flat(self, operation: str) -> "Cells":
        """The cells, for an operation that refuses a volume."""
        if self.array.ndim != 2:
            _core.check_flat(self.array.shape, operation)
        return self

    def bits(self, only_zeros_matter: bool = False) -> Bits:
        """The cells as the library takes them: unsigned, with a letter for what they stand for."""
        array, kind = packed(self.array), self.array.dtype.kind
        if kind == "b" and not only_zeros_matter and array.size and array.max() > 1:
            # True need not be stored as 1: Pillow's is 255.
            array = packed(array != 0)
        letter = "D" if self.is_digits else "U" if self.is_text else kind
        return array, letter, None if self.missing is None else packed(self.missing)

    def listed(self, name: str, values: Values) -> list[int]:
        """An argument's values, as numbers that a cell can hold."""
        if not self.is_text:
            return numbers(name, values, self.array.dtype)
        items: list[Any] = list(values) if isinstance(values, Iterable) else [values]
        if self.is_digits and not any(isinstance(item, str) for item in items):
            return [_core.among_digits(number) for number in numbers(name, values, np.dtype(np.int64))]
        if not all(isinstance(item, str) for item in items):
            raise TypeError(f"{name} must be characters here, not {values!r}")
        if not all(len(item) == 1 and " " <= item <= "~" for item in items):
            raise ValueError(f"{name} must be printable ASCII characters, not {values!r}")
        return [ord(item) for item in items]

    def spelled(self, text: str) -> str | int:
        """The value that a part of a text stands for."""
        return int(text) if not self.is_text and re.fullmatch(r"\s*-?\d+\s*", text) else text

    def single(self, name: str, value: Values) -> int:
        listed = self.listed(name, value)
        if len(listed) != 1:
            raise ValueError(f"{name} must be a single value, not {value!r}")
        return listed[0]

    def marks(self, values: list[int] | None = None) -> NDArray[np.uint8]:
        """Bytes that are not 0 where the cell is one of `values`, or by default where it is a mark."""
        marks = self._matches(values)
        return marks if self.missing is None else np.where(self.missing, np.uint8(0), marks)

    def _matches(self, values: list[int] | None) -> NDArray[np.uint8]:
        if values is None and self.is_digits:
            return (self.array != ord("0")).view(_BYTE)
        if values is None and self.is_text:
            return (self.array == self.states[1]).view(_BYTE)
        if values is None:
            nonzero = self.array if self.array.itemsize == 1 else self.array != 0
            return nonzero if nonzero.dtype is _BYTE else nonzero.view(_BYTE)
        # Among digits, a value may be one that no cell can hold.
        held = [value for value in values if not self.is_digits or 0 <= value < 256]
        return np.isin(self.array, np.array(held, self.array.dtype)).view(_BYTE)

    def restored(self, array: Array) -> Array:
        """An array of these cells' type, in the form that the user gave."""
        return characters(array) if self.is_text else array

    def retyped(self, array: Array) -> Array:
        """The library's bits for cells like these, in the form that the user gave."""
        dtype = self.array.dtype
        cells = np.ma.getdata(array).view(dtype.newbyteorder("=")).astype(dtype, copy=False)
        return masked_if(self.is_masked, self.restored(cells), np.ma.getmask(array))

    def masked(self, result: Array) -> Array:
        """A result whose missing cells are these. It is a masked array if the user gave one."""
        if not self.is_masked and self.missing is None:
            return result
        return masked_if(self.is_masked, np.ma.getdata(result), self.missing)

    def two_state(self, bits: NDArray[np.uint8], off: int, on: int) -> Array:
        """Zeros and ones as these values, in the form that the user gave."""
        dtype = self.array.dtype
        if (off, on) == (0, 1) and not self.is_text:
            return bits.view(dtype) if dtype.itemsize == 1 else bits.astype(dtype)
        return self.restored(np.where(bits, dtype.type(on), dtype.type(off)))


#: Checks characters where there is no array yet.
NO_TEXT = Cells(np.empty((0, 0), np.uint8), is_text=True)


def masked_if(wanted: bool, array: Array, mask: Any) -> Array:
    """The array, or a masked one with a whole mask of its own. `mask` is `None` or false for no missing cells."""
    if not wanted:
        return array
    return np.ma.MaskedArray(array, np.broadcast_to(False if mask is None else mask, array.shape).copy())


def _missing(array: Array) -> NDArray[np.bool_] | None:
    if not np.ma.is_masked(array):
        return None
    _check_dimensions(array)
    return np.ma.getmaskarray(array)


def _empty_cell(array: Any) -> Any:
    """What to put in masked cells, so that the rest reads as it would alone."""
    return next(array.compressed().flat, ".") if array.dtype.kind in "SUOT" else 0


def characters(codes: Array) -> NDArray[np.str_]:
    return codes.astype(np.uint32).view("U1")


def packed(array: Array) -> Array:
    """The same bits as unsigned integers, in C order. It copies only what is laid out otherwise."""
    if array.itemsize == 1 and array.flags.c_contiguous:
        return array if array.dtype is _BYTE else array.view(_BYTE)
    return np.require(array, array.dtype.newbyteorder("="), ["C", "A"]).view(f"u{array.itemsize}")


def is_plain_bytes(grid: object) -> TypeGuard[Array]:
    """Whether it is an array that the library can take as it is."""
    return type(grid) is np.ndarray and grid.dtype.char in "?B" and grid.ndim == 2 and grid.flags.c_contiguous


def is_by_columns(array: Array) -> bool:
    """Whether its transpose needs no copy to be packed, or a cheaper one."""
    return array.ndim == 2 and abs(array.strides[0]) < abs(array.strides[1]) and min(array.shape) > 1


def check_numbers(array: Array) -> None:
    if array.dtype.kind not in "biu":
        raise TypeError(f"the cells must be booleans or integers, not {array.dtype}; compare them first, with == or >")
    _check_dimensions(array)


def _check_dimensions(array: Array) -> None:
    if array.ndim not in (2, 3):
        raise ValueError(f"a grid has 2 dimensions, or a volume 3, not the shape {array.shape}")


def fractions(name: str, grid: Any) -> Bits:
    """A second grid of floats as the library takes it, with NaN in each masked cell."""
    if np.ndim(grid) not in (2, 3):
        raise ValueError(f"{name} has 2 dimensions, or 3 in a volume, not the shape {np.shape(grid)}")
    return packed(np.asarray(np.ma.filled(grid, np.nan), np.float64)), "f", None


def has_fractions(grid: Any) -> bool:
    return not isinstance(grid, str) and np.asarray(grid).dtype.kind == "f"


def numbers(name: str, values: Values, dtype: np.dtype[Any]) -> list[int]:
    items: list[Any]
    if isinstance(values, np.ndarray):
        items = np.atleast_1d(values).tolist()
    elif isinstance(values, str) and values:
        items = values.split(",")
    else:
        items = list(values) if isinstance(values, Iterable) else [values]
    # A long list is most often of plain integers, and converting each would take longer than the work.
    if not set(map(type, items)) <= {int}:
        try:
            items = [_number(item) for item in items]
        except TypeError:
            raise TypeError(f"{name} must be integers for a grid of {dtype}, not {values!r}") from None
    listed: list[int] = items
    least, most = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    for number in [min(listed), max(listed)] if listed else []:
        if not least <= number <= most:
            raise ValueError(f"{name} has {number}, which a grid of {dtype} cannot hold")
    return listed


def _number(item: Any) -> int:
    if isinstance(item, str) and _COLOUR.fullmatch(item):
        return int(item[1:], 16)
    return int(item) if isinstance(item, np.bool_ | bool) else operator.index(item)


def _has_mask(grid: object, depth: int = 3) -> bool:
    """Whether the grid, a layer, a row or a cell is masked. NumPy drops the mask of what is in a list."""
    if not isinstance(grid, list | tuple):
        return isinstance(grid, np.ma.MaskedArray)
    kinds = set(map(type, grid))
    if any(issubclass(kind, np.ma.MaskedArray) for kind in kinds):
        return True
    return (
        depth > 1
        and any(issubclass(kind, list | tuple) for kind in kinds)
        and any(_has_mask(part, depth - 1) for part in grid)
    )


def _as_array(grid: GridLike) -> Array:
    if _has_mask(grid):
        raise TypeError("a list loses the masks of what it holds; pass one masked array, such as np.ma.stack(rows)")
    if isinstance(grid, np.ndarray) and grid.dtype.kind in "OT" and grid.ndim == 2 and grid.size == 0:
        return np.empty(grid.shape, np.bool_)
    if isinstance(grid, np.ndarray) and grid.dtype.kind in ("OSTU" if grid.ndim == 1 else "OT"):
        return _as_array(grid.tolist())
    if isinstance(grid, list | tuple) and all(isinstance(row, str | bytes) for row in grid):
        return _rows(grid)
    try:
        array = np.asarray(grid)
    except ValueError as error:
        raise ValueError(f"the grid's rows differ in length or in depth: {error}") from None
    if array.ndim == 0:
        raise TypeError(f"a grid is an array, a list of rows or a string, not {type(grid).__name__}; see read_grid")
    # NumPy takes empty lists for floats.
    return array.astype(np.bool_) if array.size == 0 and isinstance(grid, list | tuple) else array


def _rows(lines: Sequence[Any]) -> Array:
    rows = [line if isinstance(line, str) else line.decode("latin-1") for line in lines]
    rows = [row.removesuffix("\n").removesuffix("\r") for row in rows]
    cols = len(rows[0]) if rows else 0
    for number, row in enumerate(rows):
        if len(row) != cols:
            raise ValueError(
                f"row {number} has {len(row)} cells, but row 0 has {cols};"
                " make them equal, or pass one string if the text has a size line"
            )
    return np.frombuffer("".join(rows).encode("utf-32-le", "surrogatepass"), "<U1").reshape(len(rows), cols)


def _codes(array: Array) -> NDArray[np.uint8]:
    _check_dimensions(array)
    single = array.astype(f"={array.dtype.kind}1", copy=False)
    codes = single.view(f"u{single.itemsize}")
    faulty = (codes < ord(" ")) | (codes > ord("~"))
    if single is not array:
        faulty |= single != array
    if faulty.any():
        place = tuple(np.argwhere(faulty)[0])
        where = ", ".join(
            f"{axis} {at}" for axis, at in zip(("layer", "row", "column")[-len(place) :], place, strict=True)
        )
        raise ValueError(f"{where} is {array[place].item()!a}, but a cell is one printable ASCII character")
    return codes.astype(np.uint8, copy=False)
