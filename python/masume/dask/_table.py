"""The table's rows for whole groups, from the rows of their parts."""

import math
from dataclasses import dataclass

import numpy as np

from .. import _core
from .._cells import Array, Cells
from ._seams import Seams

#: The columns of the centre of mass. A flat grid has the last two.
_MASS = ["mass_layer", "mass_row", "mass_col"]
#: The columns of the measure `axes`. A volume has the first two.
_ELLIPSE = ["major", "minor", "eccentricity", "orientation"]


def box_names(axes: int) -> list[tuple[str, str]]:
    """For each axis, the columns of a group's first and last place."""
    return [("front", "back"), ("top", "bottom"), ("left", "right")][-axes:]


def with_wide_boxes(table: Array) -> Array:
    """A chunk's table, with room for the places of a grid whose side reaches 2^31."""
    boxes = {name for names in box_names(3) for name in names}
    return table.astype([(name, np.int64 if name in boxes else table.dtype[name]) for name in table.dtype.names or ()])


def moved(table: Array, corner: tuple[int, ...]) -> Array:
    """A chunk's table, with places in the whole grid."""
    table = table.copy()
    for (first, last), by in zip(box_names(len(corner)), corner, strict=True):
        table[first] += by
        table[last] += by
    if _has(table, "centroid"):
        sizes = table["size"][:, np.newaxis]
        table["centroid"] = (_place_sums(table) + sizes * np.array(corner, np.float64)) / sizes
    for name, by in zip(_MASS[-len(corner) :], corner, strict=True):
        if _has(table, name):
            table[name] += by
    return table


@dataclass(frozen=True)
class Parts:
    """A chunk's listed parts: their rows, and what else is needed to merge those."""

    table: Array
    #: Sums over each part's cells, by name.
    sums: dict[str, Array]
    #: Three rows: two parts that meet by corners inside the chunk, and how often they do.
    corners: Array

    @staticmethod
    def of(table: Array, labels: Array, listed: Array, values: Array | None, corner: tuple[int, ...]) -> "Parts":
        """`table` and `labels` are the whole chunk's, and `listed` has the labels to take."""
        sums: dict[str, Array] = {}
        corners = np.empty((3, 0), np.int64)
        if values is not None or _has(table, "major") or _has(table, "crofton"):
            index = np.full(len(table) + 1, -1, np.min_scalar_type(-len(listed) - 1))
            index[listed] = np.arange(len(listed))
            parts = index[labels]
            if values is not None:
                sums |= _value_sums(parts, len(listed), values, corner, _has(table, "mass_row"))
            if _has(table, "major"):
                sums["moments"] = _moments(parts, corner)
            if _has(table, "crofton"):
                corners = _corners(parts, len(listed))
        return Parts(moved(table[listed - 1], corner), sums, corners)


def stacked(tables: list[Array]) -> Array:
    # Left to itself, NumPy would drop the padding from the type of a row.
    return np.concatenate(tables, dtype=tables[0].dtype)


