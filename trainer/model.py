"""The optimiser's network in floats. src/search/network has the same in integers."""

import torch
from selfplay import Game, layout
from torch import Tensor, nn
from torch.nn import functional

# The integer matrices take inputs up to this.
MATRIX_LIMIT = 127 / 32
# The mean and the spread of each kind of weight, before training.
RANDOM = {
    "groups": (0.3, 0.1),
    "runs": (0.02, 0.08),
    "scans": (0.0, 0.03),
    "steps": (-1.5, 0.05),
    "stages": (0.0, 0.02),
    "head_bias": (0.0, 0.02),
    "mix": (0.0, 0.12),
    "head_in": (0.0, 0.09),
    "outputs": (0.0, 0.03),
    "lookahead_in": (0.0, 0.05),
    "deep": (0.0, 0.02),
    "deep_bias": (0.0, 0.0),
    "lookahead_out": (0.0, 0.025),
}


def look_up(table: Tensor, rows: Tensor) -> Tensor:
    """The sum over the last axis of these rows. -1 adds nothing."""
    flat = rows.flatten(0, -2)
    sums = functional.embedding_bag(flat.clamp(min=0), table, mode="sum", per_sample_weights=(flat >= 0).float())
    return sums.unflatten(0, rows.shape[:-1])


class Model(nn.Module):
    def __init__(self, rows: Tensor | None = None) -> None:
        """It starts from the rows of a file of weights, or at random."""
        super().__init__()
        self.layout = layout()
        firsts = sorted(self.layout["first_rows"].items(), key=lambda item: item[1])
        ends = [first for _, first in firsts[1:]] + [self.layout["rows"]]
        self.weights = nn.ParameterDict()
        for (name, first), end in zip(firsts, ends, strict=True):
            mean, spread = RANDOM[name]
            random = mean + spread * torch.randn(end - first, self.layout["lanes"])
            self.weights[name] = random if rows is None else rows[first:end].clone()
        if rows is None:
            # Each lane starts with its own reach along the border.
            self.scans().data[:, 0] += 0.4 * torch.randn(2, 1, self.layout["lanes"])
            self.keep_in_range()

    def rows(self) -> Tensor:
        """All weights, in the order of the file."""
        return torch.cat(list(self.weights.values()))

    def scans(self) -> Tensor:
        """[down or up, gate or addend, row, lane]"""
        return self.weights["scans"].view(2, 2, self.layout["scan_rows"], -1)

    @torch.no_grad()
    def keep_in_range(self) -> None:
        """A gate is a fraction."""
        self.scans()[:, 0].clamp_(-0.999, 0.999)

    def lookahead(self, inputs: Tensor) -> Tensor:
        """[column, part, lane]: the rows of the table that change with the column."""
        weights, hidden, lanes = self.weights, self.layout["hidden"], self.layout["lanes"]
        first = look_up(weights["lookahead_in"].view(-1, hidden), inputs).relu()
        # A unit that is always 1 gives each tap its bias, except beyond the board.
        units = functional.pad(first.clamp(max=MATRIX_LIMIT), (0, 1), value=1).permute(2, 0, 1)
        taps = torch.cat([weights["deep"].view(2, 3, hidden, hidden), weights["deep_bias"].view(2, 3, 1, hidden)], 2)
        deep = functional.conv2d(functional.pad(units, (1, 1, 0, 1)), taps.permute(3, 2, 0, 1))
        second = (first + deep.permute(1, 2, 0)).clamp(0, MATRIX_LIMIT)
        # [old or new, start or end, colour, column, row, lane]
        outputs = (second @ weights["lookahead_out"].view(hidden, -1)).unflatten(2, (2, 2, 2, lanes))
        old, new = functional.pad(outputs.permute(2, 3, 4, 0, 1, 5), (0, 0, 0, 64 - inputs.shape[1]))
        return torch.stack([old[:, :, :-1], new[:, :, 1:]], 1).permute(3, 0, 1, 2, 4, 5).flatten(1, 4)

    def scan(self, sums: list[Tensor], way: int, rows: Tensor) -> list[Tensor]:
        """Each run passes a gated share of its sum to the next in the list."""
        gates, addends = (look_up(table, rows[..., None]).unbind(1) for table in self.scans()[way])
        carried, passed = torch.zeros_like(sums[0]), []
        for own, gate, addend in zip(sums, gates, addends, strict=True):
            passed.append(own + carried)
            carried = passed[-1] * gate + addend
        return passed

    def forward(self, game: Game) -> Tensor:
        """The value of each border, in points."""
        weights, limits = self.weights, self.layout
        table, first_fixed = self.rows()[: limits["first_rows"]["stages"]], limits["group_part"]
        rows, scans, owners = game.runs.split([8, 2, 1], 2)
        is_run, scans = owners >= 0, torch.where(scans == limits["scan_rows"], -1, scans)

        ahead = torch.where(is_run, rows[..., :2] + first_fixed * game.column[:, None, None], -1)
        sums = look_up(self.lookahead(game.inputs).flatten(0, 1), ahead) + look_up(table, rows[..., 2:] - first_fixed)
        down = self.scan(list(sums.unbind(1))[::-1], 0, scans[..., 0].flip(1))[::-1]
        runs = torch.stack(self.scan(down, 1, scans[..., 1]), 1).clamp(0, limits["run_limit"])

        group_rows, sizes = game.groups.split(1, 2)
        members = owners.mT == torch.arange(sizes.shape[1])[:, None]
        mixed = (members.float() @ runs).clamp(max=MATRIX_LIMIT) @ weights["mix"]
        staged = 2 * limits["roles"] * game.stage[:, None, None] + group_rows // limits["size_buckets"]
        groups = mixed + look_up(weights["groups"], group_rows) + look_up(weights["stages"], staged)
        groups = groups.clamp(0, limits["group_limit"]) * (sizes >= 0)

        plain, sized = groups.sum(1) + look_up(table, game.step_rows - first_fixed), (groups * sizes).sum(1)
        head = plain.clamp(-limits["pool_limit"], limits["pool_limit"]) @ weights["head_in"]
        head = (head + weights["head_bias"][game.columns_left]).relu()
        head_out, plain_out, sized_out = weights["outputs"]
        learned = (
            limits["output_scale"] * (head @ head_out + plain @ plain_out) + limits["sized_scale"] * sized @ sized_out
        )
        return game.guess + learned
