"""Iterators that are partly used, exceptions, and objects with several names."""

import pytest
from marks import check

from shapecheck._engine.driver.session import Session, Unit

PRELUDE = """
import contextlib, functools, itertools, math
Z = torch.zeros
class S:
    n = 2
def views(sizes):
    for size in sizes: yield Z(size).view(2)
def counting():
    for S.n in (3, 4, 5): yield S.n
yes = bool(torch.ones(1).exp().sum() > 0)
"""
PROGRAMS = {
    "items that are never reached": """
next(views([2, 3]))
for x in views([2, 3]): break
list(zip([1], views([2, 3])))
list(itertools.islice(views([2, 3]), 1))
any(len(Z(k).view(2)) for k in (2, 3))
2 in map(len, views([2, 3]))
unused = views([3])
""",
    "writes of items that are never reached": """
seen = []
all(seen.append(k) for k in (1, 2, 3))
Z(len(seen)).view(1)
list(seen.append(k) for k in (1, 2))
steps = counting()
S.n = 7
next(steps)
Z(S.n).view(3)
list(counting())
reveal_type(Z(S.n))  # R: Tensor[float32, 5]
""",
    "an endless generator": """
def ticks():
    while True:
        S.n += 1
        yield 1
next(ticks())
Z(S.n).view(3)
""",
    "what an iterator reads changes": """
def grow(): S.n = 3
later = (Z(S.n).view(3) for _ in range(2))
grow()
list(later)
sizes = [2]
alias, each = sizes, iter(sizes)
alias.append(3)
Z(sum(each)).view(5)
for size in sizes:
    if size == 2: alias.append(4)
Z(size).view(4)
""",
    "a loop that replaces the items it has had": """
xs = [Z(2), Z(3)]
for i, x in enumerate(xs): xs[i] = x[None]
reveal_type(xs[1])  # R: Tensor[float32, 1, 3]
""",
    "iterators that share a source": """
each = iter([2, 3, 4, 5])
Z([a for a, _ in zip(each, each)][1]).view(4)
each = iter([2, 3])
math.fsum(each)
Z(next(each, 7)).view(7)
""",
    "one item of many": """
xs = [Z(3) for _ in range(100)]
for x in xs: x.unsqueeze_(0)
torch.cat(xs) @ Z(3)
rows = [[1] for _ in range(100)]
for row in rows: row.append(2)
Z(len(rows[0])).view(2)
objects = [S() for _ in range(100)]
for one in objects: one.n += 1
Z(objects[0].n).view(3)
""",
    "one of two objects": """
a, b, shared = Z(3), Z(3), [1]
(a if yes else b).unsqueeze_(0)
a.permute(1, 0)
(shared if yes else []).append(2)
Z(len(shared)).view(2)
""",
    "a change to what a joined value may be": """
a, shared = Z(3), [1]
either, items = (a if yes else Z(3)), (shared if yes else [1])
a.unsqueeze_(0); shared.append(2)
either.permute(1, 0)
Z(len(items)).view(2)
""",
    "a class attribute that may be inherited": """
class D(S): pass
if not yes: D.n = 3
Z(D.n).view(2)
""",
    "running totals of nothing": """
n = 2
for _ in itertools.accumulate([k for k in (1, 2) if not yes]):
    n = 3
Z(n).view(2)
""",
    "an operand that is skipped": """
sizes = [2, 3]
if yes or sizes.pop(): pass
Z(len(sizes)).view(2)
""",
    "an entry that may be gone": """
table = {"a": 1}
if yes: any(table.pop("a") for _ in (1, 2)[:1])
else: table["a"] = math.fsum([])
Z(len(table) + 2).view(2)
""",
    "exceptions on their way out": """
try:
    try:
        try:
            S.n = 3
            Z(2).view(3)
        except KeyError: pass
    finally: S.n += 1
    S.n = 2
except RuntimeError: pass
Z(S.n).view(4)
""",
    "a deletion that fails": """
n = 2
with contextlib.suppress(AttributeError):
    n = 3
    del S().n
    n = 2
Z(n).view(3)
""",
    "a manager that enters itself": """
@contextlib.contextmanager
def nested(again):
    yield
    if again:
        with nested(not yes): S.n = 3
with nested(yes): pass
Z(S.n).view(3)
""",
    "views of a dict": """
table = {"a": 2}
values = table.values()
table["b"] = 3
reveal_type(Z(sum(values), len(values)))  # R: Tensor[float32, 5, 2]
table = {"a": 1, "b": 3}
if not yes: del table["a"]
Z(next(iter(table.values()))).view(1)
""",
    "an item that its generator goes on to change": """
def twice():
    one = S()
    yield one
    one.n = 3
    yield one
Z(next(twice()).n).view(2)
reveal_type(Z(list(twice())[0].n))  # R: Tensor[float32, 3]
Z(next(lambda: k for k in (2, 3))()).view(2)
class Steps:
    def __iter__(self): yield from counting()
for _ in Steps(): break
Z(S.n).view(3)
""",
    "keys of a sort": """
seen = []
sorted([1, 2], key=lambda k: seen.append(k) or k)
max([1, 2], key=lambda k: seen.append(k) or k)
reveal_type(Z(len(seen)))  # R: Tensor[float32, 4]
""",
    "an exception that is not foreseen": """
n = 2
try:
    n = 3
    int("a")
    n = 2
except ValueError: pass
Z(n).view(3)
""",
    "managers that see an exception": """
@contextlib.contextmanager
def catching():
    try: yield
    except ValueError: S.n = 3
with catching(): raise ValueError
Z(S.n).view(3)
class Catching:
    n = 2
    def __enter__(self): return self
    def __exit__(self, kind, error, trace):
        if kind is not None: self.n = 3
        return True
with Catching() as manager: raise ValueError
Z(manager.n).view(3)
""",
    "what a cache keeps": """
@functools.lru_cache(maxsize=1)
def size(key): return S.n
x = Z(1)
size(x); S.n = 3
reveal_type(Z(size(x)))  # R: Tensor[float32, 2]
size(1)
Z(size(x)).view(3)
""",
    "order of evaluation": """
sizes = [2, 3]
if 9 < 2 < sizes.pop(): pass
[last := k for k in sizes]
reveal_type(Z(len(sizes), last))  # R: Tensor[float32, 2, 3]
""",
    "an object behind an unknown": """
one, sizes, table = S(), [1], {}
(one if yes else math.fsum([])).n = 3
table[str(yes)] = sizes
table["True"].append(2)
Z(one.n).view(3), Z(len(sizes)).view(2)
x = Z(3)
(x if yes else math.fsum([])).unsqueeze_(0)
x.permute(1, 0)
""",
    "a layer that may be gone": """
net = torch.nn.Sequential(torch.nn.Linear(2, 4), torch.nn.Linear(3, 2))
with contextlib.suppress(IndexError): del net[-1]
net(Z(2))
""",
    "a list that a generator gives twice": """
def twice():
    held = [1]
    yield held
    held.append(2)
    yield held
reveal_type(Z(len(list(twice())[0]), len(next(twice()))))  # R: Tensor[float32, 2, 1]
""",
    "the deleter of a property": """
class D(S):
    @property
    def size(self): return self.n
    @size.deleter
    def size(self): self.n = 3
one = D()
del one.size
reveal_type(Z(one.size))  # R: Tensor[float32, 3]
""",
    "a variable that a generator points elsewhere": """
first, second = [], [1]
def switching():
    global first
    first = second
    yield
next(switching())
first.append(2)
Z(len(second)).view(2)
""",
    "metaclasses": """
class Meta(type):
    @property
    def width(cls): return cls.base * 2
    @width.setter
    def width(cls, value): cls.base = value
    def twice(cls): return cls.width * 2
class A(metaclass=Meta):
    base, width = 2, 1
A.width = 3
reveal_type(Z(A.width, A.twice(), A().width))  # R: Tensor[float32, 6, 12, 1]
""",
}


