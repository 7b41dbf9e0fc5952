"""Groups by value, their measures and totals, kernels, and lines."""

import masume
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

RANDOM = np.random.default_rng(0)
LABELS = RANDOM.choice([0, 0, -7, 3, 900], (23, 70))


def test_a_grid_of_labels_matches_scipy():
    values = RANDOM.random(LABELS.shape)
    columns = masume.groups(LABELS, by_value=True, values=values, measure="mass").columns
    index = [-7, 3, 900]
    assert columns["value"].tolist() == index
    assert columns["patches"].tolist() == [ndimage.label(value == LABELS)[1] for value in index]
    assert_allclose(columns["mean"], ndimage.mean(values, LABELS, index))
    assert_allclose(np.c_[columns["mass_row"], columns["mass_col"]], ndimage.center_of_mass(values, LABELS, index))
    assert masume.label(LABELS, by_value=True)[1] == 3


def test_every_column_has_the_name_that_a_total_takes():
    options = {"by_value": True, "values": LABELS % 5 + 1, "measure": "centroid,axes,crofton,mass"}
    columns = masume.groups(LABELS, **options).columns
    assert {"label", "largest", "centroid_col", "orientation", "crofton", "mass_row", "max"} <= columns.keys()
    for name, column in columns.items():
        total = masume.groups(LABELS, total=f"{name}*size", **options)
        assert total == pytest.approx(column @ columns["size"])
        assert isinstance(total, float) == (column.dtype.kind == "f")
    assert masume.groups(["ab"]).columns["character"].tolist() == ["a", "b"]


def test_a_table_without_groups_keeps_its_types():
    options = {"by_value": True, "values": [[1]], "measure": "centroid,wraps,axes,crofton,mass"}
    assert masume.groups([[0]], **options).table.dtype == masume.groups([[1]], **options).table.dtype


def test_shapes_with_known_axes():
    bar = masume.groups(np.ones((1, 5), bool), measure="axes").table[0]
    assert_allclose(bar[["major", "minor", "eccentricity", "orientation"]].tolist(), [4 * 2**0.5, 0, 1, np.pi / 2])
    assert masume.groups(np.eye(4, dtype=int), by_value=True, measure="axes").table["orientation"] == np.pi / 4


def test_a_single_value_fills_as_in_scipy():
    mask = RANDOM.random((40, 70)) < 0.6
    assert_array_equal(masume.keep(5 * mask, by_value=True, fill_holes=True), 5 * ndimage.binary_fill_holes(mask))


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(("edge", "mode"), [("bounded", "constant"), ("wrap", "wrap")])
def test_kernels_match_scipy(order, edge, mode):
    grid, kernel = LABELS.copy(order), RANDOM.integers(-9, 10, (3, 5))
    for options, terms in [({}, grid != 0), ({"mark": 3}, grid == 3), ({"sum": True}, grid)]:
        expected = ndimage.correlate(terms.astype(np.int64), kernel, mode=mode)
        assert_array_equal(masume.count(grid, kernel=kernel, edge=edge, **options), expected, strict=True)


def test_a_kernel_skips_masked_cells_and_takes_whole_floats():
    grid = np.ma.array([[1, 2, 4]], mask=[[0, 1, 0]])
    assert masume.count(grid, kernel=np.ones((1, 5)), sum=True).tolist() == [[5, None, 5]]


@pytest.mark.parametrize(
    ("operation", "options", "words"),
    [
        (masume.count, {"kernel": [[1, 1]]}, "odd sides"),
        (masume.count, {"mean": True, "keep_marks": True}, "no keep_marks"),
        (masume.count, {"kernel": [[1]], "radius": 1}, "no radius"),
        (masume.count, {"kernel": [[1]], "keep_marks": True}, "no keep_marks"),
        (masume.groups, {"measure": "mass"}, "values="),
        (masume.groups, {"measure": "girth"}, "measure must be"),
        (masume.groups, {"total": "area"}, "no column"),
        (masume.fall, {"lines": True}, "clear="),
    ],
)
def test_refusals(operation, options, words):
    with pytest.raises(ValueError, match=words):
        operation(LABELS, **options)


def test_lines_vanish_and_other_groups_stay():
    assert masume.fall([[1, 0, 0], [1, 1, 0], [2, 2, 2]], clear=3, lines=True).tolist() == [
        [0] * 3,
        [1, 0, 0],
        [1, 1, 0],
    ]
