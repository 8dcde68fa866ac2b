"""JAX. A name that is not here is unknown."""

from jax._array import *
from jax._config import *
from jax._transforms import *
