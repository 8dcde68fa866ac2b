"""Expressions, statements, calls, loops and imports."""
