"""Equinox. Only `libraries/jax/__init__.py` is loaded before it is used."""
