"""Times whole `life` commands beside Golly at its best engine and step. Start it with benches/run."""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from racing import print_heading, race, soup, timer

MASUME = sys.argv[1]
GOLLY = Path(shutil.which("bgolly") or "").resolve().parents[1] / "share/golly"
LIFE = ["QuickLife", "HashLife"]
GUN = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"


def output(command: list[str], timeout: float | None = None) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=timeout).stdout


def fastest_golly(pattern: Path, steps: int, engines: list[str]) -> list[str]:
    """Tries each engine with its own step size, the whole run, and powers of two that divide it."""
    powers = [2**k for k in range(60, -1, -2) if steps % 2**k == 0]
    best: tuple[float, list[str]] = (20, [])
    for size in [[], *(["-i", str(size)] for size in dict.fromkeys([steps, *powers]))]:
        for engine in reversed(engines):
            command = ["bgolly", "-a", engine, "-s", f"{GOLLY}/Rules/", "-M", "2000", "-m", str(steps), *size]
            try:
                seconds = timer(partial(output, [*command, "-q", "-q", str(pattern)], 1.5 * best[0]))()
                best = min(best, (seconds, command))
            except (subprocess.TimeoutExpired, subprocess.CalledProcessError):
                continue
    return best[1]


def compare(name: str, pattern: Path, steps: int, engines: list[str]) -> float:
    ours = [MASUME, "life", str(pattern), "--steps", str(steps), "--threads", "1", "--population"]
    golly = fastest_golly(pattern, steps, engines)
    # Golly is timed without counting its cells, and it rounds a large count.
    counted = re.findall(r": (\S+)", output([*golly, str(pattern)]))[-1].replace(",", "")
    assert np.isclose(float(counted), float(output(ours)), rtol=1e-5 if "e" in counted else 0, atol=0)
    peer = f"{golly[2]}, step {golly[-1] if '-i' in golly else 'its own'}"
    theirs = timer(partial(output, [*golly, "-q", "-q", str(pattern)]))
    generations = f"2^{steps.bit_length() - 1}" if steps.bit_count() == 1 else steps
    return race(f"{name}, {generations}", 1, timer(partial(output, ours)), {peer: theirs})


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:

        def written(name: str, body: str) -> Path:
            Path(folder, name).write_text(f"x = 0, y = 0, rule = B3/S23\n{body}\n")
            return Path(folder, name)

        rows = "$\n".join("".join("bo"[cell] for cell in row) for row in soup(1024, 1024, 0.35))
        cells = output([MASUME, "life", str(written("soup.rle", rows + "!")), "--steps", "0"]).split("\n", 1)[1]
        own = {
            "the acorn": written("acorn.rle", "bo$3bo$2o2b3o!"),
            "the Gosper gun": written("gun.rle", GUN),
            "a 1024² soup": written("soup.rle", cells),
        }
        cases = [
            ("the acorn", 5206, LIFE),
            ("lidka-predecessor.rle", 29_055, LIFE),
            ("the Gosper gun", 2**60, ["HashLife"]),
            ("breeder.lif", 2**20, LIFE),
            ("constructor-memory-loop.rle", 2**20, LIFE),
            ("Turing-Machine-3-state.rle", 2**20, LIFE),
            ("a 1024² soup", 2**15, LIFE),
            ("Sawfish.rle", 2**12, ["Generations"]),
            ("GunCollection.rle", 2**12, ["Larger than Life"]),
            ("primes.mc", 2**22, ["RuleLoader"]),
        ]
        print_heading()
        ratios = [
            compare(name, own.get(name) or next(GOLLY.rglob(name)), steps, engines) for name, steps, engines in cases
        ]
        print(f"\nThe geometric mean is {statistics.geometric_mean(ratios):.1f}×, and its target is 2×.")


if __name__ == "__main__":
    main()
