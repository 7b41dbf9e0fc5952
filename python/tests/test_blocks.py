import html
import pickle

import masume
import pytest
from masume import blocks
from numpy.testing import assert_array_equal


def test_a_solution_has_the_score_of_its_fall():
    board = blocks.generate(3, size=12)
    solution = blocks.solve(board, iterations=20_000)
    landed = masume.fall(solution.answer)
    parts = tuple(masume.groups(landed, of=colour).largest for colour in "ox")
    assert (solution.score.o, solution.score.x) == parts
    assert solution.score == sum(parts) == solution.history[-1][1] > blocks.score(board, board)
    assert blocks.score(board, str(solution)) == blocks.score(board, solution) == solution.score
    assert_array_equal(blocks.solve(board, iterations=20_000).answer, solution.answer)


def test_a_solution_survives_pickling_and_draws_itself():
    solution = pickle.loads(pickle.dumps(blocks.solve("OO\n.X\n", time=0.1)))
    assert (solution.score, solution.score.blocks) == (3, 3)
    assert solution._repr_png_().startswith(b"\x89PNG")
    page = html.unescape(solution._repr_html_().split('srcdoc="')[1].removesuffix('"></iframe>'))
    assert page.startswith("<!doctype html>") and '["Score","3"]' in page


def test_a_low_board_is_proved_and_a_contest_board_is_not():
    assert blocks.solve(blocks.generate(1, size=(8, 40))).optimal
    assert not blocks.solve(blocks.generate(1), iterations=1000).optimal


def test_a_start_is_kept_or_beaten_and_must_be_legal():
    board = blocks.generate(2)
    good = blocks.solve(board, iterations=100_000)
    for start in good, str(good), good.answer:
        assert blocks.solve(board, iterations=100, start=start).score >= good.score
    with pytest.raises(ValueError, match="a changed block"):
        blocks.solve(["oo", ".x"], start=["ox", ".x"])
