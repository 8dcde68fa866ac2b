"""The transforms of v2 as functions, where they differ from those of v1."""

from typing import Any

import torch
from torchvision.transforms import _kernels
from torchvision.transforms._base import apply as _apply
from torchvision.transforms.functional import *

horizontal_flip = vertical_flip = gaussian_noise = jpeg = hflip
get_num_channels = get_image_num_channels

def to_image(inpt: Any) -> Any:
    return _apply(_kernels.to_image, inpt, takes="image array tensor", gives="tensor")

def to_dtype(inpt: Any, dtype: Any = torch.float32, scale: object = False) -> Any:
    return _apply(_kernels.to_dtype, inpt, dtype, takes="tensor")

def normalize(inpt: Any, mean: Any, std: Any, inplace: Any = False) -> Any:
    return _apply(_kernels.normalize, inpt, mean, std, inplace, True, takes="tensor")

def rgb_to_grayscale(inpt: Any, num_output_channels: Any = 1) -> Any:
    return _apply(_kernels.rgb_to_grayscale, inpt, num_output_channels, True)

to_grayscale = rgb_to_grayscale

def grayscale_to_rgb(inpt: Any) -> Any:
    return _apply(_kernels.grayscale_to_rgb, inpt)

def get_size(inpt: Any) -> Any:
    return _apply(_kernels.get_dimensions, inpt, "hw", gives="sizes")
