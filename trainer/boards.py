"""Boards to train on."""

from dataclasses import dataclass

import torch
from model import COLUMNS
from torch import Tensor

DOT, COLOUR_O, COLOUR_X = 0, 1, 2
MASK = 2**64 - 1


def contest_board(seed: int) -> list[list[int]]:
    """The rows of `masume blocks gen --seed SEED`: xoshiro256++, seeded by SplitMix64."""

    def rotate(word: int, by: int) -> int:
        return (word << by | word >> 64 - by) & MASK

    def split_mix(index: int) -> int:
        word = (seed + index * 0x9E3779B97F4A7C15) & MASK
        word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 & MASK
        word = (word ^ word >> 27) * 0x94D049BB133111EB & MASK
        return word ^ word >> 31

    a, b, c, d = (split_mix(index) for index in range(1, 5))
    cells = []
    for _ in range(50 * 50):
        cells.append([COLOUR_O, COLOUR_X, DOT, DOT][(rotate(a + d & MASK, 23) + a & MASK) >> 62])
        a, b, c, d = a ^ b ^ d, a ^ b ^ c, a ^ c ^ (b << 17 & MASK), rotate(b ^ d, 45)
    return [cells[row * 50 : row * 50 + 50] for row in range(50)]


@dataclass
class Boards:
    masks: Tensor
    kinds: Tensor
    widths: Tensor
    usual: Tensor

    @staticmethod
    def of(cells: Tensor, widths: Tensor, usual: Tensor) -> "Boards":
        """`cells` is [board, column, row], with row 0 on the floor."""
        rows = torch.arange(64)
        masks = torch.stack([((cells == c).long() << rows).sum(2) for c in (COLOUR_O, COLOUR_X)], 2)
        block_rows = torch.where(cells == DOT, 64, rows).sort(2).values
        gaps = block_rows.diff(dim=2, prepend=torch.full_like(block_rows[..., :1], -1)) - 1
        is_x = cells.gather(2, block_rows.clamp(max=63)) == COLOUR_X
        kinds = torch.where(block_rows < 64, 2 * gaps.clamp(max=3) + is_x, 8)
        return Boards(masks, kinds, widths.int(), usual)


class Dealer:
    """Deals boards from the columns of seeds 0 to 499. Scores are reported on other seeds."""

    def __init__(self) -> None:
        columns = torch.tensor([contest_board(seed) for seed in range(500)]).mT.flatten(0, 1)
        columns = torch.cat([columns, columns.flip(1)])
        columns = torch.cat([columns, (3 - columns) % 3])
        self.columns = torch.nn.functional.pad(columns, (0, 64 - 50))

    def deal(self, count: int, unusual_share: float) -> Boards:
        """Contest boards, and a share with other sizes and other shares of dots and colours."""

        def between(low: float, high: float) -> Tensor:
            return low + (high - low) * torch.rand(count, 1, 1)

        usual = torch.rand(count) >= unusual_share
        dots, o_share = between(0.05, 0.45) + between(0.05, 0.45), between(0.1, 0.4) + between(0.1, 0.4)
        odd = torch.where(torch.rand(count, COLUMNS, 64) < o_share, COLOUR_O, COLOUR_X)
        odd *= (torch.rand(count, COLUMNS, 64) >= dots) & (torch.arange(64) < between(8, 72))
        widths = torch.where(usual, COLUMNS, between(8, 70).flatten().long().clamp(max=COLUMNS))
        odd *= (torch.arange(COLUMNS) < widths[:, None])[..., None]
        contest = self.columns[torch.randint(len(self.columns), (count, COLUMNS))]
        return Boards.of(torch.where(usual[:, None, None], contest, odd), widths, usual)
