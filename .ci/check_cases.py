"""Checks masume against a folder of real judge cases: check_cases.py MASUME FOLDER."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

MASUME, DATA = sys.argv[1], Path(sys.argv[2])
Case = tuple[str, object, object]


def run(arguments: str, text: str = "", *more: str | Path) -> str:
    command = [MASUME, *arguments.split(), *map(str, more)]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def minesweeper_fields(text: str) -> str:
    lines = text.strip().splitlines()
    fields: list[str] = []
    while rows := int(lines[0].split()[0]):
        counts = run("count --mark * --keep-marks", "\n".join(lines[: rows + 1]))
        fields.append(f"Field #{len(fields) + 1}:\n{counts}")
        lines = lines[rows + 1 :]
    return "\n".join(fields)


def fence_by_sides(text: str) -> int:
    rows = [line.split() for line in run("groups --labels", text).splitlines()]
    at = {complex(r, c): label for r, row in enumerate(rows) for c, label in enumerate(row)}
    sizes = Counter(at.values())
    # A side is counted at the cell where it begins.
    return sum(
        sizes[label]
        for cell, label in at.items()
        for out in (1, -1, 1j, -1j)
        if at.get(cell + out) != label and not at.get(cell + out * 1j) == label != at.get(cell + out * (1 + 1j))
    )


def advent_of_code(name: str, text: str) -> str:
    number = re.split(r"\D", name)[-1]
    if "corners" in name:
        for _ in range(int(number)):
            rows = run("life", text).split()
            rows[0], rows[-1] = (f"#{row[1:-1]}#" for row in (rows[0], rows[-1]))
            text = "\n".join(rows)
        return text
    if name.endswith("perimeter"):
        groups = json.loads(run("groups --json", text))["groups"]
        return str(sum(group["size"] * group["perimeter"] for group in groups))
    if name.endswith("sides"):
        return str(fence_by_sides(text))
    commands = {
        "2015-18-step": "life --steps",
        "2023-14-north": "fall --fixed # --toward up",
        "2023-14-cycle": "fall --fixed # --toward up,left,down,right --repeat",
        "2025-04-round": "life --mark @ --rule B/S45678 --steps",
    }
    return run(f"{commands[name.removesuffix(number)]} {number}", text)


def paired_files() -> Iterator[Case]:
    commands = {
        "past202010-c": "count",
        "bomberman-pictures": "bomber",
        "hackerrank-bomberman": "bomber",
        "abc075-b": "count --keep-marks",
        "hackerrank-connected-cells": "groups --of 1 --connect 8 --largest",
    }
    for folder in [*commands, "uva10189", "aoc-examples"]:
        for path in sorted(DATA.glob(f"{folder}/*.in")):
            text, expected = path.read_text(), path.with_suffix(".out").read_text()
            if folder == "aoc-examples":
                found, expected = advent_of_code(path.stem, text), expected.replace("x", ".")
            else:
                found = minesweeper_fields(text) if folder == "uva10189" else run(commands[folder], "", path)
            yield f"{folder}/{path.name}", found.rstrip(), expected.rstrip()


def blocks() -> Iterator[Case]:
    for answer, score in [("sample1.out", 21), ("sample2.out", 286), ("sample2.public-812.out", 812)]:
        paths = (DATA / "chokudai003" / name for name in (answer[:7] + ".in", answer))
        yield f"chokudai003/{answer}", run("blocks score", "", *paths), f"Score = {score}\n"


def exercism() -> Iterator[Case]:
    """Grids without cells are no text, so the library's own tests have those."""
    for path in sorted(DATA.glob("exercism/*/canonical-data.json")):
        for case in json.loads(path.read_text())["cases"]:
            (grid,), expected = case["input"].values(), case["expected"]
            if not any(grid):
                continue
            if path.parent.name == "game-of-life":
                grid, expected = (["".join(map(str, row)) for row in rows] for rows in (grid, expected))
                found = run("life --header no", "\n".join(grid))
            else:
                found = run("count --verbatim --mark * --keep-marks --zero", "\n".join(grid), " ")
            yield f"exercism/{case['description']}", found.splitlines(), expected


def live_cells(rle: str) -> set[tuple[int, int]]:
    body = "".join(line for line in rle.splitlines() if not line.startswith(("#", "x")))
    rows = re.sub(r"(\d+)(\D)", lambda run: int(run[1]) * run[2], body).split("$")
    cells = {(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell == "o"}
    top, left = (min((cell[axis] for cell in cells), default=0) for axis in (0, 1))
    return {(r - top, c - left) for r, c in cells}


def patterns() -> Iterator[Case]:
    if not shutil.which("bgolly"):
        print("skipped the Life patterns: bgolly is not installed")
        return
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "out.rle")
        for path in sorted(DATA.glob("life-patterns/*")):
            for steps in ("1", "2", "100"):
                subprocess.run(["bgolly", "-q", "-q", "-m", steps, "-o", output, path], capture_output=True, check=True)
                found = run(f"life --to rle --steps {steps}", "", path)
                yield f"life-patterns/{path.name} after {steps}", live_cells(found), live_cells(output.read_text())


def main() -> None:
    cases = [*paired_files(), *blocks(), *exercism(), *patterns()]
    failures = [name for name, found, expected in cases if found != expected]
    print(*failures, f"{len(cases) - len(failures)} passed, {len(failures)} failed", sep="\n")
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
