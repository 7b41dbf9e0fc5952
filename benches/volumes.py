"""Times Python calls on volumes, each side allocating its result. Start it with benches/run."""

from collections.abc import Callable
from functools import partial
from typing import Literal

import cc3d
import edt
import fill_voids
import masume
import numpy as np
from racing import Array, print_heading, race, race_each, timer
from samples import volumes
from scipy import ndimage

#: Fewer than usual, since some peers take seconds.
ROUNDS = 3


def compare(
    job: str,
    ours: Callable[[], Array],
    peers: dict[str, Callable[[], Array]],
    agree: Callable[[Array, Array], bool] = np.array_equal,
) -> float:
    expected = ours()
    for name, peer in peers.items():
        assert agree(expected, peer()), f"{name} differs on {job}"
    return race(job, 1, timer(ours), {name: timer(peer) for name, peer in peers.items()}, ROUNDS)


def is_renaming(a: Array, b: Array) -> bool:
    renaming = np.zeros(int(a.max()) + 1, b.dtype)
    renaming[a] = b
    return np.array_equal(renaming[a], b) and a.max() == b.max()


def labels(connect: Literal[6, 26], job: str, volume: Array) -> float:
    def ours() -> Array:
        return masume.label(volume, together=False, connect=connect, threads=1)[0]

    peer = partial(cc3d.connected_components, connectivity=connect, binary_image=volume.dtype == np.bool_)
    return compare(job, ours, {"cc3d": partial(peer, volume, out_dtype=np.uint32)}, is_renaming)


def drop_small(job: str, volume: Array) -> float:
    def by_scipy() -> Array:
        found = ndimage.label(volume)[0]
        return np.asarray(volume & (np.bincount(found.ravel()) >= 50)[found])

    is_mask = volume.dtype == np.bool_
    peers: dict[str, Callable[[], Array]] = {
        "cc3d": partial(cc3d.dust, volume, 50, connectivity=6, binary_image=is_mask)
    }
    # SciPy joins cells of different values.
    if is_mask:
        peers["SciPy"] = by_scipy
    return compare(job, partial(masume.keep, volume, min_size=50, threads=1), peers)


def fill_holes(job: str, volume: Array) -> float:
    def by_cc3d() -> Array:
        gaps = np.pad(volume == 0, 1, constant_values=True)
        found = cc3d.connected_components(gaps, connectivity=6, binary_image=True)
        return np.asarray(found[1:-1, 1:-1, 1:-1] != found[0, 0, 0])

    def ours() -> Array:
        """The peers give a mask, whatever the values."""
        return masume.keep(volume.astype(np.bool_, copy=False), fill_holes=True, threads=1)

    def agree(filled: Array, theirs: Array) -> bool:
        """In noise, fill-voids differs from SciPy in a few cells."""
        return bool(np.count_nonzero(filled != theirs) < volume.size / 100_000)

    assert np.array_equal(ours(), by_cc3d())
    peers: dict[str, Callable[[], Array]] = {
        "fill-voids": partial(fill_voids.fill, volume),
        "cc3d": by_cc3d,
        "SciPy": partial(ndimage.binary_fill_holes, volume),
    }
    return compare(job, ours, peers, agree)


def straight_lines(job: str, volume: Array) -> float:
    """`edt` measures to the nearest cell of another value, which in a mask is the nearest 0."""
    distance = partial(masume.distance, volume, metric="euclidean", dtype=np.float32, threads=1)
    ours = partial(distance, start=0) if volume.dtype == np.bool_ else partial(distance, inside=True)
    return compare(job, ours, {"edt": partial(edt.edt, volume, parallel=1)}, np.allclose)


def count(radius: int, job: str, volume: Array) -> float:
    side = 2 * radius + 1

    def means() -> Array:
        marks = volume.astype(np.bool_, copy=False)
        return np.asarray(ndimage.uniform_filter(marks, side, np.float32, "constant"))

    def agree(counts: Array, means: Array) -> bool:
        return np.array_equal(counts, np.rint(means * side**3))

    narrowest = np.min_scalar_type(side**3)
    return compare(
        job, partial(masume.count, volume, radius=radius, dtype=narrowest, threads=1), {"SciPy": means}, agree
    )


def main() -> None:
    samples = volumes()
    print_heading()
    race_each("labels, 6-connected", 2, partial(labels, 6), samples)
    race_each("labels, 26-connected", 2, partial(labels, 26), samples)
    race_each("drop small groups", 3, drop_small, samples)
    race_each("fill holes", 3, fill_holes, samples)
    race_each("straight lines", 3, straight_lines, samples)
    race_each("3³ count", 5, partial(count, 1), samples)
    race_each("11³ count", 5, partial(count, 5), samples)


if __name__ == "__main__":
    main()
