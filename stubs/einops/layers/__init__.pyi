"""The layers of einops, in a module for each library."""
