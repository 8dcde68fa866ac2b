"""Window functions."""

from _markers import rule

from shapecheck import Tensor

@rule("ranges.window")
def hann(M: int, *, dtype: object = None, **options: object) -> Tensor: ...

bartlett = blackman = cosine = exponential = gaussian = hamming = kaiser = nuttall = hann
general_cosine = general_hamming = hann
