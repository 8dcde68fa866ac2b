"""`checked` and `expect` on real tensors, with annotations as objects and as strings."""

import asyncio
import gc
import inspect
import os
import subprocess
import sys
import weakref
from textwrap import dedent
from types import ModuleType

import numpy as np
import pytest
import torch
from marks import check
from torch import zeros

from shapecheck import Dim, ShapeCheckError, Tensor, checked, expect, float32
from shapecheck._runtime.bindings import REMEMBERED, bind

HEADER = """\
from collections.abc import *
from dataclasses import dataclass, field
from typing import *
import jaxtyping, numpy as np, numpy.typing as npt, torch, shapecheck
from jaxtyping import Float
from shapecheck import *
B, N, T = Dim("B"), Dim("N"), Dim("T", min=2, max=4)
F, V, Batch = TypeVar("F", bound=Floating), TypeVar("V"), TypeVarTuple("Batch")
WIDTH, HALF, Row = 3, N // 2, Tensor[float32, N]
@dataclass
class Sample:
    x: Tensor[float32, B, "{self.width}"]
    width: int
    rest: "Sample | None" = None
class Pair(NamedTuple):
    a: Row
    b: Row
class Named(TypedDict):
    a: Row
"""
B = Dim("B")


@pytest.fixture(params=["", "from __future__ import annotations\n"], ids=["objects", "strings"])
def load(request, monkeypatch):
    def run(source):
        module = ModuleType("sample")
        monkeypatch.setitem(sys.modules, "sample", module)
        exec(request.param + HEADER + dedent(source), vars(module))
        return module

    return run


def fails(text):
    return pytest.raises(ShapeCheckError, match=text)


# The annotation of `x` in `f(n: Row, x, k=2)`, a value that fits if N is 4, and a misfit.
SPELLINGS = [
    ("Tensor[float32, N, WIDTH, Literal[2]]", "z(4, 3, 2)", "z(4, 2, 2)"),
    ("Tensor[float32, 'N', V, V]", "z(4, 2, 2)", "z(4, 2, 3)"),
    ("Tensor[torch.long, 2 * N + 1, HALF]", "z(9, 2).long()", "z(9, 3).long()"),
    ("Tensor[bool, 'N // 2', Any]", "z(2, 7).bool()", "z(2, 7)"),
    ("Tensor[float32 | float64, ..., N]", "z(1, 2, 4).double()", "z(4).half()"),
    ("Tensor[Floating, T]", "z(4).to(torch.float8_e5m2)", "z(5)"),
    ("Tensor[float32, '{k} + 1', '{n.shape[-1]}', '{len(n)}']", "z(3, 4, 4)", "z(2, 4, 4)"),
    ("Tensor[float32, 'min(N, 3)']", "z(3)", "z(4)"),
    ("Tensor[float32, min(N, 3), max(2, N) + 1]", "z(3, 5)", "z(3)"),
    ("tuple[Tensor[F, *Batch], Tensor[F, *Batch, 1]]", "z(2), z(2, 1)", "z(2), z(3, 1)"),
    ("tuple[Tensor[F, ...], Tensor[F, ...]]", "z(2), z(3)", "z(2), z(2).half()"),
    ("tuple[Row, int]", "z(4), 1", "z(4), 1, 2"),
    ("Array[np.float64, N]", "np.zeros(4, '>f8')", "z(4).double()"),
    ("Array[Number]", "np.float32(1)", "np.array('text')"),
    ("Annotated[torch.Tensor, 'note', Shape(N, dtype=int)]", "z(4).int()", "z(4)"),
    ("Annotated[npt.NDArray[np.int8], Shape(N)]", "np.zeros(4, 'i1')", "np.zeros(4)"),
    ("Float[torch.Tensor, '*b N #c _']", "z(5, 4, 1, 2)", "z(5, 3, 1, 2)"),
    ("jaxtyping.Int[np.ndarray, 'N+1 {k}']", "np.zeros((5, 2), int)", "np.zeros((5, 2))"),
    ("'Optional[Row]'", "None", "z(3)"),
    ("Row | float", "1", "[1.0]"),
    ("Row | Tensor[float32, N, N] | list[Row]", "z(4, 4)", "z(4, 3)"),
    ("List['Row']", "[z(4), z(4)]", "[z(4), z(3)]"),
    ("Iterable[Row]", "iter([z(3)])", "(z(3),)"),
    ("Mapping[str, tuple[Row, ...]]", "{'a': (z(4),)}", "{'a': (z(4), None)}"),
    ("list[Sample]", "[Sample(z(2, 3), 3)]", "[Sample(z(2, 3), 3), Sample(z(1, 5), 5)]"),
    ("Sample", "Sample(z(2, 3), 3)", "Sample(z(2, 3), 4)"),
    ("Pair | None", "Pair(z(4), z(4))", "Pair(z(4), z(5))"),
    ("Named", "{'a': z(4)}", "{'a': z(5)}"),
]


