"""Under default settings a result is right, or there is none."""

import io

import masume
import numpy as np
import pytest


def test_counts_labels_and_boxes_are_safe_in_arithmetic():
    full = np.ones((3, 3), bool)
    assert (100 * masume.count(full))[1, 1] == 900
    assert (masume.count(~full) - 1).min() == -1
    found = masume.groups(np.eye(2, dtype=bool))
    assert (found.labels - 1).min() == -1
    assert [found.table[side][0] - 1 for side in ("top", "left", "bottom", "right")] == [-1] * 4
    assert masume.count(full, radius=40_000, edge="wrap")[0, 0] == 80_001**2


@pytest.mark.parametrize("dtype", [np.uint8, np.int8, np.int16, np.uint64])
@pytest.mark.parametrize("options", [{}, {"radius": 2}, {"mark": 3}, {"sum": True}, {"kernel": [[1, 2, 3]]}])
def test_a_dtype_changes_only_the_type(dtype, options):
    grid = np.random.default_rng(0).integers(0, 4, (9, 70))
    np.testing.assert_array_equal(
        masume.count(grid, dtype=dtype, **options), masume.count(grid, **options).astype(dtype), strict=True
    )


def test_a_dtype_must_hold_the_counts():
    for options in [{"radius": 8}, {"sum": True}, {"kernel": [[-1]]}]:
        with pytest.raises(ValueError, match="does not fit in uint8"):
            masume.count([[300]], dtype=np.uint8, **options)
    for dtype in [bool, float, np.dtype(np.int32).newbyteorder()]:
        with pytest.raises(TypeError, match="integer type"):
            masume.count([[1]], dtype=dtype)


def test_a_tuple_may_be_a_place_and_a_list_is_values():
    grid = [[0, 1, 2]]
    with pytest.raises(TypeError, match="start_at"):
        masume.distance(grid, start=(0, 1))
    with pytest.raises(TypeError, match="goal_at"):
        masume.distance([grid, grid], start=0, goal=(1, 0, 2))
    assert masume.distance(grid, start=[0, 1]).tolist() == [[0, 0, 1]]


def test_a_maze_needs_its_walls_named():
    with pytest.raises(ValueError, match="wall="):
        masume.distance([[0, 1, 0]], start_at=(0, 0))
    assert masume.distance([[0, 1, 0]], start_at=(0, 0), wall=[]).tolist() == [[0, 1, 2]]


def test_own_costs_take_exceptions():
    assert masume.distance(["S23G"], start="S", goal="G", cost="own,G=0") == 5
    assert masume.distance([[1, -4, 3]], start=1, goal=3, cost="own,-4=10") == 13


def test_booleans_widen_where_both_values_form_groups():
    assert masume.keep(np.array([[1, 1, 0]], bool), of=[0, 1], top=1).tolist() == [[1, 1, 2]]


def test_a_value_that_no_cell_holds_gets_a_warning():
    for call in [lambda: masume.count([[1]], mark=2), lambda: masume.label([[1]], of=2)]:
        with pytest.warns(UserWarning, match="no cell is `2`"):
            call()


def test_a_path_s_extension_picks_the_form(tmp_path):
    masume.write_grid([[1, 20]], tmp_path / "a.NPY")
    assert np.load(tmp_path / "a.NPY").tolist() == [[1, 20]]
    masume.write_grid([[1, 20]], tmp_path / "a.xlsx", to="csv")
    with pytest.raises(ValueError, match="xlsx"):
        masume.write_grid([[3, 4]], tmp_path / "a.xlsx")
    assert (tmp_path / "a.xlsx").read_text() == "1,20\n"


def test_short_writes_lose_nothing():
    class Narrow(io.RawIOBase):
        taken = b""
        room = 100

        def write(self, data):
            part = data[: min(3, self.room - len(self.taken))]
            self.taken += part
            return len(part) or None

    masume.write_grid([[10, 20], [30, 40]], file := Narrow())
    assert file.taken == b"10 20\n30 40\n"
    with pytest.raises(BlockingIOError):
        masume.write_grid(np.ones((20, 20), int), Narrow())
