"""Times each option that lists values, with 100 values and with 10,000. Start it with benches/run."""

from collections.abc import Callable
from functools import partial

import masume
import numpy as np
from racing import Array, timer, warmed

SIDE = 1000
ROUNDS = 15

JOBS: dict[str, Callable[[Array, list[int]], object]] = {
    "mark": lambda grid, values: masume.count(grid, mark=values, threads=1),
    "of": lambda grid, values: masume.label(grid, of=values, threads=1),
    "start": lambda grid, values: masume.distance(grid, start=values, threads=1),
    "wall": lambda grid, values: masume.distance(grid, start=0, wall=values, threads=1),
    "cost": lambda grid, values: masume.distance(grid, start=0, cost=dict.fromkeys(values, 2), threads=1),
}


def main() -> None:
    random = np.random.default_rng(0)
    print("\n| list | values up to | 100 values, ms | 10,000 values, ms | ratio | target |\n" + "|---" * 6 + "|")
    for spread in (1, 10**6):
        grid = spread * random.integers(0, 50_000, (SIDE, SIDE))
        grid[0, 0] = 0
        listed = (spread * random.permutation(np.arange(1, 50_000))).tolist()
        for name, job in JOBS.items():
            timers = [warmed(timer(partial(job, grid, listed[:length]))) for length in (100, 10_000)]
            short, long = np.min([[run() for run in timers] for _ in range(ROUNDS)], axis=0) * 1000
            verdict = "" if long <= 2 * short else ", missed"
            print(f"| `{name}` | {grid.max():.0e} | {short:.1f} | {long:.1f} | {long / short:.2f}× | 2×{verdict} |")


if __name__ == "__main__":
    main()
