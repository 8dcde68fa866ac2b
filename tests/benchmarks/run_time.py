"""Prints what a checked call costs, beside jaxtyping with beartype. Run it as a script."""

# ruff: noqa: F722

import time

import torch
from beartype import beartype
from jaxtyping import Bool, Float, jaxtyped

from shapecheck import Dim, Floating, Tensor, checked

B, T, D = Dim("B"), Dim("T"), Dim("D")
CALLS, ROUNDS = 5000, 7


def plain(x, weight, mask):
    return x


@checked
def ours(
    x: Tensor[Floating, B, T, D], weight: Tensor[Floating, D, D], mask: Tensor[bool, B, T]
) -> Tensor[Floating, B, T, D]:
    return x


@jaxtyped(typechecker=beartype)
def theirs(
    x: Float[torch.Tensor, "B T D"],
    weight: Float[torch.Tensor, "D D"],
    mask: Bool[torch.Tensor, "B T"],
) -> Float[torch.Tensor, "B T D"]:
    return x


def arguments(batch):
    x, mask = torch.zeros(()), torch.zeros((), dtype=torch.bool)
    return x.expand(batch, 16, 32), x.expand(32, 32), mask.expand(batch, 16)


def microseconds(function, calls):
    start = time.process_time()
    for call in calls:
        function(*call)
    return (time.process_time() - start) / len(calls) * 1e6


def main():
    functions = {"no check": plain, "shapecheck": ours, "jaxtyping with beartype": theirs}
    # There are more new shapes than shapecheck remembers, so each round meets them afresh.
    cases = {
        "same shapes": [arguments(8)] * CALLS,
        "new shapes": [arguments(batch + 9) for batch in range(CALLS)],
    }
    for case, calls in cases.items():
        rounds = [[microseconds(f, calls) for f in functions.values()] for _ in range(ROUNDS)]
        for name, times in zip(functions, zip(*rounds, strict=True), strict=True):
            print(f"{case:12} {name:24} {min(times):6.1f} us a call")


if __name__ == "__main__":
    main()
