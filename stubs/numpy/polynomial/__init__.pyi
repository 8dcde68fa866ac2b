"""Polynomials in several bases. The classes are left unknown."""
