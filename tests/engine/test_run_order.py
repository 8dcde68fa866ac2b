"""Python whose meaning depends on when it runs. All of these programs work."""

import pytest
from marks import check

from shapecheck._engine.driver.session import Session, Unit

PRELUDE = """
import contextlib, copy, functools, threading, pytest
from typing import TYPE_CHECKING
from unittest import mock
Z = torch.zeros
class Cfg:
    w = 4
@contextlib.contextmanager
def wide(n):
    old, Cfg.w = Cfg.w, n
    try:
        yield n
    finally:
        Cfg.w = old
"""
PROGRAMS = {
    "private names": """
class A:
    def __init__(self): self.__n = 2
    def size(self): return self.__n
class D(A):
    def __init__(self): super().__init__(); self.__n = 3
reveal_type(Z(D().size(), D()._D__n))  # R: Tensor[float32, 2, 3]
""",
    "type checking": """
if TYPE_CHECKING:
    from shapecheck import Tensor as T
    n = 2
else:
    T, n = Any, 3
def f(x: T[float32, 5]):
    reveal_type(x)  # R: Tensor[float32, 5]
reveal_type(Z(n))  # R: Tensor[float32, 3]
""",
    "defaults": """
n = 2
def f(k=n): return Z(k)
n = 3
reveal_type(f())  # R: Tensor[float32, 2]
def g(seen=[]):
    seen.append(1)
    return Z(len(seen))
g()
g().view(2)
""",
    "caches": """
@functools.lru_cache(maxsize=None)
def f(k): return [k]
f(1).append(2)
reveal_type(Z(len(f(1)), len(f(2))))  # R: Tensor[float32, 2, 1]
""",
    "managers": """
def f():
    with wide(8): return Z(Cfg.w)
reveal_type(f())  # R: Tensor[float32, 8]
with contextlib.ExitStack() as stack:
    stack.enter_context(wide(6))
    reveal_type(Z(Cfg.w))  # R: Tensor[float32, 6]
with mock.patch.object(Cfg, "w", 7):
    reveal_type(Z(Cfg.w))  # R: Tensor[float32, 7]
reveal_type(Z(Cfg.w))  # R: Tensor[float32, 4]
""",
    "iterators": """
def stages():
    for Cfg.w in (2, 3): yield Z(Cfg.w)
for x in stages(): x + Z(Cfg.w)
k = 2
later = map(lambda _: Z(k), range(3))
k = 5
torch.stack(list(later)).view(15)
""",
    "hidden calls": """
class Doubling(type):
    def __call__(cls, n): return super().__call__(2 * n)
class A(metaclass=Doubling):
    def __init__(self, n): self.x = Z(n)
A(2).x.view(4)
class Worker(threading.Thread):
    def __init__(self): super().__init__(); self.n = 2
    def run(self): self.n = 3
worker = Worker(); worker.start(); worker.join()
Z(worker.n).view(3)
class Odd:
    n = 2
    def __deepcopy__(self, memo): return worker
Z(copy.deepcopy(Odd()).n).view(3)
""",
    "expected failures": """
def expecting(): return pytest.raises(RuntimeError)
with expecting(): Z(2) + Z(3)
with contextlib.ExitStack() as stack:
    stack.enter_context(pytest.raises(RuntimeError))
    Z(2) + Z(3)
""",
    "guards": """
def f(x: Tensor[float32, B], y: Tensor[float32, N]):
    gap = abs(len(x) - len(y))
    if gap: raise ValueError
    return x + y
def g(x: Tensor[float32, B], y: Tensor[float32, N]):
    errors = []
    if len(x) != len(y): errors.append("length")
    if errors: raise ValueError(errors)
    return x + y
""",
}


@pytest.mark.parametrize("kind", PROGRAMS)
def test_no_false_alarm(kind):
    check(PRELUDE + PROGRAMS[kind])


def test_an_import_changes_other_modules(tmp_path):
    (tmp_path / "sizes.py").write_text("WIDTH = 4")
    (tmp_path / "big.py").write_text(
        "import sizes, torch\nsizes.WIDTH *= 2\ntorch.set_default_dtype(torch.float64)"
    )
    (tmp_path / "presets.py").write_text("import big")
    source = "import torch, sizes, presets\nimport presets\n"
    source += "reveal_type(torch.ones(sizes.WIDTH))"
    unit = Unit(str(tmp_path / "case.py"), "case", (str(tmp_path),), source)
    assert [found.text for found in Session([]).check(unit).reveals] == ["Tensor[float64, 8]"]
