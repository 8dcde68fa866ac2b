"""NumPy, and the names of the libraries on it that need no more than stubs."""

from __future__ import annotations

from shapecheck._algebra.conditions import Condition, at_least, unread_test
from shapecheck._algebra.dtypes import AnyDType, DType, DTypeVar
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.arrays import array_likes
from shapecheck._engine.libraries.builtins import containers
from shapecheck._engine.libraries.numpy import element_types, foreign_arrays, matrices
from shapecheck._engine.objects import attributes, tensors
from shapecheck._engine.source import idioms
from shapecheck._engine.state import forgetting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import (
    ASSERTIONS,
    GENERIC_TYPES,
    LEAVES_ARGUMENTS,
    Library,
    native,
    register,
)
from shapecheck._engine.state.stretches import count_of
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Class,
    List,
    Value,
    is_size,
    unknown_truth,
)
from shapecheck._rules.elements import may_be_scalar
from shapecheck._rules.libraries import NUMPY


@native("numpy.isscalar")
def _is_scalar(m: Machine, value: Value) -> Value:
    if isinstance(value, TensorValue):
        return value.library is NUMPY and may_be_scalar(m.current(value)) and unread_test(value)
    if is_size(value) or isinstance(value, (int, float, complex, str)):
        return True
    return False if value is None or isinstance(value, (tuple, List)) else unknown_truth()


@native("numpy.iterable")
def _is_iterable(m: Machine, y: Value) -> Value:
    if isinstance(y, TensorValue):
        return at_least(count_of(m.current(y).dims), 1)
    if y is None or is_size(y) or isinstance(y, (int, float, complex)):
        return False
    return isinstance(y, (str, tuple, List)) or unknown_truth()


@native("numpy.shuffle")
def _shuffle(m: Machine, generator: Value, x: Value, axis: Value = 0) -> None:
    containers.reorder(m, x)


class NumPy(Library):
    arrays = NUMPY

    def call(self, m: Machine, callee: Value, arguments: Arguments) -> Value:
        if isinstance(callee, (DType, DTypeVar)) and len(arguments.positional) == 1:
            convert = m.stub_member(NUMPY.name, "asarray")
            return m.call(convert, Arguments((*arguments.positional, callee)))
        return tensors.call_on_unknown(m, callee, arguments, NUMPY)

    def instantiate(self, m: Machine, cls: Class, arguments: Arguments) -> Value:
        if not (cls.is_array_subclass and any(base.library is NUMPY for base in cls.mro)):
            return MISSING
        made = m.unknown(Cause.NOT_MODELLED, f"{cls.name} may redefine any operator")
        made.overrides = True
        return forgetting.give_up(m, arguments, made)

    def dtype_equals(self, m: Machine, dtype: AnyDType, other: Value) -> Condition:
        return element_types.equals(m, dtype, other)

    def dtype_derives(self, m: Machine, dtype: AnyDType, cls: Value) -> Condition:
        return element_types.is_subclass(m, dtype, cls)

    def set_array_attribute(self, m: Machine, array: TensorValue, name: str, value: Value) -> None:
        if name in ("flat", "real", "imag"):
            forgetting.forget_values(array)
        if name == "shape":
            value = m.call(attributes.get(m, array, "reshape"), Arguments((value,)))
        if name in ("data", "shape", "dtype"):
            tensors.become(m, array, value)


register(NumPy())
array_likes.RESULTS[NUMPY] = foreign_arrays.result_for
array_likes.DOUBTS[NUMPY] = matrices.may_be_among
ASSERTIONS.append("numpy.testing.")
GENERIC_TYPES.append("numpy.typing.")
LEAVES_ARGUMENTS["numpy"] = True
# These give a way to write into an array.
LEAVES_ARGUMENTS.update(
    dict.fromkeys(
        ("numpy.nditer", "numpy.nested_iters", "numpy.ma", "numpy.rec", "numpy.ctypeslib"), False
    )
)
idioms.MODELLED_PACKAGES.add("numpy")
idioms.ARRAY_ONLY_ATTRIBUTES.update(("shape", "size", "reshape", "squeeze"))
idioms.ARRAY_ONLY_METHODS.update(("reshape", "squeeze", "transpose", "flatten", "ravel", "dot"))
idioms.ARRAY_ONLY_METHODS.update(("astype", "swapaxes", "sum", "mean", "argmax", "argmin"))
idioms.COPYING_OPERATORS.update(("copy", "array", "astype"))
idioms.COPY_KEYWORDS.add("copy")
idioms.FACTORY_SUFFIXES.add("_like")
idioms.GIVE_NO_ARRAY.update(("shape", "size", "ndim", "dtype", "item", "tolist", "tobytes", "fill"))
idioms.EXPECT_FAILURE.update(("assert_raises", "assert_raises_regex"))
idioms.GIVE_PLAIN_VALUES.update(("shape", "ndim", "size", "dtype", "item", "tolist"))
idioms.GIVE_PLAIN_VALUES.update(("array", "asarray", "A", "A1", "toarray", "nnz"))
idioms.MAY_GIVE_SELF.update(("asarray", "asanyarray", "ascontiguousarray", "asfortranarray"))
idioms.MAY_GIVE_SELF.update(("atleast_1d", "atleast_2d", "atleast_3d", "astype", "require"))
idioms.MAY_GIVE_SELF.update(("array", "squeeze", "nan_to_num"))
idioms.OVERRIDING_HOOKS.update(
    ("__array_ufunc__", "__array_function__", "__array_priority__", "__array_wrap__")
)
idioms.PLACEHOLDERS.add("zeros")
idioms.REDUCTIONS.update(("sum", "mean", "prod", "max", "min", "any", "all"))
idioms.RESHAPE_IN_PLACE.add("resize")
idioms.RESHAPING_METHODS.add("reshape")
idioms.SHAPING_ATTRIBUTES.update(("shape", "dtype"))
idioms.SIZE_ATTRIBUTES.update(("shape", "size", "ndim"))
idioms.SUBCLASS_KEYWORDS.add("subok")
# The methods of pandas' tables.
idioms.CHANGING_IF_ASKED.update(
    dict.fromkeys(
        ("drop", "dropna", "drop_duplicates", "query", "reset_index", "set_index"), "inplace"
    )
)
