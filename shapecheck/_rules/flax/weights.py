"""The weights of layers: NNX makes them from stated sizes, and linen from those of the input."""

from __future__ import annotations

from typing import Any

from shapecheck._algebra.dtypes import FLOAT32
from shapecheck._algebra.shapes import Dims, Shape
from shapecheck._algebra.sizes import Size, Undecided
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.axes import as_size, axes, size_list, trailing
from shapecheck._rules.elements import as_dtype
from shapecheck._rules.nn.state import Attributes, parameter, state_dtype
from shapecheck._rules.op import Op
from shapecheck._rules.values import flag

_GROUPS = "expects input features that its {1} groups divide, got {0}"


def weight(op: Op, dims: Any, dtype: Any = None) -> Any:
    return parameter(op, tuple(map(as_size, dims)), state_dtype(op, dtype))


def sizes_along(op: Op, input: TensorValue, axis: Any) -> Shape:
    """The sizes of some axes, in their order in `input`."""
    if axis == -1:
        return trailing(op, input, 1)[1]
    return tuple([input.shape[index] for index in sorted(axes(op, size_list(axis), input))])


def _weights(op: Op, dtype: Any, **shapes: tuple[Dims, Any]) -> Attributes:
    """Each weight comes with its shape, and the option that says whether there is one."""
    return {
        name: parameter(op, dims, state_dtype(op, dtype), present)
        for name, (dims, present) in shapes.items()
        if flag(present) is not False
    }


def dense(op: Op, input: TensorValue, features: Any, use_bias: Any, param_dtype: Any) -> Attributes:
    return dense_general(op, input, as_size(features), use_bias, param_dtype)


def dense_general(
    op: Op,
    input: TensorValue,
    features: Any,
    use_bias: Any,
    param_dtype: Any,
    axis: Any = -1,
    batch_dims: Any = (),
) -> Attributes:
    if batch_dims:
        raise Undecided
    outputs = size_list(features)
    kernel = (*sizes_along(op, input, axis), *outputs)
    return _weights(op, param_dtype, kernel=(kernel, True), bias=(outputs, use_bias))


def conv_kernel(
    op: Op,
    in_features: Size,
    out_features: Size,
    kernel_size: Any,
    feature_group_count: Any = 1,
    transpose_kernel: Any = False,
) -> Shape:
    groups = as_size(feature_group_count)
    op.require_divisible(in_features, groups, _GROUPS)
    features = in_features // groups, out_features
    return (*size_list(kernel_size), *(features[::-1] if transpose_kernel else features))


def conv(
    op: Op,
    input: TensorValue,
    features: Any,
    kernel_size: Any,
    use_bias: Any,
    param_dtype: Any,
    feature_group_count: Any = 1,
    transpose_kernel: Any = False,
) -> Attributes:
    (given,), made = sizes_along(op, input, -1), as_size(features)
    kernel = conv_kernel(op, given, made, kernel_size, feature_group_count, transpose_kernel)
    return _weights(op, param_dtype, kernel=(kernel, True), bias=((made,), use_bias))


def norm(
    op: Op,
    input: TensorValue,
    use_scale: Any,
    param_dtype: Any,
    use_bias: Any = False,
    feature_axes: Any = -1,
) -> Attributes:
    dims = sizes_along(op, input, feature_axes)
    return _weights(op, param_dtype, scale=(dims, use_scale), bias=(dims, use_bias))


def statistic(op: Op, input: TensorValue, axis: Any, dtype: Any) -> TensorValue:
    return op.tensor(sizes_along(op, input, axis), as_dtype(dtype, FLOAT32))
