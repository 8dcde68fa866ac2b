"""The transforms of v1 as functions. Sizes are (height, width)."""

from enum import Enum
from typing import Any

import torch
from torchvision.transforms import _kernels
from torchvision.transforms._base import apply as _apply
from torchvision.transforms._base import before_equalizing as _before_equalizing

class InterpolationMode(Enum):
    NEAREST = "nearest"
    NEAREST_EXACT = "nearest-exact"
    BILINEAR = "bilinear"
    BICUBIC = "bicubic"
    BOX = "box"
    HAMMING = "hamming"
    LANCZOS = "lanczos"

def to_tensor(pic: Any) -> Any:
    return _apply(_kernels.to_tensor, pic, takes="image array", gives="float tensor")

def pil_to_tensor(pic: Any) -> Any:
    return _apply(_kernels.to_image, pic, takes="image", gives="tensor")

def to_pil_image(pic: Any, mode: Any = None) -> Any:
    return _apply(_kernels.to_pil_image, pic, mode, takes="tensor array", gives="image")

def convert_image_dtype(image: Any, dtype: Any = torch.float32) -> Any:
    return _apply(_kernels.to_dtype, image, dtype, takes="tensor")

def normalize(tensor: Any, mean: Any, std: Any, inplace: object = False) -> Any:
    return _apply(_kernels.normalize, tensor, mean, std, True, False, takes="tensor")

def resize(
    img: Any,
    size: Any,
    interpolation: object = None,
    max_size: Any = None,
    antialias: object = True,
) -> Any:
    return _apply(_kernels.resize, img, size, max_size)

def pad(img: Any, padding: Any, *args: object, **options: object) -> Any:
    return _apply(_kernels.pad, img, padding)

def crop(img: Any, top: object, left: object, height: Any, width: Any) -> Any:
    return _apply(_kernels.crop, img, (height, width))

def center_crop(img: Any, output_size: Any) -> Any:
    return _apply(_kernels.crop, img, output_size)

def resized_crop(
    img: Any,
    top: object,
    left: object,
    height: Any,
    width: Any,
    size: Any,
    *args: object,
    **options: object,
) -> Any:
    return resize(crop(img, top, left, height, width), size)

def five_crop(img: Any, size: Any) -> Any:
    return _apply(_kernels.five_crop, img, size)

def ten_crop(img: Any, size: Any, vertical_flip: object = False) -> Any:
    return _apply(_kernels.ten_crop, img, size)

def rotate(
    img: Any,
    angle: object,
    interpolation: object = None,
    expand: Any = False,
    *args: object,
    **options: object,
) -> Any:
    return _apply(_kernels.rotate, img, expand)

def rgb_to_grayscale(img: Any, num_output_channels: Any = 1) -> Any:
    return _apply(_kernels.rgb_to_grayscale, img, num_output_channels, False)

to_grayscale = rgb_to_grayscale

def _unchanged(img: Any, *args: object, **options: object) -> Any:
    return _apply(_kernels.unchanged, img)

hflip = vflip = affine = perspective = elastic_transform = erase = gaussian_blur = _unchanged
adjust_brightness = adjust_contrast = adjust_saturation = adjust_hue = adjust_gamma = _unchanged
adjust_sharpness = invert = posterize = solarize = autocontrast = _unchanged

def equalize(img: Any) -> Any:
    return _unchanged(_before_equalizing(img))

def get_dimensions(img: Any) -> Any:
    return _apply(_kernels.get_dimensions, img, "chw", gives="sizes")

def get_image_size(img: Any) -> Any:
    return _apply(_kernels.get_dimensions, img, "wh", gives="sizes")

def get_image_num_channels(img: Any) -> Any:
    return get_dimensions(img)[0]
