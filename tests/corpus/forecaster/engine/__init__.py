"""Data and training."""
