from jax.numpy import from_dlpack
