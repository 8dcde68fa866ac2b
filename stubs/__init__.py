"""Signatures of library operators, in `.pyi` files that only the shape pass reads."""
