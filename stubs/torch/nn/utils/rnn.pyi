"""Padding and packing of sequences."""

from typing import Any

import torch
from _helpers import certainly, unknown
from _markers import rule
from torch.nn.utils._packing import pack_padded_sequence as _time_major

from shapecheck import Tensor, int64

def _integers() -> Tensor[int64, Any]: ...

class PackedSequence(tuple):
    """Only the axes of one step are known of `data`, so `_count` keeps the number of sequences."""

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        return object.__new__(cls)
    def __init__(
        self,
        data: Any,
        batch_sizes: Any = None,
        sorted_indices: Any = None,
        unsorted_indices: Any = None,
    ) -> None:
        self.data, self.batch_sizes = data, batch_sizes
        self.sorted_indices, self.unsorted_indices = sorted_indices, unsorted_indices
        self._count = len(_integers())
    def __getitem__(self, index: Any) -> Any:
        return (*self,)[index]
    def __iter__(self) -> Any:
        return iter((self.data, self.batch_sizes, self.sorted_indices, self.unsorted_indices))
    def to(self, *args: Any, **kwargs: Any) -> Any:
        return _packed(_padded(self).to(*args, **kwargs))

def _packed(padded: Any) -> Any:
    """Pack a tensor whose first axes are time and batch."""
    data = padded.new_empty((len(_integers()), *padded.shape[2:]))
    packed = PackedSequence(data, _integers(), unknown(), unknown())
    packed._count = padded.shape[1]
    return packed

def _padded(packed: Any, length: Any = None) -> Any:
    length = len(packed.batch_sizes) if length is None else length
    return packed.data.new_empty((length, packed._count, *packed.data.shape[1:]))

@rule("nn.recurrent.pad_sequence")
def pad_sequence(
    sequences: object,
    batch_first: object = False,
    padding_value: object = 0.0,
    padding_side: str = "right",
) -> Tensor: ...
def pack_padded_sequence(
    input: Any, lengths: Any, batch_first: Any = False, enforce_sorted: Any = True
) -> Any:
    return _packed(_time_major(input, lengths, batch_first, enforce_sorted))

def pack_sequence(sequences: Any, enforce_sorted: object = True) -> Any:
    return _packed(pad_sequence(sequences))

def _unknown_padded() -> tuple[Tensor, Tensor[int64, Any]]: ...
def pad_packed_sequence(
    sequence: Any, batch_first: Any = False, padding_value: object = 0.0, total_length: Any = None
) -> Any:
    if not certainly(sequence, PackedSequence):
        return _unknown_padded()
    padded = _padded(sequence, total_length)
    lengths = torch.empty(sequence._count, dtype=torch.int64)
    return padded.transpose(0, 1) if batch_first else padded, lengths
