"""Missing cells, floats and units on Dask, against the in-memory functions."""

import dask
import dask.array as da
import masume
import masume.dask
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal


@pytest.fixture(autouse=True)
def one_thread():
    with dask.config.set(scheduler="sync"):
        yield


def case(seed, axes):
    """A grid whose missing cells are masked or NaN, the same in chunks, and an edge."""
    random = np.random.default_rng(seed)
    shape = random.integers(6, 16 if axes == 2 else 8, axes)
    cells, missing = random.integers(0, 3, shape), random.random(shape) < 0.06
    grid = np.ma.array(cells, mask=missing, fill_value=-7) if seed % 3 else np.where(missing, np.nan, cells)
    chunks = tuple(random.integers(2, 6, axes)) if axes == 2 else ((1, shape[0] - 1), 4, (shape[2] - 1, 1))
    return random, grid, da.from_array(grid, chunks), ["bounded", "wrap"][seed // 3 % 2]


def assert_same(lazy, expected):
    found = lazy.compute()
    assert (type(found), found.dtype, lazy.dtype) == (type(expected), expected.dtype, expected.dtype)
    assert_array_equal(np.ma.getmaskarray(found), np.ma.getmaskarray(expected))
    assert_allclose(np.ma.filled(found, 0), np.ma.filled(expected, 0), atol=1e-12)


@pytest.mark.parametrize("seed", range(6))
def test_count_life_and_distance(seed):
    _, grid, array, edge = case(seed, 2 + seed % 2)
    for options in {}, {"mark": 2, "mean": True}:
        assert_same(masume.dask.count(array, edge=edge, **options), masume.count(grid, edge=edge, **options))
    for options in {"mean": True, "radius": 2}, {"sum": True, "kernel": [[0.5, 1, -2]]}:
        assert_same(masume.dask.count(array / 7, edge=edge, **options), masume.count(grid / 7, edge=edge, **options))
    options = {"start": 1, "metric": "euclidean", "edge": edge}
    assert_same(masume.dask.distance(array, **options), masume.distance(grid, **options))
    if grid.ndim == 2:
        assert_same(masume.dask.life(array, 3, edge=edge, halo=1), masume.life(grid, 3, edge=edge))


@pytest.mark.parametrize("seed", range(30))
def test_groups(seed):
    random, grid, array, edge = case(seed, 3 if seed % 5 == 0 else 2)
    flat = grid.ndim == 2
    options = {
        "edge": edge,
        "empty": [None, [], [1]][random.integers(3)],
        "connect": int(random.choice([4, 8] if flat else [6, 18, 26])),
        "inner": random.random() < 0.6,
        "by_value": random.random() < 0.2,
        "top": [None, 3][random.integers(2)],
        "spacing": 2.5 if seed % 2 else tuple(random.uniform(1, 3, grid.ndim)),
        "measure": "area,axes,std" + ",crofton" * (flat and seed % 2),
        "values": np.ma.array(random.normal(1e3, 1, grid.shape), mask=random.random(grid.shape) < 0.3),
    }
    options["fill_holes"] = options["together"] = seed % 4 == 0
    lazy, expected = masume.dask.groups(array, **options), masume.groups(grid, **options)
    assert_same(lazy.labels, expected.labels)
    table = lazy.table.compute()
    assert table.dtype == expected.table.dtype
    for name in set(table.dtype.names) - {"orientation"}:
        assert_allclose(table[name], expected.table[name], atol=1e-6, err_msg=name)


@pytest.mark.parametrize("other", [0, 2])
def test_the_land_between_roads_is_measured_if_there_is_nothing_else(other):
    grid = np.ma.masked_equal([[1, 0, 0, 0, 0, other]], 0)
    options = {"start": 1, "metric": "euclidean"}
    assert_same(masume.dask.distance(da.from_array(grid, 2), **options), masume.distance(grid, **options))


def test_the_sieve_and_fractions_are_refused():
    with pytest.raises(ValueError, match="no sieve.*masume.keep"):
        masume.dask.groups(da.ones((2, 2), dtype=int), sieve=2)
    with pytest.raises(ValueError, match="0.5 is not a whole number"):
        masume.dask.groups(da.ones((2, 2)) / 2).count.compute()
