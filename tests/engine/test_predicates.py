"""A test of a value is decided as Python decides it, or is left open. It prunes a branch."""

import itertools

import pytest
from marks import HEADER, check, shared_session
from real_runs import agrees

from shapecheck._engine.driver.session import Unit

SETUP = """
import builtins, collections, collections.abc as abc, dataclasses, enum, functools, math, types
from abc import ABC
class Mode(str, enum.Enum):
    A = "a"
class Level(enum.IntEnum):
    LOW = 0
Layers = collections.OrderedDict(a=nn.ReLU(), b=nn.ReLU())
class Plain: pass
class Agrees:
    def __eq__(self, other): return True
    def __add__(self, other): return NotImplemented
class Adds:
    def __radd__(self, other): return 6
class Welcoming(type):
    def __instancecheck__(cls, value): return True
    def __len__(cls): return 0
class Anything(metaclass=Welcoming):
    def __class_getitem__(cls, key): return key
class Box:
    __class_getitem__ = classmethod(types.GenericAlias)
    __match_args__ = ("last",)
    size = last = 3
    def __add__(self, other): return 1
    def __lt__(self, other): return False
class Crate(Box):
    def __radd__(self, other): return 2
    def __gt__(self, other): return True
class Row(list): pass
class Shaped(ABC): pass
Shaped.register(Plain)
@dataclasses.dataclass
class Options:
    sizes: list
    seed: dataclasses.InitVar[int] = 0
    width: int = dataclasses.field(default=1, init=False)
options = Options([1])
dataclasses.asdict(options)["sizes"].append(2)
def form(value):
    match value:
        case [_, _]: return "pair"
        case Box(3): return "box"
        case Mode.A: return "mode"
    return "other"
"""
VALUES = [
    *("None", "...", "Ellipsis", "builtins.Ellipsis", "False", "0", "1.0", "math.nan", "'a'"),
    *("(1,)", "[1]", "{1: 1}", "range(2)", "slice(1)", "Mode.A", "Plain()", "Plain", "len"),
    *("IOError", "OSError", "torch.Size([1])", "torch.ones(1)", "np.ones(1)", "nn.ReLU()"),
    *("torch.device('cpu')", "types.SimpleNamespace()", "nn.ReLU()._modules", "{}"),
    *("{1, 2}", "frozenset()", "Row([1, 2])", "iter([1, 2])", "Box()", "Anything", "Agrees()"),
]
CLASSES = ["int", "tuple", "type(...)", "enum.Enum", "abc.Collection", "abc.Hashable", "Anything"]
CLASSES += ["set", "frozenset", "Shaped"]
ATTRIBUTES = ["__call__", "__name__", "__len__", "__iter__", "shape"]
pytestmark = pytest.mark.filterwarnings("ignore")


def verdicts(tests):
    """Each test that runs, with its real answer and what the checker reveals."""
    exec(HEADER + SETUP, scope := {})
    real = {}
    for test in tests:
        try:
            real[test] = bool(eval(test, scope))
        except (TypeError, ValueError, RuntimeError):
            continue
    source = HEADER + SETUP + "".join(f"reveal_type(1 if {test} else 0)\n" for test in real)
    reveals = shared_session().check(Unit("case.py", "case", text=source)).reveals
    return [(*row, found.text) for row, found in zip(real.items(), reveals, strict=True)]


@pytest.mark.parametrize(
    ("template", "others"),
    [
        ("{} is {}", VALUES),
        ("{} == {}", VALUES),
        ("{} in [{}]", VALUES),
        ("{} in {{{}: 1}}", VALUES),
        ("isinstance({}, {})", CLASSES),
        ("hasattr({}, '{}')", ATTRIBUTES),
        ("form({}) == '{}'", ["pair", "box", "mode"]),
        ("{1}({0})", ["bool"]),
    ],
)
def test_no_test_is_decided_wrongly(template, others):
    found = verdicts(template.format(*pair) for pair in itertools.product(VALUES, others))
    assert not [test for test, real, text in found if text == f"Literal[{int(not real)}]"]


def test_these_are_decided():
    tests = ["not (Agrees() != 1)", "Anything[2] == 2", "Agrees() + Adds() == 6"]
    tests += ["... is Ellipsis", "'a' in {Mode.A: 1}", "range(1, 5).stop == 5", "0.0 is not False"]
    tests += ["Box[int]().size == 3", "Box() + Crate() == 2", "Box() < Crate()", "Mode.A == 'a'"]
    tests += ["functools.reduce(lambda a, b: a is None, [1], None) is True"]
    tests += ["list(dataclasses.asdict(options)) == ['sizes', 'width']", "options.sizes == [1]"]
    tests += ["form(range(2)) == 'pair'"]
    assert [(test, text) for test, _, text in verdicts(tests)] == [(t, "Literal[1]") for t in tests]


def test_these_are_left_open():
    tests = ["isinstance(Level.LOW, Level)", "len(nn.Sequential(eval('Layers'))) == 2"]
    assert {text for _, _, text in verdicts(tests)} == {"int"}


def test_a_star_import_of_typing_hides_only_its_own_names():
    check("""
        from torch.nn import *
        from typing import *
        Linear(2, 3)(torch.zeros(4))  # E: shape-mismatch
    """)


@pytest.mark.parametrize(
    ("statement", "revealed"),
    [
        ("from torch import nn, compile, zeros", "Literal[3]"),
        ("from typing_extensions import Self", "Literal[3]"),
        ("from functools import cache", "Literal[3]"),
        ("from numpy import float_", "int"),
        ("from torch.nn import Linear, OfTheNextRelease", "int"),
        ("from pytest import of_the_next_release", "int"),
    ],
)
def test_the_fallback_of_an_import_runs_unless_the_name_is_there(statement, revealed):
    source = f"try:\n    {statement}\n    n = 3\nexcept ImportError:\n    n = 4\nreveal_type(n)\n"
    (found,) = shared_session().check(Unit("case.py", "case", text=source)).reveals
    assert found.text == revealed


def test_registering_a_class_leaves_the_other_answers_known():
    agrees("""
        from abc import ABC
        class Shaped(ABC): ...
        class Square(Shaped): ...
        Shaped.register(tuple)
        class Model:
            @classmethod
            def register(cls, other):
                return other
        @Model.register
        class Small(Model): ...
        reveal_type(torch.ones(2 if isinstance(Square(), Shaped) else 3))
        reveal_type(torch.ones(2 if isinstance(Small(), Model) else 3))
        reveal_type(torch.ones(2 if isinstance(Square(), Model) else 3))
    """)
