"""Several arrays as one, and one array as several."""

from typing import Any

from _markers import converts, rule

from shapecheck import Array

@converts("__array__", only_items=True)
@rule("joining.concatenate", {"tensors": "arrays"})
def concatenate(
    arrays: object,
    /,
    axis: object = 0,
    out: None = None,
    *,
    dtype: object = None,
    casting: object = "same_kind",
) -> Array: ...

concat = concatenate

@rule("joining.append")
def append(arr: object, values: object, axis: object = None) -> Array: ...
@converts("__array__", only_items=True)
@rule("joining.stack", {"tensors": "arrays"})
def stack(
    arrays: object,
    axis: object = 0,
    out: None = None,
    *,
    dtype: object = None,
    casting: object = "same_kind",
) -> Array: ...
@converts("__array__", only_items=True)
@rule("joining.stack_along", {"tensors": "tup"}, rank=1, dim=1)
def hstack(tup: object, *, dtype: object = None, casting: object = "same_kind") -> Array: ...
@converts("__array__", only_items=True)
@rule("joining.stack_along", {"tensors": "tup"}, rank=2, dim=0)
def vstack(tup: object, *, dtype: object = None, casting: object = "same_kind") -> Array: ...
@converts("__array__", only_items=True)
@rule("joining.stack_along", {"tensors": "tup"}, rank=3, dim=2)
def dstack(tup: object) -> Array: ...

row_stack = vstack

@converts("__array__", only_items=True)
@rule("joining.column_stack", {"tensors": "tup"})
def column_stack(tup: object) -> Array: ...
@rule("joining.block")
def block(arrays: object) -> Array: ...

class _Rows:
    @rule("joining.by_subscript", {"index": "key"}, columns=False)
    def __getitem__(self, key: object) -> Array: ...

class _Columns:
    @rule("joining.by_subscript", {"index": "key"}, columns=True)
    def __getitem__(self, key: object) -> Array: ...

r_ = _Rows()
c_ = _Columns()

@rule("splitting.sections", {"cuts": "indices_or_sections"}, evenly=True)
def split(ary: Array, indices_or_sections: object, axis: object = 0) -> Any: ...
@rule("splitting.sections", {"cuts": "indices_or_sections"})
def array_split(ary: object, indices_or_sections: object, axis: object = 0) -> Any: ...
@rule("splitting.sections_along", {"cuts": "indices_or_sections"}, rank=1, dim=1)
def hsplit(ary: object, indices_or_sections: object) -> Any: ...
@rule("splitting.sections_along", {"cuts": "indices_or_sections"}, rank=2, dim=0)
def vsplit(ary: object, indices_or_sections: object) -> Any: ...
@rule("splitting.sections_along", {"cuts": "indices_or_sections"}, rank=3, dim=2)
def dsplit(ary: object, indices_or_sections: object) -> Any: ...
@rule("splitting.unbind")
def unstack(x: Array, /, *, axis: int = 0) -> Any: ...
