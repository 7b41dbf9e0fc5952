"""Trains the optimiser's network by self-play on a GPU. docs/training.md has the method."""

import argparse
import time
from dataclasses import fields
from pathlib import Path

import torch
from boards import Dealer
from model import Model
from selfplay import Kernels, Rules


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("output", type=Path, help="where to write the checkpoint")
    add("--resume", type=Path, help="a checkpoint to start from")
    add("--seconds", type=float, default=300)
    add("--games", type=int, default=396, help="boards played at once")
    add("--batch", type=int, default=22, help="boards for each update")
    add("--samples", type=int, default=16, help="borders to learn from at each step, at most 32")
    add("--rate", type=float, default=0.007, help="the highest learning rate")
    add("--outlook-rate", type=float, default=0.1, help="its share for the outlook")
    add("--decay", type=float, default=0.02)
    add("--optimism", type=float, default=15, help="the most that a bad surprise counts for")
    add("--drift-weight", type=float, default=0.03, help="the weight of the whole beam's error")
    add("--unusual", type=float, default=0.08, help="the share of boards of other shapes")
    add("--test-widths", type=int, nargs="*", default=[256])
    for field in fields(Rules):
        add("--" + field.name.strip("_").replace("_", "-"), dest=field.name, type=field.type, default=field.default)
    return parser.parse_args()


def main(device: str = "cuda") -> None:
    args = parse_arguments()
    torch.set_default_device(device)
    torch.set_float32_matmul_precision("high")
    torch.manual_seed(0)
    dealer = Dealer()
    test_boards = dealer.deal(2 * args.games, 0.0)
    model = Model()
    rules = Rules(*(getattr(args, field.name) for field in fields(Rules)))
    if args.resume:
        model.load_state_dict(torch.load(args.resume))
        torch.seed()
    kernels = Kernels(model, args.samples)
    matrices = [model.mix, model.head_in, model.head_out, model.outputs]
    slow = {id(p) for p in (*matrices, *model.outlook.parameters())}
    groups = [
        {"params": [p for p in model.parameters() if id(p) not in slow], "share": 1.0},
        {"params": matrices, "share": 0.5},
        {"params": list(model.outlook.parameters()), "share": args.outlook_rate},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=args.decay, fused=True)

    started, rounds, updates, reported = time.monotonic(), 0, 0, 0.0
    scores, errors = [], []
    while (done := (time.monotonic() - started) / args.seconds) < 1:
        games = kernels.play(model, dealer.deal(args.games, args.unusual), rules, record=True)
        scores.append(games.scores[games.boards.usual].float().mean().item())
        for first in range(0, args.games, args.batch):
            updates += 1
            for group in optimiser.param_groups:
                group["lr"] = args.rate * group["share"] * min(updates / 100, 1, 1.5 * (1 - done) + 0.01)
            optimiser.zero_grad()
            some = slice(first, first + args.batch)
            errors.append(kernels.learn(model, games, some, args.drift_weight, args.optimism))
            optimiser.step()
        rounds += 1
        if done >= reported + 0.16:
            reported = done
            score, error = sum(scores) / len(scores), torch.stack(errors).mean()
            print(f"{rounds} rounds, {time.monotonic() - started:.0f} s: {score:.0f}, error {error:.2f}", flush=True)
            scores, errors = [], []
            torch.save(model.state_dict(), args.output)
    torch.save(model.state_dict(), args.output)
    for width in args.test_widths:
        games = kernels.play(model, test_boards, Rules(width=width, crowding=1), record=False)
        print(f"width {width}: {games.scores.float().mean():.1f}", flush=True)


if __name__ == "__main__":
    main()
