"""What transforms share. `shapecheck._engine.libraries.images.transforms` reads their kinds."""

from typing import Any

from _helpers import certainly, surely, unknown
from _markers import native, rule
from PIL.Image import Image
from torch.nn import Module

from shapecheck import Array, Tensor

Pixels = Tensor | Array

@native("torchvision.images.apply")
def apply(kernel: Any, image: Any, *options: Any, takes: str = ..., gives: str = ...) -> Any: ...
def before_equalizing(img: Any) -> Any:
    """Pillow equalizes a palette image in RGB, so the bands of what may be one are left open."""
    if not certainly(img, Image) or surely(img.mode != "P") or surely(img._pixels.shape[-1] > 1):
        return img
    return img.convert(unknown())

class _Callable:
    """A transform that is not a module."""

    _takes, _passes, _gives = "image tensor", "", ""

    @native("torchvision.images.transform")
    def __call__(self, pic: Any) -> Any: ...
    def __getattr__(self, name: str) -> Any: ...

class _Layer(Module):
    """Unless it has a kernel of its own, it keeps the shape."""

    _takes, _passes, _gives = "image tensor", "", ""
    _not_kept = ()

    def __init__(self, *args: object, **options: object) -> None: ...
    @native("torchvision.images.transform")
    def forward(self, img: Any) -> Any: ...
    @rule("images.geometry.unchanged")
    def __kernel__(self, img: Pixels) -> Any: ...
    def __getattr__(self, name: str) -> Any: ...
