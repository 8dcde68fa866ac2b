"""The rules of `torch.nn`. Each serves a function and the layer that wraps it."""
