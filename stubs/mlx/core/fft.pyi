"""Fourier transforms, which are all in single precision."""

from _markers import Ints, rule
from mlx._numpy.fft import fftfreq, fftshift, ifftshift, rfftfreq

from shapecheck import Array

@rule("mlx.fourier.transform", kind="complex")
def fft(a: object, n: int | None = None, axis: int = -1, norm: object = None) -> Array: ...
@rule("mlx.fourier.transform_many", kind="complex")
def fft2(
    a: object, s: object = None, axes: Ints | None = (-2, -1), norm: object = None
) -> Array: ...
@rule("mlx.fourier.transform_many", kind="complex")
def fftn(a: object, s: object = None, axes: Ints | None = None, norm: object = None) -> Array: ...
@rule("mlx.fourier.transform", kind="from_real")
def rfft(a: object, n: int | None = None, axis: int = -1, norm: object = None) -> Array: ...
@rule("mlx.fourier.transform_many", kind="from_real")
def rfft2(
    a: object, s: object = None, axes: Ints | None = (-2, -1), norm: object = None
) -> Array: ...
@rule("mlx.fourier.transform_many", kind="from_real")
def rfftn(a: object, s: object = None, axes: Ints | None = None, norm: object = None) -> Array: ...
@rule("mlx.fourier.transform", kind="to_real")
def irfft(a: object, n: int | None = None, axis: int = -1, norm: object = None) -> Array: ...
@rule("mlx.fourier.transform_many", kind="to_real")
def irfft2(
    a: object, s: object = None, axes: Ints | None = (-2, -1), norm: object = None
) -> Array: ...
@rule("mlx.fourier.transform_many", kind="to_real")
def irfftn(a: object, s: object = None, axes: Ints | None = None, norm: object = None) -> Array: ...

ifft = fft
ifft2 = fft2
ifftn = fftn
