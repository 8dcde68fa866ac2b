"""Sizes that depend on values stay unknown until a hint names them."""

from typing import Annotated, Any, reveal_type

import torch

from shapecheck import Dim, Shape, Tensor, float32

K, M, N = Dim("K"), Dim("M"), Dim("N")


def what_is_still_known(x: Tensor[float32, M, N]) -> None:
    reveal_type(torch.nonzero(x))  # R: Tensor[int64, Any, 2]
    reveal_type(x[x[:, 0] > 0])  # R: Tensor[float32, Any, N]
    reveal_type(torch.where(x > 0)[1])  # R: Tensor[int64, Any]
    reveal_type(x.unique())  # R: Tensor[float32, Any]
    reveal_type(x[x > 0].sum())  # R: Tensor[float32]
    reveal_type(torch.nonzero_static(x, size=9))  # R: Tensor[int64, 9, 2]


def hint_names_the_size(x: Tensor[float32, M, N]) -> None:
    found: Annotated[torch.Tensor, Shape(K, 2)] = torch.nonzero(x)
    reveal_type(found.T)  # R: Tensor[int64, 2, K]
    reveal_type(x[found[:, 0]])  # R: Tensor[float32, K, N]


def hint_is_checked_against_what_is_known(x: Tensor[float32, M, N]) -> None:
    found: Annotated[torch.Tensor, Shape(K, 3)] = torch.nonzero(x)  # E: shape-assign


def hinted_size_is_then_binding(x: Tensor[float32, N], y: Tensor[float32, N]) -> None:
    kept: Annotated[torch.Tensor, Shape(K)] = x[x > 0]
    kept + y  # E: shape-mismatch


def one_mask_one_size(x: Tensor[float32, N], y: Tensor[float32, N, 3]) -> None:
    mask = x > 0
    kept: Tensor[float32, K] = x[mask]
    reveal_type(y[mask])  # R: Tensor[float32, K, 3]


def mask_must_fit(x: Tensor[float32, M, N]) -> None:
    x[x[0] > 0]  # E: shape-mismatch


def positives(x: Tensor[float32, N]) -> Tensor[float32, K]:
    """A name that only the return type uses is a new size at each call."""
    return x[x > 0]


def callers_learn_the_rank(x: Tensor[float32, 8]) -> Tensor[float32, Any, 1]:
    return positives(x)[:, None]
