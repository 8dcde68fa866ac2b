"""NNX. A name that is not here, such as `scan`, is unknown."""

from flax._functions import *
from flax.nnx._graphs import *
from flax.nnx._layers import *
from flax.nnx._transforms import *
from flax.nnx._variables import *
