"""Times masume.dask beside dask-image, then on a Zarr array far larger than the workers' memory.

Name any of the parts `peers`, `volumes`, `large`, `threads` and `distance` to run only those.
"""

import math
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import dask
import dask.array as da
import masume
import masume.dask
import numpy as np
from dask.distributed import Client, LocalCluster
from dask_image import ndmeasure
from racing import Array, print_heading, race, race_each, timer
from samples import volumes
from zarr.codecs import BloscCodec

WORKERS = 2
LIMIT = 500 * 10**6
CHUNK = 2048
VOLUME_CHUNK = 192
#: The transform's result is 4 times its input, so it gets smaller workers and chunks.
DISTANCE_LIMIT = 250 * 10**6
DISTANCE_CHUNK = 1024


def cluster(memory_limit: int) -> LocalCluster:
    return LocalCluster(WORKERS, threads_per_worker=1, memory_limit=memory_limit, dashboard_address=None)


def soup(block_id: tuple[int, int]) -> Array:
    return np.random.default_rng(block_id).integers(0, 2, (CHUNK, CHUNK), np.bool_)


def blobs(block_id: tuple[int, int]) -> Array:
    """Smoothed noise, which looks like a thresholded photograph."""
    return masume.count(soup(block_id), radius=7, dtype=np.uint8, threads=1) > 115


def store(array: da.Array, path: Path) -> None:
    array.to_zarr(path, compressors=BloscCodec(cname="lz4", clevel=1))


def stored(pattern: Callable[[tuple[int, int]], Array], across: int, path: Path) -> da.Array:
    store(da.map_blocks(pattern, chunks=((CHUNK,) * across,) * 2, meta=np.empty((0, 0), np.bool_)), path)
    return da.from_zarr(path)


def compare_groups(job: str, grid: da.Array, target: float = 1) -> float:
    def ours() -> da.Array:
        return masume.dask.groups(grid).labels

    def theirs() -> da.Array:
        return ndmeasure.label(grid)[0]

    # The two number their groups in different orders, so each must be a renaming of the other.
    a, b = dask.compute(ours(), theirs())
    renaming = np.zeros(a.max() + 1, b.dtype)
    renaming[a] = b
    assert np.array_equal(renaming[a], b) and len(np.unique(renaming)) == len(renaming)
    peers = {"dask-image": timer(lambda: theirs().max().compute())}
    return race(job, target, timer(lambda: ours().max().compute()), peers, rounds=2)


def peak_bytes() -> int:
    """From Linux's own record, since getrusage would count the parent's peak too."""
    return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])


