"""`jax.numpy`: NumPy's signatures, and then those that differ. A later star import wins."""

# ruff: noqa: I001
from jax._numpy._arithmetic import *
from jax._numpy._attributes import *
from jax._numpy._creation import *
from jax._numpy._indexing import *
from jax._numpy._joining import *
from jax._numpy._products import *
from jax._numpy._reductions import *
from jax._numpy._views import *
from jax.numpy._differences import *
from jax.numpy._sized import *

from _markers import named_dtype
from jax._array import Array as ndarray
from numpy import (
    complexfloating,
    dtype,
    floating,
    inexact,
    integer,
    isdtype,
    issubdtype,
    number,
    signedinteger,
    unsignedinteger,
)

bfloat16 = named_dtype("bfloat16")
float_ = named_dtype("float64")
complex_ = named_dtype("complex128")
