"""NumPy."""

from __future__ import annotations

from shapecheck._algebra import dtypes
from shapecheck._algebra.dtypes import DType, DTypeVar
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.arrays import conversion
from shapecheck._engine.libraries.builtins import containers
from shapecheck._engine.objects import attributes, tensors
from shapecheck._engine.source import idioms
from shapecheck._engine.state import forgetting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import (
    ASSERTIONS,
    DTYPE_ATTRIBUTES,
    GENERIC_TYPES,
    LEAVES_ARGUMENTS,
    Library,
    native,
    register,
)
from shapecheck._engine.state.values import Arguments, Value
from shapecheck._rules.elements import adds_axes, as_dtype
from shapecheck._rules.libraries import NUMPY


@native("numpy.dtype")
def _dtype(m: Machine, value: Value) -> Value:
    value = conversion.Exporter(m, m.facts).export(value)
    plain = isinstance(value, (str, type, DType, DTypeVar))
    dtype = as_dtype(value, dtypes.unknown_dtype()) if plain else None
    if adds_axes(value):
        compound = m.unknown(Cause.NOT_MODELLED, "its elements are arrays")
        compound.is_inert = True
        return compound
    # Elements of `object` or of a record swallow axes, so these stay apart from other dtypes.
    return (
        dtype
        if isinstance(dtype, DType) or dtype is value
        else m.unknown(Cause.NOT_MODELLED, "it is not a number type")
    )


@native("numpy.shuffle")
def _shuffle(m: Machine, generator: Value, x: Value, axis: Value = 0) -> None:
    containers.reorder(m, x)
    if isinstance(x, TensorValue):
        forgetting.forget_values(x)


class NumPy(Library):
    arrays = NUMPY

    def call(self, m: Machine, callee: Value, arguments: Arguments) -> Value:
        if isinstance(callee, (DType, DTypeVar)) and len(arguments.positional) == 1:
            convert = m.stub_member(NUMPY.name, "asarray")
            return m.call(convert, Arguments((*arguments.positional, callee)))
        return tensors.call_on_unknown(m, callee, arguments, NUMPY)

    def set_array_attribute(self, m: Machine, array: TensorValue, name: str, value: Value) -> None:
        if name == "shape":
            value = m.call(attributes.get(m, array, "reshape"), Arguments((value,)))
        if name in ("data", "shape", "dtype"):
            tensors.become(m, array, value)


register(NumPy())
ASSERTIONS.append("numpy.testing.")
DTYPE_ATTRIBUTES["type"] = lambda dtype: dtype
GENERIC_TYPES.append("numpy.typing.")
LEAVES_ARGUMENTS["numpy"] = True
idioms.MODELLED_PACKAGES.add("numpy")
idioms.ARRAY_ONLY_ATTRIBUTES.update(("shape", "size", "reshape", "squeeze"))
idioms.EXPECT_FAILURE.update(("assert_raises", "assert_raises_regex"))
idioms.MAY_GIVE_SELF.add("asarray")
idioms.REDUCTIONS.update(("sum", "mean", "prod", "max", "min", "any", "all"))
idioms.RESHAPING_METHODS.add("reshape")
idioms.SIZE_ATTRIBUTES.update(("shape", "size", "ndim"))
