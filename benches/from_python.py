"""Times whole Python calls, each allocating its own result, beside OpenCV's. Start it with benches/run."""

from typing import Literal

import cv2
import masume
import numpy as np
from racing import SIDE, Array, print_heading, race, soup, timer


def compare_count(side: int) -> None:
    grid, depth = soup(SIDE, SIDE, 0.5), cv2.CV_8U if side < 16 else cv2.CV_16U

    def ours() -> Array:
        return masume.count(grid, radius=side // 2, dtype=np.uint8 if side < 16 else np.uint16, threads=1)

    def theirs() -> Array:
        return cv2.boxFilter(grid, depth, (side, side), normalize=False, borderType=cv2.BORDER_CONSTANT)

    np.testing.assert_array_equal(ours(), theirs(), strict=True)
    race(f"`count`, {side}×{side}", 2, timer(ours), {"OpenCV": timer(theirs)}, rounds=15)


def compare_groups(density: float, connect: Literal[4, 8]) -> None:
    grid = soup(SIDE, SIDE, density)

    def ours() -> Array:
        return masume.groups(grid, connect=connect, threads=1).table["size"]

    def theirs() -> Array:
        return cv2.connectedComponentsWithStats(grid, connectivity=connect)[2][1:, cv2.CC_STAT_AREA]

    np.testing.assert_array_equal(np.sort(ours()), np.sort(theirs()))
    race(f"`groups`, density {density}, {connect}-connected", 2, timer(ours), {"OpenCV": timer(theirs)})


def main() -> None:
    cv2.setNumThreads(1)
    print_heading()
    for side in (3, 15, 51):
        compare_count(side)
    for density in (0.1, 0.5, 0.6, 0.9):
        compare_groups(density, 4)
        compare_groups(density, 8)


if __name__ == "__main__":
    main()
