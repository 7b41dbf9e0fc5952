"""Times the focal mean and the sieve from Python, each side allocating its result. Start it with benches/run."""

from functools import partial
from typing import Literal

import cv2
import masume
import numpy as np
import rasterio.features
from racing import SIDE, Array, print_heading, race, timer

RANDOM = np.random.default_rng(0)


def compare_means(heights: Array, radius: int) -> None:
    window, inner = (2 * radius + 1,) * 2, (slice(radius, -radius),) * 2
    ours = partial(masume.count, heights, mean=True, radius=radius, threads=1)
    theirs = partial(cv2.blur, heights, window)
    # OpenCV mirrors the grid at its edges.
    np.testing.assert_allclose(ours()[inner], theirs()[inner], rtol=1e-5)
    race(f"mean, radius {radius}", 1, timer(ours), {"`cv2.blur`": timer(theirs)}, rounds=9)


def compare_means_with_gaps(heights: Array, radius: int) -> None:
    valid = RANDOM.random(heights.shape) >= 0.1
    gapped = np.where(valid, heights, np.float32("nan"))
    # OpenCV gets its two inputs ready made, and leaves a mean in the missing cells.
    values, mask = np.where(valid, heights, np.float32(0)), valid.astype(np.float32)
    box = partial(
        cv2.boxFilter, ddepth=-1, ksize=(2 * radius + 1,) * 2, normalize=False, borderType=cv2.BORDER_CONSTANT
    )

    def theirs() -> Array:
        sums = box(values)
        return np.asarray(cv2.divide(sums, box(mask), sums))

    ours = partial(masume.count, gapped, mean=True, radius=radius, threads=1)
    np.testing.assert_allclose(ours()[valid], theirs()[valid], rtol=1e-4)
    race(f"mean, radius {radius}, a tenth missing", 2, timer(ours), {"`cv2.boxFilter`": timer(theirs)}, rounds=9)


def compare_sieves(name: str, classes: Array, connect: Literal[4, 8]) -> None:
    ours = partial(masume.keep, classes, sieve=10, connect=connect, threads=1)
    theirs = partial(rasterio.features.sieve, classes, 10, connectivity=connect)
    np.testing.assert_array_equal(ours(), theirs())
    race(f"sieve, {name}, {connect}-connected", 3, timer(ours), {"rasterio": timer(theirs)}, rounds=3)


def five_classes(blur: float) -> Array:
    """Patches of equal shares. One cell in twenty is wrong, as a classifier leaves them."""
    smooth = cv2.GaussianBlur(RANDOM.standard_normal((SIDE, SIDE), np.float32), (0, 0), blur)
    classes = np.digitize(smooth, np.quantile(smooth[::8, ::8], [0.2, 0.4, 0.6, 0.8])).astype(np.uint8)
    return np.where(RANDOM.random(classes.shape) < 0.05, RANDOM.integers(0, 5, classes.shape, np.uint8), classes)


def main() -> None:
    cv2.setNumThreads(1)
    heights = 100 + 900 * RANDOM.random((SIDE, SIDE), np.float32)
    print_heading()
    for compare in (compare_means, compare_means_with_gaps):
        for radius in (1, 5, 25):
            compare(heights, radius)
    compare_sieves("large patches", five_classes(12), 4)
    compare_sieves("small patches", five_classes(2), 8)


if __name__ == "__main__":
    main()
