"""Pooling and unpooling."""

from typing import Any

from _markers import Ints, rule

from shapecheck import Tensor

@rule("nn.pooling.pool", spatial=1)
def max_pool1d(
    input: Tensor,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    dilation: Ints = 1,
    ceil_mode: object = False,
    return_indices: object = False,
) -> Any: ...
@rule("nn.pooling.pool", spatial=2)
def max_pool2d(
    input: Tensor,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    dilation: Ints = 1,
    ceil_mode: object = False,
    return_indices: object = False,
) -> Any: ...
@rule("nn.pooling.pool", spatial=3)
def max_pool3d(
    input: Tensor,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    dilation: Ints = 1,
    ceil_mode: object = False,
    return_indices: object = False,
) -> Any: ...
@rule("nn.pooling.pool", spatial=1)
def avg_pool1d(
    input: Tensor,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    ceil_mode: object = False,
    count_include_pad: object = True,
) -> Tensor: ...
@rule("nn.pooling.pool", spatial=2)
def avg_pool2d(
    input: Tensor,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    ceil_mode: object = False,
    count_include_pad: object = True,
    divisor_override: object = None,
) -> Tensor: ...
@rule("nn.pooling.pool", spatial=3)
def avg_pool3d(
    input: Tensor,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    ceil_mode: object = False,
    count_include_pad: object = True,
    divisor_override: object = None,
) -> Tensor: ...
@rule("nn.pooling.power_pool", spatial=1)
def lp_pool1d(
    input: Tensor,
    norm_type: object,
    kernel_size: Ints,
    stride: Ints | None = None,
    ceil_mode: object = False,
) -> Tensor: ...
@rule("nn.pooling.power_pool", spatial=2)
def lp_pool2d(
    input: Tensor,
    norm_type: object,
    kernel_size: Ints,
    stride: Ints | None = None,
    ceil_mode: object = False,
) -> Tensor: ...
@rule("nn.pooling.power_pool", spatial=3)
def lp_pool3d(
    input: Tensor,
    norm_type: object,
    kernel_size: Ints,
    stride: Ints | None = None,
    ceil_mode: object = False,
) -> Tensor: ...
@rule("nn.pooling.adaptive_average", spatial=1)
def adaptive_avg_pool1d(input: Tensor, output_size: object) -> Tensor: ...
@rule("nn.pooling.adaptive_average", spatial=2)
def adaptive_avg_pool2d(input: Tensor, output_size: object) -> Tensor: ...
@rule("nn.pooling.adaptive_average", spatial=3)
def adaptive_avg_pool3d(input: Tensor, output_size: object) -> Tensor: ...
@rule("nn.pooling.adaptive_pool", spatial=1)
def adaptive_max_pool1d(
    input: Tensor, output_size: object, return_indices: object = False
) -> Any: ...
@rule("nn.pooling.adaptive_pool", spatial=2)
def adaptive_max_pool2d(
    input: Tensor, output_size: object, return_indices: object = False
) -> Any: ...
@rule("nn.pooling.adaptive_pool", spatial=3)
def adaptive_max_pool3d(
    input: Tensor, output_size: object, return_indices: object = False
) -> Any: ...
@rule("nn.pooling.fractional_pool", spatial=2)
def fractional_max_pool2d(
    input: Tensor,
    kernel_size: Ints,
    output_size: Ints | None = None,
    output_ratio: object = None,
    return_indices: object = False,
    _random_samples: object = None,
) -> Any: ...
@rule("nn.pooling.fractional_pool", spatial=3)
def fractional_max_pool3d(
    input: Tensor,
    kernel_size: Ints,
    output_size: Ints | None = None,
    output_ratio: object = None,
    return_indices: object = False,
    _random_samples: object = None,
) -> Any: ...
@rule("nn.pooling.unpool", spatial=1)
def max_unpool1d(
    input: Tensor,
    indices: Tensor,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    output_size: object = None,
) -> Tensor: ...
@rule("nn.pooling.unpool", spatial=2)
def max_unpool2d(
    input: Tensor,
    indices: Tensor,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    output_size: object = None,
) -> Tensor: ...
@rule("nn.pooling.unpool", spatial=3)
def max_unpool3d(
    input: Tensor,
    indices: Tensor,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    output_size: object = None,
) -> Tensor: ...
def _with_indices(pool: Any) -> Any:
    return lambda *args, **options: pool(*args, **{**options, "return_indices": True})

max_pool1d_with_indices = _with_indices(max_pool1d)
max_pool2d_with_indices = _with_indices(max_pool2d)
max_pool3d_with_indices = _with_indices(max_pool3d)
adaptive_max_pool1d_with_indices = _with_indices(adaptive_max_pool1d)
adaptive_max_pool2d_with_indices = _with_indices(adaptive_max_pool2d)
adaptive_max_pool3d_with_indices = _with_indices(adaptive_max_pool3d)
