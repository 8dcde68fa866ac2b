"""Follows where axes lie in memory and which is which, for mistakes that sizes do not show."""
