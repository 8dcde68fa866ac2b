"""The operators of MLX that differ from NumPy's, or that NumPy lacks."""
