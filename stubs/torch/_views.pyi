"""The same elements under another shape, in another order, or repeated.

Sizes and offsets are typed `object`, since integer tensors and NumPy's integers serve as well.
"""

from collections.abc import Sequence
from typing import Any, Self

from _markers import Ints, T, mutates, rule, shares

from shapecheck import Tensor

@rule("reshaping.reshape")
def reshape(input: Tensor, shape: object) -> Tensor: ...
@rule("reshaping.ravel")
def ravel(input: Tensor) -> Tensor: ...
@rule("reshaping.flatten")
def flatten(input: Tensor[T, ...], start_dim: int = 0, end_dim: int = -1) -> Tensor[T, ...]: ...
@rule("reshaping.unflatten")
def unflatten(input: Tensor[T, ...], dim: int, sizes: object) -> Tensor[T, ...]: ...
@rule("reshaping.squeeze")
def squeeze(input: Tensor, dim: Ints | None = None) -> Tensor: ...
@rule("reshaping.unsqueeze")
def unsqueeze(input: Tensor, dim: int) -> Tensor: ...
@shares
@rule("reshaping.each_at_least_rank", rank=1)
def atleast_1d(*tensors: object) -> Any: ...
@shares
@rule("reshaping.each_at_least_rank", rank=2)
def atleast_2d(*tensors: object) -> Any: ...
@shares
@rule("reshaping.each_at_least_rank", rank=3)
def atleast_3d(*tensors: object) -> Any: ...
@rule("reshaping.resize")
def as_strided(
    input: Tensor, size: object, stride: object, storage_offset: object = None
) -> Tensor: ...
@mutates
@rule("reshaping.resize")
def as_strided_(
    input: Tensor, size: object, stride: object, storage_offset: object = None
) -> Tensor: ...
@mutates
@rule("reshaping.resize_as", {"other": "the_template"})
def resize_as_(input: Tensor, the_template: Tensor, *, memory_format: object = None) -> Tensor: ...
@rule("reordering.permute")
def permute(input: Tensor, dims: object) -> Tensor: ...
@rule("reordering.transpose")
def transpose(input: Tensor, dim0: object, dim1: object) -> Tensor: ...
@rule("reordering.transpose", {"dim0": "axis0", "dim1": "axis1"})
def swapaxes(input: Tensor, axis0: object, axis1: object) -> Tensor: ...
@rule("reordering.reverse", most=2)
def t(input: Tensor) -> Tensor: ...
@rule("reordering.matrix_transpose")
def adjoint(input: Tensor) -> Tensor: ...
@rule("reordering.move")
def movedim(input: Tensor, source: Ints, destination: Ints) -> Tensor: ...

swapdims = transpose
moveaxis = movedim

@rule("reordering.flip")
def flip(input: Tensor, dims: object) -> Tensor: ...
@rule("reordering.flip", least=2)
def fliplr(input: Tensor) -> Tensor: ...
@rule("reordering.flip", least=1)
def flipud(input: Tensor) -> Tensor: ...
@rule("reordering.roll")
def roll(input: Tensor, shifts: object, dims: object = None) -> Tensor: ...
@rule("reordering.rotate")
def rot90(input: Tensor, k: object = 1, dims: Ints = (0, 1)) -> Tensor: ...
@rule("repeating.expand")
def broadcast_to(input: Tensor, size: object) -> Tensor: ...
@shares
@rule("repeating.broadcast_each")
def broadcast_tensors(*tensors: Tensor) -> Any: ...
@rule("repeating.broadcast_shapes")
def broadcast_shapes(*shapes: object) -> Any: ...
@rule("repeating.tile")
def tile(input: Tensor, dims: object) -> Tensor: ...
@rule("repeating.repeat_elements")
def repeat_interleave(
    input: Tensor, repeats: object = None, dim: int | None = None, *, output_size: object = None
) -> Tensor: ...
@shares
@rule("repeating.meshgrid")
def meshgrid(*tensors: object, indexing: str | None = None) -> Any: ...
@rule("repeating.cartesian_product")
def cartesian_prod(*tensors: Tensor) -> Tensor: ...
@rule("repeating.combinations")
def combinations(input: Tensor, r: int = 2, with_replacement: bool = False) -> Tensor: ...
@rule("diagonals.diag", {"offset": "diagonal"})
def diag(input: Tensor, diagonal: object = 0) -> Tensor: ...
@rule("diagonals.from_flat")
def diagflat(input: Tensor, offset: object = 0) -> Tensor: ...
@shares
@rule("diagonals.diagonal")
def diagonal(input: Tensor, offset: object = 0, dim1: int = 0, dim2: int = 1) -> Tensor: ...
@rule("diagonals.embed")
def diag_embed(input: Tensor, offset: object = 0, dim1: int = -2, dim2: int = -1) -> Tensor: ...
@rule("diagonals.scatter")
def diagonal_scatter(
    input: Tensor, src: Tensor, offset: object = 0, dim1: int = 0, dim2: int = 1
) -> Tensor: ...
@rule("diagonals.triangle")
def tril(input: Tensor, diagonal: object = 0) -> Tensor: ...

triu = tril

@rule("repeating.unfold")
def unfold_copy(input: Tensor, dimension: int, size: object, step: object) -> Tensor: ...

