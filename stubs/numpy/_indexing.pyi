"""Reading and writing chosen elements: subscripts, index arrays and masks."""

from typing import Any

from _markers import Ints, rule, shares, writes

from shapecheck import Array

@rule("gathering.take", {"index": "indices"})
def take(
    a: object, indices: object, axis: int | None = None, out: None = None, mode: object = "raise"
) -> Array: ...
@rule("gathering.take_along")
def take_along_axis(arr: Array, indices: Array, axis: int | None = -1) -> Array: ...
@writes
@rule("gathering.put_along")
def put_along_axis(arr: Array, indices: Array, values: object, axis: int | None) -> None: ...
@writes
def put(a: Array, ind: object, v: object, mode: object = "raise") -> None: ...
@writes
@rule("filtering.put_masked")
def putmask(a: Array, /, mask: object, values: object) -> None: ...
@writes
@rule("filtering.put_masked")
def place(arr: Array, mask: object, vals: object) -> None: ...
@rule("gathering.choose")
def choose(a: object, choices: object, out: None = None, mode: object = "raise") -> Array: ...
@rule("gathering.unravel_index")
def unravel_index(indices: object, shape: object, order: object = "C") -> Any: ...
@rule("gathering.ravel_index")
def ravel_multi_index(
    multi_index: object, dims: object, mode: object = "raise", order: object = "C"
) -> Array: ...
@shares
@rule("gathering.open_mesh")
def ix_(*args: object) -> Any: ...
@rule("filtering.nonzero", as_tuple=True)
def nonzero(a: object) -> tuple[Array, ...]: ...
@rule("filtering.nonzero")
def argwhere(a: object) -> Array: ...
@rule("filtering.flat_nonzero")
def flatnonzero(a: object) -> Array: ...
@rule("filtering.compress", {"input": "a"})
def compress(condition: object, a: object, axis: int | None = None) -> Array: ...
@rule("filtering.compress", {"input": "arr"}, flat=True)
def extract(condition: object, arr: object) -> Array: ...
@rule("filtering.delete")
def delete(arr: object, obj: object, axis: int | None = None) -> Array: ...
@rule("filtering.insert")
def insert(arr: object, obj: object, values: object, axis: int | None = None) -> Array: ...
@shares
@rule("filtering.trim")
def trim_zeros(filt: Array, trim: object = "fb", axis: Ints | None = None) -> Array: ...

class _Subscript:
    def __getitem__(self, item: object) -> Any:
        return item

class _TupleSubscript:
    def __getitem__(self, item: object) -> Any:
        return item if isinstance(item, tuple) else (item,)

s_ = _Subscript()
index_exp = _TupleSubscript()

class IndexingMethods:
    @rule("subscripts.get")
    def __getitem__(self, index: object, /) -> Any: ...
    @writes
    @rule("subscripts.store")
    def __setitem__(self, index: object, value: object, /) -> None: ...
    @rule("filtering.compress")
    def compress(self, condition: object, axis: int | None = None) -> Array: ...
