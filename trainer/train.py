"""Trains the optimiser's network by self-play. docs/training.md has the method."""

import argparse
import time
from pathlib import Path

import torch
from model import Model
from selfplay import Game, mean_score, play
from torch import Tensor
from weights import decode, encode

# Far from the seeds that scores are reported on.
FIRST_SEED = 1 << 32
# Dense layers learn more slowly than tables. Each of their weights takes part in every value.
RATE_SHARES = {"mix": 0.5, "head_in": 0.5, "outputs": 0.5, "lookahead_in": 0.2, "deep": 0.05, "lookahead_out": 0.1}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("output", type=Path, help="where to write the weights")
    add("--resume", type=Path, help="weights to start from, in place of random ones")
    add("--seconds", type=float, default=600, help="how long to train")
    add("--device", default="cpu", help="where PyTorch works, such as cuda")
    add("--size", default="50", help="the boards' rows and columns")
    add("--boards", type=int, default=8, help="boards to play with the same weights")
    add("--width", type=int, default=32, help="the beam's width")
    add("--steps", type=int, default=200, help="steps of each board to learn from")
    add("--samples", type=int, default=8, help="borders to take from each step")
    add("--rate", type=float, default=0.005, help="the highest learning rate")
    add("--optimism", type=float, default=15, help="the most points that a bad surprise counts for")
    return parser.parse_args()


def loss(model: Model, game: Game, optimism: float) -> Tensor:
    # A beam replaces its unlucky borders, so a disaster says little more than a setback.
    target = game.value + game.error.clamp(min=-optimism)
    return game.centred(model(game) - target).square().mean()


def main() -> None:
    args = parse_arguments()
    torch.set_default_device(args.device)
    torch.manual_seed(0)
    model = Model(decode(args.resume.read_text()) if args.resume else None)
    groups = [{"params": [weights], "share": RATE_SHARES.get(name, 1)} for name, weights in model.weights.items()]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.02)

    def save() -> None:
        text = encode(model.rows())
        args.output.write_text(text)
        print(f"{played} boards played: a beam of 64 scores {mean_score(text, 100, 64):.1f}", flush=True)

    played = 0
    save()
    started, reports = time.monotonic(), 1
    while (done := (time.monotonic() - started) / args.seconds) < 1:
        if done > reports / 5:
            save()
            reports += 1
        options = {name: getattr(args, name) for name in ("boards", "size", "width", "steps", "samples")}
        for game in play(encode(model.rows()), seed=FIRST_SEED + played, **options):
            played += 1
            for group in optimiser.param_groups:
                group["lr"] = args.rate * group["share"] * min(played / 50, 1, 1.5 * (1 - done))
            optimiser.zero_grad()
            loss(model, game, args.optimism).backward()
            optimiser.step()
            model.keep_in_range()
    save()


if __name__ == "__main__":
    main()
