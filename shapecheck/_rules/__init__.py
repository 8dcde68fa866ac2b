"""Pure functions that say what an operator does where a signature cannot."""
