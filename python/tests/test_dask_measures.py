"""Chunked measures, holes and straight-line distances against in-memory ones, in seeded random chunks."""

import dask
import dask.array as da
import masume
import masume.dask
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

MEASURES = ["centroid", "wraps", "axes", "mass"]
#: Each is a seed and a number of axes.
CASES = [(seed, 2) for seed in range(20)] + [(seed, 3) for seed in range(10)]


@pytest.fixture(autouse=True)
def synchronous():
    with dask.config.set(scheduler="sync"):
        yield


def pick(random, *choices):
    return choices[random.integers(len(choices))]


def some_shape(random, axes):
    sizes = (1, 2, 7, 12, 12, 19, 19) if axes == 2 else (1, 2, 5, 6, 7, 8)
    return tuple(pick(random, *sizes) for _ in range(axes))


def some_edges(random, axes):
    return ",".join(pick(random, "bounded", "wrap") for _ in range(axes))


def cut(random, grid, cuts=2):
    """Each axis in up to `cuts + 1` pieces. A volume has one fewer along two axes, to keep the tasks few."""
    counts = [cuts] * 2 if grid.ndim == 2 else random.permutation([cuts, cuts - 1, cuts - 1])
    ends = (np.sort(random.integers(0, size + 1, count)) for size, count in zip(grid.shape, counts, strict=True))
    sizes = (np.diff([0, *inner, size]) for inner, size in zip(ends, grid.shape, strict=True))
    return da.from_array(grid, tuple(tuple(lengths.tolist()) for lengths in sizes))


def some_groups(random, axes, densities):
    """A grid, and options for it."""
    shape = some_shape(random, axes)
    grid = random.integers(1, pick(random, 2, 2, 4), shape) * (random.random(shape) < pick(random, *densities))
    connect = pick(random, 4, 8) if axes == 2 else pick(random, 6, 18, 26)
    options = {"edge": some_edges(random, axes), "connect": connect, "together": random.random() < 0.25}
    options |= pick(random, {}, {}, {}, {"of": [0, 2]}, {"top": 2}, {"min_size": 3}, {"max_size": 9, "inner": True})
    return grid.astype(pick(random, "?", "i1", "u2", "i8")) if "of" not in options else grid, options


def assert_same(lazy, expected):
    labels, table, count, largest = dask.compute(lazy.labels, lazy.table, lazy.count, lazy.largest)
    assert_array_equal(labels, expected.labels, strict=True)
    assert (count, largest) == (expected.count, expected.largest)
    assert table.dtype == lazy.table.dtype == expected.table.dtype
    for name in table.dtype.names:
        if table[name].dtype.kind == "f":
            assert_allclose(table[name], expected.table[name], rtol=1e-9, atol=1e-7, err_msg=name)
        else:
            assert_array_equal(table[name], expected.table[name], err_msg=name)


@pytest.mark.parametrize("by_value", [False, True])
@pytest.mark.parametrize(("seed", "axes"), CASES)
def test_measures(seed, axes, by_value):
    random = np.random.default_rng(seed)
    grid, options = some_groups(random, axes, (0.5, 0.7) if axes == 2 else (0.15, 0.4))
    values = random.integers(1, 99, grid.shape)
    if seed % 2:
        values = np.where(random.random(grid.shape) < 0.3, np.nan, values / 7).astype(np.float32)
    options |= {"measure": MEASURES + ["crofton"] * (axes == 2), "by_value": by_value}
    lazy = masume.dask.groups(cut(random, grid), values=cut(random, values, 1), **options)
    assert_same(lazy, masume.groups(grid, values=values, **options))


@pytest.mark.parametrize(("seed", "axes"), CASES)
def test_fill_holes_where_any_value_encloses(seed, axes):
    random = np.random.default_rng(seed)
    grid, options = some_groups(random, axes, (0.5, 0.7) if axes == 2 else (0.7, 0.85))
    options |= pick(random, {"together": True}, {"of": 1}) | {"by_value": seed % 3 == 0}
    lazy = masume.dask.groups(cut(random, grid), fill_holes=True, **options)
    assert_same(lazy, masume.groups(grid, fill_holes=True, **options))


