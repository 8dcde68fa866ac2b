"""Annotations on the arrays of JAX and MLX mean the same to the checker and at run time."""

import pytest
from marks import shared_session

from shapecheck import ShapeCheckError
from shapecheck._codes import CODES
from shapecheck._engine.driver.session import Unit

HEADER = """\
import jax, jax.numpy as jnp, mlx.core as mx, numpy as np
from typing import Annotated, Union
from jaxtyping import Array, ArrayLike, Float, Int, Key, PRNGKeyArray, PyTree
from jaxtyping import Scalar, ScalarLike, Shaped
from shapecheck import Shape, checked, expect
"""
KEY, KEYS = "jax.random.key(0)", "jax.random.split(jax.random.key(0), 3)"
# An annotation, values that it admits, and values that it does not.
CASES = [
    ("Annotated[jax.Array, Shape('n', 'n')]", ["jnp.ones((2, 2))"], ["jnp.ones((2, 3))"]),
    ("Annotated[jnp.ndarray, Shape(2, dtype=jnp.int32)]", ["jnp.arange(2)"], ["jnp.ones(2)"]),
    ("Annotated[jax.Array, Shape(2, dtype=jnp.floating)]", ["jnp.ones(2)"], ["jnp.arange(2)"]),
    ("Annotated[jax.typing.ArrayLike, Shape(2)]", ["np.ones(2)"], ["np.ones(3)", "jnp.ones(3)"]),
    ("Annotated[mx.array, Shape('n', 'n')]", ["mx.ones((2, 2))"], ["mx.ones((2, 3))"]),
    ("Annotated[mx.array, Shape(2, dtype=mx.float16)]", ["mx.ones(2, mx.float16)"], ["mx.ones(2)"]),
    ("Float[mx.array, 'n 3']", ["mx.ones((2, 3), mx.bfloat16)"], ["mx.ones(3)"]),
    ("Float[Array, 'n 3']", ["jnp.ones((2, 3), jnp.bfloat16)"], ["jnp.ones((2, 3), jnp.int32)"]),
    ("Float[ArrayLike, '2']", ["jnp.ones(2)", "np.ones(2)"], ["jnp.ones(3)", "np.ones(3)"]),
    ("Float[ArrayLike, '...']", ["1.0", "np.float32(1)", "jnp.ones(3)"], []),
    ("Float[Union[np.ndarray, Array], '2']", ["jnp.ones(2)", "np.ones(2)"], ["jnp.ones(3)"]),
    ("Scalar", ["jnp.ones(())"], ["jnp.ones(1)"]),
    ("Int[Scalar, '']", ["jnp.arange(2).sum()"], ["jnp.ones(())"]),
    ("ScalarLike", ["1", "np.ones(())", "jnp.ones(())"], []),
    ("Key[Array, '3']", [KEYS], [KEY, "jnp.ones(3)"]),
    ("PRNGKeyArray", [KEY, "jax.random.PRNGKey(0)"], [KEYS, "jnp.ones(2)"]),
    ("Shaped[PRNGKeyArray, '3']", [KEYS, "jax.random.split(jax.random.PRNGKey(0), 3)"], [KEY]),
    ("PyTree", ["1", "[jnp.ones(2)]"], []),
    (
        "PyTree[Float[Array, 'n ...'], 'T']",
        ["{'a': jnp.ones(2), 'b': [jnp.ones((2, 3)), None]}", "jnp.ones(2)"],
        ["{'a': jnp.ones(2), 'b': [jnp.ones((3, 2))]}"],
    ),
    ("PyTree[Float[Array, '?n'], 'T'] | None", ["(jnp.ones(2), jnp.ones(3))"], ["[jnp.ones(())]"]),
]


def verdicts(source):
    """Whether the checker passes `source`, and whether a run does."""
    report = shared_session().check(Unit("case.py", "case", text=HEADER + source))
    is_clean = not any(CODES[found.code].is_mistake for found in report.findings)
    try:
        exec(HEADER + source, {"__name__": __name__})
    except ShapeCheckError:
        return is_clean, False
    return is_clean, True


@pytest.mark.parametrize(("annotation", "good", "bad"), CASES)
@pytest.mark.parametrize("spell", [str, repr])
def test_arguments(annotation, good, bad, spell):
    for value in good + bad:
        source = f"@checked\ndef f(x: {spell(annotation)}): return 1\nf({value})"
        assert verdicts(source) == (value in good,) * 2, value


@pytest.mark.parametrize("transform", ["jax.jit", "jax.grad", "jax.vmap"])
@pytest.mark.parametrize("size", [2, 3])
def test_tracers(transform, size):
    source = f"""
@{transform}
@checked
def f(x: Float[Array, "... 2"]) -> Scalar:
    return expect(x, ..., 2, dtype=jnp.float32).sum()
f(jnp.ones((4, {size})))
"""
    assert verdicts(source) == (size == 2,) * 2


@pytest.mark.parametrize("library", ["jnp", "mx"])
@pytest.mark.parametrize("size", [2, 3])
def test_expect(library, size):
    source = f"expect({library}.ones({size}), 2, dtype={library}.float32)"
    assert verdicts(source) == (size == 2,) * 2
