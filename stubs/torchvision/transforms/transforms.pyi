"""The transforms of v1. Sizes are (height, width)."""

from random import choice as _choice
from typing import Any

from _given import some_count as _some_count
from _helpers import certainly as _certainly
from _helpers import surely as _surely
from _helpers import unknown as _unknown
from _markers import rule
from torch.nn import Module
from torchvision.transforms._base import Pixels, _Callable, _Layer
from torchvision.transforms._base import before_equalizing as _before_equalizing
from torchvision.transforms.functional import InterpolationMode

from shapecheck import Array, Tensor

def _pair(size: Any) -> Any:
    """A crop keeps its size as a height and a width, which its subclasses rely on."""
    if _certainly(size, int):
        return size, size
    return (
        (size[0], size[0]) if _certainly(size, (list, tuple)) and _surely(len(size) == 1) else size
    )

class Compose:
    def __init__(self, transforms: Any) -> None:
        self.transforms = transforms
    def __call__(self, img: Any) -> Any:
        for transform in self.transforms:
            img = transform(img)
        return img

class Lambda:
    def __init__(self, lambd: Any) -> None:
        self.lambd = lambd
    def __call__(self, img: Any) -> Any:
        return self.lambd(img)

class RandomApply(Module):
    def __init__(self, transforms: Any, p: Any = 0.5) -> None:
        self.transforms, self.p = transforms, p
    def forward(self, img: Any) -> Any:
        if self.p == 0 or (self.p != 1 and _unknown()):
            return img
        for transform in self.transforms:
            img = transform(img)
        return img

class RandomChoice:
    def __init__(self, transforms: Any, p: Any = None) -> None:
        self.transforms, self.p = transforms, p
    def __call__(self, *args: Any) -> Any:
        return _choice([transform(*args) for transform in self.transforms])

class RandomOrder:
    def __init__(self, transforms: Any) -> None:
        self.transforms = transforms
    def __call__(self, img: Any) -> Any:
        for _ in self.transforms:
            img = _choice(self.transforms)(img)
        return img

class ToTensor(_Callable):
    _takes, _gives = "image array", "float tensor"

    def __init__(self) -> None: ...
    @rule("images.values.to_tensor")
    def __kernel__(self, img: Pixels, default_float: object) -> Tensor[Any, Any, Any, Any]: ...

class PILToTensor(_Callable):
    _takes, _gives = "image", "tensor"

    def __init__(self) -> None: ...
    @rule("images.values.to_image")
    def __kernel__(self, img: Pixels) -> Any: ...

class ToPILImage(_Callable):
    _takes, _gives = "tensor array", "image"

    def __init__(self, mode: object = None) -> None: ...
    @rule("images.values.to_pillow")
    def __kernel__(self, img: Pixels) -> Array[Any, Any, Any, Any]: ...

class ConvertImageDtype(_Layer):
    _takes = "tensor"

    def __init__(self, dtype: object) -> None: ...
    @rule("images.values.to_dtype")
    def __kernel__(self, img: Pixels) -> Any: ...

class Normalize(_Layer):
    _takes = "tensor"

    def __init__(self, mean: object, std: object, inplace: object = False) -> None: ...
    @rule("images.values.normalize")
    def __kernel__(self, img: Pixels) -> Any: ...

class Grayscale(_Layer):
    def __init__(self, num_output_channels: object = 1) -> None: ...
    @rule("images.values.grayscale")
    def __kernel__(self, img: Pixels) -> Any: ...

class Resize(_Layer):
    def __init__(
        self,
        size: object,
        interpolation: object = InterpolationMode.BILINEAR,
        max_size: object = None,
        antialias: object = True,
    ) -> None: ...
    @rule("images.geometry.resize")
    def __kernel__(self, img: Pixels) -> Any: ...

class _Crop(_Layer):
    def __init__(self, size: Any, *args: object, **options: object) -> None:
        _Layer.__init__(self)
        self.size = _pair(size)

class CenterCrop(_Crop):
    @rule("images.geometry.to_size")
    def __kernel__(self, img: Pixels) -> Any: ...

class RandomResizedCrop(_Crop):
    @rule("images.geometry.to_size")
    def __kernel__(self, img: Pixels) -> Any: ...
    @staticmethod
    def get_params(img: object, scale: object, ratio: object) -> tuple[int, int, int, int]: ...

class RandomCrop(_Crop):
    def __init__(
        self,
        size: object,
        padding: object = None,
        pad_if_needed: object = False,
        fill: object = 0,
        padding_mode: object = "constant",
    ) -> None:
        _Crop.__init__(self, size)
        self.padding, self.pad_if_needed = padding, pad_if_needed
    @rule("images.geometry.crop_within")
    def __kernel__(self, img: Pixels) -> Any: ...
    @staticmethod
    def get_params(img: object, output_size: Any) -> Any:
        return _some_count(), _some_count(), output_size[0], output_size[1]

class FiveCrop(_Crop):
    @rule("images.geometry.several_crops", count=5)
    def __kernel__(self, img: Pixels) -> Any: ...

class TenCrop(_Crop):
    @rule("images.geometry.several_crops", count=10)
    def __kernel__(self, img: Pixels) -> Any: ...

class Pad(_Layer):
    def __init__(
        self, padding: object, fill: object = 0, padding_mode: object = "constant"
    ) -> None: ...
    @rule("images.geometry.pad")
    def __kernel__(self, img: Pixels) -> Any: ...

class RandomRotation(_Layer):
    def __init__(
        self,
        degrees: object,
        interpolation: object = InterpolationMode.NEAREST,
        expand: object = False,
        *args: object,
        **options: object,
    ) -> None: ...
    @rule("images.geometry.rotate")
    def __kernel__(self, img: Pixels) -> Any: ...

class RandomErasing(_Layer):
    _takes = "tensor"

class RandomHorizontalFlip(_Layer): ...
class RandomVerticalFlip(_Layer): ...
class RandomPerspective(_Layer): ...
class RandomAffine(_Layer): ...
class ColorJitter(_Layer): ...
class RandomGrayscale(_Layer): ...
class GaussianBlur(_Layer): ...
class RandomInvert(_Layer): ...
class RandomPosterize(_Layer): ...
class RandomSolarize(_Layer): ...
class RandomAdjustSharpness(_Layer): ...
class RandomAutocontrast(_Layer): ...
class ElasticTransform(_Layer): ...

class RandomEqualize(_Layer):
    def forward(self, img: Any) -> Any:
        return super().forward(_before_equalizing(img))