def has_a_mixed_shore(grid):
    """Whether several values lie round a hole of a bounded grid, leaving out its islands."""
    gaps, count = ndimage.label(np.pad(grid, 1) == 0)
    corners = np.ones((3,) * grid.ndim)
    for label in range(2, count + 1):
        with_islands = ndimage.binary_fill_holes(gaps == label, corners)
        shore = ndimage.binary_dilation(gaps == label) & ~with_islands
        if len(set(np.pad(grid, 1)[shore])) > 1:
            return True
    return False


def some_frames(random, axes):
    """Hollow boxes of several values, which may nest, touch or cross, and a few stray cells."""
    side = 16 if axes == 2 else 9
    grid = np.zeros((side,) * axes, pick(random, "i1", "u8"))
    for margin in np.sort(random.integers(0, side // 2, random.integers(1, 4))):
        box = [(margin + random.integers(2), side - margin - random.integers(2)) for _ in range(axes)]
        grid[tuple(slice(start, stop) for start, stop in box)] = random.integers(1, 4)
        grid[tuple(slice(start + 1, stop - 1) for start, stop in box)] = 0
    for _ in range(random.integers(4)):
        grid.flat[random.integers(grid.size)] = random.integers(4)
    return grid


@pytest.mark.parametrize("axes", [2, 3])
@pytest.mark.parametrize("edge", ["bounded", "wrap"])
def test_a_hole_among_several_values_is_filled_as_in_memory_or_refused(axes, edge):
    filled = refused = 0
    for seed in range(25):
        random = np.random.default_rng(seed)
        grid = some_frames(random, axes)
        if edge == "wrap":
            grid = np.roll(grid, random.integers(0, 9, axes), range(axes))
        options = {"fill_holes": True, "edge": edge, "by_value": seed % 2 == 0}
        lazy = masume.dask.groups(cut(random, grid), **options)
        try:
            assert_same(lazy, masume.groups(grid, **options))
        except ValueError as error:
            assert "several values lie round" in str(error)
            assert edge == "wrap" or has_a_mixed_shore(grid)
            refused += 1
        else:
            assert edge == "wrap" or not has_a_mixed_shore(grid)
            filled += 1
    assert filled >= 5 and refused >= 3


@pytest.mark.parametrize("chunks", [1, 3, -1])
def test_a_hole_between_two_values_is_refused_by_its_place(chunks):
    grid = np.pad([[1, 1, 2], [1, 0, 2], [1, 1, 2]], 1, constant_values=3)
    with pytest.raises(ValueError, match=r"hole at \(2, 2\)"):
        masume.dask.groups(da.from_array(grid, chunks), fill_holes=True).count.compute()


@pytest.mark.parametrize("shape", [(1, 2**22), (2**22, 1)])
def test_the_moments_of_a_long_chunk_pass_64_bits(shape):
    table = masume.dask.groups(da.ones(shape, dtype=bool, chunks=2**22 - 9), measure="axes").table.compute()
    assert_allclose(table["major"], 4 * np.sqrt((2**44 - 1) / 12))
    assert_allclose(table["orientation"], np.pi / 2 if shape[0] == 1 else 0)


def test_weights_that_cancel_within_a_chunk_still_move_the_mass():
    grid, values = np.ones((1, 4), bool), np.array([[1, -1, 2, 3]])
    table = masume.dask.groups(da.from_array(grid, 2), values=values, measure="mass").table.compute()
    assert table[["sum", "mean"]].tolist() == [(5, 1.25)]
    assert table[["mass_row", "mass_col"]].tolist() == [(0, 2.4)]


def test_a_sum_past_64_bits_is_refused():
    lazy = masume.dask.groups(da.ones((1, 2), dtype=bool, chunks=1), values=np.full((1, 2), 2**62))
    with pytest.raises(ValueError, match="past 64 bits"):
        lazy.table.compute()


@pytest.mark.parametrize("by_value", [False, True])
def test_columns(by_value):
    grid = np.random.default_rng(0).integers(0, 4, (6, 4))
    [columns] = dask.compute(masume.dask.groups(da.from_array(grid, 2), by_value=by_value, measure="centroid").columns)
    expected = masume.groups(grid, by_value=by_value, measure="centroid").columns
    assert list(columns) == list(expected)
    for name, column in columns.items():
        assert_array_equal(column, expected[name], strict=True)


@pytest.mark.parametrize(("seed", "axes"), CASES)
def test_distance(seed, axes):
    random = np.random.default_rng(seed)
    shape = some_shape(random, axes)
    grid = random.integers(1, 4, shape) * (random.random(shape) < pick(random, 0.02, 0.05, 0.3))
    grid.flat[random.integers(grid.size)] = 1
    options = {"start": [1, 3], "metric": "euclidean", "edge": some_edges(random, axes)}
    options["dtype"] = pick(random, None, np.float32)
    array = cut(random, grid, 3 if axes == 2 else 2)
    assert_array_equal(masume.dask.distance(array, **options).compute(), masume.distance(grid, **options), strict=True)
    options |= {"spacing": pick(random, 0.1, (30, 20, 50)[:axes], (0.3, 70.1, 2)[:axes]), "dtype": None}
    assert_allclose(masume.dask.distance(array, **options).compute(), masume.distance(grid, **options), rtol=1e-14)


@pytest.mark.parametrize("seed", range(8))
def test_count_in_a_volume(seed):
    random = np.random.default_rng(seed)
    grid = random.random(some_shape(random, 3)) < 0.4
    options = {"radius": pick(random, 1, 2, (0, 3, 1)), "edge": some_edges(random, 3)}
    options["shape"] = pick(random, "square", "diamond", "disc") if options["radius"] in (1, 2) else "square"
    lazy = masume.dask.count(cut(random, grid), **options)
    assert_array_equal(lazy.compute(), masume.count(grid, **options), strict=True)


def test_distance_from_far_starts_in_large_chunks():
    grid = np.zeros((900, 1300), bool)
    grid[:60, :90] = np.random.default_rng(0).random((60, 90)) < 0.01
    grid[-1, 700] = True
    lazy = masume.dask.distance(da.from_array(grid, (450, 400)), start=True, metric="euclidean")
    assert lazy.chunks == ((450, 450), (400, 400, 400, 100))
    assert_array_equal(lazy.compute(), masume.distance(grid, start=True, metric="euclidean"))


@pytest.mark.parametrize("shape", [(3, 4), (0, 4)])
def test_distance_without_a_start(shape):
    lazy = masume.dask.distance(da.zeros(shape, dtype=int, chunks=2), start=1, metric="euclidean")
    assert_array_equal(lazy.compute(), np.full(shape, np.inf), strict=True)


def test_what_cannot_be_done_is_refused_before_anything_is_computed():
    array = da.ones((4, 4), dtype=int, chunks=2)
    for call, kind, cause in [
        (lambda: masume.dask.groups(array, connect=26), ValueError, "26"),
        (lambda: masume.dask.groups(array[None], connect=8, volume=True), ValueError, "6 by faces"),
        (lambda: masume.dask.count(array, radius=(1, 2, 3)), ValueError, "radius"),
        (lambda: masume.dask.life(da.stack([array] * 2)), ValueError, "volume"),
        (lambda: masume.dask.groups(array, measure="mass"), ValueError, "grid of values"),
        (lambda: masume.dask.groups(array, measure="girth"), ValueError, "girth"),
        (lambda: masume.dask.groups(array, values=array[1:]), ValueError, "shape"),
        (lambda: masume.dask.groups(array, values=array * 1j), TypeError, "complex"),
        (lambda: masume.dask.distance(array, start=(0, 1), metric="euclidean"), TypeError, "may be a place"),
        (
            lambda: masume.dask.distance(da.stack([array] * 2), start=(0, 1, 2), metric="euclidean"),
            TypeError,
            "may be a place",
        ),
        (lambda: masume.dask.distance(array, start=1), ValueError, "metric='euclidean'"),
        (lambda: masume.dask.distance(array, start=1, metric="euclidean", spacing=0), ValueError, "size of a cell"),
        (lambda: masume.dask.distance(array, start=1, metric="euclidean", edge="open"), ValueError, "edge"),
        (lambda: masume.dask.distance(array, start=1, metric="euclidean", dtype=int), TypeError, "dtype"),
    ]:
        with pytest.raises(kind, match=cause):
            call()
