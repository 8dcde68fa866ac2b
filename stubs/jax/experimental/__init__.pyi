from jax._config import enable_x64
