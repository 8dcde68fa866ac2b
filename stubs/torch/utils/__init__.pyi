"""Data loading and checkpointing."""
