"""SciPy, where its functions differ from NumPy's."""
