"""`summary`, `verify` and `export` on JAX and MLX."""

import pytest

MLX = """
import mlx.core as mx
import mlx.nn as nn
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.head = nn.Linear(3, 2)
    def __call__(self, x: mx.array):
        return x if self.training else self.head(x)
def through(x: mx.array):
    return Net().head(x)
"""
JAX = """
from jaxtyping import Array, Int, Shaped
def double(x: Int[Array, "3"]):
    return x * 2
def same(x: Shaped[Array, "3"]):
    return x * 1
"""


@pytest.mark.parametrize("target", ["net.py:Net", "net.py:through"])
def test_parameters_that_are_not_seen_are_unknown(cli, target):
    (cli.folder / "net.py").write_text(MLX)
    summary = cli.json("summary", target, "--input=x=4x3xf32")
    assert summary["outputs"][0]["shape"] == [4, 2]
    assert summary["parameters"] is summary["activation_bytes"] is None
    assert cli("verify", target, "--input=x=4x3xf32").status == 0


def test_jax_inputs_have_32_bits(cli):
    (cli.folder / "net.py").write_text(JAX)
    assert cli("verify", "net.py:double").status == 0
    assert "3xsi32" in cli("export", "net.py:double", "--format=schema").out
    run = cli("verify", "net.py:same", "--input=x=3xf64")
    assert (run.status, "makes float32 of float64" in run.err) == (2, True)


def test_an_input_without_annotation_is_of_the_models_library(cli):
    (cli.folder / "net.py").write_text("import numpy\n" + MLX.replace("x: mx.array", "x"))
    for target in ("net.py:Net", "net.py:through"):
        assert cli("verify", target, "--input=x=4x3xf32").status == 0


def test_a_filtered_jit_traces_numpy_arrays(cli):
    source = "import equinox, numpy\nf = equinox.filter_jit(lambda x: x * 2)\n"
    (cli.folder / "net.py").write_text(source + "def g(): return f(numpy.ones(3))\n")
    assert cli("verify", "net.py:g").status == 0
