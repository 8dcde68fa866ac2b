"""What a library's layer factories rest on: registries, signatures, and tests of plain values."""

import sys

from marks import assert_marks
from real_runs import agrees

from shapecheck._engine.driver.session import Session

FACTORIES = """
from torch import nn

class Registry:
    def __init__(self):
        self.made = {}

    def put(self, name, value):
        self.made[name] = value
        return value

    def named(self, name):
        return lambda value: self.put(name, value)

LAYERS = Registry()
LAYERS.put("linear", nn.Linear)

@LAYERS.named("doubling")
def doubling(width):
    return nn.Linear(width, 2 * width)
"""


def test_an_installed_registry_holds_what_its_module_adds(tmp_path):
    (tmp_path / "factories.py").write_text(FACTORIES)
    source = """
import torch
from factories import LAYERS

reveal_type(LAYERS.made["linear"](3, 4)(torch.zeros(3)))  # R: Tensor[float32, 4]
reveal_type(LAYERS.made["doubling"](3)(torch.zeros(3)))  # R: Tensor[float32, 6]
"""
    assert_marks(source, Session([str(tmp_path), *sys.path]))


def test_tests_that_are_decided():
    agrees("""
        import enum, functools, inspect

        def takes(callee, name):
            return 2 if name in inspect.signature(callee).parameters else 3

        def plain(width): ...

        @functools.wraps(plain)
        def wrapper(*args): ...

        reveal_type(torch.zeros(takes(nn.GroupNorm, "num_channels"), takes(nn.GroupNorm, "self")))
        reveal_type(torch.zeros(takes(plain, "width"), takes(plain, "depth")))
        reveal_type(torch.zeros(takes(wrapper, "width")))  # R: Tensor[float32, Any]
        reveal_type(torch.zeros(2 if np.prod((2, 1)) != 1 else 3, 4 if 1 < np.prod(1) else 5))
        reveal_type(torch.zeros(2 if isinstance({}, enum.EnumMeta) else 3))
    """)
