"""Convolution and filtering."""

from typing import Any

from _markers import rule

@rule("scientific.filters.convolve")
def convolve(in1: object, in2: object, mode: object = "full", method: object = "auto") -> Any: ...

correlate = convolve

@rule("scientific.filters.convolve", rank=2)
def convolve2d(
    in1: object, in2: object, mode: object = "full", *args: object, **options: object
) -> Any: ...

correlate2d = convolve2d

@rule("scientific.filters.fft_convolve")
def fftconvolve(in1: object, in2: object, mode: object = "full") -> Any: ...
@rule("scientific.filters.along", {"input": "x"})
def lfilter(b: object, a: object, x: object, axis: int = -1) -> Any: ...
@rule("scientific.filters.along", {"input": "x"})
def filtfilt(b: object, a: object, x: object, axis: int = -1, **options: object) -> Any: ...
@rule("scientific.filters.along", {"input": "x"})
def sosfilt(sos: object, x: object, axis: int = -1) -> Any: ...
@rule("scientific.filters.along", {"input": "x"})
def sosfiltfilt(sos: object, x: object, axis: int = -1, **options: object) -> Any: ...
@rule("scientific.filters.along")
def savgol_filter(
    x: object, window_length: object, polyorder: object, *, axis: int = -1, **options: object
) -> Any: ...
@rule("scientific.filters.along")
def detrend(data: object, axis: int = -1, *args: object, **options: object) -> Any: ...
@rule("scientific.filters.along")
def medfilt(volume: object, kernel_size: object = None) -> Any: ...
@rule("scientific.filters.along", {"length": "N"})
def hilbert(x: object, N: object = None, axis: int = -1) -> Any: ...
@rule("scientific.filters.along", {"length": "num"})
def resample(x: object, num: object, *, axis: int = 0, window: object = None) -> Any: ...
