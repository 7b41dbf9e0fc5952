"""Whatever users pass as a grid, as an array of numbers, and results in the same terms."""

import operator
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _xarray
from ._arguments import asks_for_three_axes
from ._text import Text

Array: TypeAlias = NDArray[Any]
GridLike: TypeAlias = ArrayLike | Sequence[str]
#: The characters of a text grid, or the numbers of any other.
Values: TypeAlias = str | float | np.number[Any] | np.bool_ | Iterable[str] | Iterable[float]

#: Unsigned cells, NumPy's letter for their kind, the missing ones, and the no-data value.
Bits: TypeAlias = tuple[Array, str, Array | None, float | None]

_COLOUR = re.compile("#[0-9a-f]{6}", re.I)
_BYTE = np.dtype(np.uint8)
_UNSIGNED = {size: np.dtype(f"u{size}") for size in (1, 2, 4, 8)}
_ZERO = ord("0")


class Cells(NamedTuple):
    """Booleans, integers or floats in any memory order. A text grid's are its character codes."""

    array: Array
    is_text: bool = False
    #: An empty cell and a mark, for a text with an alphabet of two.
    states: tuple[int, int] = (0, 1)
    #: The third number of a bomber's size line.
    seconds: int | None = None
    #: Whether the numbers came as strings of digits, and so go back as strings.
    is_side_by_side: bool = False
    #: The cells that have no value, if there are any. They may hold anything. NaN is missing too.
    missing: NDArray[np.bool_] | None = None
    #: The user's array, if results take after it: it is masked, a `DataArray`, or has one more axis.
    given: Any = None
    no_data: float | None = None

    @staticmethod
    def of(
        grid: "GridLike | Cells",
        alphabet: str = "any",
        operation: str = "",
        volume: bool = False,
        options: Mapping[str, Any] | None = None,
    ) -> "Cells":
        """`alphabet` limits the characters of a text grid, as the command does, and `operation` its size.

        `volume` and the operation's `options` decide whether an array with an axis of length 1 is flat.
        """
        # On a small array, the checks below would take longer than the work.
        if type(grid) is np.ndarray and grid.ndim == 2 and grid.dtype.kind in "biuf":
            return Cells(grid)
        if isinstance(grid, Cells):
            return grid
        if isinstance(grid, str):
            text = Text.of(grid)
            return Cells._read(replace(text, options={"volume": True}) if volume else text, alphabet, operation)
        array, missing, given = _unwrapped(grid)
        if array.ndim == 3 and not volume:
            if len(axes := grid_axes(array.shape, options)) == 2:
                given = array if given is None else given
                array = array.reshape([array.shape[axis] for axis in axes])
                missing = None if missing is None else missing.reshape(array.shape)
            elif array.dtype == _BYTE and (note := _core.note_on_colours(array.shape)):
                _core.warn([note])
        if array.dtype.kind in "SU":
            return Cells._of_codes(_codes(array), alphabet)._replace(missing=missing, given=given)
        check_numbers(array)
        return Cells(array, missing=missing, given=given, no_data=no_data(given))

    @staticmethod
    def _of_codes(codes: NDArray[np.uint8], alphabet: str) -> "Cells":
        if codes.size and _ZERO <= codes.min() and codes.max() <= _ZERO + 9:
            return Cells(codes - np.uint8(_ZERO), is_side_by_side=True)
        if alphabet == "any" or not codes.size:
            return Cells(codes, is_text=True)
        cells = Cells._read(Text.of(codes.reshape(-1, codes.shape[-1])), alphabet)
        return cells._replace(array=cells.array.reshape(codes.shape))

    @staticmethod
    def _read(text: Text, alphabet: str, operation: str = "") -> "Cells":
        [grid] = text.read(alphabet, operation=operation)
        array, missing = np.ma.getdata(grid["cells"]), missing_in(grid["cells"])
        is_side_by_side = grid["is_side_by_side"] and not grid["is_text"]
        return Cells(array, grid["is_text"], grid["states"], grid["seconds"], is_side_by_side, missing)

    @property
    def shape(self) -> tuple[int, ...]:
        """That of a result."""
        return self.array.shape if self.given is None else tuple(self.given.shape)

    @property
    def axes(self) -> range:
        """Those of the user's array that these cells have."""
        return range(3) if self.array.ndim == 3 else grid_axes(self.shape)

    def spacing(self) -> list[float] | None:
        """The size of a cell, if the user's array says it."""
        return _xarray.spacing(self.given, self.axes) if _xarray.is_data_array(self.given) else None

    def beside(self, name: str, grid: GridLike) -> Bits:
        """A second grid for the same cells."""
        if self.given is not None:
            _xarray.check_beside(self.given, name, grid)
        return Cells.of(grid, volume=self.array.ndim == 3 and not isinstance(grid, str)).bits()

    def flat(self, operation: str) -> "Cells":
        """The cells, for an operation that refuses a volume."""
        if self.array.ndim != 2:
            _core.check_flat(self.array.shape, operation)
        return self

    def bits(self, only_zeros_matter: bool = False) -> Bits:
        """The cells as the library takes them: unsigned, with a letter for what they stand for."""
        array, letter = self.array, "U" if self.is_text else self.array.dtype.kind
        if self.is_side_by_side:
            # The library makes them integers again, and so knows how to print them.
            array, letter = array.astype(np.uint8) + np.uint8(_ZERO), "U"
        elif letter == "f" and array.itemsize not in (4, 8):
            array = array.astype(np.float32 if array.itemsize < 4 else np.float64)
        array = packed(array)
        if letter == "b" and not only_zeros_matter and array.size and array.max() > 1:
            # True need not be stored as 1: Pillow's is 255.
            array = packed(array != 0)
        return array, letter, None if self.missing is None else packed(self.missing), self.no_data

    def integers(self) -> "Cells":
        """The cells with their floats as integers. A fraction is refused."""
        if self.array.dtype.kind != "f":
            return self
        integers = _core.integers(self.bits())
        return self._replace(array=np.ma.getdata(integers), missing=missing_in(integers))

    def listed(self, name: str, values: Values) -> list[int]:
        """An argument's values, as the library's."""
        if not self.is_text and not self.is_side_by_side:
            return numbers(name, values, self.array.dtype)
        items: list[Any] = list(values) if isinstance(values, Iterable) else [values]
        if self.is_side_by_side and not any(isinstance(item, str) for item in items):
            return numbers(name, items, np.dtype(np.int64))
        if not all(isinstance(item, str) for item in items):
            raise TypeError(f"{name} must be characters here, not {values!r}")
        if not all(len(item) == 1 and " " <= item <= "~" for item in items):
            raise ValueError(f"{name} must be printable ASCII characters, not {values!r}")
        if self.is_side_by_side:
            return [int(item) if item.isdigit() else _core.NO_CELL + ord(item) for item in items]
        return [ord(item) for item in items]

    def spelled(self, text: str) -> str | int:
        """The value that a part of a text stands for."""
        is_number = not self.is_text and not self.is_side_by_side and re.fullmatch(r"\s*-?\d+\s*", text)
        return int(text) if is_number else text

    def single(self, name: str, value: Values) -> int:
        listed = self.listed(name, value)
        if len(listed) != 1:
            raise ValueError(f"{name} must be a single value, not {value!r}")
        return listed[0]

    def marks(self, values: list[int] | None = None) -> NDArray[np.uint8]:
        """Bytes that are not 0 where the cell is one of `values`, or by default where it is a mark."""
        if self.array.dtype.kind == "f":
            return self.integers().marks(values)
        marks = self._matches(values)
        return marks if self.missing is None else np.where(self.missing, np.uint8(0), marks)

    def _matches(self, values: list[int] | None) -> NDArray[np.uint8]:
        if values is None and self.is_text:
            return (self.array == self.states[1]).view(_BYTE)
        if values is None:
            nonzero = self.array if self.array.itemsize == 1 else self.array != 0
            return nonzero if nonzero.dtype is _BYTE else nonzero.view(_BYTE)
        least, most = _range(self.array.dtype)
        held = [value for value in values if least <= value <= most]
        return np.isin(self.array, np.array(held, self.array.dtype)).view(_BYTE)

    def restored(self, array: Array) -> Array:
        """Values like these cells', as strings if the user gave strings."""
        if self.is_side_by_side:
            return digits(array)
        return characters(array) if self.is_text else array

    def retyped(self, array: Array) -> Array:
        """The library's grid of values like these cells', in the form that the user gave."""
        dtype, cells = self.array.dtype, np.asarray(array)
        missing = None if self.given is None and type(array) is np.ndarray else missing_in(array)
        if self.is_side_by_side:
            return self.dressed(digits(cells), missing, is_alike=True)
        if dtype.kind != "f" and cells.itemsize == dtype.itemsize:
            cells = cells.view(dtype.newbyteorder("="))
        return self.dressed(self.restored(cells.astype(dtype, copy=False)), missing, is_alike=True)

    def result(self, array: Array) -> Array:
        """The library's counts or labels, in the form that the user gave. Their missing cells are these."""
        array, missing = np.asarray(array), self.missing
        if array.dtype.kind == "f":
            # The library has put NaN in them.
            return self.dressed(array, missing, has_nan=True)
        if self.array.dtype.kind == "f" and (nan := missing_in(self.array)) is not None:
            missing = nan if missing is None else nan | missing
        return self.dressed(array, missing)

    def dressed(self, array: Array, missing: Array | None, is_alike: bool = False, has_nan: bool = False) -> Array:
        """A new array of these cells' shape, in the form that the user gave.

        It `is_alike` if its values mean what these cells' do, and `has_nan` if each missing cell is NaN already.
        """
        given = self.given
        if given is None and missing is None:
            return array
        if missing is not None and array.dtype.kind == "f" and not has_nan:
            array[missing] = np.nan
        if given is not None and array.ndim != given.ndim:
            array = array.reshape(given.shape)
            missing = None if missing is None else missing.reshape(given.shape)
        if isinstance(given, np.ma.MaskedArray):
            return masked(array, missing, own_fill_value(given))
        if not _xarray.is_data_array(given):
            return array if missing is None or array.dtype.kind == "f" else masked(array, missing)
        is_alike = is_alike and array.dtype == given.dtype
        fill = _xarray.fill_value(given) if is_alike else None
        if missing is not None and fill is not None:
            array[missing] = fill
        elif missing is not None and array.dtype.kind != "f":
            # xarray makes it floats with NaN.
            array = np.ma.MaskedArray(array, missing)
        return _xarray.wrapped(given, array, is_alike)  # type: ignore[no-any-return]

    def two_state(self, bits: NDArray[np.uint8], off: int, on: int) -> Array:
        """Zeros and ones as these values, in the form that the user gave."""
        dtype = self.array.dtype
        if (off, on) == (0, 1) and not self.is_text and not self.is_side_by_side:
            return bits.view(dtype) if dtype.itemsize == 1 else bits.astype(dtype)
        return self.restored(np.where(bits, dtype.type(on), dtype.type(off)))


