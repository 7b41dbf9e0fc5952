"""Checks of the arguments that are not grids."""

import numbers
import operator
from collections.abc import Mapping
from typing import Any, Literal, TypeAlias

import numpy as np

Edge: TypeAlias = Literal["bounded", "wrap"]
#: One edge, or one for each axis.
Edges: TypeAlias = Edge | tuple[Edge, Edge] | tuple[Edge, Edge, Edge] | Literal["bounded,wrap", "wrap,bounded"]
Shape: TypeAlias = Literal["square", "diamond", "cross", "disc"]
Radius: TypeAlias = int | tuple[int, int] | tuple[int, int, int]
Neighbours: TypeAlias = Literal[4, 8, 6, 18, 26]


def whole(name: str, value: Any, least: int = 0, most: int = 2**64 - 1) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {value!r}") from None
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {number}")
    return number


def word(given: Any) -> str:
    """The name of a choice. A string stays as it is, since `str` of an enum's member is not its value."""
    if isinstance(given, str):
        return given
    return f"{float(given):g}" if isinstance(given, numbers.Real) else str(given)


def real(name: str, value: Any) -> float:
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    return float(value)


def radii(radius: Any) -> list[int]:
    """One radius, or one for each axis."""
    if type(radius) is int and 0 <= radius < 2**31:
        return [radius]
    if np.shape(radius) not in ((), (2,), (3,)):
        raise ValueError(f"radius must be an integer, or two for rows and columns, or three, not {radius!r}")
    return [whole("radius", each, 0, 2**31 - 1) for each in (radius if np.ndim(radius) else [radius])]


def asks_for_three_axes(options: Mapping[str, Any]) -> bool:
    """Whether one of an operation's keywords suits only a volume."""
    for name in ("radius", "edge", "spacing", "start_at", "goal_at"):
        given = options.get(name)
        if np.asarray(given.split(",") if isinstance(given, str) else given, object).shape[-1:] == (3,):
            return True
    return word(options.get("connect")) in ("6", "18", "26") or np.ndim(options.get("kernel", ())) == 3


def thread_count(threads: int | None) -> int:
    """0 stands for all cores, which are counted only if the work is large."""
    if type(threads) is int and 1 <= threads <= 1024:
        return threads
    return 0 if threads is None else whole("threads", threads, 1, 1024)


def points(name: str, given: Any) -> list[list[float]]:
    """Each point, as its x and y."""
    array = np.asarray(given, object)
    if array.size and (array.ndim not in (1, 2) or array.shape[-1] != 2):
        raise ValueError(f"{name} must be an x and a y, or a list of those, not {given!r}")
    return [[real(name, number) for number in point] for point in array.reshape(-1, 2)]


def places(name: str, given: Any) -> list[list[int]]:
    """Each place, as its index along each axis."""
    if isinstance(given, tuple) and any(isinstance(part, np.ndarray) and part.ndim for part in given):
        raise TypeError(
            f"{name} could be places, or their rows and then their columns; pass np.argwhere(mask), or a list"
        )
    array = np.asarray(given, object)
    if array.size and (array.ndim not in (1, 2) or array.shape[-1] not in (2, 3)):
        raise ValueError(
            f"{name} must be a row and a column, or in a volume a layer too, or a list of those, not {given!r}"
        )
    return [[whole(name, index, -(2**63)) for index in place] for place in np.atleast_2d(array) if array.size]
