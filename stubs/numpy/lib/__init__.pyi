"""NumPy's utilities, of which only `stride_tricks` concerns shapes."""
