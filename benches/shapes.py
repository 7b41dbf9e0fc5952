"""Times each operation on one thin volume, with its axes in each order. Start it with benches/run."""

from collections.abc import Callable
from functools import partial

import masume
import numpy as np
from racing import Array, timer

SHAPES = [(2, 1000, 1000), (1000, 2, 1000), (1000, 1000, 2)]
ROUNDS = 3

JOBS: dict[str, Callable[[Array], object]] = {
    "`count`, 3³": partial(masume.count, threads=1),
    "`count`, a diamond of radius 5": partial(masume.count, shape="diamond", radius=5, threads=1),
    "`count`, the mean": partial(masume.count, mean=True, threads=1),
    "steps": partial(masume.distance, start=1, threads=1),
    "straight lines": partial(masume.distance, start=1, metric="euclidean", threads=1),
    "`label`": partial(masume.label, threads=1),
    "`groups`": partial(masume.groups, threads=1),
    "fill holes": partial(masume.keep, fill_holes=True, threads=1),
}


def main() -> None:
    noise = np.random.default_rng(0).random(np.prod(SHAPES[0])) < 0.3
    print("\n| job | " + " | ".join(f"{shape}, ms" for shape in SHAPES) + " | slowest over fastest |")
    print("|---" * (len(SHAPES) + 2) + "|")
    for name, job in JOBS.items():
        timers = [timer(partial(job, noise.reshape(shape))) for shape in SHAPES]
        best = np.min([[run() for run in timers] for _ in range(ROUNDS)], axis=0) * 1000
        print(f"| {name} | " + " | ".join(f"{ms:.1f}" for ms in best) + f" | {best.max() / best.min():.1f} |")


if __name__ == "__main__":
    main()
