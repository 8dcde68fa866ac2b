"""`jax.numpy`: NumPy's signatures, and then what differs."""

from _markers import named_dtype
from jax._array import Array
from jax._numpy._arithmetic import *
from jax._numpy._attributes import *
from jax._numpy._creation import *
from jax._numpy._indexing import *
from jax._numpy._joining import *
from jax._numpy._products import *
from jax._numpy._reductions import *
from jax._numpy._views import *

ndarray = Array
bfloat16 = named_dtype("bfloat16")
