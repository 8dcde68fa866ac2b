"""Padding, resampling and sliding blocks."""

from _markers import Ints, T, rule

from shapecheck import Tensor

@rule("nn.padding.pad", {"padding": "pad"})
def pad(
    input: Tensor[T, ...], pad: object, mode: str = "constant", value: object = None
) -> Tensor[T, ...]: ...
@rule("nn.resampling.interpolate")
def interpolate(
    input: Tensor[T, ...],
    size: object = None,
    scale_factor: object = None,
    mode: str = "nearest",
    align_corners: object = None,
    recompute_scale_factor: object = None,
    antialias: object = False,
) -> Tensor[T, ...]: ...

upsample = interpolate

@rule("nn.resampling.interpolate", mode="nearest")
def upsample_nearest(input: Tensor, size: object = None, scale_factor: object = None) -> Tensor: ...
@rule("nn.resampling.interpolate", mode="bilinear")
def upsample_bilinear(
    input: Tensor, size: object = None, scale_factor: object = None
) -> Tensor: ...
@rule("nn.resampling.grid_sample")
def grid_sample(
    input: Tensor,
    grid: Tensor,
    mode: str = "bilinear",
    padding_mode: str = "zeros",
    align_corners: object = None,
) -> Tensor: ...
@rule("nn.resampling.affine_grid")
def affine_grid(
    theta: Tensor[T, ...], size: object, align_corners: object = None
) -> Tensor[T, ...]: ...
@rule("nn.resampling.pixel_shuffle")
def pixel_shuffle(input: Tensor, upscale_factor: int) -> Tensor: ...
@rule("nn.resampling.pixel_unshuffle")
def pixel_unshuffle(input: Tensor, downscale_factor: int) -> Tensor: ...
@rule("nn.resampling.channel_shuffle")
def channel_shuffle(input: Tensor, groups: int) -> Tensor: ...

native_channel_shuffle = channel_shuffle

@rule("nn.windows.unfold")
def unfold(
    input: Tensor, kernel_size: Ints, dilation: Ints = 1, padding: Ints = 0, stride: Ints = 1
) -> Tensor: ...
@rule("nn.windows.fold")
def fold(
    input: Tensor,
    output_size: Ints,
    kernel_size: Ints,
    dilation: Ints = 1,
    padding: Ints = 0,
    stride: Ints = 1,
) -> Tensor: ...
