"""Sizes, facts, shapes and dtypes: the arithmetic that every other layer rests on."""
