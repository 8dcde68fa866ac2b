"""Reading and checking annotations, and the values that stand for one."""
