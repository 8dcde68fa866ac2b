"""Attributes, subscripts, operators and containers."""
