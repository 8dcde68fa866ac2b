"""`view` on tensors whose strides do and do not allow it."""

import torch
from torch import nn

from shapecheck import Dim, Tensor, float32

B, C, T = Dim("B"), Dim("C"), Dim("T")


def views(x: Tensor[float32, B, T, C], row: Tensor[float32, 1, C]) -> None:
    (x.mT * 2).relu().view(len(x), -1)  # E: shape-mismatch
    x[:, :-1].view(-1, x.size(2))  # E: shape-mismatch
    row.expand(len(x), -1).view(-1)  # E: shape-mismatch
    x.mT.view_as(x.flatten(1))  # E: shape-mismatch
    x[:, :-1].view(len(x), -1)
    x.mT.contiguous().view(-1)
    x.mT.reshape(len(x), -1).view(-1)
    x.mT.mT.view(-1)
    row.T.view(-1)
    torch.transpose_copy(x, 1, 2).view(-1)


def unknown_layout(x: torch.Tensor) -> None:
    x.reshape(2, 3, 4).transpose(1, 2).view(2, 12)


def sizes_that_may_be_one(rows: int, columns: int) -> None:
    torch.zeros(rows, columns).T.view(-1)


def channels_last(x: Tensor[float32, B, 3, 8, 8]) -> None:
    x.permute(0, 2, 3, 1).view(len(x), -1)  # E: shape-mismatch
    x = nn.Conv2d(3, 4, 1)(x.contiguous(memory_format=torch.channels_last))
    x.permute(0, 2, 3, 1).view(len(x), -1)


def paths(x: Tensor[float32, B, T, C], flag: bool, count: int) -> None:
    (x.mT.contiguous() if flag else x.mT).view(-1)
    (x.mT + 1 if flag else x.mT).view(-1)  # E: shape-mismatch
    y = x.mT
    for _ in range(count):
        y = y.contiguous()
    y.view(-1)


def in_place(x: Tensor[float32, B, T, C]) -> None:
    y = x.mT
    y += 1
    y.view(-1)  # E: shape-mismatch
    y.transpose_(1, 2)
    y.view(-1)


def costly(x: torch.Tensor) -> torch.Tensor:
    return ((x + 1) * 2 - 3).exp().abs().sqrt().neg().sin().cos().tanh() + x * x * x * x


def memoised() -> None:
    costly(torch.ones(3, 4)).view(-1)
    costly(torch.ones(4, 3).T).view(-1)  # E: shape-mismatch
    costly(torch.ones(4, 3).T).view(-1)  # E: shape-mismatch
    costly(torch.ones(3, 4)).view(-1)