def beyond_memory(folder: Path) -> None:
    with cluster(LIMIT) as workers, Client(workers):
        grid = stored(blobs, math.ceil(math.sqrt(4 * WORKERS * LIMIT) / CHUNK), folder / "large")
    print(f"\n{grid.shape[0]}² blobs, {grid.nbytes / 1e9:.1f} GB, on {WORKERS} workers of {LIMIT / 1e6:.0f} MB\n")
    print("| job, Zarr to Zarr | seconds | peak of a worker, MB |\n|---|---|---|")
    results = {"count": masume.dask.count(grid, dtype=np.uint8), "groups": masume.dask.groups(grid).labels}
    for job, result in results.items():
        # Fresh workers, so that each peak is the job's own.
        with cluster(LIMIT) as workers, Client(workers) as client:
            addresses = set(client.nthreads())
            seconds = timer(lambda: store(result, folder / job))()  # noqa: B023
            peaks = client.run(peak_bytes)
            assert set(peaks) == addresses, "a worker ran out of memory and was replaced"
            print(f"| `{job}` | {seconds:.0f} | {max(peaks.values()) / 1e6:.0f} |")

    window = np.s_[CHUNK // 2 : 2 * CHUNK, CHUNK // 2 : 2 * CHUNK]
    cells, counts, labels = (da.from_zarr(folder / name)[window].compute() for name in ("large", "count", "groups"))
    assert np.array_equal(counts[1:-1, 1:-1], masume.count(cells)[1:-1, 1:-1])
    assert np.array_equal(masume.groups(labels).labels, masume.groups(cells).labels)


def label_on_threads(path: Path) -> int:
    masume.dask.groups(da.from_zarr(path)).labels.max().compute(scheduler="threads", num_workers=WORKERS)
    return peak_bytes()


def on_threads(folder: Path) -> None:
    grid = stored(blobs, 16, folder / "gibibyte")
    # A fresh process, so that the peak is the job's own.
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        peak = process.submit(label_on_threads, folder / "gibibyte").result()
    print(f"\n`groups` of {grid.nbytes / 2**20:.0f} MiB on {WORKERS} threads peaks at {peak / 2**20:.0f} MiB")


def coast(across: int, side: int) -> da.Array:
    """Scattered starts in the upper left half. The lower right half has none, so its starts are far away."""

    def chunk(block_id: tuple[int, int]) -> Array:
        starts = np.zeros((side, side), np.bool_)
        if sum(block_id) < across:
            starts.flat[np.random.default_rng(block_id).integers(0, starts.size, starts.size // 1000)] = True
        return starts

    return da.map_blocks(chunk, chunks=((side,) * across,) * 2, meta=np.empty((0, 0), np.bool_))


def transform(source: Path, target: Path, limit: int = DISTANCE_LIMIT) -> list[int]:
    """The peak of each worker."""
    with cluster(limit) as workers, Client(workers) as client:
        addresses = set(client.nthreads())
        store(masume.dask.distance(da.from_zarr(source), start=True, metric="euclidean", dtype=np.float32), target)
        peaks = client.run(peak_bytes)
        assert set(peaks) == addresses, "a worker ran out of memory and was replaced"
        return list(peaks.values())


def distance_beyond_memory(folder: Path) -> None:
    across = math.ceil(math.sqrt(4 * WORKERS * DISTANCE_LIMIT) / DISTANCE_CHUNK)
    twin = coast(across // 4, DISTANCE_CHUNK // 2)
    store(twin, folder / "twin")
    transform(folder / "twin", folder / "twin distances")
    expected = masume.distance(twin.compute(), start=True, metric="euclidean", dtype=np.float32)
    assert np.array_equal(da.from_zarr(folder / "twin distances").compute(), expected)

    grid = coast(across, DISTANCE_CHUNK)
    store(grid, folder / "coast")
    print(f"\n{grid.shape[0]}², {grid.nbytes / 1e9:.1f} GB, on {WORKERS} workers\n")
    print("| job, Zarr to Zarr | limit of a worker, MB | seconds | peak of a worker, MB |\n|---|---|---|---|")
    with cluster(LIMIT) as workers, Client(workers) as client:
        labels = masume.dask.groups(da.from_zarr(folder / "coast")).labels
        seconds = timer(lambda: store(labels, folder / "labels"))()
        print(f"| `groups` | {LIMIT / 1e6:.0f} | {seconds:.0f} | {max(client.run(peak_bytes).values()) / 1e6:.0f} |")
    for limit in (LIMIT, DISTANCE_LIMIT):
        started = time.perf_counter()
        peak = max(transform(folder / "coast", folder / f"distances {limit}", limit))
        print(f"| `distance` | {limit / 1e6:.0f} | {time.perf_counter() - started:.0f} | {peak / 1e6:.0f} |")


def beside_peers(folder: Path) -> None:
    with cluster(4 * 10**9) as workers, Client(workers):
        print_heading()
        for pattern in (blobs, soup):
            grid = stored(pattern, 3, folder / pattern.__name__)
            compare_groups(f"`groups`, {grid.shape[0]}² {pattern.__name__}", grid, 2)


def volumes_beside_peers(folder: Path) -> None:
    def compare(job: str, volume: Array) -> float:
        path = folder / job
        # dask-image joins cells of different values.
        store(da.from_array(volume != 0, VOLUME_CHUNK), path)
        return compare_groups(job, da.from_zarr(path))

    samples = volumes()
    with cluster(4 * 10**9) as workers, Client(workers):
        print_heading()
        race_each("labels", 5, compare, samples)


def main() -> None:
    parts = {
        "peers": beside_peers,
        "volumes": volumes_beside_peers,
        "large": beyond_memory,
        "threads": on_threads,
        "distance": distance_beyond_memory,
    }
    names = sys.argv[1:] or list(parts)
    if not set(names) <= set(parts):
        sys.exit(f"choose parts from {', '.join(parts)}")
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
