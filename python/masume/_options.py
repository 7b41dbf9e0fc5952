"""Keywords, as the library's options take them. The library declares the options and their names."""

from collections.abc import Iterable, Mapping
from typing import Any, Protocol

from . import _core
from ._arguments import places, radii, real, whole, word

_DECLARED = _core.options()


class _Cells(Protocol):
    def listed(self, name: str, values: Any) -> list[int]: ...
    def spelled(self, text: str) -> Any: ...
    def single(self, name: str, value: Any) -> int: ...


def converted(operation: str, options: Mapping[str, Any], cells: _Cells | None = None) -> dict[str, Any]:
    """Each option as a truth value, a list of numbers or a list of words. `None` stands for the default."""
    declared = _DECLARED[operation]
    result = {}
    for name, given in options.items():
        if name not in declared:
            raise TypeError(f"unexpected keyword argument {name!r}")
        takes, least = declared[name]
        if given is not None:
            result[name] = bool(given) if takes == "switch" else _convert(name, given, takes, least, cells)
    return result


def _convert(name: str, given: Any, takes: str, least: int, cells: _Cells | None) -> Any:
    match takes:
        case "choice":
            return [word(given)]
        case "choices":
            words = given if isinstance(given, Iterable) and not isinstance(given, str) else word(given).split(",")
            return [word(each).strip() for each in words]
        case "number":
            return [whole(name, given, least)]
        case "radii":
            return radii(given)
        case "sizes":
            return [real(name, size) for size in (given if isinstance(given, Iterable) else [given])]
        case "costs" if cells and isinstance(given, Mapping):
            return False, _costs(name, cells, list(given), list(given.values()))
        case "costs" if cells and isinstance(given, str):
            own, pairs = _core.split_costs(given)
            return own, _costs(name, cells, [cells.spelled(text) for text, _ in pairs], [cost for _, cost in pairs])
        case "places":
            return places(name, given)
        case "value" if cells:
            return [cells.single(name, given)]
        case "values" if cells:
            return cells.listed(name, given)
    if not isinstance(given, str):
        raise TypeError(f"{name} must be a string, not {given!r}")
    return [given]


def _costs(name: str, cells: _Cells, values: list[Any], costs: list[Any]) -> list[tuple[int, float]]:
    if not set(map(type, costs)) <= {int, float}:
        costs = [real(name, cost) for cost in costs]
    return list(zip(cells.listed(name, values), costs, strict=True))
