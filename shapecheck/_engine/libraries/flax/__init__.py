"""Flax, and Optax beside it. Only `libraries/jax/__init__.py` is loaded before they are used."""
