"""What an `xarray.DataArray` says of its cells, and results with its coordinates. It never imports xarray."""

import math
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

_EASTWARD = {"x", "lon", "longitude", "easting"}
_IN_DEGREES = {"lat", "latitude", "lon", "longitude"}

#: The part of a cell by which a coordinate may be off, as one of 32 bits or of few digits is.
_TOLERANCE = 1 / 20


def is_data_array(grid: object) -> bool:
    # Nobody has one before they import xarray.
    return isinstance(grid, getattr(sys.modules.get("xarray"), "DataArray", ()))


def fill_value(grid: Any) -> Any:
    """The number that its missing cells hold, if they are not NaN."""
    fill = grid.attrs.get("_FillValue")
    return None if fill is None or grid.dtype.kind not in "iuf" or np.isnan(fill) else fill


def no_data(grid: Any) -> Any:
    """The number that stands for a missing cell, or that did before xarray made those NaN."""
    return grid.attrs.get("_FillValue", grid.encoding.get("_FillValue"))


def wrapped(grid: Any, array: Any, is_alike: bool) -> Any:
    """A result on the grid's coordinates. One that `is_alike` has the grid's values, and so keeps its attributes."""
    if is_alike:
        return grid.copy(deep=False, data=array)
    result = type(grid)(array, grid.coords, grid.dims)
    for own, theirs in [(result.attrs, grid.attrs), (result.encoding, grid.encoding)]:
        if "grid_mapping" in theirs:
            own["grid_mapping"] = theirs["grid_mapping"]
    return result


def spacing(grid: Any, axes: range) -> list[float] | None:
    """A cell's size along these axes, or `None` if it has no coordinates or they are uneven."""
    dims = [grid.dims[axis] for axis in axes]
    lines = [_line(grid, dim) for dim in dims]
    steps = [None if line is None else _step(line) for line in lines]
    if any(_is_in_degrees(grid, dim) for dim in dims):
        raise ValueError(
            f"the cells are in degrees, which are no length; project the grid, or pass {_metres(grid, dims)}"
        )
    # A rotated map has a transform in place of coordinates.
    if all(line is None for line in lines) and not _stated(grid, "GeoTransform"):
        return None
    if any(step is None and line is not None and len(line) > 1 for line, step in zip(lines, steps, strict=True)):
        return None
    if len(dims) == 3 and grid.shape[0] == 1:
        steps[0] = 1.0
    if None in steps:
        dim = dims[steps.index(None)]
        raise ValueError(f"the coordinates give no size of a cell along {dim!r}; give each side with spacing=")
    return [abs(step) for step in steps if step]


def places_at(grid: Any, axes: range, name: str, points: list[list[float]]) -> list[list[int]]:
    """The row and the column of the cell that holds each point."""
    dims = [grid.dims[axis] for axis in axes] if is_data_array(grid) else []
    lines = [line for dim in dims if (line := _line(grid, dim)) is not None]
    steps = [step for line in lines if (step := _step(line))]
    if len(dims) != 2 or len(steps) != 2:
        raise ValueError(
            f"{name}_xy needs a flat DataArray with even coordinates; give a row and a column to {name}_at"
        )
    places = []
    for x, y in points:
        point = (x, y) if _is_eastward(grid, dims[0]) else (y, x)
        place = [(at - line[0]) / step + 0.5 for at, line, step in zip(point, lines, steps, strict=True)]
        if not all(0 <= index < len(line) for index, line in zip(place, lines, strict=True)):
            raise ValueError(f"the {name} at {x},{y} is outside the grid; give x and then y, in its own coordinates")
        places.append([int(index) for index in place])
    return places


def check_beside(grid: Any, name: str, other: Any) -> None:
    """Refuses a second grid whose cells lie elsewhere, or in another order."""
    if not (is_data_array(grid) and is_data_array(other)):
        return
    shared = [dim for dim in grid.dims if dim in other.dims and grid.sizes[dim] == other.sizes[dim] > 1]
    agrees = shared == [dim for dim in other.dims if dim in shared]
    for dim in shared:
        own, theirs = _line(grid, dim), _line(other, dim)
        if own is not None and theirs is not None:
            agrees &= bool(np.abs(own - theirs).max() <= _TOLERANCE * np.abs(np.diff(own)).min())
    if not agrees:
        raise ValueError(f"{name} has other coordinates than the grid; transpose or resample it first")


def _line(grid: Any, dim: Any) -> NDArray[np.float64] | None:
    """The coordinates along an axis, if they are places. Those of bands only count them."""
    if dim == "band" or dim not in grid.coords or grid[dim].dtype.kind not in "iuf":
        return None
    return np.asarray(grid[dim], np.float64)


def _step(line: NDArray[np.float64]) -> float | None:
    """The step between even coordinates."""
    if len(line) < 2:
        return None
    even, step = np.linspace(line[0], line[-1], len(line), retstep=True)
    return float(step) if np.abs(line - even).max() < _TOLERANCE * abs(step) else None


def _stated(grid: Any, attribute: str) -> list[Any]:
    """An attribute of the grid mapping, which is a coordinate without axes."""
    return [each.attrs[attribute] for each in grid.coords.values() if not each.ndim and attribute in each.attrs]


def _is_in_degrees(grid: Any, dim: Any) -> bool:
    return (
        str(dim).lower() in _IN_DEGREES
        or str(grid[dim].attrs.get("units")).lower().startswith("degree")
        or "latitude_longitude" in _stated(grid, "grid_mapping_name")
    )


def _is_eastward(grid: Any, dim: Any) -> bool:
    return str(dim).lower() in _EASTWARD or grid[dim].attrs.get("axis") == "X"


def _metres(grid: Any, dims: list[Any]) -> str:
    """The keyword for cells in degrees, with their metres at the middle latitude on WGS 84 if they have any."""
    order = -1 if _is_eastward(grid, dims[-2]) else 1
    north, east = (_line(grid, dim) for dim in dims[-2:][::order])
    if north is None or east is None or not (height := _step(north)) or not (width := _step(east)):
        return "spacing="
    latitude, a, b = (north[0] + north[-1]) / 2, 6_378_137.0, 6_356_752.3142
    sin, cos = math.sin(math.radians(latitude)), math.cos(math.radians(latitude))
    w = math.hypot(a * cos, b * sin)
    sides = [height * (a * b) ** 2 / w**3, width * a * a * cos / w][::order]
    metres = ", ".join(["thickness"] * (len(dims) - 2) + [f"{math.radians(abs(side)):.2f}" for side in sides])
    return f"spacing=({metres}) for the metres at latitude {latitude:.1f}"
