"""Transforms of functions over trees of arrays, as several libraries have them.

Nothing here is registered. A library's natives make a `Transform` and call these.
"""
