"""Runs examples/selfplay.rs, which plays boards with the optimiser's own beam."""

import json
import subprocess
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

ROOT = Path(__file__).resolve().parent.parent


@cache
def _program() -> str:
    build = "cargo build --locked --release --features training --example selfplay"
    command = [*build.split(), "--message-format", "json-render-diagnostics"]
    messages = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    return str(next(filter(None, (json.loads(line).get("executable") for line in reversed(messages)))))


def _run(*arguments: str, weights: str = "") -> list[Any]:
    done = subprocess.run([_program(), *arguments], input=weights.encode(), stdout=subprocess.PIPE, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


@cache
def layout() -> Any:
    """The network's sizes and limits, and where each kind of weight starts."""
    return _run("--layout")[0]


def _padded(lists: list[list[Any]]) -> Tensor:
    """Lists of any lengths as the rows of a tensor, filled up with -1."""
    lengths, items = np.array(list(map(len, lists))), np.array(list(chain(*lists)), np.int64)
    rows = np.full((len(lists), lengths.max(), *items.shape[1:]), -1)
    rows[np.arange(lengths.max()) < lengths[:, None]] = items
    return torch.as_tensor(rows)


@dataclass
class Game:
    """Borders from one board's beam. The first axis of each tensor counts them, except in `inputs`."""

    score: int
    #: [column, row, n]: the lookahead's inputs that are set.
    inputs: Tensor
    #: [border, run, 11]: eight rows of the table, the rows of the two scans, and the run's group.
    runs: Tensor
    #: [border, group, 2]: its row among the groups', and its size.
    groups: Tensor
    step_rows: Tensor
    column: Tensor
    stage: Tensor
    columns_left: Tensor
    #: Borders with the same number here were rivals in one step.
    step: Tensor
    #: In points: what the network's output is added to, the value in Rust, and what that fell short by.
    guess: Tensor
    value: Tensor
    error: Tensor

    @staticmethod
    def of(game: Any) -> "Game":
        samples = {name: [sample[name] for sample in game["samples"]] for name in game["samples"][0]}
        return Game(
            score=game["score"],
            inputs=_padded(list(chain(*game["inputs"]))).unflatten(0, (len(game["inputs"]), -1)),
            runs=_padded(samples.pop("runs")),
            groups=_padded(samples.pop("groups")),
            stage=torch.tensor(game["stages"])[samples["column"]],
            columns_left=torch.tensor(game["columns_left"])[samples["column"]],
            **{name: torch.tensor(values) for name, values in samples.items()},
        )

    def centred(self, values: Tensor) -> Tensor:
        """Each value less the mean of its step. A beam needs only a ranking."""
        counts = torch.bincount(self.step)
        sums = values.new_zeros(len(counts)).index_add(0, self.step, values)
        return values - sums[self.step] / counts[self.step]


def play(weights: str, **options: int | str) -> list[Game]:
    """The options are those of the program."""
    return [Game.of(game) for game in _run(*(f"--{name}={value}" for name, value in options.items()), weights=weights)]


def mean_score(weights: str, boards: int, width: int) -> float:
    """The mean of single beams on the contest boards of the first seeds."""
    return float(np.mean([game["score"] for game in _run(f"--boards={boards}", f"--width={width}", weights=weights)]))