#: Checks characters where there is no array yet.
NO_TEXT = Cells(np.empty((0, 0), np.uint8), is_text=True)


def grid_axes(shape: tuple[int, ...], options: Mapping[str, Any] | None = None) -> range:
    """The axes of an array that are its grid's. A first or last of length 1 is not, unless `options` need it."""
    if len(shape) != 3 or 1 not in (shape[0], shape[2]) or asks_for_three_axes(options or {}):
        return range(len(shape))
    return range(1, 3) if shape[0] == 1 else range(2)


def masked(array: Array, missing: Array | None, fill_value: Any = None) -> Array:
    """A masked array with a whole mask of its own, and with `fill_value` if its type holds that."""
    mask = np.zeros(array.shape, np.bool_) if missing is None else missing.copy()
    return np.ma.MaskedArray(array, mask, fill_value=fill_value if _holds(array.dtype, fill_value) else None)


def _holds(dtype: np.dtype[Any], value: Any) -> bool:
    if value is None or isinstance(value, str | bytes) or dtype.kind == "U":
        return isinstance(value, str) and dtype.kind == "U"
    number = np.asarray(value).item()
    if dtype.kind == "f":
        return not float(np.finfo(dtype).max) * (1 + 1e-6) < abs(number) < np.inf
    least, most = _range(dtype)
    return bool(least <= number <= most and number == int(number))


