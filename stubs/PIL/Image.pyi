"""Pillow's images. An image's `mode` is left unset where it is not known."""

from enum import IntEnum
from typing import Any, Self

from _helpers import certainly, is_known, unknown
from PIL import _pixels

FLIP_LEFT_RIGHT, FLIP_TOP_BOTTOM, ROTATE_90, ROTATE_180, ROTATE_270 = 0, 1, 2, 3, 4
TRANSPOSE, TRANSVERSE = 5, 6

class Transpose(IntEnum):
    FLIP_LEFT_RIGHT = 0
    FLIP_TOP_BOTTOM = 1
    ROTATE_90 = 2
    ROTATE_180 = 3
    ROTATE_270 = 4
    TRANSPOSE = 5
    TRANSVERSE = 6

def _image(pixels: Any, mode: Any = None) -> Any:
    image = Image()
    image._pixels = pixels
    if is_known(mode) and mode is not None:
        image.mode = mode
    return image

class Image:
    def __array__(self, dtype: object = None, copy: object = None) -> Any:
        return _pixels.asarray(self._pixels)
    def __enter__(self) -> Self: ...
    def __exit__(self, *args: object) -> None: ...
    @property
    def size(self) -> Any:
        return _pixels.size(self._pixels)
    @property
    def width(self) -> Any:
        return self.size[0]
    @property
    def height(self) -> Any:
        return self.size[1]
    def convert(self, mode: Any = None, *args: object, **options: object) -> Any:
        return _image(_pixels.convert(self._pixels, mode), mode)
    def resize(self, size: Any, *args: object, **options: object) -> Any:
        return _image(_pixels.resize(self._pixels, size), self.mode)
    transform = resize
    def crop(self, box: Any = None) -> Any:
        return _image(_pixels.crop(self._pixels, box), self.mode)
    def copy(self) -> Any:
        return _image(self._pixels, self.mode)
    def filter(self, filter: object) -> Any:
        return self.copy()
    def rotate(
        self,
        angle: object,
        resample: object = 0,
        expand: Any = False,
        *args: object,
        **options: object,
    ) -> Any:
        return self.copy() if is_known(expand) and not expand else self.resize(None)
    def transpose(self, method: Any) -> Any:
        method = method.value if certainly(method, Transpose) else method
        if not is_known(method):
            return self.resize(None)
        return self.copy() if method in (0, 1, 3) else self.resize((self.height, self.width))
    def getchannel(self, channel: object) -> Any:
        return _image(self._pixels[:, :, :1])
    def split(self) -> Any:
        return tuple(self.getchannel(band) for band in range(self._pixels.shape[2]))
    def _reads_or_paints(self, *args: object, **options: object) -> Any: ...
    save = show = paste = load = close = putpixel = alpha_composite = _reads_or_paints
    def thumbnail(self, *args: object, **options: object) -> None:
        self._pixels = _pixels.resize(self._pixels, None)
    def putalpha(self, *args: object, **options: object) -> None:
        self._pixels, self.mode = _pixels.convert(self._pixels, None), unknown()
    def putpalette(self, *args: object, **options: object) -> None:
        self.mode = unknown()
    def seek(self, *args: object, **options: object) -> Any:
        self._pixels, self.mode = _pixels.new(None, None), unknown()
        return unknown()
    draft = seek

def open(fp: object, mode: object = "r", formats: object = None) -> Any:
    return _image(_pixels.new(None, None))

def new(mode: Any, size: Any, color: object = 0) -> Any:
    return _image(_pixels.new(mode, size), mode)

def frombytes(mode: Any, size: Any, data: object, *args: object, **options: object) -> Any:
    return new(mode, size)

def fromarray(obj: Any, mode: Any = None) -> Any:
    return _image(_pixels.fromarray(obj, mode), mode)

def merge(mode: Any, bands: Any) -> Any:
    return new(mode, bands[0].size)

def blend(im1: Any, im2: object, alpha: object) -> Any:
    return im1.copy()
