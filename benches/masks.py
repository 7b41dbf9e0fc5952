"""Times Python calls on real masks, each side allocating its result. Start it with benches/run."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Literal

import cc3d
import cv2
import masume
import numpy as np
from racing import SIDE, Array, print_heading, race, timer
from samples import masks
from scipy import ndimage
from skimage import morphology


def compare(job: str, target: float, ours: Callable[[], Array], peers: Mapping[str, Any]) -> None:
    for peer in peers.values():
        np.testing.assert_array_equal(ours(), peer())
    race(job, target, timer(ours), {name: timer(peer) for name, peer in peers.items()})


def compare_labels(name: str, mask: Array, connect: Literal[4, 8]) -> None:
    ours = partial(masume.label, mask, connect=connect, threads=1)
    np.testing.assert_array_equal(ours()[0], ndimage.label(mask, np.ones((3, 3)) if connect == 8 else None)[0])
    peers = {
        "OpenCV": timer(partial(cv2.connectedComponents, mask.view(np.uint8), connectivity=connect)),
        "cc3d": timer(partial(cc3d.connected_components, mask, connectivity=connect, binary_image=True)),
    }
    race(f"`label`, {name}, {connect}-connected", 1.5, timer(ours), peers, rounds=9)


def compare_filters(name: str, mask: Array) -> None:
    def by_size(wanted: Callable[[Array], Array], label: Callable[[Array], Array]) -> Array:
        labels = label(mask)
        sizes = np.bincount(labels.ravel())
        sizes[0] = 0
        return np.asarray(wanted(sizes)[labels])

    def with_scipy(mask: Array) -> Array:
        return np.asarray(ndimage.label(mask)[0])

    def holes_by_cc3d() -> Array:
        labels = cc3d.connected_components(np.pad(~mask, 1, constant_values=True), connectivity=4, binary_image=True)
        return np.asarray(labels[1:-1, 1:-1] != labels[0, 0])

    keep = partial(masume.keep, mask, threads=1)
    small = {
        "SciPy": partial(by_size, lambda sizes: sizes >= 50, with_scipy),
        "scikit-image": partial(morphology.remove_small_objects, mask, max_size=49),
        "cc3d": partial(cc3d.dust, mask, 50, connectivity=4, binary_image=True),
    }
    compare(f"drop small groups, {name}", 3, partial(keep, min_size=50), small)
    largest = {
        "SciPy": partial(by_size, lambda sizes: np.arange(len(sizes)) == sizes.argmax(), with_scipy),
        "cc3d": partial(cc3d.largest_k, mask, 1, connectivity=4, binary_image=True),
    }
    # Of several as large, the peers may keep another.
    assert all(np.count_nonzero(peer()) == np.count_nonzero(keep(top=1)) for peer in largest.values())
    timers = {name: timer(peer) for name, peer in largest.items()}
    race(f"keep the largest, {name}", 3, timer(partial(keep, top=1)), timers)
    holes = {"SciPy": partial(ndimage.binary_fill_holes, mask), "cc3d": holes_by_cc3d}
    compare(f"fill holes, {name}", 3, partial(keep, fill_holes=True), holes)


def main() -> None:
    cv2.setNumThreads(1)
    real = masks()
    print_heading()
    for name, mask in real.items():
        compare_labels(name, mask, 4)
        compare_labels(name, mask, 8)
    for name, mask in real.items():
        compare_filters(name, mask)
    fill = min(timer(partial(np.full, (SIDE, SIDE), 1, np.int32))() for _ in range(9))
    print(f"\nFilling a new array of labels takes {1000 * fill:.1f} ms.")


if __name__ == "__main__":
    main()
