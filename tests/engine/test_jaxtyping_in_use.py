"""jaxtyping as people write it. Above all, a name binds only as far as its annotation reaches."""

from textwrap import dedent

import pytest
from marks import assert_marks

HEADER = """\
from dataclasses import dataclass
from typing import reveal_type
import torch
from jaxtyping import Float
from torch import Tensor, nn
"""


def check(body):
    return assert_marks(HEADER + dedent(body))


def test_a_method_may_have_its_own_name_for_a_size_of_the_constructor():
    check("""
    class Project(nn.Module):
        def __init__(self, basis: Float[Tensor, "m n"]):
            super().__init__()
            self.basis = basis
        def forward(self, x: Float[Tensor, "b width"]) -> Float[Tensor, "b n"]:
            return x @ self.basis
        def same(self, x: Float[Tensor, "b width"]) -> Float[Tensor, "b width"]:
            return x @ self.basis  # E: shape-return
        def turned(self, x: Float[Tensor, "b m"]):
            return x @ self.basis.T  # E: shape-mismatch
        def mixed(self, x: Float[Tensor, "b width"]):
            x @ self.basis
            return x.T @ self.basis  # E: shape-mismatch
        def flipped(self, x: Float[Tensor, "b m"]) -> Float[Tensor, "n b"]:
            return x @ self.basis  # E: shape-return
    """)


def test_fields_closures_and_the_top_level_have_names_of_their_own():
    check("""
    from nowhere import load

    @dataclass
    class Mesh:
        vertices: Float[Tensor, "v 3"]
        centres: Float[Tensor, "f 3"]

    def moved(mesh: Mesh, offsets: Float[Tensor, "n 3"]):
        mesh.vertices + offsets
        mesh.vertices + mesh.centres  # E: shape-mismatch

    def outer(x: Float[Tensor, "n"]):
        def inner(y: Float[Tensor, "k"]):
            return x + y

    first: Float[Tensor, "batch d"] = load()
    def scaled(x: Float[Tensor, "b width"]):
        return x * first
    """)


def test_a_new_name_in_a_hint_may_be_a_constant_or_another_name():
    check("""
    def f(load, y: Float[Tensor, "n"]):
        x: Float[Tensor, "b channels"] = load()
        nn.Linear(3, 8)(x)
        x[:, 0] + y
        z: Float[Tensor, "n k"] = load()
        z[0] + y  # E: shape-mismatch
    """)


def test_an_argument_that_is_no_tensor_binds_no_name():
    check("""
    def gram(x: Float[Tensor, "p m"], y: Float[Tensor, "r m"] | None) -> Float[Tensor, "p r"]:
        if y is None:
            y = x
        return x @ y.T

    def wrong(x: Float[Tensor, "p m"], y: Float[Tensor, "r m"] = None) -> Float[Tensor, "p r"]:
        if y is None:
            return x @ x.T
        return x @ x.T  # E: shape-return

    def scaled(x: Float[Tensor, "n"], w: float | Float[Tensor, "k"]) -> Float[Tensor, "k"]:
        return x * w if isinstance(w, float) else x[0] * w

    def bound(x: Float[Tensor, "p m"], y: Float[Tensor, "m"] = None) -> Float[Tensor, "m"]:
        if y is None:
            return x[:, 0]  # E: shape-return
        return y
    """)


def test_a_result_annotation_is_not_trusted_after_an_error():
    check("""
    def layer(x: Float[Tensor, "b 4"]):
        return x

    def grow(x: Float[Tensor, "b n"], step) -> Float[Tensor, "b n"]:
        return step(torch.cat([x, x]))

    out = grow(torch.zeros(2, 3), layer)  # E: shape-arg
    assert out.shape == (4, 3)
    """)


@pytest.mark.parametrize("made", ["torch.empty(d_out, d_in)", "load()"])
@pytest.mark.parametrize(
    "notation", ['Float[Tensor, "{} {}"]', 'sc.Tensor[sc.float32, "{}", "{}"]']
)
def test_a_hint_in_a_constructor_leaves_the_names_of_methods_free(notation, made):
    hint = notation.format
    check(f"""
    import shapecheck as sc

    class Linear(nn.Module):
        def __init__(self, d_in: int, d_out: int, load):
            super().__init__()
            self.weight: {hint("d_out", "d_in")} = {made}
        def forward(self, x: {hint("b", "d_in")}) -> {hint("b", "d_out")}:
            return x @ self.weight.T
        def twice(self, x: {hint("b", "d_in")}):
            return x @ self.weight.T @ self.weight.T  # E: shape-mismatch

    from nowhere import load
    table: {hint("n", "d")} = load()
    def look_up(x: {hint("b", "n")}):
        return x @ table
    """)


def test_a_slice_of_one_element_broadcasts():
    check("""
    def f(x: Float[Tensor, "n"], y: Float[Tensor, "m"]):
        reveal_type(x[1:2] + x.new_zeros(2))  # R: Tensor[Floating, 2]
        y[:] = x[3:4]
        x[1:3] + torch.zeros(4)  # E: shape-mismatch
    """)


def test_each_instance_binds_the_names_of_its_fields():
    check("""
    @dataclass
    class Affine:
        weights: Float[Tensor, "n_in n_out"]
        def forward(self, x: Float[Tensor, "n_in"]) -> Float[Tensor, "n_out"]:
            return x @ self.weights
        def backward(self, y: Float[Tensor, "n_out"]):
            return y @ self.weights  # E: shape-mismatch

    @dataclass
    class Two:
        first: Affine
        second: Affine
        def forward(self, x: Float[Tensor, "d"]):
            return self.second.forward(self.first.forward(x))

    def chain(a: Affine, b: Affine, x: Float[Tensor, "n_out"]):
        x @ a.weights @ b.weights
        a.weights @ a.weights  # E: shape-mismatch
    """)


def test_slices_of_a_selection_may_share_a_name():
    check("""
    def pieces(edges: Float[Tensor, "m+1"], values: Float[Tensor, "m"]): ...

    x = nn.Linear(3, 1)(torch.randn(30, 3))[:, 0]
    x = x[x > 0]
    pieces(x[:10], torch.zeros(len(x) - 1)[:9])
    """)