as_strided_copy = as_strided
diagonal_copy = diagonal

def expand_copy(input: Tensor, size: object) -> Tensor:
    return broadcast_to(input, size).contiguous()

def permute_copy(input: Tensor, dims: object) -> Tensor:
    return permute(input, dims).contiguous()

def squeeze_copy(input: Tensor, dim: Ints | None = None) -> Tensor:
    return squeeze(input, dim).contiguous()

def t_copy(input: Tensor) -> Tensor:
    return t(input).contiguous()

def transpose_copy(input: Tensor, dim0: object, dim1: object) -> Tensor:
    return transpose(input, dim0, dim1).contiguous()

def unsqueeze_copy(input: Tensor, dim: int) -> Tensor:
    return unsqueeze(input, dim).contiguous()

def view_copy(input: Tensor, size: Sequence[object]) -> Tensor:
    return reshape(input, size).contiguous()

class ViewMethods:
    @rule("reshaping.view")
    def view(self, *shape: object, size: object = None, dtype: object = None) -> Tensor: ...
    @rule("reshaping.reshape", {"shape": "sizes", "keyword": "shape"})
    def reshape(self, *sizes: object, shape: object = None) -> Tensor: ...
    @rule("reshaping.reshape_as")
    def reshape_as(self, other: Tensor) -> Tensor: ...
    @rule("reshaping.reshape_as", must_view=True)
    def view_as(self, other: Tensor) -> Tensor: ...
    resize = reshape
    @rule("reshaping.reshape_as", {"other": "tensor"})
    def resize_as(self, tensor: Tensor) -> Tensor: ...
    @rule("reshaping.squeeze_each")
    def squeeze(self, *dims: Ints, dim: Ints | None = None) -> Tensor: ...
    @rule("reordering.permute", {"dims": "order", "keyword": "dims"})
    def permute(self, *order: object, dims: object = None) -> Tensor: ...
    @rule("reordering.flip", {"dims": "axes", "keyword": "dims"})
    def flip(self, *axes: object, dims: object = None) -> Tensor: ...
    @property
    @rule("reordering.reverse")
    def T(self) -> Tensor: ...
    @property
    @rule("reordering.matrix_transpose", batched=False)
    def H(self) -> Tensor: ...
    @property
    @rule("reordering.matrix_transpose")
    def mT(self) -> Tensor: ...
    mH = mT
    @rule("repeating.expand", {"size": "sizes", "keyword": "size"})
    def expand(self, *sizes: object, size: object = None, implicit: object = False) -> Tensor: ...
    broadcast_to = expand
    @rule("repeating.expand_as")
    def expand_as(self, other: Tensor) -> Tensor: ...
    @rule("repeating.unexpand", {"size": "sizes", "keyword": "size"})
    def sum_to_size(self, *sizes: object, size: object = None) -> Tensor: ...
    @rule("repeating.repeat", {"repeats": "counts", "keyword": "repeats"})
    def repeat(self, *counts: object, repeats: object = None) -> Tensor: ...
    @rule("repeating.tile", {"dims": "counts", "keyword": "dims"})
    def tile(self, *counts: object, dims: object = None) -> Tensor: ...
    @rule("repeating.unfold")
    def unfold(self, dimension: int, size: object, step: object) -> Tensor: ...
    @rule("diagonals.fill")
    def fill_diagonal_(self, fill_value: object, wrap: object = False) -> Self: ...
    @mutates
    @rule("reshaping.squeeze_each")
    def squeeze_(self, *dims: Ints, dim: Ints | None = None) -> Tensor: ...
    @mutates
    @rule("reshaping.unsqueeze")
    def unsqueeze_(self, dim: int) -> Tensor: ...
    @mutates
    @rule("reordering.reverse", most=2)
    def t_(self) -> Tensor: ...
    @mutates
    @rule("reordering.transpose")
    def transpose_(self, dim0: object, dim1: object) -> Tensor: ...
    swapdims_ = transpose_
    @mutates
    @rule("reordering.transpose", {"dim0": "axis0", "dim1": "axis1"})
    def swapaxes_(self, axis0: object, axis1: object) -> Tensor: ...
    @mutates
    @rule("reshaping.resize", {"size": "sizes", "keyword": "size"})
    def resize_(
        self, *sizes: object, size: object = None, memory_format: object = None
    ) -> Tensor: ...
    @mutates
    @rule("reshaping.resize_as", {"other": "the_template"})
    def resize_as_(self, the_template: Tensor, *, memory_format: object = None) -> Tensor: ...
    @mutates
    @rule("reshaping.resize")
    def as_strided_(
        self, size: object, stride: object, storage_offset: object = None
    ) -> Tensor: ...
    @mutates
    @rule("reshaping.set_storage")
    def set_(
        self,
        source: object = None,
        storage_offset: object = None,
        size: object = None,
        stride: object = None,
    ) -> Tensor: ...
    @mutates
    @rule("reshaping.resize")
    def sparse_resize_(self, size: object, sparse_dim: int, dense_dim: int) -> Tensor: ...
    sparse_resize_and_clear_ = sparse_resize_
    resize_as_sparse_ = resize_as_
