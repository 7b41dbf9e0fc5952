"""A `DataArray` brings its missing cells and its spacing, and its results have its coordinates."""

import subprocess
import sys

import masume
import masume.dask
import numpy as np
import pytest
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

CLASSES = np.random.default_rng(3).integers(0, 4, (1, 9, 11)).astype(np.uint8)
MISSING = CLASSES == 3
#: As rioxarray opens a GeoTIFF, and as it does with `masked=True`.
STORED = xr.DataArray(
    CLASSES,
    {"band": [1], "y": 4e6 - 30 * np.arange(9), "x": 5e5 + 20 * np.arange(11), "spatial_ref": 0},
    ("band", "y", "x"),
    attrs={"_FillValue": np.uint8(3), "units": "class"},
)
DECODED = STORED.where(~MISSING).drop_attrs()
OPERATIONS = {
    "count": lambda module, grid: module.count(grid, mark=1),
    "mean": lambda module, grid: module.count(grid, mean=True),
    "labels": lambda module, grid: module.groups(grid).labels,
    "distance": lambda module, grid: module.distance(grid, start=1, metric="euclidean"),
    "life": lambda module, grid: module.life(grid, 3),
}


@pytest.mark.parametrize("grid", [STORED, DECODED], ids=["stored", "decoded"])
def test_a_result_has_the_coordinates_and_nan_where_cells_are_missing(grid):
    metres = masume.distance(grid, start=1, metric="euclidean")
    expected = np.where(MISSING, np.nan, ndimage.distance_transform_edt(CLASSES != 1, (1, 30, 20)))
    xr.testing.assert_allclose(metres, STORED.copy(data=expected))
    assert not metres.attrs
    assert_array_equal(masume.label(grid, of=1)[0], np.where(MISSING, np.nan, ndimage.label(CLASSES == 1)[0]))
    table = masume.groups(grid, measure="area").table
    assert_array_equal(table["area"], 600 * table["size"])


def test_a_grid_of_the_same_values_keeps_its_attributes():
    for grid in STORED, DECODED:
        xr.testing.assert_identical(masume.keep(grid), grid)
    assert_array_equal(masume.keep(STORED, empty=[], min_size=999), np.full(CLASSES.shape, 3, np.uint8), strict=True)
    assert type(masume.life(STORED, edge="open")) is not xr.DataArray


@pytest.mark.parametrize("operation", OPERATIONS.values(), ids=OPERATIONS)
@pytest.mark.parametrize("grid", [STORED, DECODED, STORED[0].drop_attrs()], ids=["stored", "decoded", "whole"])
def test_dask_gives_the_same(operation, grid):
    lazy, expected = operation(masume.dask, grid.chunk(4)), operation(masume, grid)
    assert lazy.chunks == grid.chunk(4).chunks and lazy.attrs == expected.attrs and lazy.dtype == expected.dtype
    xr.testing.assert_allclose(lazy.compute(scheduler="sync"), expected)


def test_only_even_coordinates_are_a_spacing():
    def area(grid, **options):
        column = "area" if grid.ndim == 2 else "volume"
        return masume.groups(xr.ones_like(grid), measure="area", total=column, **options) / grid.size

    flat = STORED[0].drop_attrs()
    assert area(flat.T) == area(flat[::-1]) == 600
    assert area(flat, spacing=1) == area(flat.drop_vars(["x", "y"])) == area(flat[[0, 1, 5]]) == 1
    assert area(flat.expand_dims(z=[0.0, 2.0])) == 1200
    for grid, dim in [
        (flat.expand_dims(band2=2), "band2"),
        (flat[:1], "y"),
        (xr.concat([DECODED] * 2, "band"), "band"),
    ]:
        with pytest.raises(ValueError, match=f"along '{dim}'.*spacing="):
            area(grid)


def test_degrees_are_no_length():
    grid = xr.DataArray(np.eye(2, dtype=int), {"y": [60.5, 59.5], "x": [0.5, 1.5]})
    mapping = xr.DataArray(0, attrs={"grid_mapping_name": "latitude_longitude"})
    for degrees in grid.rename(x="lon", y="lat"), grid.assign_coords(spatial_ref=mapping):
        with pytest.raises(ValueError, match=r"degrees.*spacing=\(111412.29, 55800.00\).*latitude 60.0"):
            masume.distance(degrees, start=1, metric="euclidean")
        assert masume.distance(degrees, start=1, metric="euclidean", spacing=5).max() == 5
        assert masume.groups(degrees, measure="centroid").count == 2


def test_points_are_in_the_grids_coordinates():
    flat = xr.zeros_like(STORED[0]).drop_attrs()
    point = (5e5 + 3 * 20 + 9, 4e6 - 2 * 30 + 14)
    assert masume.distance(flat, start_xy=point, goal_xy=point, path=True).tolist() == [[2, 3]]
    assert masume.distance(flat.T, start_xy=point, goal_xy=[point], path=True).tolist() == [[3, 2]]
    assert_allclose(masume.distance(flat, start_at=(0, 0), goal_xy=point, metric="euclidean"), np.hypot(60, 60))
    with pytest.raises(ValueError, match="outside the grid"):
        masume.distance(flat, start_xy=point[::-1])
    with pytest.raises(ValueError, match="DataArray.*start_at"):
        masume.distance(flat.values, start_xy=point)


@pytest.mark.parametrize("module", [masume, masume.dask])
def test_values_must_lie_on_the_grids_cells(module):
    square = STORED[0, :, :9]
    assert len(np.asarray(module.groups(square, values=square).table))
    for values in square.T, square[::-1], square.assign_coords(x=square.x + 10):
        with pytest.raises(ValueError, match="other coordinates"):
            module.groups(square, values=values)


def test_xarray_is_not_imported():
    script = "import masume, sys; masume.count([[[1]]]); assert 'xarray' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)
