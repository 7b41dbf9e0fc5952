"""Checks of the arguments that are not grids."""

import operator
import os
from typing import Any, Literal, TypeAlias

Edge: TypeAlias = Literal["bounded", "wrap"]
Shape: TypeAlias = Literal["square", "diamond", "cross"]


def whole(name: str, value: Any, least: int = 0, most: int = 2**64 - 1) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {value!r}") from None
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {number}")
    return number


def thread_count(threads: int | None) -> int:
    if threads is not None:
        return whole("threads", threads, 1, 1024)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def joins_corners(connect: int) -> bool:
    if connect not in (4, 8):
        raise ValueError(f"connect must be 4 or 8, not {connect!r}")
    return connect == 8
