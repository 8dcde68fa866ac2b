"""Padding and packing of sequences. A packed sequence is left unknown."""

from typing import Any

from _markers import rule

from shapecheck import Tensor, int64

@rule("nn.recurrent.pad_sequence")
def pad_sequence(
    sequences: object,
    batch_first: object = False,
    padding_value: object = 0.0,
    padding_side: str = "right",
) -> Tensor: ...
def pack_padded_sequence(
    input: Tensor, lengths: object, batch_first: object = False, enforce_sorted: object = True
) -> Any: ...
def pad_packed_sequence(
    sequence: object,
    batch_first: object = False,
    padding_value: object = 0.0,
    total_length: object = None,
) -> tuple[Tensor, Tensor[int64, Any]]: ...
