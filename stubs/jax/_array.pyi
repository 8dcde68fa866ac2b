"""The class of arrays."""

from jax._numpy import (
    ArithmeticMethods,
    AttributeMethods,
    IndexingMethods,
    ProductMethods,
    ReductionMethods,
    ViewMethods,
)

class Array(
    AttributeMethods,
    ArithmeticMethods,
    ViewMethods,
    IndexingMethods,
    ReductionMethods,
    ProductMethods,
): ...
