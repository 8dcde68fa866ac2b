"""Reading and writing chosen elements: subscripts, index tensors and masks."""

from collections.abc import Sequence
from typing import Any

from _markers import Num, rule, shares, writes

from shapecheck import Tensor

@shares
@rule("gathering.select")
def select(input: Tensor, dim: int, index: object) -> Tensor: ...
@shares
@rule("gathering.narrow")
def narrow(input: Tensor, dim: int, start: object, length: object) -> Tensor: ...
def select_copy(input: Tensor, dim: int, index: object) -> Tensor:
    return select(input, dim, index).contiguous()

def narrow_copy(input: Tensor, dim: int, start: object, length: object) -> Tensor:
    return narrow(input, dim, start, length).contiguous()

@rule("gathering.select_scatter")
def select_scatter(input: Tensor, src: Tensor, dim: int, index: object) -> Tensor: ...
@rule("gathering.slice_scatter")
def slice_scatter(
    input: Tensor,
    src: Tensor,
    dim: int = 0,
    start: object = None,
    end: object = None,
    step: object = 1,
) -> Tensor: ...
@rule("gathering.strided_scatter")
def as_strided_scatter(
    input: Tensor, src: Tensor, size: object, stride: object, storage_offset: object = None
) -> Tensor: ...
@rule("gathering.gather")
def gather(input: Tensor, dim: int, index: Tensor, *, sparse_grad: object = False) -> Tensor: ...
@rule("gathering.scatter")
def scatter(
    input: Tensor,
    dim: int,
    index: Tensor,
    src: Tensor | Num | None = None,
    *,
    value: object = None,
    reduce: object = None,
) -> Tensor: ...
@rule("gathering.scatter")
def scatter_add(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor: ...
@rule("gathering.scatter")
def scatter_reduce(
    input: Tensor,
    dim: int,
    index: Tensor,
    src: Tensor,
    reduce: object,
    *,
    include_self: object = True,
) -> Tensor: ...
@rule("gathering.index_select")
def index_select(input: Tensor, dim: int, index: Tensor) -> Tensor: ...
@rule("gathering.index_fill")
def index_fill(input: Tensor, dim: int, index: Tensor, value: object) -> Tensor: ...
@rule("gathering.index_write")
def index_add(
    input: Tensor, dim: int, index: Tensor, source: Tensor, *, alpha: object = 1
) -> Tensor: ...
@rule("gathering.index_write", copy=True)
def index_copy(input: Tensor, dim: int, index: Tensor, source: Tensor) -> Tensor: ...
@rule("gathering.index_write")
def index_reduce(
    input: Tensor,
    dim: int,
    index: Tensor,
    source: Tensor,
    reduce: object,
    *,
    include_self: object = True,
) -> Tensor: ...
@rule("subscripts.put")
def index_put(
    input: Tensor, indices: Sequence[object], values: Tensor, accumulate: object = False
) -> Tensor: ...
@rule("gathering.take")
def take(input: Tensor, index: Tensor) -> Tensor: ...
@rule("gathering.put")
def put(input: Tensor, index: Tensor, source: Tensor, accumulate: object = False) -> Tensor: ...
@rule("gathering.take_along")
def take_along_dim(input: Tensor, indices: Tensor, dim: int | None = None) -> Tensor: ...
@rule("gathering.unravel_index")
def unravel_index(indices: Tensor, shape: object) -> Any: ...
@rule("filtering.nonzero")
def nonzero(input: Tensor, *, as_tuple: bool = False) -> Any: ...
@rule("filtering.nonzero")
def argwhere(input: Tensor) -> Tensor: ...
@rule("filtering.nonzero_static")
def nonzero_static(input: Tensor, *, size: object, fill_value: object = -1) -> Tensor: ...
@rule("filtering.masked_select")
def masked_select(input: Tensor, mask: Tensor) -> Tensor: ...
@rule("filtering.masked_scatter")
def masked_scatter(input: Tensor, mask: Tensor, source: Tensor) -> Tensor: ...

class IndexingMethods:
    @rule("subscripts.get")
    def __getitem__(self, index: object, /) -> Tensor: ...
    @writes
    @rule("subscripts.store")
    def __setitem__(self, index: object, value: object, /) -> None: ...
    @rule("reordering.flip")
    def __reversed__(self) -> Tensor: ...
