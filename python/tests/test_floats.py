"""Floats, means, the sieve and units, against NumPy, SciPy and rasterio."""

import io
import tracemalloc

import masume
import numpy as np
import pytest
import rasterio.features
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

RANDOM = np.random.default_rng(5)
CLASSES = RANDOM.integers(0, 3, (13, 70))
HEIGHTS = RANDOM.normal(0, 100, CLASSES.shape)
MISSING = RANDOM.random(CLASSES.shape) < 0.1


@pytest.mark.parametrize(("dtype", "result"), [("f2", "f4"), ("f4", "f4"), (">f8", "f8"), ("g", "f8"), ("i2", "f8")])
def test_a_mean_leaves_out_what_is_missing_or_beyond_the_edge(dtype, result):
    cells = np.asfortranarray(HEIGHTS.astype(dtype))
    with_nan = np.where(MISSING, np.nan, cells).astype(float)
    expected = ndimage.generic_filter(with_nan, np.nanmean, (3, 5), mode="constant", cval=np.nan)
    means = masume.count(np.ma.array(cells, mask=MISSING), mean=True, radius=(1, 2))
    assert means.dtype == result
    assert_array_equal(means.mask, MISSING)
    assert_allclose(means[~MISSING], expected[~MISSING], rtol=1e-6)
    plain = masume.count(with_nan, mean=True, radius=(1, 2))
    assert type(plain) is np.ndarray
    assert_allclose(plain, np.where(MISSING, np.nan, expected))


def test_a_mean_of_marks_is_their_share():
    expected = ndimage.uniform_filter((CLASSES == 2).astype(float), mode="wrap")
    assert_allclose(masume.count(CLASSES, mean=True, mark=2, edge="wrap"), expected, atol=1e-12)
    stored_as_255 = (255 * (CLASSES == 2)).astype(np.uint8).view(bool)
    assert_allclose(masume.count(stored_as_255, mean=True, edge="wrap"), expected, atol=1e-12)


def test_sums_and_kernels_take_fractions():
    kernel = RANDOM.random((3, 5))
    for grid in HEIGHTS, CLASSES:
        expected = ndimage.correlate(grid.astype(float), kernel, mode="constant")
        assert_allclose(masume.count(grid, sum=True, kernel=kernel), expected, atol=1e-9)
    assert masume.count(HEIGHTS, sum=True, dtype=np.float32).dtype == np.float32
    with pytest.raises(TypeError, match="float type"):
        masume.count(HEIGHTS, sum=True, dtype=int)


