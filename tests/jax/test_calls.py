"""Generated calls of `jax.numpy`, `jax.nn`, `jax.random` and `jax.scipy`, against JAX itself."""

import pytest
from generated_calls import Operand, judge, survey
from jax_calls import JAX, JAX_X64, TEMPLATES


@pytest.mark.parametrize(("backend", "count"), [(JAX, 3), (JAX_X64, 1)], ids=["x32", "x64"])
def test_generated_calls(backend, count):
    counts = survey(backend, TEMPLATES, seed=0, count=count, shown=("wrong", "false alarm"))
    assert not counts["wrong"] and not counts["false alarm"]
    assert counts["exact"] >= 0.97 * (counts["exact"] + counts["vague"])
    assert counts["caught"] >= 0.75 * (counts["caught"] + counts["missed"])


@pytest.mark.parametrize("backend", [JAX, JAX_X64], ids=["x32", "x64"])
@pytest.mark.parametrize(
    ("code", "shape", "dtype"),
    [
        ("jnp.deg2rad(x)", (2,), "complex64"),
        ("jnp.divmod(x, x)", (2,), "bool"),
        ("x ** 2", (2,), "bool"),
        ("jnp.angle(x)", (), "float16"),
        ("jnp.angle(x)", (2,), "float16"),
        ("jnp.angle(x)", (2,), "int8"),
        ("jnp.linalg.eigvals(x)", (2, 2), "float16"),
        ("jnp.linalg.norm(x)", (2,), "int32"),
        ("jax.nn.leaky_relu(x, jnp.ones((3, 1)))", (2,), "bfloat16"),
    ],
)
def test_calls_that_are_seldom_drawn(backend, code, shape, dtype):
    verdict = judge(backend, code, {"x": Operand(shape, dtype)})
    assert verdict.kind == "exact", verdict.detail
