"""Several tensors as one, and one tensor as several."""

from typing import Any, overload

from _markers import rule

from shapecheck import Tensor

@rule("joining.concatenate")
def cat(tensors: object, dim: object = 0) -> Tensor: ...

concat = concatenate = cat

@rule("joining.stack")
def stack(tensors: object, dim: object = 0) -> Tensor: ...
@rule("joining.stack_along", rank=1, dim=1)
def hstack(tensors: object) -> Tensor: ...
@rule("joining.stack_along", rank=2, dim=0)
def vstack(tensors: object) -> Tensor: ...
@rule("joining.stack_along", rank=3, dim=2)
def dstack(tensors: object) -> Tensor: ...

row_stack = vstack

@rule("joining.column_stack")
def column_stack(tensors: object) -> Tensor: ...
@rule("joining.block_diagonal")
def block_diag(*tensors: Tensor) -> Tensor: ...
@rule("splitting.split", {"sizes": "split_size_or_sections"})
def split(tensor: Tensor, split_size_or_sections: object, dim: object = 0) -> Any: ...
@rule("splitting.split", {"sizes": "split_sizes"})
def split_with_sizes(input: Tensor, split_sizes: object, dim: object = 0) -> Any: ...
@rule("splitting.split", {"sizes": "split_size"})
def unsafe_split(input: Tensor, split_size: object, dim: object = 0) -> Any: ...
@rule("splitting.chunk")
def chunk(input: Tensor, chunks: object, dim: object = 0) -> Any: ...
@rule("splitting.unbind")
def unbind(input: Tensor, dim: int = 0) -> Any: ...

unsafe_split_with_sizes = split_with_sizes
unsafe_chunk = chunk

def split_copy(input: Tensor, split_size: object, dim: object = 0) -> Any:
    return tuple([piece.contiguous() for piece in split(input, split_size, dim)])

def split_with_sizes_copy(input: Tensor, split_sizes: object, dim: object = 0) -> Any:
    return split_copy(input, split_sizes, dim)

def unbind_copy(input: Tensor, dim: int = 0) -> Any:
    return tuple([piece.contiguous() for piece in unbind(input, dim)])

@overload
@rule("splitting.sections", {"cuts": "sections"})
def tensor_split(input: Tensor, sections: object, dim: object = 0) -> Any: ...
@overload
@rule("splitting.sections", {"cuts": "indices"})
def tensor_split(input: Tensor, indices: object, dim: object = 0) -> Any: ...
@overload
@rule("splitting.sections", {"cuts": "tensor_indices_or_sections"})
def tensor_split(input: Tensor, tensor_indices_or_sections: object, dim: object = 0) -> Any: ...
@rule("splitting.sections_along", {"cuts": "sections"}, rank=1, dim=1)
def hsplit(input: Tensor, sections: object) -> Any: ...
@rule("splitting.sections_along", {"cuts": "sections"}, rank=2, dim=0)
def vsplit(input: Tensor, sections: object) -> Any: ...
@rule("splitting.sections_along", {"cuts": "sections"}, rank=3, dim=2)
def dsplit(input: Tensor, sections: object) -> Any: ...

class JoiningMethods:
    @rule("splitting.split", {"sizes": "split_size"})
    def split(self, split_size: object, dim: object = 0) -> Any: ...