@pytest.mark.parametrize(("annotation", "good", "bad"), SPELLINGS, ids=[s[0] for s in SPELLINGS])
def test_spelling(load, annotation, good, bad):
    m = load(f"z = torch.zeros\n@checked\ndef f(n: Row, x: {annotation}, k=2): return 'ran'")
    # The second round is answered from memory.
    for _ in range(2):
        assert m.f(zeros(4), eval(good, vars(m))) == "ran"
        with fails('argument "x"'):
            m.f(zeros(4), x=eval(bad, vars(m)))


def test_the_message_is_the_static_one(load):
    source = "@checked\ndef f(x: Tensor[float32, B, 3], y: Tensor[float32, B]): ...\n"
    call = "f(torch.zeros(2, 3), torch.zeros(5))"
    (static,) = check(f"from shapecheck import checked\n{source}{call}  # E: shape-arg")
    with pytest.raises(ShapeCheckError) as caught:
        load(source + call)
    assert str(caught.value) == f"{static.message}  [shape-arg]"


def test_every_kind_of_parameter_and_the_result(load):
    m = load("""
        @checked
        def f(a: Row, /, *rest: Row, mask: Row = None, out=4, **more: Row) -> Tensor[float32, N]:
            return torch.zeros(out)
    """)
    row = zeros(4)
    assert m.f(row, row, mask=None, a=row).shape == (4,)
    with fails('item 1 of argument "rest"'):
        m.f(row, row, zeros(3))
    with fails('argument "mask"'):
        m.f(row, mask=zeros(3))
    with fails(r"""argument "more"\['a'\]"""):
        m.f(row, a=zeros(3))
    with fails(r'its result .*N is 4 \(from argument "a"\), not 5  \[shape-return\]'):
        m.f(row, out=5)
    with pytest.raises(TypeError, match="missing 1 required"):
        m.f()


def test_methods_and_local_names(load):
    m = load("""
        def build():
            K, kind = Dim("K", max=5), torch.float32
            class Net(torch.nn.Module):
                DEPTH = 2
                width = 3
                @checked
                @torch.no_grad()
                def forward(self, x: Tensor[kind, K, "{self.width}"], y=None):
                    return x if y is None else expect(y, K)
                @checked
                @staticmethod
                def make(x: Tensor[float32, DEPTH]): ...
                @checked
                @property
                def weight(self) -> Tensor[float32, "{self.width}"]:
                    return torch.zeros(3)
            return Net()
    """)
    net = m.build()
    net(zeros(5, 3), zeros(5)), net.make(zeros(2)), net.weight
    for wrong in ([zeros(6, 3)], [zeros(5, 3).half()], [zeros(5, 3), zeros(4)]):
        with pytest.raises(ShapeCheckError):
            net(*wrong)
    with fails('"Net.make"'):
        net.make(zeros(3))
    net.width = 4
    with fails(r"\{self.width\} is 4, not 3"):
        net(zeros(5, 3))
    with fails("its result"):
        _ = net.weight


def test_dataclass(load):
    m = load("""
        @checked
        @dataclass(frozen=True, slots=True)
        class Points:
            xy: Tensor[float32, N, 2]
            mass: Row = field(default_factory=lambda: torch.zeros(3))
    """)
    assert m.Points(zeros(3, 2)).xy.shape == (3, 2)
    with fails('"Points" expects field "mass"'):
        m.Points(zeros(3, 2), zeros(2))


def test_generators(load):
    m = load("""
        @checked
        def rows(x: Row) -> Generator[Tensor[float32, B, N], Any, str]:
            try:
                sent = yield torch.zeros(1, 4)
                yield expect(sent, Any, N)
            except KeyError:
                yield torch.zeros(2, 5)
            return "end"
    """)
    assert inspect.isgeneratorfunction(m.rows)
    good, bad, thrown, closed = runs = [m.rows(zeros(4)) for _ in range(4)]
    assert [next(run).shape for run in runs] == [(1, 4)] * 4
    assert good.send(zeros(3, 4)).shape == (3, 4)
    with pytest.raises(StopIteration, match="end"):
        next(good)
    with fails("^This check"):
        bad.send(zeros(3, 5))
    with fails("what it yields"):
        thrown.throw(KeyError())
    closed.close()


