"""Views that show an element more than once."""

from _markers import rule

from shapecheck import Array

@rule("repeating.sliding_windows")
def sliding_window_view(
    x: object,
    window_shape: object,
    axis: object = None,
    *,
    subok: object = False,
    writeable: object = False,
) -> Array: ...
@rule("reshaping.resize", {"size": "shape", "stride": "strides"})
def as_strided(
    x: object,
    shape: object = None,
    strides: object = None,
    subok: object = False,
    writeable: object = True,
) -> Array: ...