def missing_in(array: Array) -> NDArray[np.bool_] | None:
    """The cells that are masked, or in a plain array NaN, if there are any."""
    if isinstance(array, np.ma.MaskedArray):
        return np.ma.getmaskarray(array) if np.ma.is_masked(array) else None
    return nan if array.dtype.kind == "f" and (nan := np.isnan(array)).any() else None


def no_data(grid: Any) -> float | None:
    """The number that stands for a missing cell in a masked array or a `DataArray`."""
    if isinstance(grid, np.ma.MaskedArray):
        value = own_fill_value(grid) if grid.dtype.kind in "iuf" else None
    else:
        value = _xarray.no_data(grid) if _xarray.is_data_array(grid) else None
    return None if value is None else float(value)


def own_fill_value(grid: Any) -> Any:
    """Its `fill_value`, unless that is only NumPy's default."""
    with np.errstate(over="ignore"):
        return None if grid.fill_value == np.ma.default_fill_value(grid.dtype) else grid.fill_value


def _unwrapped(grid: Any) -> tuple[Array, NDArray[np.bool_] | None, Any]:
    """The plain array, its missing cells, and the grid itself if it is more than that array."""
    if isinstance(grid, np.ma.MaskedArray):
        if grid.dtype.kind in "biuf":
            return np.asarray(grid), missing_in(grid), grid
        if np.ma.is_masked(grid):
            _check_dimensions(grid)
        array = _as_array(grid.filled(_empty_cell(grid)))
        # Rows that are strings have one axis more than the array that holds them.
        return array, missing_in(grid), grid if array.shape == grid.shape else np.ma.MaskedArray(array)
    if _xarray.is_data_array(grid):
        _check_dimensions(grid)
        array, fill = _as_array(grid.to_numpy()), _xarray.fill_value(grid)
        if fill is None:
            return array, None, grid
        # A fill value of 64 bits stands for the nearest float of the cells' width.
        missing = array == (array.dtype.type(fill) if array.dtype.kind == "f" else fill)
        return array, missing if missing.any() else None, grid
    return _as_array(grid), None, None


