"""`solve_many`"""

from collections.abc import Iterable
from functools import partial

import dask
import numpy as np

from .. import blocks
from .._cells import GridLike


def solve_many(
    boards: Iterable[GridLike],
    *,
    time: float | None = None,
    iterations: int | None = None,
    seed: int = 0,
    threads: int = 1,
) -> list[blocks.Solution]:
    """`masume.blocks.solve` for each board, as one task each on the current Dask scheduler.

    >>> [solution.score for solution in solve_many([["oo", ".x"], ["o.o"]], time=0.1)]
    [3, 1]
    """
    boards = list(boards)
    if any(map(_is_one_row, boards)):
        raise TypeError("solve_many takes several boards, and these are the rows of one; put it in a list")
    solve = dask.delayed(partial(blocks.solve, time=time, iterations=iterations, seed=seed, threads=threads))
    tasks = []
    for number, board in enumerate(boards):
        # A faulty board fails here, before any time is spent on the others.
        try:
            checked = blocks.solve(board, iterations=0).board
        except (TypeError, ValueError) as error:
            raise type(error)(f"board {number}: {error}") from None
        tasks.append(solve(checked))
    return list(dask.compute(*tasks))


def _is_one_row(board: GridLike) -> bool:
    if isinstance(board, np.ndarray):
        return board.ndim == 1 and board.dtype == "U1"
    return isinstance(board, str) and not any(map(str.isspace, board))