@pytest.mark.parametrize("kind", PROGRAMS)
def test_a_program_that_runs_gets_no_error(kind):
    source = PRELUDE + PROGRAMS[kind]
    exec("import torch\nreveal_type = id\n" + source, {})
    check(source)


@pytest.mark.parametrize(
    "line",
    [
        "list(views([2, 3]))",
        "next(views([3, 2]))",
        "for x in views([2, 3]): pass",
        "list(zip([1, 2], views([2, 3])))",
        "[x for _, x in enumerate(views([2, 3]))]",
        "any(len(Z(k).view(2)) for k in (3, 2))",
        "kept = views([2, 3]); torch.cat(list(kept))",
    ],
)
def test_an_item_that_is_reached_fails(line):
    check(f"{PRELUDE}{line}  # E: shape-mismatch")


def test_private_names_are_quoted_as_written():
    (error,) = check("""
    class Net(nn.Module):
        def __init__(self):
            super().__init__()
            self.__head = nn.Linear(3, 4)
        def __run(self): return self.__head(torch.zeros(2))  # E: shape-mismatch
    """)
    assert "self.__head" in str(error) and "_Net" not in str(error)


@pytest.mark.parametrize(
    ("presets", "use", "size"),
    [
        ("from big import SCALE\ndef f(): return SCALE", "", "8"),
        ("def load():\n    import big\nload()", "", "8"),
        ("import sizes\ndef load():\n    sizes.WIDTH = 8\nload()", "", "8"),
        ("def load():\n    import big", "presets.load()", "8"),
        ("def load():\n    import big", "", "4"),
        ("import os\nif os.environ:\n    import big", "", "..."),
        ("from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import big", "", "4"),
    ],
)
def test_effects_of_indirect_imports(tmp_path, presets, use, size):
    (tmp_path / "sizes.py").write_text("WIDTH = 4")
    (tmp_path / "big.py").write_text("import sizes\nSCALE = 2\nsizes.WIDTH *= SCALE")
    (tmp_path / "presets.py").write_text(presets)
    source = f"import torch, sizes, presets\n{use}\nreveal_type(torch.ones(sizes.WIDTH))"
    assert _revealed(tmp_path, source) == [f"Tensor[float32, {size}]"]


def test_a_switch_may_be_flipped_unseen(tmp_path):
    flags = "WIDE = False\ndef widen():\n    global WIDE\n    WIDE = True"
    (tmp_path / "flags.py").write_text(flags)
    source = "import torch, flags, plugins\nplugins.load()\n"
    source += "reveal_type(torch.ones(8 if flags.WIDE else 4))"
    assert _revealed(tmp_path, source) == ["Tensor[float32, Any]"]


def _revealed(folder, source):
    unit = Unit(str(folder / "case.py"), "case", (str(folder),), source)
    return [found.text for found in Session([]).check(unit).reveals]
