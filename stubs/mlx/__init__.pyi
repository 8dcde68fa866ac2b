"""MLX. A name that is not here is unknown."""
