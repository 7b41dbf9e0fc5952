"""`repeat`"""

import copy
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from . import _core
from ._arguments import whole

State = TypeVar("State")


def repeat(step: Callable[[State], State], grid: State, times: int) -> State:
    """Apply your own `step` to `grid`, `times` times, and skip ahead once the grid repeats.

    `step` must return the next grid, and depend on nothing else. It may change the one that it is
    given, since that is a copy. A grid is an array, or anything else that `==` compares whole.

    >>> repeat(lambda row: np.roll(row, 1), np.array([1, 0, 0]), 10**18)
    array([0, 1, 0])
    """

    def checked(state: State) -> State:
        later = step(copy.deepcopy(state))
        if later is None:
            raise TypeError("step must return the next grid, and it returned None")
        # It may return a buffer that its next call writes to.
        return copy.deepcopy(later)

    times = whole("times", times)
    return _core.repeat(checked, _are_equal, grid, times) if times else copy.deepcopy(grid)


def _are_equal(a: Any, b: Any) -> bool:
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(_are_equal, a, b))
    return bool(np.array_equal(a, b) if hasattr(a, "__array__") or hasattr(b, "__array__") else a == b)