def test_a_mean_does_not_copy_its_input_in_numpy():
    grid = np.ones((300, 300), np.float32)
    grid[0, 0] = np.nan
    tracemalloc.start()
    masume.count(grid, mean=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < grid.size / 2


ALIKE = {
    "keep": lambda grid: masume.keep(grid, min_size=3),
    "fall": masume.fall,
    "life": masume.life,
    "bomber": lambda grid: masume.bomber(grid, 3),
    "nearest": lambda grid: masume.distance(grid, start=[1, 2], nearest=True),
}
DERIVED = {
    "count": lambda grid: masume.count(grid, mark=2),
    "label": lambda grid: masume.label(grid)[0],
    "groups": lambda grid: masume.groups(grid, of=0).labels,
}


@pytest.mark.parametrize("operation", ALIKE.values(), ids=ALIKE)
@pytest.mark.parametrize("dtype", ["f2", "f4", ">f8"])
def test_whole_floats_are_integers_and_keep_their_type(operation, dtype):
    expected = operation(np.ma.array(CLASSES, mask=MISSING)).astype(dtype).filled(np.nan)
    result = operation(np.where(MISSING, np.nan, CLASSES).astype(dtype))
    assert type(result) is np.ndarray
    assert_array_equal(result, expected, strict=True)


@pytest.mark.parametrize("operation", DERIVED.values(), ids=DERIVED)
def test_integers_that_come_of_nan_are_masked(operation):
    assert (
        operation(np.where(MISSING, np.nan, CLASSES)).tolist() == operation(np.ma.array(CLASSES, mask=MISSING)).tolist()
    )
    assert type(operation(CLASSES.astype(float))) is np.ndarray


@pytest.mark.parametrize("operation", (ALIKE | DERIVED).values(), ids=ALIKE | DERIVED)
def test_a_fraction_is_no_class(operation):
    with pytest.raises(ValueError, match="0.5 is not a whole number.*NumPy"):
        operation(np.array([[1, 0.5]]))


@pytest.mark.parametrize("operation", (ALIKE | DERIVED).values(), ids=ALIKE | DERIVED)
def test_a_result_keeps_the_fill_value(operation):
    assert operation(np.ma.array(CLASSES, np.int16, mask=MISSING, fill_value=-9999)).fill_value == -9999


@pytest.mark.filterwarnings("error")
def test_a_fill_value_that_the_result_cannot_hold_is_dropped():
    for fill_value in np.nan, -1.7e308, 0.5:
        counts = masume.count(np.ma.array([[1.0, 7]], mask=[[0, 1]], fill_value=fill_value))
        assert (counts.tolist(), counts.fill_value) == ([[1, None]], 999999)


@pytest.mark.parametrize("operation", (ALIKE | DERIVED).values(), ids=ALIKE | DERIVED)
@pytest.mark.parametrize("axis", [0, 2])
def test_an_outer_axis_of_length_one_is_flat(operation, axis):
    for grid in CLASSES, np.ma.array(CLASSES, mask=MISSING):
        assert operation(np.expand_dims(grid, axis)).tolist() == np.expand_dims(operation(grid), axis).tolist()


def test_such_an_array_keeps_its_shape_where_a_file_can(tmp_path):
    for name in "a.npy", "a.png":
        masume.write_grid(CLASSES[None], tmp_path / name)
    assert_array_equal(np.load(tmp_path / "a.npy").shape, (1, *CLASSES.shape))
    assert_array_equal(masume.read_grid(tmp_path / "a.png"), CLASSES)


def test_an_option_may_ask_for_three_axes():
    ring = np.pad([[0]], 1, constant_values=1)[None]
    assert masume.keep(ring, fill_holes=True).all()
    for options in {"volume": True}, {"connect": 6}, {"edge": "bounded,bounded,bounded"}, {"spacing": (1, 2, 3)}:
        assert_array_equal(masume.keep(ring, fill_holes=True, **options), ring)
    assert masume.distance(ring, start_at=(0, 0, 0), goal_at=(0, 0, 1), wall=0, path=True).shape == (2, 3)
    column, kernel = CLASSES[..., None], RANDOM.integers(0, 5, (3, 3, 1))
    assert_array_equal(
        masume.count(column, kernel=kernel, sum=True), ndimage.correlate(column, kernel, mode="constant")
    )
    assert masume.groups(ring, values=2 * ring).table["sum"].tolist() == [16]
    masume.label(ring, out=(out := np.empty(ring.shape, np.int32)))
    assert_array_equal(out, ring)


@pytest.mark.filterwarnings("error")
def test_bytes_that_may_be_colours_get_a_warning():
    image = np.ones((5, 6, 3), np.uint8)
    with pytest.warns(UserWarning, match="colour image"):
        masume.count(image)
    masume.count(image, volume=True, kernel=image[:3, :3])
    masume.count(image[:1])


def test_without_an_empty_value_dropped_cells_are_missing():
    assert masume.groups([[0, 0, 1]], empty=[]).table["size"].tolist() == [2, 1]
    assert masume.groups([[0, 5, 1]], empty=[1, 5]).table["value"].tolist() == [0]
    for dtype in bool, np.uint8, int:
        kept = masume.keep(np.array([[0, 0, 1]], dtype), empty=[], min_size=2)
        assert (kept.tolist(), kept.dtype) == ([[0, 0, None]], dtype)
    assert_array_equal(masume.keep([[0.0, 0, 1]], empty=[], min_size=2), [[0, 0, np.nan]])
    assert masume.keep(["..#"], empty=[], min_size=2).tolist() == [[".", ".", None]]
    every_byte = np.arange(256, dtype=np.uint8)[None]
    assert_array_equal(masume.keep(every_byte, empty=[]), every_byte, strict=True)


@pytest.mark.parametrize("connect", [4, 8])
@pytest.mark.parametrize("seed", range(12))
def test_the_sieve_is_gdals_ties_and_all(seed, connect):
    random = np.random.default_rng(seed)
    grid = random.integers(0, 5, random.integers(5, 40, 2)).astype(np.int16)
    missing, size = random.random(grid.shape) < 0.2 * (seed % 2), int(random.integers(2, 9))
    expected = rasterio.features.sieve(grid, size, mask=~missing, connectivity=connect)
    sieved = masume.keep(np.ma.array(grid, mask=missing), sieve=size, connect=connect)
    assert sieved.tolist() == np.ma.array(expected, mask=missing).tolist()


def test_area_and_std_are_scipys():
    labels, count = ndimage.label(CLASSES == 1)
    table = masume.groups(CLASSES == 1, spacing=(30, 20), values=HEIGHTS, measure="area,std").table
    assert_allclose(table["area"], 600 * np.bincount(labels.ravel())[1:])
    assert_allclose(table["std"], ndimage.standard_deviation(HEIGHTS, labels, range(1, count + 1)), atol=1e-9)
    assert masume.groups([[1, 1]], spacing=(30, 20), measure="area").table["outline"].tolist() == [140]


def test_fractions_tell_a_missing_cell_from_one_out_of_reach():
    grid = np.array([[1, 0, np.nan, 0]])
    assert_array_equal(masume.distance(grid, start=1, metric="geodesic"), [[0, 1, np.nan, np.inf]])
    assert masume.distance(np.ma.masked_invalid(grid), start=1, metric="geodesic").tolist() == [[0, 1, None, np.inf]]
    assert masume.distance(grid, start=1).tolist() == [[0, 1, -1, -1]]


def test_the_land_between_roads_is_measured():
    assert masume.distance(np.ma.masked_equal([[1, 0, 0]], 0), start=1, metric="euclidean").tolist() == [[0, 1, 2]]
    assert masume.distance(np.ma.masked_equal([[1, 9]], 9), start=1, metric="euclidean").tolist() == [[0, None]]


@pytest.mark.filterwarnings("ignore:.*missing")
@pytest.mark.parametrize("cell", [3, 2.5])
def test_read_grid_gives_the_files_no_data(cell):
    esri = f"ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value -9999\n{cell} -9999\n"
    grid = masume.read_grid(io.StringIO(esri))
    assert (grid.tolist(), grid.fill_value) == ([[cell, None]], -9999)


@pytest.mark.parametrize("shape", [(6000, 3), (3, 6000), (3000, 2, 3)])
def test_a_thin_grid_keeps_its_missing_cells(shape):
    cells = np.ma.masked_array(np.ones(shape, np.uint8), np.random.default_rng(0).random(shape) < 0.1)
    cells[(0,) * len(shape)] = 2
    metres = masume.distance(cells, start=2, metric="euclidean")
    np.testing.assert_array_equal(metres.mask, cells.mask)
    np.testing.assert_allclose(metres.compressed(), np.linalg.norm(np.argwhere(~cells.mask), axis=1))


def test_fill_writes_a_number_for_each_missing_cell(tmp_path):
    masume.write_grid(np.ma.masked_equal([[1, 9]], 9), tmp_path / "a.csv", fill=-5)
    assert (tmp_path / "a.csv").read_text() == "1,-5\n"
