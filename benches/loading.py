"""Times the loading of files beside NumPy, Pillow and pandas. Start it with benches/run."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import masume
import numpy as np
import pandas as pd
from PIL import Image
from racing import SIDE, Array, print_heading, race, soup, timer
from scipy import ndimage


def compare(job: str, path: Path, target: float, peer: str, theirs: Callable[[Path], Array]) -> None:
    np.testing.assert_array_equal(masume.read_grid(path), theirs(path))
    race(job, target, timer(lambda: masume.read_grid(path)), {peer: timer(lambda: theirs(path))}, rounds=9)


def main() -> None:
    print_heading()
    levels = np.random.default_rng(0).integers(10, 100, (SIDE, SIDE), np.uint8)
    blobs = ndimage.uniform_filter(soup(SIDE, SIDE, 0.5) * 255, 15) > 127
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "grid.npy")
        for dtype in "uint8", "int64":
            np.save(path, levels.astype(dtype))
            compare(f"`.npy` of `{dtype}`", path, 0.67, "NumPy", np.load)
        for name, image in ("grey noise", levels), ("8-bit blobs", blobs * np.uint8(255)), ("1-bit blobs", blobs):
            Image.fromarray(image).save(path := path.with_suffix(".png"))
            compare(f"PNG of {name}", path, 0.67, "Pillow", lambda path: np.asarray(Image.open(path)))
        masume.write_grid(levels, path := path.with_suffix(".csv"), to="csv")
        compare("CSV of two-digit numbers", path, 2, "pandas", lambda path: pd.read_csv(path, header=None))


if __name__ == "__main__":
    main()
