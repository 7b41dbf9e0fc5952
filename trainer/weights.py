"""The text form of the weights. src/search/network/weights.rs describes it."""

import numpy as np
import torch
from selfplay import ROOT, layout
from torch import Tensor

SHIPPED = ROOT / "src/search/network/weights.txt"
_FIRST, _SKIPPED = ord("("), ord("\\")


def encode(rows: Tensor) -> str:
    weights = rows.detach().cpu().double().numpy()
    exponents = np.floor(np.log2(2047.49 / np.abs(weights).max(1, keepdims=True, initial=1e-3))).astype(int)
    pairs = np.stack(np.divmod(np.round(weights * 2.0**exponents).astype(int) + 2048, 64), 2)
    codes = _FIRST + np.hstack([exponents, pairs.reshape(len(weights), -1)])
    lines = np.pad(codes + (codes >= _SKIPPED), ((0, 0), (0, 1)), constant_values=ord("\n"))
    return f"layout {layout()['hash']}\n{lines.astype(np.uint8).tobytes().decode()}"


def decode(text: str) -> Tensor:
    heading, *lines = text.splitlines()
    if heading != f"layout {layout()['hash']}" or len(lines) != layout()["rows"]:
        raise ValueError("the weights are damaged, or for another layout")
    codes = np.frombuffer("".join(lines).encode(), np.uint8).reshape(len(lines), -1).astype(int)
    digits = codes - _FIRST - (codes > _SKIPPED)
    return torch.tensor((64 * digits[:, 1::2] + digits[:, 2::2] - 2048) / 2.0 ** digits[:, :1], dtype=torch.float32)
