"""The network's parameters, and the table and outlook that the kernels read."""

import torch
from torch import Tensor, nn
from torch.nn import functional

COLUMNS = 50
STAGE_STARTS = [1, 2, 3, 4, 5, 7, 9, 12, 16, 21, 27, 34, 41, 45, 48]
STAGES = len(STAGE_STARTS) + 1
UNDER, OVER = 10, 4
CHANNELS = 32
HIDDEN = 96
DEPTH = 2
DEEP_CENTRE = 0.2


def normal(*size: int, spread: float, centre: float = 0.0) -> nn.Parameter:
    return nn.Parameter(centre + spread * torch.randn(*size))


def kind_basis() -> Tensor:
    """Each kind of block as inputs that average zero, which keeps the hidden units alive."""
    gaps = torch.tensor([[0.4, -0.5, -0.3, -0.2], [0.4, 0.8, -0.3, -0.2], [0.4, 0.3, 1, -0.2], [0.4, 0.3, 0.7, 1.2]])
    signed = torch.cat([torch.ones(4, 1), gaps[:, 1:]], 1)
    return torch.stack([torch.cat([gaps, signed], 1), torch.cat([gaps, -signed], 1)], 1).view(8, 8)


class Outlook(nn.Module):
    """The view of the columns ahead: for each row, what a run that starts or ends there adds."""

    def __init__(self) -> None:
        super().__init__()
        self.basis = nn.Buffer(torch.cat([kind_basis(), torch.zeros(1, 8)]))
        self.starts = nn.Buffer(torch.tensor(STAGE_STARTS))
        self.blocks = normal(HIDDEN, 8, DEPTH, UNDER + 1 + OVER, spread=0.05)
        self.heights = normal(DEPTH, 33, HIDDEN, spread=0.02)
        self.rows = normal(64, HIDDEN, spread=0.05)
        self.stages = normal(STAGES + 1, HIDDEN, spread=0.02)
        self.deep = normal(HIDDEN, HIDDEN, 2, 3, spread=0.02)
        self.output = normal(HIDDEN, 8 * CHANNELS, spread=0.25 / HIDDEN**0.5)

    def forward(self, kinds: Tensor, widths: Tensor) -> Tensor:
        """`kinds` is [board, column, block], with 8 where there is no block."""
        kinds = functional.pad(kinds, (0, 0, 0, DEPTH), value=8)
        inputs = functional.pad(self.basis[kinds].permute(0, 3, 1, 2), (UNDER, OVER))
        hidden = functional.conv2d(inputs, self.blocks).permute(0, 2, 3, 1)
        left = widths[:, None] - 1 - torch.arange(kinds.shape[1], device=kinds.device)
        stage = torch.where(left < 0, STAGES, torch.bucketize(left, self.starts, right=True))
        common = functional.one_hot(stage[:, : COLUMNS + 1], STAGES + 1).float() @ self.stages
        heights = functional.one_hot((kinds < 8).sum(2) // 2, 33).float() * (left >= 0)[..., None]
        for depth in range(DEPTH):
            common = common + heights[:, depth : depth + COLUMNS + 1] @ self.heights[depth]
        hidden = (hidden + common[:, :, None] + self.rows).relu()
        padded = functional.pad(hidden.permute(0, 3, 1, 2) - DEEP_CENTRE, (1, 1, 0, 1))
        hidden = (hidden + functional.conv2d(padded, self.deep).permute(0, 2, 3, 1)).relu()
        return hidden @ self.output


class Model(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.outlook = Outlook()
        self.runs = normal(96 + 128 + 4 * 144, CHANNELS, spread=0.08)
        self.run_bias = normal(CHANNELS, spread=0.0, centre=0.15)
        self.gates = normal(2, 128, CHANNELS, spread=0.1)
        self.gate_bias = normal(2, 1, CHANNELS, spread=0.4)
        self.adds = normal(2, 128, CHANNELS, spread=0.03)
        self.steps = normal(16 + 32, CHANNELS, spread=0.05)
        self.groups = normal(6, 16, CHANNELS, spread=0.1, centre=0.3)
        self.stages = normal(STAGES, 6, 1, CHANNELS, spread=0.02)
        self.mix = normal(CHANNELS, CHANNELS, spread=0.7 / CHANNELS**0.5)
        self.head_in = normal(CHANNELS, CHANNELS, spread=0.5 / CHANNELS**0.5)
        self.head_out = normal(1, CHANNELS, spread=0.1)
        self.outputs = normal(2, CHANNELS, spread=0.03)
        self.biases = normal(COLUMNS, 2, CHANNELS, spread=0.02)
        # The head sees the pool less its running mean, or its units would be always on or off.
        self.pool_mean = nn.Buffer(torch.full((CHANNELS,), 3.0))

    def parts(self) -> dict[str, Tensor]:
        """The table, part by part, under the names that the kernels use."""
        shape, place, neighbours = self.runs.split([96, 128, 4 * 144])
        gates = (self.gates + self.gate_bias).tanh()
        centred = self.biases[:, 0] - self.pool_mean @ self.head_in
        level = 4 * self.biases[:, 1] - self.pool_mean @ self.outputs[0]
        return {
            "SHAPE": shape + self.run_bias,
            "PLACE": place,
            "NEIGHBOURS": neighbours,
            "DOWN_GATE": gates[0],
            "DOWN_ADD": self.adds[0],
            "UP_GATE": gates[1],
            "UP_ADD": self.adds[1],
            "SLACK": self.steps[:16],
            "TOP": self.steps[16:],
            "GROUP": (self.groups + self.stages).flatten(0, 2),
            "BIAS": torch.stack([centred, level], 1).flatten(0, 1),
            "MIX": self.mix,
            "MIX_BACK": self.mix.T,
            "HEAD_IN": self.head_in,
            "HEAD_BACK": self.head_in.T,
            "HEAD_OUT": self.head_out,
            "POOL_OUT": self.outputs[:1],
            "SIZED_OUT": self.outputs[1:],
        }

    def table(self) -> Tensor:
        return torch.cat(list(self.parts().values()))
