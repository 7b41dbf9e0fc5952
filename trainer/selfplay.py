"""Runs the kernels: beams that play boards, and the gradient of what they learned."""

from dataclasses import dataclass
from pathlib import Path

import cupy
import numpy as np
import torch
from boards import Boards
from model import CHANNELS, COLUMNS, Model
from torch import Tensor

CHILDREN = 12
COPIES = 32
WARPS = 8
# No board that the dealer makes has more pieces than this, bar odds of ten sigmas.
STEPS = 1024
SOURCES = ["border.cuh", "network.cuh", "kernels.cu"]


@dataclass
class Rules:
    width: int = 64
    crowding: float = 1.3
    softness: float = 0.1
    lambda_: float = 0.98
    drift_lambda: float = 0.97

    def packed(self) -> np.ndarray:
        fields = vars(self)
        layout = [(name, "i4" if name == "width" else "f4") for name in fields]
        return np.array([tuple(fields.values())], dtype=layout)


@dataclass
class Games:
    boards: Boards
    scores: Tensor
    steps: Tensor
    features: Tensor
    targets: Tensor
    drifts: Tensor


class Kernels:
    def __init__(self, model: Model, samples: int) -> None:
        self.samples = samples
        constants = {
            "CHANNELS": CHANNELS,
            "CHILDREN": CHILDREN,
            "COLUMNS": COLUMNS,
            "COPIES": COPIES,
            "SAMPLES": samples,
            "STEPS": STEPS,
            "WARPS": WARPS,
            "TABLE_ROWS": 0,
        }
        for name, part in model.parts().items():
            constants[name] = constants["TABLE_ROWS"]
            constants["TABLE_ROWS"] += len(part)
        source = "".join(f"#define {name} {value}\n" for name, value in constants.items())
        source += "".join(Path(__file__).with_name(name).read_text() for name in SOURCES)
        self.module = cupy.RawModule(code=source, options=("-std=c++17",))

    def launch(self, name: str, blocks: int, *arguments: Tensor | np.ndarray | np.generic) -> None:
        raw = [np.uint64(a.data_ptr()) if isinstance(a, Tensor) else a for a in arguments]
        self.module.get_function(name)((blocks,), (32 * WARPS,), tuple(raw))

    @torch.no_grad()
    def play(self, model: Model, boards: Boards, rules: Rules, record: bool) -> Games:
        count, width = len(boards.widths), rules.width
        steps = STEPS if record else 0

        def words(*size: int) -> Tensor:
            return torch.empty(count, *size, dtype=torch.int32)

        games = Games(
            boards,
            scores=words().zero_(),
            steps=words(steps, 3),
            features=words(steps, self.samples, 32, 4),
            targets=torch.empty(count, steps, self.samples),
            drifts=torch.empty(count, steps),
        )
        inputs = model.table(), model.outlook(boards.kinds, boards.widths), boards.masks, boards.widths
        scratch = words(2, width, 40), words(width, CHILDREN, 6), words(3, width), words(steps, width, 5)
        features = games.features if record else np.uint64(0)
        outputs = games.steps, games.scores, features, games.targets, games.drifts
        self.launch("play", count, *inputs, rules.packed(), *scratch, *outputs)
        return games

    def learn(self, model: Model, games: Games, some: slice, drift_weight: float, optimism: float) -> Tensor:
        """Adds the gradient for some of the games to the model. Returns the mean squared error."""
        widths = games.boards.widths[some]
        table, outlook = model.table(), model.outlook(games.boards.kinds[some], widths)
        table_gradients, outlook_gradient = torch.zeros(COPIES, *table.shape), torch.zeros_like(outlook)
        statistics = torch.zeros(2, table.shape[1])
        # The network cannot see a whole unusual board, so it cannot know its final score.
        drift_weights = drift_weight * games.boards.usual[some].float()
        samples = games.steps[some], games.features[some], games.targets[some], games.drifts[some]
        outputs = table_gradients, outlook_gradient, statistics
        blocks = len(widths) * STEPS // WARPS
        self.launch("learn", blocks, table, outlook, widths, *samples, drift_weights, np.float32(optimism), *outputs)
        torch.autograd.backward([table, outlook], [table_gradients.sum(0), outlook_gradient])
        square, count = statistics[1, :2]
        with torch.no_grad():
            model.pool_mean.lerp_(statistics[0] / count, 0.01)
        return square / count
