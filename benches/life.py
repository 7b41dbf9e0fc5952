"""Times whole `life` commands beside Golly at its best engine and step and beside lifelib, and measures their memory.

Start it with benches/run.
"""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import lifelib
import numpy as np
from racing import print_heading, race, soup, timer

MASUME = sys.argv[1]
GOLLY = Path(shutil.which("bgolly") or "").resolve().parents[1] / "share/golly"
LONGEST = 120
LIFE = ["QuickLife", "HashLife"]
#: The runs under Conway's rule in which the start of a process hardly counts.
LONG_RUNS = ["lidka-predecessor.rle", "constructor-memory-loop.rle", "Turing-Machine-3-state.rle", "a 1024² soup"]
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


def compare_lifelib(name: str, pattern: Path, steps: int) -> float:
    """lifelib runs in this process, and is not timed for its start or for counting cells. It reads RLE from memory."""
    session = lifelib.load_rules("b3s23")
    ours = [MASUME, "life", str(pattern), "--steps", str(steps), "--threads", "1", "--population"]
    rle = output([MASUME, "life", str(pattern), "--steps", "0", "--to", "rle"])

    def theirs() -> float:
        tree, found = session.lifetree(n_layers=1, memory=2000), []
        seconds = timer(lambda: found.append(tree.pattern(rle, "b3s23")[steps]))()
        assert found[0].population == population
        return seconds

    population = int(output(ours))
    return race(f"{name}, {steps}", 1, timer(partial(output, ours)), {"lifelib": theirs}, rounds=3)


def race_notations() -> None:
    """Bosco's rule in the HROT notation, which Golly 3.3 lacks, against masume's own time in the older one."""
    pattern = next(GOLLY.rglob("GunCollection.rle"))
    hrot, older = (
        [MASUME, "life", str(pattern), "--rule", rule, "--steps", "4096", "--threads", "1", "--population"]
        for rule in ("R5,C2,S33-57,B34-45", "R5,C0,M1,S34..58,B34..45,NM")
    )
    assert output(hrot) == output(older)
    peer = {"masume, older notation": timer(partial(output, older))}
    race("GunCollection.rle in HROT notation, 2^12", 0.95, timer(partial(output, hrot)), peer)


def soup_runs(side: int) -> str:
    return "$\n".join("".join("bo"[cell] for cell in row) for row in soup(side, side, 0.35)) + "!"


def measure_memory(folder: str) -> None:
    """The peak resident memory of runs that fill their limit, which may pass it by 32 MiB."""
    star_wars = Path(folder, "star-wars.rle")
    star_wars.write_text(f"x = 1000, y = 1000, rule = 345/2/4\n{soup_runs(1000)}\n")
    runs = [
        (f"primes.mc, 10^12, for at most {LONGEST} s", next(GOLLY.rglob("primes.mc")), "1e12", 1024),
        ("a 1000² soup under 345/2/4, 1000", star_wars, "1000", 256),
        ("a 1000² soup under 345/2/4, 1000", star_wars, "1000", 64),
    ]
    print("\n| job | limit, MiB | peak, MiB | target |\n" + "|---" * 4 + "|")
    for name, pattern, steps, limit in runs:
        report = Path(folder, "peak.txt")
        command = [MASUME, "life", str(pattern), "--steps", steps, "--max-memory", str(limit), "--population"]
        measured = ["time", "--quiet", "--format=%M", f"--output={report}", "timeout", str(LONGEST), *command]
        # `timeout` ends with 124 when the time is up.
        assert subprocess.run(measured, stdout=subprocess.DEVNULL, check=False).returncode in (0, 124)
        peak = int(report.read_text()) / 1024
        print(f"| {name} | {limit} | {peak:.0f} | {limit + 32}{'' if peak <= limit + 32 else ', missed'} |")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:

        def written(name: str, body: str) -> Path:
            Path(folder, name).write_text(f"x = 0, y = 0, rule = B3/S23\n{body}\n")
            return Path(folder, name)

        cells = output([MASUME, "life", str(written("soup.rle", soup_runs(1024))), "--steps", "0"]).split("\n", 1)[1]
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
        paths = {name: own.get(name) or next(GOLLY.rglob(name)) for name, _, _ in cases}
        print_heading()
        ratios = [compare_lifelib(name, paths[name], steps) for name, steps, _ in cases if name in LONG_RUNS]
        print(
            f"\nThe geometric mean against lifelib is {statistics.geometric_mean(ratios):.1f}×, and its target is 1.5×."
        )
        print_heading()
        ratios = [compare(name, paths[name], steps, engines) for name, steps, engines in cases]
        race_notations()
        print(f"\nThe geometric mean against Golly is {statistics.geometric_mean(ratios):.1f}×, and its target is 2×.")
        measure_memory(folder)


if __name__ == "__main__":
    main()
