"""Masked arrays, tables of digits, and an edge for each axis."""

import io

import dask.array as da
import masume
import masume.dask
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import ndimage

RANDOM = np.random.default_rng(17)
CELLS = RANDOM.integers(0, 3, (23, 31))
MISSING = RANDOM.random(CELLS.shape) < 0.2
MASKED = np.ma.array(CELLS, mask=MISSING)
CYLINDERS = [("bounded", "wrap"), "wrap,bounded"]


def test_a_masked_array_gives_masked_results():
    zeros = (CELLS == 0) & ~MISSING
    box = np.ones((3, 3), int)
    for ours, expected in [
        (masume.label(MASKED, of=0)[0], ndimage.label(zeros)[0]),
        (masume.groups(MASKED, of=0).labels, ndimage.label(zeros)[0]),
        (masume.count(MASKED, mark=0), ndimage.correlate(zeros.astype(int), box, mode="constant")),
        (masume.count(MASKED, sum=True), ndimage.correlate(MASKED.filled(0), box, mode="constant")),
        (masume.keep(MASKED), CELLS),
        (masume.distance(MASKED, start=0), masume.distance(MASKED.filled(7), start=0, wall=7)),
    ]:
        assert_array_equal(ours.mask, MISSING)
        assert_array_equal(ours[~MISSING], expected[~MISSING])
    assert not np.shares_memory(masume.count(MASKED).mask, MASKED.mask)


@pytest.mark.parametrize("operation", [masume.fall, masume.life, lambda grid: masume.bomber(grid, 3)])
def test_a_masked_cell_stays_masked_only_while_it_is_empty(operation):
    expected = operation(MASKED.filled(0))
    assert_array_equal(operation(MASKED).filled(0), expected, strict=True)
    assert_array_equal(operation(MASKED).mask, MISSING & (expected == 0))


def test_masked_characters_are_empty():
    grid = np.ma.array([list("#x#")], mask=[[0, 1, 0]])
    assert masume.groups(grid).count == 2
    assert masume.count(grid).tolist() == [[1, None, 1]]


@pytest.mark.parametrize("dtype", [int, float])
def test_masked_values_are_left_out(dtype):
    values = np.ma.array([[4, 99, 0, 99]], dtype, mask=[[0, 1, 0, 1]])
    table = masume.groups([[1, 1, 0, 1]], values=values).table
    assert_array_equal(table[["sum", "mean", "min", "max"]].tolist(), [[4] * 4, [0] + [np.nan] * 3])


def test_a_text_with_a_missing_cell_gives_masked_arrays():
    with pytest.warns(UserWarning, match="missing"):
        assert masume.read_grid(io.StringIO("11,NA\n0,42")).tolist() == [[11, None], [0, 42]]
        assert masume.fall("11,NA\n0,42").tolist() == [[0, None], [11, 42]]
    assert type(masume.read_grid(io.StringIO("11,7\n0,42"))) is np.ndarray
    assert not masume.read_grid(io.StringIO("11,7\n0,42"), masked=True).mask.any()


@pytest.mark.parametrize("rows", [["002", "030"], "002\n030", np.array([list("002"), list("030")])], ids=repr)
def test_strings_of_digits_are_integers_and_come_back_as_strings(rows):
    assert [masume.groups(rows, of=of).count for of in (None, 2, "23", "#2")] == [2, 1, 2, 1]
    assert masume.groups(rows).table["value"].tolist() == ["2", "3"]
    assert masume.count(rows).tolist() == [[1, 2, 2], [1, 2, 2]]
    assert masume.count(rows, mark="3", keep_marks=True).tolist() == [list("111"), list("131")]
    assert masume.distance(rows, start="2", goal=3, cost="own,0=7") == 10
    assert masume.fall(rows).tolist() == [list("000"), list("032")]
    assert masume.keep(rows, of=3).tolist() == [list("000"), list("030")]
    assert masume.life(rows).tolist() == [list("000")] * 2
    assert masume.bomber(rows, 2).tolist() == [list("111")] * 2
    for form, text in [("text", "002\n030\n"), ("csv", "0,0,2\n0,3,0\n")]:
        masume.write_grid(rows, file := io.StringIO(), to=form)
        assert file.getvalue() == text


def test_digits_are_numbers_in_a_table_in_a_file_and_beside_a_larger_number():
    assert masume.fall("0,0,2\n0,3,0").tolist() == [[0, 0, 0], [0, 3, 2]]
    assert masume.read_grid(io.StringIO("002\n030")).tolist() == [[0, 0, 2], [0, 3, 0]]
    assert masume.keep(["001"], of=range(10), min_size=2).tolist() == [[0, 0, 10]]


def test_a_colour_names_its_number():
    assert masume.groups([[0xFF0000, 0x008000, 0xFF0000]], of="#ff0000").count == 2


@pytest.mark.parametrize("order", "CF")
def test_each_axis_has_its_own_edge(order):
    marks = np.array(CELLS == 1, order=order)
    padded = np.pad(np.pad(marks, ((0, 0), (2, 2)), "wrap"), ((1, 1), (0, 0)))
    expected = ndimage.correlate(padded.astype(int), np.ones((3, 5), int))[1:-1, 2:-2]
    assert_array_equal(masume.count(marks, radius=(1, 2), edge=("bounded", "wrap")), expected)


@pytest.mark.parametrize("edge", CYLINDERS)
def test_dask_takes_a_cylinder(edge):
    chunked = da.from_array(CELLS, (5, 8))
    assert_array_equal(masume.dask.count(chunked, edge=edge).compute(scheduler="sync"), masume.count(CELLS, edge=edge))
    for options in {"connect": 8}, {"inner": True}:
        labels = masume.dask.groups(chunked, edge=edge, **options).labels.compute(scheduler="sync")
        assert_array_equal(labels, masume.groups(CELLS, edge=edge, **options).labels)


def test_the_advice_for_a_longer_search_works():
    glider_and_block = "x = 1, y = 1\n2o$2o3$5bo$6bo$4b3o!"
    with pytest.raises(ValueError, match=r"steps= to Pattern\(grid\)\.cycle"):
        masume.life(glider_and_block, cycle=True)
    with pytest.raises(ValueError, match="no repeat in 100 generations"):
        masume.Pattern(glider_and_block).cycle(steps=100)
