"""Rules for JAX alone."""
