"""Fourier transforms."""

from _markers import Ints, rule

from shapecheck import Array

@rule("fourier.transform", kind="complex")
def fft(a: object, n: int | None = None, axis: int = -1, norm: object = None) -> Array: ...
@rule("fourier.transform_many", {"dim": "axes"}, kind="complex")
def fft2(
    a: object, s: object = None, axes: Ints | None = (-2, -1), norm: object = None
) -> Array: ...
@rule("fourier.transform_many", {"dim": "axes"}, kind="complex")
def fftn(a: object, s: object = None, axes: Ints | None = None, norm: object = None) -> Array: ...
@rule("fourier.transform", kind="from_real")
def rfft(a: object, n: int | None = None, axis: int = -1, norm: object = None) -> Array: ...
@rule("fourier.transform_many", {"dim": "axes"}, kind="from_real")
def rfft2(
    a: object, s: object = None, axes: Ints | None = (-2, -1), norm: object = None
) -> Array: ...
@rule("fourier.transform_many", {"dim": "axes"}, kind="from_real")
def rfftn(a: object, s: object = None, axes: Ints | None = None, norm: object = None) -> Array: ...
@rule("fourier.transform", kind="to_real")
def irfft(a: object, n: int | None = None, axis: int = -1, norm: object = None) -> Array: ...
@rule("fourier.transform_many", {"dim": "axes"}, kind="to_real")
def irfft2(
    a: object, s: object = None, axes: Ints | None = (-2, -1), norm: object = None
) -> Array: ...
@rule("fourier.transform_many", {"dim": "axes"}, kind="to_real")
def irfftn(a: object, s: object = None, axes: Ints | None = None, norm: object = None) -> Array: ...

ifft = fft
ifft2 = fft2
ifftn = fftn
ihfft = rfft
hfft = irfft

@rule("fourier.shift", {"dim": "axes"})
def fftshift(x: object, axes: Ints | None = None) -> Array: ...

ifftshift = fftshift

@rule("fourier.frequencies", half=False)
def fftfreq(n: int, d: object = 1.0, device: object = None) -> Array: ...
@rule("fourier.frequencies", half=True)
def rfftfreq(n: int, d: object = 1.0, device: object = None) -> Array: ...
