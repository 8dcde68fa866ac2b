"""A reshape where a transpose was meant, and the regroupings that only look like one."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

from shapecheck import Array, Dim, Tensor, float32, float64

B, C, H, N, T, W = Dim("B"), Dim("C"), Dim("H"), Dim("N"), Dim("T"), Dim("W")


def sequence() -> None:
    x = nn.Linear(8, 64)(torch.randn(2, 16, 8))
    batch, length, width = x.shape
    x.view(batch, 4, length, width // 4)  # E: shape-scramble
    x.view(batch, width, -1)  # E: shape-scramble
    x.reshape(2, 64, 16)  # E: shape-scramble
    x.reshape(length, batch, width)  # E: shape-scramble
    heads = x.view(batch, length, 4, -1).transpose(1, 2)
    mixed = (heads @ heads.mT).softmax(-1) @ heads
    mixed.reshape(batch, length, width)  # E: shape-scramble
    mixed.transpose(1, 2).reshape(batch, length, width)
    heads[..., :8].reshape(2, 16, 32)  # E: shape-scramble
    mixed.reshape(batch * 4, length, -1).view(batch, -1, 16)


def images() -> None:
    x = nn.Conv2d(3, 32, 1)(torch.randn(2, 3, 8, 8))
    batch, channels, height, width = x.shape
    x.view(batch, height * width, channels)  # E: shape-scramble
    x.view(batch, -1, channels)  # E: shape-scramble
    x.view(2, 8, 8, 32)  # E: shape-scramble
    x.flatten(1).relu().view(batch, height, width, channels)  # E: shape-scramble
    x.flatten(1).view(batch, channels, height, width)
    # Group normalisation, with as many groups as rows.
    x.view(batch, 8, -1)
    x.view(batch, 8, 2, 2, 8, 8).permute(0, 1, 4, 2, 5, 3).reshape(batch, 8, 16, 16)


def coincidences() -> None:
    x = nn.Linear(5, 8)(torch.randn(2, 32, 5))
    batch, length, width = x.shape
    x.view(batch, length // 4, width * 4)
    x.view(batch, -1, 32)
    y = nn.Linear(5, 2)(torch.randn(2, 8, 5).flatten(0, 1))
    y.view(batch, 8 * 2)
    x[:, :1].reshape(batch, width, 1)


def no_data() -> None:
    torch.arange(24).view(4, 6).view(6, 4)
    (torch.randn(2, 3, 5) * 2).view(2, 5, 3)
    np.zeros((3, 5)).reshape(5, 3)


def tokens(x):
    b, c, h, w = x.shape
    return x.reshape(b, h * w, c)  # E: shape-scramble


tokens(torch.randn(2, 4, 8, 8))
tokens(np.random.rand(2, 4, 8, 8))
tokens(torch.zeros(2, 4, 8, 8))


def any_tensor(x: torch.Tensor) -> None:
    b, c, h, w = x.shape
    x.reshape(b, h * w, c)  # E: shape-scramble
    x.reshape(b, c, h * w)
    x.reshape(b, c // 4, 2, 2, h, w)


def named(x: Tensor[float32, B, C, H, W], points: Array[float64, N, 3]) -> None:
    batch, channels, height, width = x.shape
    x.flatten(2).view(batch, channels, width, height)  # E: shape-scramble
    x.view_as(x.permute(0, 2, 3, 1))  # E: shape-scramble
    x.view(batch * channels, -1).view(batch, -1)
    points.reshape(3, -1)  # E: shape-scramble
    points.reshape(3, -1, order="F")


class Heads(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.project, self.width, self.heads = nn.Linear(width, width), width, heads

    def forward(self, x: Tensor[float32, B, T, C]) -> None:
        batch, length, _ = x.shape
        y = self.project(x)
        y.view(batch, self.heads, length, -1)  # E: shape-scramble
        y.view(batch, length, self.heads, -1).transpose(1, 2).flatten(0, 1)


def one_error(x: Tensor[float32, B, T, C]) -> None:
    batch, length, width = x.shape
    x.view(batch, width, length).relu().view(batch, length, width)  # E: shape-scramble


def relative_shift(x: Tensor[float32, B, T, N]) -> None:
    batch, queries, keys = x.shape
    padded = torch.cat([torch.zeros_like(x[..., :1]), x], -1)
    padded.view(batch, keys + 1, queries)[:, 1:].view_as(x)
    F.pad(x, (1, 0)).view(batch, -1, queries)[:, 1:].reshape(batch, queries, keys)


def a_batch_of_one(load, heads: int):
    keys = torch.relu(load())
    _, length, _ = keys.shape
    return keys.reshape(1, length, heads, -1)


def groups_of_channels() -> None:
    x = nn.Conv2d(3, 6, 1)(torch.randn(2, 3, 4, 5))
    n, c, h, w = x.shape
    x.reshape(n * 2, -1).relu().reshape(n, c, h, w)


def repeated_rows() -> None:
    x = nn.Linear(8, 5)(torch.randn(5, 8))
    wanted = x.repeat(1, 5)
    x.repeat_interleave(5, 0).reshape(wanted.shape)
    x.repeat(5, 1).reshape(wanted.shape)
