"""Times five jobs from Python beside OpenCV, from small grids to large. Start it with benches/run."""

from collections.abc import Callable
from functools import partial
from statistics import geometric_mean
from timeit import timeit
from typing import Any, NamedTuple

import cv2
import masume
import numpy as np
from racing import Array

SIDES = (32, 64, 256, 1024, 4096)
ROUNDS = 7


class Job(NamedTuple):
    ours: Callable[[Array], Any]
    theirs: Callable[[Array], Any]
    #: Whether the two results say the same.
    agree: Callable[[Any, Any], bool] = np.allclose


def box(depth: int) -> Callable[[Array], Array]:
    return lambda mask: cv2.boxFilter(mask, depth, (3, 3), None, (-1, -1), False, cv2.BORDER_CONSTANT)


JOBS = {
    "`count`, 8 bits": Job(lambda mask: masume.count(mask, dtype=np.uint8, threads=1), box(cv2.CV_8U)),
    "`count`, 32 bits": Job(lambda mask: masume.count(mask, threads=1), box(cv2.CV_32S)),
    "steps": Job(
        lambda mask: masume.distance(mask, start=0, threads=1),
        lambda mask: cv2.distanceTransform(mask, cv2.DIST_L1, 3),
    ),
    "straight lines": Job(
        lambda mask: masume.distance(mask, start=0, metric="euclidean", dtype=np.float32, threads=1),
        lambda mask: cv2.distanceTransform(mask, cv2.DIST_L2, cv2.DIST_MASK_PRECISE),
        partial(np.allclose, rtol=1e-3),
    ),
    "`label`": Job(
        lambda mask: masume.label(mask, connect=8, threads=1),
        lambda mask: cv2.connectedComponents(mask),
        lambda ours, theirs: ours[1] == theirs[0] - 1,
    ),
    "`groups`": Job(
        lambda mask: masume.groups(mask, connect=8, threads=1),
        lambda mask: cv2.connectedComponentsWithStats(mask),
        lambda ours, theirs: sorted(ours.table["size"]) == sorted(theirs[2][1:, cv2.CC_STAT_AREA]),
    ),
}


def masks(side: int, blur: float) -> list[Array]:
    """Many where they are small, so that the processor cannot learn the branches of one."""
    random = np.random.default_rng(0)
    noise = random.standard_normal((max(1, 2**20 // side**2), side, side), np.float32)
    blurred = (cv2.GaussianBlur(layer, (0, 0), blur) for layer in noise)
    return [(layer > np.median(layer)).astype(np.uint8) for layer in blurred]


def ratio(job: Job, samples: list[Array]) -> float:
    def run(side: Callable[[Array], Any]) -> None:
        for mask in samples:
            side(mask)

    assert job.agree(job.ours(samples[0]), job.theirs(samples[0]))
    times = [[timeit(partial(run, side), number=1) for side in job[:2]] for _ in range(ROUNDS)]
    ours, theirs = np.min(times, axis=0)
    return float(theirs / ours)


def main() -> None:
    cv2.setNumThreads(1)
    print("\n| job | masks | " + " | ".join(f"{side}²" for side in SIDES) + " | geometric mean |")
    print("|---" * (len(SIDES) + 3) + "|")
    kinds = {kind: [masks(side, blur) for side in SIDES] for kind, blur in [("smooth", 8), ("fine", 1)]}
    for name, job in JOBS.items():
        for kind, sizes in kinds.items():
            ratios = [ratio(job, samples) for samples in sizes]
            print(f"| {name} | {kind} | " + " | ".join(f"{it:.1f}" for it in [*ratios, geometric_mean(ratios)]) + " |")


if __name__ == "__main__":
    main()
