"""Times masume.dask beside dask-image, then on a Zarr array far larger than the workers' memory."""

import math
import tempfile
from collections.abc import Callable
from pathlib import Path

import dask
import dask.array as da
import masume
import masume.dask
import numpy as np
from dask.distributed import Client, LocalCluster
from dask_image import ndmeasure
from racing import Array, print_heading, race, timer
from zarr.codecs import BloscCodec

WORKERS = 2
LIMIT = 500 * 10**6
CHUNK = 2048


def cluster(memory_limit: int) -> LocalCluster:
    return LocalCluster(WORKERS, threads_per_worker=1, memory_limit=memory_limit, dashboard_address=None)


def soup(block_id: tuple[int, int]) -> Array:
    return np.random.default_rng(block_id).integers(0, 2, (CHUNK, CHUNK), np.bool_)


def blobs(block_id: tuple[int, int]) -> Array:
    """Smoothed noise, which looks like a thresholded photograph."""
    return masume.count(soup(block_id), radius=7, threads=1) > 115


def store(array: da.Array, path: Path) -> None:
    array.to_zarr(path, compressors=BloscCodec(cname="lz4", clevel=1))


def stored(pattern: Callable[[tuple[int, int]], Array], across: int, path: Path) -> da.Array:
    store(da.map_blocks(pattern, chunks=((CHUNK,) * across,) * 2, meta=np.empty((0, 0), np.bool_)), path)
    return da.from_zarr(path)


def compare_groups(grid: da.Array, name: str) -> None:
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
    race(f"`groups`, {grid.shape[0]}² {name}", 2, timer(lambda: ours().max().compute()), peers, rounds=2)


def peak_bytes() -> int:
    """From Linux's own record, since getrusage would count the parent's peak too."""
    return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])


def beyond_memory(folder: Path) -> None:
    with cluster(LIMIT) as workers, Client(workers):
        grid = stored(blobs, math.ceil(math.sqrt(4 * WORKERS * LIMIT) / CHUNK), folder / "large")
    print(f"\n{grid.shape[0]}² blobs, {grid.nbytes / 1e9:.1f} GB, on {WORKERS} workers of {LIMIT / 1e6:.0f} MB\n")
    print("| job, Zarr to Zarr | seconds | peak of a worker, MB |\n|---|---|---|")
    for job, result in {"count": masume.dask.count(grid), "groups": masume.dask.groups(grid).labels}.items():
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


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        with cluster(4 * 10**9) as workers, Client(workers):
            print_heading()
            for pattern in (blobs, soup):
                compare_groups(stored(pattern, 3, Path(folder, pattern.__name__)), pattern.__name__)
        beyond_memory(Path(folder))


if __name__ == "__main__":
    main()
