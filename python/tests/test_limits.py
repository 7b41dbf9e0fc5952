"""A full disk, a signal and limits on memory lose nothing."""

import os
import subprocess
import sys
from pathlib import Path

import masume
import numpy as np
import pytest
import rasterio

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it sets Linux's limits")


def run(code, folder):
    start = "import numpy as np, masume, resource, signal\n"
    # The package must be found from another folder too.
    environment = {**os.environ, "PYTHONPATH": str(Path(masume.__file__).parents[1])}
    done = subprocess.run(
        [sys.executable, "-c", start + code], cwd=folder, env=environment, capture_output=True, text=True, timeout=60
    )
    return done.stderr


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "a").write_text("precious")
    said = run(
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)); masume.write_grid(np.eye(500, dtype=int), 'a')",
        tmp_path,
    )
    assert said.endswith("OSError: [Errno 27] File too large: 'a'\n")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["precious"]


def test_a_written_file_keeps_its_symbolic_links_and_mode(tmp_path):
    first, second, link = tmp_path / "first", tmp_path / "second", tmp_path / "link"
    first.write_text("something longer")
    first.chmod(0o640)
    link.symlink_to(first)
    masume.write_grid(["#."], link)
    assert link.is_symlink() and first.read_text() == "#.\n" and first.stat().st_mode & 0o777 == 0o640
    os.link(first, second)
    masume.write_grid(["#"], first)
    assert (first.read_text(), second.read_text()) == ("#\n", "#.\n")
    with pytest.raises(FileNotFoundError, match="nowhere"):
        masume.write_grid(["#"], tmp_path / "nowhere" / "a")


@pytest.mark.parametrize("to", ["tiff", "png"])
def test_images_are_read_back(tmp_path, to):
    masume.write_grid([[0, 300], [7, 11]], tmp_path / "a", to=to)
    assert masume.read_grid(tmp_path / "a").tolist() == [[0, 300], [7, 11]]
    with pytest.raises(ValueError, match="16 bits|65535"):
        masume.write_grid([[70000]], tmp_path / "a", to="png")
    with open(tmp_path / "b", "w") as text, pytest.raises(TypeError, match="wb"):
        masume.write_grid([[0]], text, to=to)


def test_like_gives_a_tiff_its_place(tmp_path):
    heights, plain, out, again = (tmp_path / name for name in ("heights.tif", "plain.csv", "out.tif", "again.tif"))
    place = {"transform": rasterio.Affine(30, 0, 1234.5, 0, -30, 50), "crs": "EPSG:32654"}
    with rasterio.open(heights, "w", width=2, height=1, count=1, dtype="float32", **place) as file:
        file.write(np.float32([[[0.5, 1.5]]]))
    plain.write_text("10,20\n")
    masume.write_grid([[1, 2]], out, to="tiff", like=heights)
    with rasterio.open(out) as file:
        assert (file.transform, file.crs, file.read(1).tolist()) == (*place.values(), [[1, 2]])
    with open(out, "rb") as opened:
        masume.write_grid([[1, 2]], again, to="tiff", like=opened)
    for grid, to, like, cause in [
        ([[1], [2]], "tiff", heights, "heights.tif: it is 1×2, and the grid is 2×1"),
        ([[3, 4]], "tiff", plain, "no georeferencing"),
        ([[3, 4]], "png", heights, 'to="tiff"'),
    ]:
        with pytest.raises(ValueError, match=cause):
            masume.write_grid(grid, out, to=to, like=like)
    assert out.read_bytes() == again.read_bytes()


def test_work_without_room_for_a_thread_finishes_or_can_be_stopped(tmp_path):
    code = """
grid = np.random.default_rng(0).random((2000, 2000)) < 0.4
usual = masume.count(grid, threads=1)
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + (40 << 20),) * 2)
assert np.array_equal(masume.count(grid), usual)
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.2)
masume.life(grid, 10**12, rule="B1357/S02468")
"""
    assert run(code, tmp_path).endswith("KeyboardInterrupt\n")


def test_distance_refuses_a_vast_pattern_before_it_takes_memory(tmp_path):
    code = """
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + (100 << 20),) * 2)
masume.distance("o49999$49999bo!", start_at=(0, 0))
"""
    assert "ValueError: the grid: distance needs fewer than 2^31 cells" in run(code, tmp_path)


@pytest.mark.parametrize(
    "job",
    [
        "count(grid, radius=3)",
        "life(grid, 2)",
        "bomber(grid, 5)",
        "fall(grid)",
        "groups(grid, measure='axes')",
        "label(grid)",
        "keep(grid, fill_holes=True)",
        "distance(grid, start_at=(0, 0), wall=True, metric='geodesic')",
        "distance(grid, start=True, metric='euclidean')",
        "read_grid('a.npy')",
        "write_grid(grid, 'a.tif')",
        "Pattern(grid).text('rle')",
    ],
)
def test_a_job_finishes_or_raises_under_any_limit_on_memory(tmp_path, job):
    code = f"""
import sys
grid = np.tile(np.random.default_rng(0).random((100, 1500), np.float32) < 0.3, (15, 1))
grid[0, 0] = False
np.save("a.npy", grid)
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
for mib in (1, 3, 8, 20, 50, 120, 1000):
    resource.setrlimit(resource.RLIMIT_AS, (size + (mib << 20), resource.RLIM_INFINITY))
    try:
        masume.{job}
        sys.exit("finished")
    except MemoryError:
        pass
"""
    assert run(code, tmp_path) == "finished\n"
