"""Each operation against SciPy, cc3d or a naive twin."""

import itertools

import cc3d
import masume
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import ndimage

SIZES = [(0, 0), (0, 5), (5, 0), (1, 1), (1, 129), (65, 1), (2, 63), (37, 64), (23, 130)]
EDGES = {"bounded": "constant", "wrap": "wrap"}


def soup(size, density=0.5):
    return np.random.default_rng(size).random(size) < density


def convolved(grid, radius, shape, no_self, edge):
    down, right = abs(np.mgrid[-radius : radius + 1, -radius : radius + 1])
    kernel = {"square": down >= 0, "diamond": down + right <= radius, "cross": down * right == 0}[shape].astype(int)
    kernel[radius, radius] -= no_self
    return ndimage.convolve(grid.astype(int), kernel, mode=EDGES[edge])


def in_reading_order(labels):
    values, firsts = np.unique(labels[labels > 0], return_index=True)
    renumbered = np.zeros(labels.max(initial=0) + 1, int)
    renumbered[values[np.argsort(firsts)]] = np.arange(1, len(values) + 1)
    return renumbered[labels]


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("edge", EDGES)
def test_count_matches_scipy(size, edge):
    grid = soup(size)
    for radius, shape, no_self in itertools.product([0, 1, 2, 9], ["square", "diamond", "cross"], [False, True]):
        counts = masume.count(grid, radius=radius, shape=shape, no_self=no_self, edge=edge)
        assert_array_equal(counts, convolved(grid, radius, shape, no_self, edge))


@pytest.mark.parametrize(("radius", "dtype"), [(7, "i4"), (23169, "i4"), (23170, "i8"), (2**31 - 1, "u8")])
def test_counts_widen_before_they_overflow(radius, dtype):
    counts = masume.count([[1]], radius=radius, edge="wrap")
    assert (counts.dtype, counts.item()) == (dtype, (2 * radius + 1) ** 2)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("connect", [4, 8])