def test_tasks_keep_their_own_names(load):
    m = load("""
        import asyncio
        @checked
        async def rows(x: Row, extra) -> AsyncIterator[Row]:
            yield torch.zeros(len(x) + extra)
        @checked
        async def f(x: Row, extra=0) -> list[Row]:
            await asyncio.sleep(0)
            expect(x, N)
            return [row async for row in rows(x, extra)]
        async def both():
            return await asyncio.gather(f(torch.zeros(2)), f(torch.zeros(3)))
    """)
    assert [len(row) for (row,) in asyncio.run(m.both())] == [2, 3]
    with fails("what it yields"):
        asyncio.run(m.f(zeros(2), 1))


def test_expect_shares_the_names_of_its_own_call(load):
    m = load("""
        def helper(y):
            return expect(y, N)
        @checked
        def f(x: Row, pairs, last) -> Tensor[float32, "K"]:
            helper(torch.zeros(9))
            [expect(row, N) for row in [x, x]]
            for a, b in pairs:
                expect(a, "K", N)
                expect(b, "K")
            return last
    """)
    m.f(zeros(2), [(zeros(3, 2), zeros(3)), (zeros(5, 2), zeros(5))], zeros(5))
    with fails('N is 2 .from argument "x"., not 4'):
        m.f(zeros(2), [(zeros(3, 4), zeros(3))], zeros(3))
    with fails("K is 3"):
        m.f(zeros(2), [(zeros(3, 2), zeros(4))], zeros(3))
    with fails("its result"):
        m.f(zeros(2), [(zeros(3, 2), zeros(3))], zeros(4))


def test_expect_alone():
    x, n = zeros(2, 3), 3
    assert expect(x, B, n, dtype=float32) is x
    expect(x, "{n} - 1", "n"), expect(x, *x.shape), expect(x, np.int64(2), min(B, 9))
    with fails(r"to be Array\[Any, B, B\], got Array\[float64, 2, 3\]"):
        expect(np.zeros((2, 3)), B, B)
    with fails("shape-dtype"):
        expect(x, ..., dtype=torch.int64)
    with fails("got list"):
        expect([1], 1)
    with fails("separate arguments"):
        expect(x, x.shape)
    with fails("cannot be negative"):
        expect(x, -1, 3)


def test_strings_are_never_run(load):
    m = load("""
        ran = []
        @checked
        def f(x: Tensor[float32, "{ran.append(1)}"], y: "ran.append(2)"): ...
    """)
    m.f(zeros(2), 0)
    assert m.ran == []


def test_mistakes_are_named(load):
    m = load("""
        @checked
        def negative(x: Tensor[float32, -1]): ...
        @checked
        def typo(n, x: Tensor[float32, "{n.widht}"]): ...
        @checked
        def hidden(x: "sc.Tensor[float32, 3]", config: "Config"): ...
    """)
    with fails('"negative" has a malformed shape'):
        m.negative(zeros(1))
    with fails("no attribute 'widht'"):
        m.typo(1, zeros(1))
    with pytest.warns(UserWarning, match="sc.Tensor is not defined at run time"):
        m.hidden(zeros(1), None)
    for target in (torch.nn.Linear, torch.nn.ReLU(), len):
        with pytest.raises(TypeError, match="takes a function or a dataclass"):
            checked(target)


def test_memory_is_bounded_and_holds_no_tensor():
    @checked
    def f(x: Tensor[float32, B]) -> Tensor[float32, B]:
        return x

    x = f(zeros(2))
    misses, alive = bind.cache_info().misses, weakref.ref(x)
    f(zeros(2))
    assert bind.cache_info()[1:3] == (misses, REMEMBERED)
    del x
    gc.collect()
    assert alive() is None


@pytest.mark.parametrize(("setting", "output"), [("1", "True"), ("0", "ShapeCheckError")])
def test_one_variable_turns_both_off_and_torch_stays_unloaded(setting, output):
    script = """
        import sys, numpy, shapecheck as sc
        try:
            sc.expect(numpy.zeros(2), 3)
            print(sc.checked(sc.expect) is sc.expect)
        except TypeError as error:
            print(type(error).__name__)
        assert not {"torch", "mypy", "shapecheck._engine"} & set(sys.modules)
    """
    environment = {**os.environ, "SHAPECHECK_DISABLE": setting}
    command = [sys.executable, "-c", dedent(script)]
    assert subprocess.check_output(command, env=environment, text=True).strip() == output
