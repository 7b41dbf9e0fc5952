"""Writes a checkpoint as the optimiser's weights.txt. weights.rs describes the form."""

import argparse
import math
from pathlib import Path

import torch
from model import CHANNELS, DEEP_CENTRE, Model, kind_basis
from torch import Tensor


def rows_of(model: Model) -> Tensor:
    """The weights in the order of `weights::at`."""
    parts, outlook = model.parts(), model.outlook
    # The optimiser keeps the pool centred, and has no use for what all of a beam's values share.
    parts["SLACK"] = parts["SLACK"] - model.pool_mean
    table = ["SHAPE", "PLACE", "NEIGHBOURS", "DOWN_GATE", "DOWN_ADD", "UP_GATE", "UP_ADD", "SLACK", "TOP"]
    deep = outlook.deep.permute(2, 3, 1, 0)
    tensors = [
        model.groups,
        *(parts[name] for name in table),
        model.stages,
        model.biases[:, 0],
        *(parts[name] for name in ["MIX", "HEAD_IN", "HEAD_OUT", "POOL_OUT", "SIZED_OUT"]),
        torch.einsum("hbdw,kb->dwkh", outlook.blocks, kind_basis()),
        outlook.heights,
        outlook.rows,
        outlook.stages,
        deep,
        -DEEP_CENTRE * deep.sum(2),
        outlook.output,
    ]
    return torch.cat([tensor.reshape(-1, CHANNELS) for tensor in tensors])


def encode(row: list[float]) -> str:
    exponent = math.floor(math.log2(2047 / max(1e-3, *map(abs, row))))
    digits = [exponent]
    for weight in row:
        digits += divmod(round(weight * 2**exponent) + 2048, 64)
    codes = (ord("(") + digit for digit in digits)
    return "".join(chr(code + (code >= ord("\\"))) for code in codes) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    model = Model()
    model.load_state_dict(torch.load(args.checkpoint, map_location="cpu"))
    args.output.write_text("".join(map(encode, rows_of(model).tolist())))


if __name__ == "__main__":
    main()
