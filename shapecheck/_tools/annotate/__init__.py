"""Infers shapes and writes them into source files, as annotations or as comments."""
