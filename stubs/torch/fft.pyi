"""Fourier transforms."""

from _markers import Ints, rule

from shapecheck import Tensor

@rule("fourier.transform", kind="complex")
def fft(input: Tensor, n: int | None = None, dim: int = -1, norm: object = None) -> Tensor: ...
@rule("fourier.transform_many", kind="complex")
def fft2(
    input: Tensor, s: object = None, dim: Ints | None = (-2, -1), norm: object = None
) -> Tensor: ...
@rule("fourier.transform_many", kind="complex")
def fftn(
    input: Tensor, s: object = None, dim: Ints | None = None, norm: object = None
) -> Tensor: ...
@rule("fourier.transform", kind="from_real")
def rfft(input: Tensor, n: int | None = None, dim: int = -1, norm: object = None) -> Tensor: ...
@rule("fourier.transform_many", kind="from_real")
def rfft2(
    input: Tensor, s: object = None, dim: Ints | None = (-2, -1), norm: object = None
) -> Tensor: ...
@rule("fourier.transform_many", kind="from_real")
def rfftn(
    input: Tensor, s: object = None, dim: Ints | None = None, norm: object = None
) -> Tensor: ...
@rule("fourier.transform", kind="to_real")
def irfft(input: Tensor, n: int | None = None, dim: int = -1, norm: object = None) -> Tensor: ...
@rule("fourier.transform_many", kind="to_real")
def irfft2(
    input: Tensor, s: object = None, dim: Ints | None = (-2, -1), norm: object = None
) -> Tensor: ...
@rule("fourier.transform_many", kind="to_real")
def irfftn(
    input: Tensor, s: object = None, dim: Ints | None = None, norm: object = None
) -> Tensor: ...

ifft = fft
ifft2 = fft2
ifftn = fftn
ihfft = rfft
ihfft2 = rfft2
ihfftn = rfftn
hfft = irfft
hfft2 = irfft2
hfftn = irfftn

@rule("fourier.shift")
def fftshift(input: Tensor, dim: Ints | None = None) -> Tensor: ...

ifftshift = fftshift

@rule("fourier.frequencies", half=False)
def fftfreq(n: int, d: object = 1.0, *, dtype: object = None, **options: object) -> Tensor: ...
@rule("fourier.frequencies", half=True)
def rfftfreq(n: int, d: object = 1.0, *, dtype: object = None, **options: object) -> Tensor: ...
