"""Masked arrays. All that is known of these is that they hold constants, and not data."""

from shapecheck import Array

def arange(*args: object, **options: object) -> Array: ...
