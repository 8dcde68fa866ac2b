"""A broadcast that pairs each sample with every other, by mistake and on purpose."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

from shapecheck import Array, Dim, Tensor, float32, float64, int64

B, D, H, N, W = Dim("B"), Dim("D"), Dim("H"), Dim("N"), Dim("W")


def regression() -> None:
    model = nn.Sequential(nn.Linear(8, 16), nn.ReLU(), nn.Linear(16, 1), nn.Sigmoid())
    guess, truth = model(torch.randn(32, 8)), torch.rand(32)
    (guess - truth).abs().sum()  # E: shape-broadcast
    torch.mean(torch.square(truth - guess))  # E: shape-broadcast
    -(truth * guess.log() + (1 - truth) * (1 - guess).log()).mean()  # E: shape-broadcast
    ((guess > 0.5) == truth).float().mean()  # E: shape-broadcast
    (guess - truth).norm()  # E: shape-broadcast
    (guess.squeeze(1) - truth).abs().sum()
    (guess - truth[:, None]).abs().sum()
    (guess - guess.T).abs().mean()
    (guess - truth).min(1).values.mean()
    ((guess - truth) * torch.eye(32)).sum()


def least_squares() -> None:
    x, y, w = np.random.rand(50, 3), np.random.rand(50), np.zeros((3, 1))
    np.mean((x @ w - y) ** 2)  # E: shape-broadcast
    np.sum(np.abs(y - np.dot(x, w)))  # E: shape-broadcast
    np.linalg.norm(x.dot(w) - y)  # E: shape-broadcast
    np.mean((y.reshape(-1, 1) - y) ** 2)
    np.mean(np.expand_dims(y, 1) > y)
    np.mean(x.sum(1, keepdims=True) - y)
    np.mean(x[:, :1] - x[:, 0])
    np.mean(np.array([y]).T - y)


def named(guess: Array[float64, N, 1], truth: Array[float64, N]) -> None:
    error = guess - truth
    np.sqrt((error * error).mean())  # E: shape-broadcast


def temporal_difference(
    q: Tensor[float32, B, 4], action: Tensor[int64, B], reward: Tensor[float32, B]
) -> None:
    taken = q.gather(1, action.unsqueeze(1))
    (taken - reward).pow(2).mean()  # E: shape-broadcast
    F.mse_loss(taken, reward + 0.9 * taken.detach())  # E: shape-broadcast


def overlap(guess: Tensor[float32, B, 1, H, W], mask: Tensor[float32, B, H, W]) -> None:
    (guess.sigmoid() * mask).sum()  # E: shape-broadcast
    (guess * mask.unsqueeze(1)).sum()


def ranking(scores: Tensor[float32, N], x: Tensor[float32, N, D], flag: bool) -> None:
    F.relu(1 - scores.unsqueeze(1) + scores).mean()
    (scores.view(-1, 1).exp() - scores).mean()
    (torch.cat([scores[:, None]], 1) - scores).mean()
    column = x @ x.new_ones(x.size(1), 1) if flag else scores[:, None]
    (column - scores).mean()
