from _markers import rule

from shapecheck import Array

@rule("jax.nn.resize")
def resize(
    image: object, shape: object, method: object, antialias: object = True, precision: object = None
) -> Array: ...
