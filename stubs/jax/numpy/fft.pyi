from jax._numpy.fft import *