def test_groups_match_scipy(size, connect):
    for density in (0.1, 0.6, 0.9):
        grid = soup(size, density)
        labels, count = ndimage.label(grid, ndimage.generate_binary_structure(2, connect // 4))
        found = masume.groups(grid, connect=connect)
        sizes = np.bincount(labels.ravel(), minlength=1)[1:]
        assert_array_equal(found.labels, labels)
        assert_array_equal(found.table["size"], sizes)
        assert (found.count, found.largest) == (count, sizes.max(initial=0))
        boxes = ndimage.find_objects(labels) if count else []
        expected = [(rows.start, cols.start, rows.stop - 1, cols.stop - 1) for rows, cols in boxes]
        assert found.table[["top", "left", "bottom", "right"]].tolist() == expected


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("dtype", ["i1", "u2", "i4", "u8"])
@pytest.mark.parametrize("connect", [4, 8])
def test_groups_of_several_values_match_cc3d(size, dtype, connect):
    grid = (np.random.default_rng(size).integers(0, 4, size) << 8 * np.dtype(dtype).itemsize - 3).astype(dtype)
    found = masume.groups(grid, connect=connect)
    assert_array_equal(found.labels, in_reading_order(cc3d.connected_components(grid, connectivity=connect)))
    assert_array_equal(found.table["value"][found.labels[grid != 0] - 1], grid[grid != 0])
    assert_array_equal(masume.groups(grid, together=True).labels, ndimage.label(grid)[0])


def test_groups_on_a_torus_match_cc3d():
    grid = soup((40, 70), 0.55)
    expected = cc3d.connected_components(grid, connectivity=4, periodic_boundary=True)
    assert_array_equal(masume.groups(grid, edge="wrap").labels, in_reading_order(expected))


def test_groups_take_more_values_than_a_byte_holds():
    grid = np.arange(-500, 500).reshape(20, 50)
    assert masume.groups(grid).count == 999
    assert masume.groups(grid, of=[-256, 0]).table[["value", "perimeter"]].tolist() == [(-256, 4), (0, 4)]


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("edge", EDGES)
def test_life_matches_convolution(size, edge):
    expected = grid = soup(size, 0.35)
    for _ in range(7):
        near = convolved(expected, 1, "square", True, edge)
        expected = np.where(expected, np.isin(near, [2, 3]), np.isin(near, [3, 6]))
    assert_array_equal(masume.life(grid, 7, rule="B36/S23", edge=edge), expected, strict=True)
    assert masume.life(grid, 7, rule="B36/S23", edge=edge, population=True) == expected.sum()


def test_life_keeps_the_values_that_it_was_given():
    assert masume.life(["-*-", "-*-", "-*-"]).tolist() == [list("---"), list("***"), list("---")]
    assert masume.life([[2, 7, 0], [0, 7, 0], [0, 7, 0]], mark=7).tolist() == [[0, 0, 0], [7, 7, 7], [0, 0, 0]]
    assert masume.life([[1, 1, 1]], edge="open").tolist() == [[1], [1], [1]]


def test_life_runs_a_pattern_under_its_own_rule():
    assert masume.life("x = 2, y = 1, rule = B2/S\n2o!").tolist() == [list("OO"), list(".."), list("OO")]
    with pytest.warns(UserWarning, match="inverse"):
        masume.life("o!", rule="B0/S")


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("edge", EDGES)
def test_bomber_matches_convolution(size, edge):
    grid = soup(size, 0.05)
    expected = convolved(grid, 2, "cross", False, edge) == 0
    assert_array_equal(masume.bomber(grid, 2**64 - 1, reach=2, edge=edge), expected, strict=True)


def test_bomber_reads_the_seconds_of_a_size_line():
    assert masume.bomber("3 4 5 .O.. O.O. ....").tolist() == [list("OO.."), list("O.O."), list("....")]
    assert masume.bomber("1 2 5 .O", 2).tolist() == [list("OO")]


def fallen(grid, toward, fixed):
    turns = {"down": 0, "left": 1, "up": 2, "right": 3}[toward]
    grid = np.rot90(grid, turns).copy()
    for _, row, col in itertools.product(grid, range(len(grid) - 1), range(grid.shape[1])):
        if grid[row + 1, col] == 0 and grid[row, col] != fixed:
            grid[row + 1, col], grid[row, col] = grid[row, col], 0
    return np.rot90(grid, -turns)


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", ">i4", "u8", "i8"])
def test_fall_matches_single_moves(dtype):
    random = np.random.default_rng(0)
    grid = np.frombuffer(random.bytes(42 * np.dtype(dtype).itemsize), dtype).reshape(6, 7).copy()
    grid[random.random(grid.shape) < 0.5] = 0
    grid[random.random(grid.shape) < 0.15] = 5
    directions, rounds = ["up", "left", "down", "right"], [grid.tolist()]
    while rounds[-1] not in rounds[:-1]:
        later = np.array(rounds[-1], dtype)
        for toward in directions:
            later = fallen(later, toward, 5)
        rounds.append(later.tolist())
    onset = rounds.index(rounds[-1])
    period = len(rounds) - 1 - onset
    assert masume.fall(grid, directions, fixed=5, cycle=True) == (onset, period)
    expected = np.array(rounds[onset + (10**18 - onset) % period], dtype)
    assert_array_equal(masume.fall(grid, directions, fixed=5, repeat=10**18), expected, strict=True)


def test_fall_has_the_commands_defaults():
    assert masume.fall(["ab", ".-", ".."]).tolist() == [list(".b"), list(".-"), list("a.")]
    assert masume.fall(["a--"], "right", empty="-").tolist() == [list("--a")]
    assert masume.fall([[True, False]], "right").tolist() == [[False, True]]
    assert masume.fall([[300, 1, 0, 1]], "right", empty=[0, 1]).tolist() == [[0, 1, 0, 300]]


def test_threads_change_nothing():
    grid = soup((1500, 1500))
    assert_array_equal(masume.count(grid, threads=3), masume.count(grid, threads=1))
    assert_array_equal(masume.groups(grid, threads=3).labels, masume.groups(grid, threads=1).labels)
