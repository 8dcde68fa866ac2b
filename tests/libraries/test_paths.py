"""Modules that a program finds by name."""

from real_runs import agrees


def test_a_module_imported_by_a_known_name():
    agrees("""
        import importlib
        layers = importlib.import_module("torch" + ".nn")
        layer = getattr(layers, "Linear")(3, 2)
        reveal_type(layer(torch.zeros(5, 3)))
        reveal_type(torch.zeros(4).nonzero())  # R: Tensor[int64, Any, 1]
        layer(torch.zeros(5, 4))  # E: shape-mismatch
    """)
