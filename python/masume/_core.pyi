from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from ._text import Loaded, Text

__all__ = [
    "DEFAULT_MAX_CELLS",
    "VERSION",
    "Fall",
    "Pattern",
    "bomber",
    "count",
    "draw",
    "generate",
    "groups",
    "has_bounds",
    "read",
    "score",
    "solve",
    "write",
]

_Bytes: TypeAlias = NDArray[np.uint8]
_Bits: TypeAlias = tuple[NDArray[Any], str]

DEFAULT_MAX_CELLS: int
VERSION: str

def read(text: Text, alphabet: str, framed: bool) -> list[Loaded]: ...
def write(cells: _Bits, to: str, sink: Callable[[bytes], None]) -> None: ...
def count(marks: _Bytes, radius: int, shape: str, no_self: bool, edge: str, threads: int) -> NDArray[Any]: ...
def bomber(bombs: _Bytes, seconds: int, reach: int, edge: str) -> _Bytes: ...
def groups(
    cells: _Bits, of: list[int] | None, together: bool, corners: bool, edge: str, threads: int
) -> tuple[NDArray[np.uint32], NDArray[np.uint64]]: ...
def has_bounds(rule: str) -> bool: ...

@final
class Fall:
    def __new__(cls, toward: Sequence[str], empty: list[int] | None, fixed: list[int] | None) -> Fall: ...
    def repeat(self, cells: _Bits, times: int, threads: int) -> NDArray[Any]: ...
    def cycle(self, cells: _Bits, threads: int) -> tuple[int, int]: ...

@final
class Pattern:
    @staticmethod
    def of(cells: _Bits, mark: int | None, rule: str | None, edge: str | None, max_cells: int) -> Pattern: ...
    @staticmethod
    def read(text: Text, mark: str | None, rule: str | None, edge: str | None) -> Pattern: ...
    @property
    def is_text(self) -> bool: ...
    @property
    def states(self) -> tuple[int, int]: ...
    @property
    def notes(self) -> list[str]: ...
    def after(self, steps: int, threads: int) -> tuple[_Bytes, bool]: ...
    def cycle(self, threads: int) -> tuple[int, int]: ...

def generate(seed: int, rows: int, cols: int) -> _Bytes: ...
def score(board: _Bytes, answer: bytes) -> tuple[int, int, int, int]: ...
def solve(
    board: _Bytes, start: bytes | None, seconds: float, iterations: int | None, seed: int, threads: int
) -> tuple[_Bytes, bool, list[tuple[float, int]]]: ...
def draw(board: _Bytes, answer: bytes, as_page: bool) -> bytes: ...
