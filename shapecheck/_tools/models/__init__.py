"""`summary`, `export` and `verify`, which each follow one call of a model.

`targets` finds what to call, `plans` settles its inputs, and `recording` notes the layers and the
memory of the call. `verify` then makes the same call for real (`running`), and compares the two.
"""
