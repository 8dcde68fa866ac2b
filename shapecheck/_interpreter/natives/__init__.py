"""Models of builtins and standard modules that need access to the abstract state."""
