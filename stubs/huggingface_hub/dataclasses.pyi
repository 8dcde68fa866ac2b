"""The decorator that validates the fields of transformers' configs."""

from _markers import unchanged

strict = unchanged
