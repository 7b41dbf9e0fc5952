"""Times Python calls on real masks and mazes, each side allocating its result. Start it with benches/run."""

import ctypes
import sys
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Literal

import cc3d
import cv2
import masume
import numpy as np
from racing import SIDE, Array, print_heading, race, soup, timer
from scipy import ndimage, sparse
from skimage import data, morphology

QUEUE_SEARCH = ctypes.CDLL(sys.argv[1])
RANDOM = np.random.default_rng(0)


def enlarged(image: Array) -> Array:
    return cv2.resize(image, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)


def masks() -> dict[str, Array]:
    """The photograph and the page are scikit-image's."""
    page = cv2.adaptiveThreshold(data.page(), 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 35, 10)
    found = {
        "blobs": cv2.GaussianBlur(RANDOM.standard_normal((SIDE, SIDE), np.float32), (0, 0), 12) > 0,
        "photograph": enlarged(data.camera()) > 127,
        "text": np.tile(page > 0, (SIDE // len(page) + 1, SIDE // len(page.T) + 1))[:SIDE, :SIDE],
        "0.2% full": soup(SIDE, SIDE, 0.002) > 0,
    }
    return {name: np.ascontiguousarray(mask) for name, mask in found.items()}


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


def compare_small_arrays(blobs: Array) -> None:
    tiles = blobs[::4, ::4].view(np.uint8)
    small = [tiles[row : row + 64, col : col + 64].copy() for row, col in RANDOM.integers(0, 960, (2000, 2))]
    jobs: dict[str, tuple[Callable[[Array], Any], Callable[[Array], Any]]] = {
        "label": (lambda a: masume.label(a, connect=8)[1], lambda a: cv2.connectedComponents(a)[0] - 1),
        "count": (masume.count, lambda a: cv2.boxFilter(a, -1, (3, 3), None, (-1, -1), False, cv2.BORDER_CONSTANT)),
    }
    for job, sides in jobs.items():
        ours, theirs = (partial(lambda side: [side(array) for array in small], side) for side in sides)
        np.testing.assert_array_equal(ours(), theirs())
        race(f"`{job}`, 2000 arrays of 64²", 1, timer(ours), {"OpenCV": timer(theirs)}, rounds=15)


def winding_lane() -> Array:
    """One lane that goes right round a random spanning tree, so that its turns cannot be foretold."""
    side = SIDE // 4
    index = np.arange(side * side).reshape(side, side)
    ends = np.r_[index[:-1].ravel(), index[:, :-1].ravel()], np.r_[index[1:].ravel(), index[:, 1:].ravel()]
    graph = sparse.coo_array((1 + RANDOM.random(len(ends[0])), ends), shape=(side * side,) * 2)
    first, second = (np.array(divmod(end, side)) for end in sparse.csgraph.minimum_spanning_tree(graph).nonzero())
    tree = np.zeros((SIDE, SIDE), np.bool_)
    for step in range(5):
        tree[tuple(4 * first + step * (second - first) + 1)] = True
    walls = tree | ~ndimage.binary_dilation(tree, np.ones((3, 3)))
    walls[0, 1] = True
    return np.asarray(walls)


def compare_distances() -> None:
    def plain(walls: Array, start: tuple[int, int]) -> Array:
        steps = np.empty(walls.shape, np.int32)
        QUEUE_SEARCH.search(ctypes.c_void_p(walls.ctypes.data), SIDE, SIDE, *start, ctypes.c_void_p(steps.ctypes.data))
        return steps

    scattered, zigzag = soup(SIDE, SIDE, 0.3) > 0, np.zeros((SIDE, SIDE), np.bool_)
    scattered[SIDE // 2 - 4 : SIDE // 2 + 4, SIDE // 2 - 4 : SIDE // 2 + 4] = False
    zigzag[1::4, :-1] = zigzag[3::4, 1:] = True
    cases = [
        ("30% walls", 1.5, scattered, (SIDE // 2, SIDE // 2)),
        ("one winding lane", 1, winding_lane(), (0, 0)),
        ("one zigzag lane", 1, zigzag, (0, 0)),
    ]
    for name, target, walls, start in cases:
        ours = partial(masume.distance, walls, start_at=start, wall=1)
        assert np.count_nonzero(ours() > 0) > walls.size // 3
        compare(f"`distance`, {name}", target, ours, {"plain C++": partial(plain, walls, start)})


def main() -> None:
    cv2.setNumThreads(1)
    real = masks()
    print_heading()
    for name, mask in real.items():
        compare_labels(name, mask, 4)
        compare_labels(name, mask, 8)
    compare_small_arrays(real["blobs"])
    compare_distances()
    for name, mask in real.items():
        compare_filters(name, mask)
    fill = min(timer(partial(np.full, (SIDE, SIDE), 1, np.int32))() for _ in range(9))
    print(f"\nFilling a new array of labels takes {1000 * fill:.1f} ms.")


if __name__ == "__main__":
    main()
