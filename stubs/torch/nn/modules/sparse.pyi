"""Embeddings."""

from typing import Any

from _markers import rule, then_calls
from torch.nn._containers import Module

from shapecheck import Tensor

class Embedding(Module):
    _not_kept = ("_weight", "_freeze", "device", "dtype")
    @then_calls("reset_parameters", "_weight")
    @rule("nn.embeddings.new_embedding")
    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        padding_idx: object = None,
        max_norm: object = None,
        norm_type: object = 2.0,
        scale_grad_by_freq: object = False,
        sparse: object = False,
        _weight: Tensor | None = None,
        _freeze: object = False,
        device: object = None,
        dtype: object = None,
    ) -> None: ...
    @rule("nn.embeddings.embedding")
    def forward(self, input: Tensor) -> Tensor: ...
    def reset_parameters(self) -> None: ...
    @classmethod
    def from_pretrained(
        cls,
        embeddings: Tensor,
        freeze: object = True,
        padding_idx: object = None,
        max_norm: object = None,
        norm_type: object = 2.0,
        scale_grad_by_freq: object = False,
        sparse: object = False,
    ) -> Any:
        rows, columns = embeddings.shape
        return cls(rows, columns, padding_idx, _weight=embeddings)

class EmbeddingBag(Module):
    _not_kept = ("_weight", "device", "dtype")
    @then_calls("reset_parameters", "_weight")
    @rule("nn.embeddings.new_embedding")
    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        max_norm: object = None,
        norm_type: object = 2.0,
        scale_grad_by_freq: object = False,
        mode: str = "mean",
        sparse: object = False,
        _weight: Tensor | None = None,
        include_last_offset: object = False,
        padding_idx: object = None,
        device: object = None,
        dtype: object = None,
    ) -> None: ...
    @rule("nn.embeddings.embedding_bag")
    def forward(
        self, input: Tensor, offsets: Tensor | None = None, per_sample_weights: Tensor | None = None
    ) -> Tensor: ...
    def reset_parameters(self) -> None: ...
    @classmethod
    def from_pretrained(cls, *args: object, **options: object) -> Any: ...