def _empty_cell(array: Any) -> Any:
    """What to put in masked cells, so that the rest reads as it would alone."""
    return next(array.compressed().flat, ".") if array.dtype.kind in "SUOT" else 0


def characters(codes: Array) -> NDArray[np.str_]:
    return codes.astype(np.uint32).view("U1")


def digits(numbers: Array) -> Array:
    """The numbers as strings, if each is one digit."""
    if 0 <= numbers.min(initial=0) and numbers.max(initial=0) <= 9:
        return characters(numbers.astype(np.uint8) + np.uint8(_ZERO))
    return numbers.astype(np.int64)


def packed(array: Array) -> Array:
    """The same bits as unsigned integers, in C order. It copies only what is laid out otherwise."""
    flags = array.flags
    if not (flags.c_contiguous and flags.aligned and array.dtype.isnative):
        array = np.require(array, array.dtype.newbyteorder("="), ["C", "A"])
    return array if array.dtype is _BYTE else array.view(_UNSIGNED[array.itemsize])


def is_by_columns(array: Array) -> bool:
    """Whether its transpose needs no copy to be packed, or a cheaper one."""
    return array.ndim == 2 and abs(array.strides[0]) < abs(array.strides[1]) and min(array.shape) > 1


def check_numbers(array: Array) -> None:
    if array.dtype.kind not in "biuf":
        raise TypeError(f"the cells must be booleans, integers or floats, not {array.dtype}")
    _check_dimensions(array)


def _check_dimensions(array: Array) -> None:
    if array.ndim not in (2, 3):
        raise ValueError(f"a grid has 2 dimensions, or a volume 3, not the shape {array.shape}")


def numbers(name: str, values: Values, dtype: np.dtype[Any]) -> list[int]:
    items: list[Any]
    if isinstance(values, np.ndarray):
        items = np.atleast_1d(values).tolist()
    elif isinstance(values, str) and values:
        items = [*values.split(",")]
    else:
        items = list(values) if isinstance(values, Iterable) else [values]
    # A long list is most often of plain integers, and converting each would take longer than the work.
    if not set(map(type, items)) <= {int}:
        try:
            items = [_number(item) for item in items]
        except TypeError:
            raise TypeError(f"{name} must be integers for a grid of {dtype}, not {values!r}") from None
    listed: list[int] = items
    least, most = _range(dtype)
    for number in [min(listed), max(listed)] if listed else []:
        if not least <= number <= most:
            raise ValueError(f"{name} has {number}, which a grid of {dtype} cannot hold")
    return listed


def _range(dtype: np.dtype[Any]) -> tuple[int, int]:
    """The least and the greatest integer that such cells stand for."""
    if dtype.kind == "b":
        return 0, 1
    limits = np.iinfo(np.int64 if dtype.kind == "f" else dtype)
    return limits.min, limits.max


def _number(item: Any) -> int:
    if isinstance(item, float | np.floating) and float(item).is_integer():
        return int(item)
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


def check_has_no_masked_parts(grid: object) -> None:
    if isinstance(grid, list | tuple) and _has_mask(grid):
        raise TypeError("a list loses the masks of what it holds; pass one masked array, such as np.ma.stack(rows)")


def _as_array(grid: GridLike) -> Array:
    check_has_no_masked_parts(grid)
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
