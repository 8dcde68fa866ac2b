"""Fourier transforms, for which MLX casts any input to single precision."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.dtypes import FLOAT32
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules import fourier
from shapecheck._rules.literals import as_array
from shapecheck._rules.op import Op


def transform(op: Op, input: Any, n: Any, dim: int, kind: str) -> TensorValue:
    return fourier.transform(op, as_array(op, input).like(dtype=FLOAT32), n, dim, kind)


def transform_many(op: Op, input: Any, s: Any, axes: Any, kind: str) -> TensorValue:
    return fourier.transform_many(op, as_array(op, input).like(dtype=FLOAT32), s, axes, kind)
