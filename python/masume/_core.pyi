from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, final

import numpy as np
from numpy.typing import NDArray

from ._cells import GridLike
from ._text import Loaded, Text

__all__ = [
    "DEFAULT_MAX_CELLS",
    "DEFAULT_MAX_MEMORY",
    "NO_CELL",
    "VERSION",
    "Pattern",
    "bomber",
    "check_flat",
    "count",
    "crofton_length",
    "distance",
    "draw",
    "ellipses",
    "fall",
    "fall_cycle",
    "generate",
    "groups",
    "integers",
    "is_plain",
    "keep",
    "label",
    "lower_to_sites",
    "moments",
    "note_on_colours",
    "options",
    "read",
    "repeat",
    "score",
    "solve",
    "split_costs",
    "total",
    "warn",
    "write",
]

_T = TypeVar("_T")
_Rectangle: TypeAlias = tuple[int, int, int, int]
_Bytes: TypeAlias = NDArray[np.uint8]
_Bits: TypeAlias = tuple[NDArray[Any], str, _Bytes | None, float | None]
#: Those, or a grid that `is_plain`.
_Cells: TypeAlias = _Bits | GridLike
_Keywords: TypeAlias = Mapping[str, Any]
_Wanted: TypeAlias = tuple[list[str], _Bits | None]
_Folder: TypeAlias = str | PathLike[str] | None

DEFAULT_MAX_CELLS: int
DEFAULT_MAX_MEMORY: int
NO_CELL: int
VERSION: str

def read(text: Text, alphabet: str, framed: bool, operation: str) -> list[Loaded]: ...
def write(
    cells: _Bits, to: str | None, destination: str | Callable[[bytes], None], like: Text | None, fill: float | None
) -> None: ...
def options() -> dict[str, dict[str, tuple[str, int]]]: ...
def is_plain(operation: str, grid: object, keywords: _Keywords) -> bool: ...
def split_costs(text: str) -> tuple[bool, list[tuple[str, float]]]: ...
def integers(cells: _Bits) -> NDArray[Any]: ...
def check_flat(shape: tuple[int, ...], operation: str) -> None: ...
def note_on_colours(shape: tuple[int, ...]) -> str | None: ...
def warn(notes: list[str]) -> None: ...
def count(
    cells: _Cells,
    keywords: _Keywords,
    kernel: _Bits | None,
    transposed: bool,
    dtype: np.dtype[Any] | None,
    threads: int,
) -> NDArray[Any]: ...
def bomber(bombs: _Bytes, seconds: int, reach: int, edge: str) -> _Bytes: ...
def groups(
    cells: _Cells, keywords: _Keywords, wanted: _Wanted, threads: int
) -> tuple[NDArray[np.int32], NDArray[np.uint64], list[tuple[str, NDArray[Any]]]]: ...
def total(cells: _Bits, keywords: _Keywords, wanted: _Wanted, product: str, threads: int) -> int | float: ...
def label(
    cells: _Cells, keywords: _Keywords, out: NDArray[np.uint32] | None, threads: int
) -> tuple[NDArray[np.int32], int]: ...
def keep(cells: _Bits, keywords: _Keywords, threads: int) -> NDArray[Any]: ...
def moments(cells: _Bits, corner: tuple[int, ...]) -> list[list[int]]: ...
def ellipses(moments: list[list[int]], is_volume: bool, sides: Sequence[float]) -> list[list[float]]: ...
def crofton_length(straight: int, diagonal: int) -> float: ...
def distance(
    cells: _Cells,
    keywords: _Keywords,
    costs: _Bits | None,
    question: str,
    single_precision: bool,
    threads: int,
) -> NDArray[Any] | float: ...
def lower_to_sites(distances: NDArray[np.float64], spacing: Sequence[float], sites: NDArray[np.float64]) -> None: ...
def fall(cells: _Bits, keywords: _Keywords, times: int, threads: int) -> tuple[NDArray[Any], int]: ...
def fall_cycle(cells: _Bits, keywords: _Keywords, threads: int) -> tuple[int, int]: ...
def repeat(step: Callable[[_T], _T], are_equal: Callable[[_T, _T], bool], grid: _T, times: int) -> _T: ...

@final
class Pattern:
    @staticmethod
    def of(cells: _Bits, keywords: _Keywords, rules: _Folder, max_cells: int) -> Pattern: ...
    @staticmethod
    def read(text: Text, keywords: _Keywords, rules: _Folder, mark: str | None, fixed: list[str]) -> Pattern: ...
    @staticmethod
    def rule_file(rule: str) -> Path | None: ...
    def facts(self) -> tuple[str, int, int, int, bool]: ...
    def population(self) -> str: ...
    def extent(self) -> _Rectangle | None: ...
    def after(self, steps: int, threads: int) -> Pattern: ...
    def cycle(self, most: int | None, threads: int) -> tuple[int, int, int, int]: ...
    def grid(self) -> tuple[NDArray[Any], bool, bool]: ...
    def states(self, area: _Rectangle | None) -> _Bytes: ...
    def text(self, to: str, position: bool) -> str: ...

def generate(seed: int, rows: int, cols: int) -> _Bytes: ...
def score(board: _Bytes, answer: bytes) -> tuple[int, int, int, int]: ...
def solve(
    board: _Bytes, start: bytes | None, seconds: float, iterations: int | None, seed: int, threads: int
) -> tuple[_Bytes, bool, list[tuple[float, int]]]: ...
def draw(board: _Bytes, answer: bytes, as_page: bool) -> bytes: ...
