"""Files, finding modules, syntax, and an index of what code may change."""
