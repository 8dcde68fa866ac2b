"""Fourier transforms, of which the common ones are NumPy's."""

from typing import Any

import numpy
from numpy.fft import (
    fft,
    fft2,
    fftfreq,
    fftn,
    fftshift,
    ifft,
    ifft2,
    ifftn,
    ifftshift,
    rfft,
    rfft2,
    rfftfreq,
    rfftn,
)

# Unlike NumPy's, these give no less than single precision.
def irfft(x: Any, *args: Any, **options: Any) -> Any:
    return numpy.fft.irfft(x, *args, **options) * numpy.float32(1)

def irfft2(x: Any, *args: Any, **options: Any) -> Any:
    return numpy.fft.irfft2(x, *args, **options) * numpy.float32(1)

def irfftn(x: Any, *args: Any, **options: Any) -> Any:
    return numpy.fft.irfftn(x, *args, **options) * numpy.float32(1)
