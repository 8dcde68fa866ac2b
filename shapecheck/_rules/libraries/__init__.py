"""The array libraries, as rules, annotations and run-time checks all see them."""

from __future__ import annotations

from shapecheck._algebra.library import ArrayLibrary
from shapecheck._rules.libraries.jax import Jax
from shapecheck._rules.libraries.mlx import Mlx
from shapecheck._rules.libraries.numpy import NumPy
from shapecheck._rules.libraries.torch import Torch

TORCH: ArrayLibrary = Torch()
NUMPY: ArrayLibrary = NumPy()
JAX: ArrayLibrary = Jax()
MLX: ArrayLibrary = Mlx()
ARRAY_LIBRARIES = {library.name: library for library in (TORCH, NUMPY, JAX, MLX)}
_BY_PACKAGE = {
    package: library
    for library in ARRAY_LIBRARIES.values()
    for package in (library.name, *library.companions)
}
# The library of an array when nothing says which.
DEFAULT_LIBRARY = TORCH

# The parameters that mean the same in every stub and rule, as `stubs/_markers.pyi` describes.
INPUT, OTHER_OPERAND, INDEX, OUT, OPTIONS = "input", "other", "index", "out", "options"
# NumPy's keywords, and what torch and the rules call them.
KEYWORD_SYNONYMS = {"axis": "dim", "keepdims": "keepdim"}


def library_of_module(name: str) -> ArrayLibrary | None:
    """The library in which the operators of a module work, unless that is up to their inputs."""
    return _BY_PACKAGE.get(name.partition(".")[0])


def library_of_class(dotted: str) -> ArrayLibrary | None:
    """The library whose arrays the class of this dotted name describes, if it does."""
    library = ARRAY_LIBRARIES.get(dotted.partition(".")[0])
    return library if library and dotted.endswith(library.class_suffixes) else None