def merged(chunks: list[Parts], group: Array, leaders: Array, seams: Seams, spacing: tuple[float, ...]) -> Array:
    """A row for each group, given each part's `group`. What is not merged comes from its leader."""
    parts = stacked([chunk.table for chunk in chunks])
    table = parts[leaders]
    order = np.argsort(group, kind="stable")
    starts = np.searchsorted(group[order], np.arange(len(table)))

    def total(column: Array, operation: np.ufunc = np.add) -> Array:
        return np.asarray(operation.reduceat(column[order], starts))

    axes = len(spacing)

    def pairs_within(slant: int) -> Array:
        """A row for each axis, with how often each group meets itself across the seams that cut it."""
        pairs = np.zeros((axes, len(table)), np.int64)
        for contacts in seams.contacts([slant]):
            near, far = group[contacts.parts]
            np.add.at(pairs[contacts.axis], near[near == far], 1)
        return pairs

    sums = {name: total(np.concatenate([chunk.sums[name] for chunk in chunks])) for name in chunks[0].sums}
    faces = pairs_within(1)
    sides = faces.sum(axis=0)
    boundary = "perimeter" if axes == 2 else "surface"
    table[boundary] = total(parts[boundary]) - 2 * sides
    table["size"] = total(parts["size"])
    for first, last in box_names(axes):
        table[first] = total(parts[first], np.minimum)
        table[last] = total(parts[last], np.maximum)
    if _has(table, "centroid"):
        table["centroid"] = total(_place_sums(parts)) / table["size"][:, np.newaxis]
    if _has(table, "outline"):
        cell = math.prod(spacing)
        table["area" if axes == 2 else "volume"] = table["size"] * cell
        table["outline"] = total(parts["outline"]) - 2 * (cell / np.array(spacing)) @ faces
    if _has(table, "major"):
        ellipses = np.reshape(
            _core.ellipses(sums["moments"].tolist(), axes == 3, (1, *spacing)[-3:]), (-1, len(_ELLIPSE))
        )
        for name, column in zip(_ELLIPSE, ellipses.T, strict=True):
            if _has(table, name):
                table[name] = column
    if _has(table, "crofton"):
        corners = pairs_within(2).sum(axis=0)
        for chunk, span in zip(chunks, seams.spans, strict=True):
            near, far = group[span][chunk.corners[:2]]
            np.add.at(corners, near[near == far], chunk.corners[2, near == far])
        # A line that goes from one part into another of the same group does not leave the group.
        table["crofton"] = total(parts["crofton"]) - np.multiply(
            list(map(_core.crofton_length, sides, corners)), spacing[-1]
        )
    if _has(table, "sum"):
        table["min"] = total(parts["min"], np.fmin)
        table["max"] = total(parts["max"], np.fmax)
        with np.errstate(divide="ignore", invalid="ignore"):
            # Python's integers cannot overflow.
            _set_sums(table, total(parts["sum"].astype(object if parts["sum"].dtype.kind == "i" else float)), sums)
    if _has(table, "std"):
        # A part adds its own spread, and that of its mean about the group's.
        squares = parts["valid"] * (parts["std"] ** 2 + (parts["mean"] - table["mean"][group]) ** 2)
        table["valid"] = total(parts["valid"])
        with np.errstate(invalid="ignore"):
            table["std"] = np.sqrt(total(np.where(parts["valid"] > 0, squares, 0)) / table["valid"])
    return table


def set_wraps(table: Array, goes_round: Array) -> None:
    """Fills the columns of the measure `wraps`, from whether each group goes round each axis."""
    table["wraps"] = np.array(["none", "vertical", "horizontal", "both"])[goes_round[:, -2:] @ [1, 2]]
    if _has(table, "wraps_layers"):
        table["wraps_layers"] = goes_round[:, 0]


def _has(table: Array, name: str) -> bool:
    return name in (table.dtype.names or ())


def _place_sums(table: Array) -> Array:
    """They are whole numbers, so rounding undoes the error of the centroid's division."""
    return np.asarray(np.rint(table["centroid"] * table["size"][:, np.newaxis]))


def _value_sums(parts: Array, count: int, values: Array, corner: tuple[int, ...], weigh: bool) -> dict[str, Array]:
    counted = (parts >= 0) & ~np.isnan(values)
    owners = parts[counted]
    sums = {"values": np.bincount(owners, minlength=count)}
    if weigh:
        weights = values[counted].astype(np.float64)
        for name, line, by in zip(_MASS[-parts.ndim :], np.nonzero(counted), corner, strict=True):
            sums[name] = np.bincount(owners, weights * (line + by), count)
    return sums


def _moments(parts: Array, corner: tuple[int, ...]) -> Array:
    """A row of Python's integers for each part, since they may pass 64 bits and must add up exactly."""
    moments = _core.moments(Cells(parts + 1).bits(), (0, *corner)[-3:])
    return np.array(moments, object).reshape(-1, 13)


def _corners(parts: Array, count: int) -> Array:
    near = np.stack([parts[:-1, :-1], parts[:-1, 1:]])
    far = np.stack([parts[1:, 1:], parts[1:, :-1]])
    meet = (near != far) & (near >= 0) & (far >= 0)
    pairs, times = np.unique(near[meet].astype(np.int64) * count + far[meet], return_counts=True)
    return np.stack([*np.divmod(pairs, max(count, 1)), times])


def _set_sums(table: Array, totals: Array, sums: dict[str, Array]) -> None:
    try:
        table["sum"] = totals
    except OverflowError:
        raise ValueError("a group's sum is past 64 bits; pass the values as floats") from None
    table["mean"] = table["sum"] / sums["values"]
    for name in _MASS:
        if name in sums:
            table[name] = sums[name] / table["sum"]
