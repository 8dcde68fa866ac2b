from jax._numpy.linalg import *
