"""Patterns of any size and rule, and `repeat`."""

import gzip

import masume
import numpy as np
import pytest
from masume import Pattern
from scipy import ndimage

GLIDER = "bo$2bo$3o!"
GUN = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"


def test_a_pattern_may_be_too_large_for_an_array():
    gun = Pattern(GUN)
    later = gun.after(3 * 10**18)
    assert (gun.population, later.population, later.generation) == (36, 36 + 5 * 10**17, 3 * 10**18)
    assert np.array_equal(later.states((0, 0, 8, 35)), gun.states())
    with pytest.raises(ValueError, match="limit"):
        later.grid()
    again = Pattern(later.text("mc", position=True))
    assert (again.population, again.box, again.generation) == (later.population, later.box, later.generation)


def test_generations_keep_their_states_in_an_array():
    grid = np.random.default_rng(0).integers(0, 3, (20, 30), np.int16)
    firing = ndimage.convolve((grid == 1).astype(int), np.ones((3, 3), int), mode="wrap")
    expected = np.select([grid == 1, (grid == 0) & (firing == 2)], [2, 1], 0)
    later = masume.life(grid, rule="/2/3", edge="wrap")
    assert later.dtype == grid.dtype
    assert np.array_equal(later, expected)


def test_larger_than_life_agrees_with_a_convolution():
    grid = np.random.default_rng(0).random((40, 50)) < 0.4
    near = ndimage.convolve(grid.astype(int), np.ones((11, 11), int), mode="constant")
    expected = (near >= 34) & (near <= np.where(grid, 58, 45))
    assert np.array_equal(masume.life(grid, rule="R5,C0,M1,S34..58,B34..45,NM"), expected)


def test_a_file_finds_its_rule_beside_it(tmp_path):
    (tmp_path / "Creep.rule").write_text("@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n0101\n1002")
    (tmp_path / "seed.rle.gz").write_bytes(gzip.compress(b"x = 1, y = 1, rule = Creep\nA!"))
    assert Pattern(tmp_path / "seed.rle.gz").after().states().tolist() == [[2, 1]]
    assert masume.life([[1, 0]], rule="Creep", rules=tmp_path).tolist() == [[2, 1]]


def test_fixed_cells_and_positions():
    assert ["".join(row) for row in masume.life([".X.", "###", "..."], fixed="X")] == [".X.", ".#.", ".#."]
    assert masume.life(GLIDER, 4, position=True).startswith("#CXRLE Pos=1,1 Gen=4\n")
    with pytest.raises(ValueError, match="no repeat"):
        Pattern(GUN).cycle(100)


@pytest.mark.parametrize("times", range(12))
def test_repeat_equals_a_plain_loop(times):
    def step(grid):
        grid[0] = (grid[0] ** 2 + 1) % 35
        return grid

    start, expected = np.array([0, 7]), np.array([0, 7])
    for _ in range(times):
        step(expected)
    assert masume.repeat(step, start, times).tolist() == expected.tolist()
    assert start.tolist() == [0, 7]


def test_repeat_passes_on_what_its_step_raises():
    with pytest.raises(ZeroDivisionError):
        masume.repeat(lambda number: 1 // number - 1, 1, 5)


def test_states_may_be_any_characters() -> None:
    for grid in (".|#.|.", [".|#.|."]):
        assert "".join(masume.life(grid, rule="/2/3", states=".|#")[0]) == ".#..#."
    with pytest.raises(ValueError, match="states"):
        masume.life(".|#.|.", rule="/2/3")


def test_hrot_history_and_twisted_surfaces() -> None:
    glider = masume.Pattern("bo$2bo$3o!", rule="R1,C2,S2-3,B3").after(4)
    assert glider.box == (1, 1, 3, 3)
    assert masume.life("3o!", rule="LifeHistory:K9*,9", population=True) == 5
    with pytest.raises(ValueError, match="Golly enlarges"):
        masume.Pattern("o!", rule="R5,C2,S1,B1:T4,4")
