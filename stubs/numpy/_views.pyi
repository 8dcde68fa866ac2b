"""The same elements under another shape, in another order, repeated or padded.

Operands are typed `object`, since numbers and nested sequences are converted.
"""

from typing import Any

from _helpers import certainly, unknown
from _markers import Ints, converts, mutates, rule, shares, writes

from shapecheck import Array

@rule("reshaping.reshape")
def reshape(a: object, /, shape: object, order: object = "C", *, copy: object = None) -> Array: ...
@rule("reshaping.ravel")
def ravel(a: object, order: object = "C") -> Array: ...
@rule("reshaping.squeeze")
def squeeze(a: object, axis: Ints | None = None) -> Array: ...
@converts("__array__")
@rule("reshaping.unsqueeze")
def expand_dims(a: object, axis: Ints) -> Array: ...
@shares
@rule("reshaping.each_at_least_rank", {"tensors": "arys"}, rank=1)
def atleast_1d(*arys: object) -> Any: ...
@shares
@rule("reshaping.each_at_least_rank", {"tensors": "arys"}, rank=2)
def atleast_2d(*arys: object) -> Any: ...
@shares
@rule("reshaping.each_at_least_rank", {"tensors": "arys"}, rank=3)
def atleast_3d(*arys: object) -> Any: ...
@rule("reshaping.resize", {"size": "new_shape"})
def resize(a: object, new_shape: object) -> Array: ...
@rule("reordering.permute", {"dims": "axes"})
def transpose(a: object, axes: object = None) -> Array: ...

permute_dims = transpose

@rule("reordering.matrix_transpose")
def matrix_transpose(x: object, /) -> Array: ...
@rule("reordering.transpose", {"dim0": "axis1", "dim1": "axis2"})
def swapaxes(a: object, axis1: object, axis2: object) -> Array: ...
@rule("reordering.move")
def moveaxis(a: object, source: Ints, destination: Ints) -> Array: ...
@rule("reordering.roll_axis")
def rollaxis(a: Array, axis: int, start: int = 0) -> Array: ...
@rule("reordering.flip", {"dims": "axis"})
def flip(m: object, axis: object = None) -> Array: ...
@rule("reordering.flip", least=2)
def fliplr(m: object) -> Array: ...
@rule("reordering.flip", least=1)
def flipud(m: object) -> Array: ...
@rule("reordering.roll", {"shifts": "shift", "dims": "axis"})
def roll(a: object, shift: object, axis: object = None) -> Array: ...
@rule("reordering.rotate", {"dims": "axes"})
def rot90(m: object, k: object = 1, axes: Ints = (0, 1)) -> Array: ...
@rule("repeating.expand", {"size": "shape"})
def broadcast_to(array: object, shape: object, subok: object = False) -> Array: ...
@shares
@rule("repeating.broadcast_each", {"tensors": "args"})
def broadcast_arrays(*args: object, subok: object = False) -> Any: ...
@rule("repeating.broadcast_shapes", {"shapes": "args"})
def broadcast_shapes(*args: object) -> Any: ...
@rule("repeating.tile", {"dims": "reps"})
def tile(A: object, reps: object) -> Array: ...
@rule("repeating.repeat_elements")
def repeat(a: object, repeats: object, axis: int | None = None) -> Array: ...
@rule("repeating.meshgrid", {"tensors": "xi"})
def meshgrid(
    *xi: object, copy: object = True, sparse: bool = False, indexing: str = "xy"
) -> Any: ...
@rule("repeating.pad")
def pad(array: object, pad_width: object, mode: object = "constant", **kwargs: object) -> Array: ...
@rule("repeating.pack_bits")
def packbits(a: object, /, axis: int | None = None, bitorder: object = "big") -> Array: ...
@rule("repeating.unpack_bits")
def unpackbits(
    a: object, /, axis: int | None = None, count: object = None, bitorder: object = "big"
) -> Array: ...
@rule("diagonals.diag", {"offset": "k"})
def diag(v: object, k: object = 0) -> Array: ...
@rule("diagonals.from_flat", {"offset": "k"})
def diagflat(v: object, k: object = 0) -> Array: ...
@rule("diagonals.diagonal", {"dim1": "axis1", "dim2": "axis2"})
def diagonal(a: object, offset: object = 0, axis1: int = 0, axis2: int = 1) -> Array: ...
@rule("diagonals.triangle")
def tril(m: object, k: object = 0) -> Array: ...

triu = tril

@writes
@rule("diagonals.fill")
def fill_diagonal(a: Array, val: object, wrap: object = False) -> None: ...

class _Flat:
    """`a.flat`, which is indexed as a vector but is no array."""

    def __init__(self, base: Any) -> None:
        self.base = base
    def __len__(self) -> Any:
        return self.base.size
    def __iter__(self) -> Any:
        return iter(self.base.ravel())
    def __getitem__(self, index: Any) -> Any:
        # Unlike an array, it still takes a list of floats for positions.
        if certainly(index, list) and len(index) > 0 and certainly(index[0], float):
            return unknown()
        return self.base.ravel()[index]
    def __setitem__(self, index: Any, value: Any) -> None:
        self.base.put(index, value)

class ViewMethods:
    @property
    def flat(self) -> Any:
        return _Flat(self)
    @rule("reshaping.reshape")
    def reshape(self, *shape: object, order: object = "C", copy: object = None) -> Array: ...
    @rule("reshaping.ravel")
    def flatten(self, order: object = "C") -> Array: ...
    @rule("reshaping.view_as_type")
    def view(self, dtype: object = None, type: object = None) -> Array: ...
    @rule("reordering.permute", {"dims": "axes"})
    def transpose(self, *axes: object) -> Array: ...
    @property
    @rule("reordering.reverse")
    def T(self) -> Array: ...
    @property
    @rule("reordering.matrix_transpose")
    def mT(self) -> Array: ...
    @mutates
    @rule("reshaping.resize", {"size": "new_shape"})
    def resize(self, *new_shape: object, refcheck: object = True) -> Array: ...
