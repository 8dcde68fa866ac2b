"""Checked code under torch's compiler and exporter, and `dynamic_shapes`."""

# ruff: noqa: F722, F821

from dataclasses import dataclass
from typing import Any, NamedTuple

import pytest
import torch
from jaxtyping import Float
from torch import nn, ones
from torch.fx.experimental.proxy_tensor import make_fx

import shapecheck
from shapecheck import Dim, ShapeCheckError, Tensor, checked, dynamic_shapes, expect, float32

B, N, T = Dim("B"), Dim("N"), Dim("T", min=1, max=16)


class Net(nn.Module):
    width = 3

    @checked
    def forward(
        self, x: Tensor[float32, B, T, "{self.width}"], y: Tensor[float32, B, 2 * T], scale=2
    ) -> Tensor[float32, B, 2 * T]:
        total = expect(x.sum(2), B, T, dtype=float32)
        return shapecheck.expect(torch.cat([total, total], 1), "B", 2 * T) + y * scale


def inputs(batch, steps):
    return ones(batch, steps, 3), ones(batch, 2 * steps)


@pytest.mark.parametrize(("dynamic", "count"), [(True, 1), (False, 2)])
def test_compile_makes_one_graph_and_fixes_no_size(dynamic, count):
    torch.compiler.reset()
    graphs = []

    def eager(graph, _):
        graphs.append(graph)
        return graph

    compiled = torch.compile(Net(), backend=eager, fullgraph=True, dynamic=dynamic)
    for sizes in [(2, 5), (7, 4), (2, 5)]:
        assert torch.equal(compiled(*inputs(*sizes)), Net()(*inputs(*sizes)))
    assert len(graphs) == count


@checked
@dataclass
class Rows:
    x: Tensor[float32, B, 3]


@checked
def halves(rows: Rows):
    yield from rows.x.chunk(2)


def test_compile_traces_dataclasses_and_generators():
    compiled = torch.compile(lambda x: sum(halves(Rows(x))), backend="eager", fullgraph=True)
    assert compiled(ones(2, 3)).tolist() == [[2, 2, 2]]


def test_checked_functions_do_not_share_a_limit_on_compilations():
    for index in range(3):
        names = {}
        exec(f"def f{index}(x): return x + {index}", names)
        with torch._dynamo.config.patch(recompile_limit=2):
            compiled = torch.compile(checked(names[f"f{index}"]), backend="eager", fullgraph=True)
            assert compiled(ones(())) == 1 + index


@pytest.mark.filterwarnings("ignore:.*jit.trace.*deprecated")
def test_other_tracers():
    @checked
    def f(x: Tensor[float32, B, 3]) -> Tensor[float32, B]:
        return expect(x.sum(1), x.shape[0])

    x = ones(2, 3)
    for traced in (torch.jit.trace(f, x), make_fx(lambda x: f(x), tracing_mode="symbolic")(x)):
        assert traced(ones(5, 3)).shape == (5,)
    assert torch.fx.symbolic_trace(nn.Sequential(Holder(f)))(ones(5, 3)).shape == (5,)


class Holder(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x)


@pytest.mark.parametrize("strict", [False, True])
def test_export_with_shared_derived_and_bounded_sizes(strict):
    net = Net()
    shapes = dynamic_shapes(net)
    assert shapes["x"][0] is shapes["y"][0]
    run = torch.export.export(net, inputs(2, 4), dynamic_shapes=shapes, strict=strict).module()
    for sizes in [(1, 1), (5, 16)]:
        assert torch.equal(run(*inputs(*sizes)), net(*inputs(*sizes)))
    for wrong in (inputs(2, 17), (ones(2, 4, 3), ones(2, 9)), (ones(2, 4, 3), ones(3, 8))):
        with pytest.raises((AssertionError, RuntimeError), match=r"Guard failed|Expected input"):
            run(*wrong)


class State(NamedTuple):
    hidden: Tensor[float32, N, Any]
    note: torch.Tensor


class Nested(nn.Module):
    def forward(
        self,
        parts: list[Tensor[float32, "*Batch", N + 1]],
        state: State,
        table: dict[str, Float[torch.Tensor, "rows width"]],
        mask: Tensor[bool, N] | Tensor[bool, N, N] | None = None,
    ):
        first = (parts[0] + parts[1])[..., 1:] * mask
        return first.sum() + state.hidden.sum() + (table["a"] @ ones(4)).sum()


def test_export_with_example_inputs():
    def example(batch, n):
        state = State(ones(n, batch + n), ones(2))
        parts = [ones(batch, 3, n + 1), ones(batch, 3, n + 1)]
        return (parts, state, {"a": ones(batch * n, 4)}), {"mask": ones(n).bool()}

    net = Nested()
    args, kwargs = example(2, 5)
    shapes = dynamic_shapes(net, args, kwargs)
    run = torch.export.export(net, args, kwargs, dynamic_shapes=shapes).module()
    for args, kwargs in (example(4, 3), example(3, 8)):
        assert run(*args, **kwargs) == net(*args, **kwargs)


def test_sizes_that_torch_cannot_name():
    class Odd(nn.Module):
        def forward(
            self,
            pair: tuple[Tensor[float32, N, N // 2], Tensor[float32, N - 2, Dim("K", min=3, max=3)]],
            flags: tuple[bool, bool],
        ):
            return pair[0].sum() + pair[1].sum()

    def example(n):
        return (ones(n, n // 2), ones(n - 2, 3)), (True, False)

    run = torch.export.export(Odd(), example(8), dynamic_shapes=dynamic_shapes(Odd())).module()
    assert [run(*example(n)) for n in (6, 11)] == [30, 82]


def test_the_model_may_limit_a_name_that_states_nothing():
    class Positions(nn.Module):
        def __init__(self):
            super().__init__()
            self.table = nn.Parameter(ones(1, 8, 3))

        def forward(self, x: Tensor[float32, B, "Steps", "Width"]):
            return x + self.table[:, : x.size(1)]

    net = Positions()
    shapes = dynamic_shapes(net)
    assert shapes["x"][0].__name__ == "B"
    run = torch.export.export(net, (ones(2, 4, 3),), dynamic_shapes=shapes).module()
    for shape in [(1, 2, 3), (5, 7, 3)]:
        assert run(ones(shape)).shape == shape
    with pytest.raises((AssertionError, RuntimeError), match=r"Guard failed|Expected input"):
        run(ones(2, 9, 3))


def test_mistakes_are_named():
    with pytest.raises(ShapeCheckError, match='argument "parts" open; pass the example inputs'):
        dynamic_shapes(Nested())
    with pytest.raises(ShapeCheckError, match="no parameter with a shape"):
        dynamic_shapes(nn.ReLU())
    with pytest.raises(ShapeCheckError, match="no T from 1 to 16"):
        dynamic_shapes(Net(), inputs(2, 17))
    with pytest.raises(TypeError, match="not the class Net"):
        dynamic_shapes(Net)
    with pytest.raises(TypeError, match="must be a tuple"):
        dynamic_shapes(Net(), ones(2))
