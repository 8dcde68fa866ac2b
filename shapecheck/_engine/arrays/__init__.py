"""Calls of stubs and rules, conversion of their values, and probing of ranks."""
