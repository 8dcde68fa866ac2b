"""What sets JAX's arrays apart from NumPy's, beyond the result of one call."""

from textwrap import dedent

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from marks import assert_marks
from real_runs import agrees

from shapecheck._engine.driver.session import Session, Unit

HEADER = """\
from typing import reveal_type
import einops, jax, jax.numpy as jnp, jax.random as jr, numpy as np, torch
from jaxtyping import Array, Float
x = jnp.zeros((3, 4))
"""


def check(body):
    return assert_marks(HEADER + dedent(body))


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("x[0] = 1", ".at[index].set"),
        ("x[0] += 1", ".at[index].set"),
        ("x[[0, 1]]", ""),
        ("x == [1, 2, 3, 4]", "jnp.array"),
        ("jnp.prod(x.shape)", "jnp.array"),
        ("x.at[0].set(jnp.ones((1, 3)))", ""),
        ("jr.normal(jr.split(jr.key(0)), (2,))", ""),
        ("a, b, c = jr.split(jr.PRNGKey(0))", ""),
        ("jax.jit(lambda v: v[v > 0])(x)", "jnp.where"),
        ("jax.jit(lambda v: v.at[v > 0].set(0))(x)", "jnp.where"),
        ("jax.jit(lambda v: jnp.where(v > 0))(x)", "jnp.where"),
        ("jax.jit(lambda v: jnp.unique(v))(x)", "size="),
        ("jax.jit(lambda v: jnp.repeat(v, v[:, 0].astype(int), 0))(x)", ""),
    ],
)
def test_what_jax_refuses_is_an_error(code, advice):
    with pytest.raises((TypeError, ValueError, IndexError)):
        exec(code, {"jax": jax, "jnp": jnp, "jr": jax.random, "x": jnp.zeros((3, 4))})
    (error,) = check(f"{code}  # E: shape-mismatch")
    assert advice in " ".join(error.notes)


@pytest.mark.parametrize(
    "code",
    [
        "x[x > 0], jnp.nonzero(x), jnp.unique(x)",
        "jax.jit(lambda v: jnp.nonzero(v, size=2))(x)",
        "mask = x[0] == 0; jax.jit(lambda v: v[:, mask])(x)",
        "jax.jit(lambda v: v[np.arange(3) > 0])(x)",
        "jax.jit(lambda v: jnp.repeat(v, np.arange(3), 0))(x)",
        "jax.jit(lambda v: jnp.delete(v, np.arange(3) > 0, 0))(x)",
        "jax.jit(lambda v: jnp.ix_(jnp.arange(2), jnp.arange(2)))(x)",
        "x.at[5].set(0, mode='drop'), x.at[5].get(mode='clip'), jnp.take(x, 12, fill_value=0)",
        "x == None, x != 'none'",
    ],
)
def test_what_jax_accepts_is_not(code):
    exec(code, {"jax": jax, "jnp": jnp, "np": np, "x": jnp.zeros((3, 4))})
    check(code)


@pytest.mark.parametrize(
    "code",
    [
        "jnp.array([1, jnp.int8(3)])",
        "jnp.array([[1, 2], [jnp.int8(3), 4]])",
        "jnp.array([[1.0], jnp.ones(1, jnp.float16)])",
        "jnp.array([1.0, jnp.int8(3)])",
        "jnp.array([[True], [1]])",
        "jnp.array([1, 2]) + jnp.int8(3)",
        "jnp.arange(1, jnp.int8(3))",
        "jnp.arange(jnp.float16(3))",
        "jnp.arange(0.0, jnp.int8(3))",
    ],
)
def test_numbers_in_lists_and_bounds_are_weak(code):
    dtype = eval(code, {"jnp": jnp}).dtype
    check(f"reveal_type(({code}).max())  # R: Array[{dtype}]")


def test_a_constant_index_out_of_range_is_an_error():
    check("""
    def read(): x[3]  # E: shape-mismatch
    def write(): x.at[:, -5].add(1)  # E: shape-mismatch
    def take(): jnp.take(x, jnp.array([0, 3]), axis=0)  # E: shape-mismatch
    def promise(): x.at[3].get(mode="promise_in_bounds")  # E: shape-mismatch
    """)


def test_a_side_of_a_select_may_overrun():
    check("""
    def observe(row):
        marked = x.at[row, 0].set(1)
        return jax.lax.select(row >= 3, x, marked) + jnp.where(row < 3, x[row], 0)
    reveal_type(observe(3))  # R: Array[float32, 3, 4]
    def literal(keep): jnp.where(keep, x[3], 0)  # E: shape-mismatch
    def tested(row): jnp.where(x[row] > 0, 1, 0)
    tested(3)  # E: shape-mismatch
    """)


def test_arrays_do_not_change():
    check("""
    y = x
    y += jnp.ones((2, 3, 4))
    reveal_type((x, y))  # R: tuple[Array[float32, 3, 4], Array[float32, 2, 3, 4]]
    """)


def test_arrays_cross_between_libraries():
    check("""
    np.asarray(x)[0] = 1
    jax.device_get(x)[0] = 1
    reveal_type(torch.from_numpy(np.array(x)))  # R: Tensor[float32, 3, 4]
    reveal_type(torch.from_dlpack(x))  # R: Tensor[float32, 3, 4]
    reveal_type(jnp.asarray(torch.arange(2)).at[0].set(1))  # R: Array[int32, 2]
    reveal_type(jax.device_put(np.zeros(2)).at[0].set(1))  # R: Array[float32, 2]
    reveal_type((np.zeros(4) + x).at[0].get())  # R: Array[float32, 4]
    reveal_type(einops.rearrange(x, "a b -> b a").at[0].get())  # R: Array[float32, 3]
    """)


def test_unknown_arguments_keep_what_is_certain():
    check("""
    def f(a: Float[Array, "b d"], key, dtype, index, n: int):
        reveal_type(a.astype(dtype))  # R: Array[Any, b, d]
        reveal_type(a.at[index].set(1))  # R: Array[Floating, b, d]
        reveal_type(jr.normal(key, (n, 2), dtype))  # R: Array[Any, n, 2]
        reveal_type(jr.split(key, n))  # R: Array[Any, n, ...]
        reveal_type(jr.split(jr.key(0), n))  # R: Array[key, n]
        reveal_type(jnp.not_modelled(a))  # R: Any
    """)


def test_a_weak_array_on_one_path_only():
    check("""
    def f(flag):
        scale = jnp.array(2.0) if flag else jnp.ones(())
        reveal_type(scale * x)  # R: Array[float32, 3, 4]
        reveal_type(scale * x.astype(jnp.bfloat16))  # R: Array[Any, 3, 4]
    """)


def test_64_bits_are_enabled():
    check("""
    jax.config.update("jax_enable_x64", False)
    with jax.enable_x64(True):
        reveal_type(jnp.arange(2) / 2)  # R: Array[float64, 2]
    reveal_type(jnp.zeros(2, jnp.float64))  # R: Array[float32, 2]
    jax.config.update("jax_enable_x64", True)
    reveal_type(jnp.zeros(2))  # R: Array[float64, 2]
    """)


def test_callers_may_enable_64_bits():
    check("""
    from jaxtyping import Float64
    def f(a: Float[Array, "n"]) -> Float64[Array, "n"]:
        return jnp.zeros(a.shape) + a.astype(jnp.float64)
    def g(n: int) -> Float64[Array, "3"]:
        return jnp.linspace(0, 1, 3)
    """)


def test_an_import_may_enable_64_bits(tmp_path):
    (tmp_path / "setup_jax.py").write_text("import jax\njax.config.update('jax_enable_x64', 1)\n")
    path = tmp_path / "main.py"
    path.write_text("import setup_jax, jax.numpy as jnp\nreveal_type(jnp.zeros(2))\n")
    report = Session().check(Unit(str(path), "main", roots=(str(tmp_path),)))
    assert report.reveals[0].text == "Array[float64, 2]"


@pytest.mark.parametrize("jit", ["jax.jit", "eqx.filter_jit"])
def test_a_compiled_function_keeps_what_it_captured(jit):
    agrees(f"""
        import equinox as eqx, jax, jax.numpy as jnp
        x, w = jnp.ones((2, 3)), jnp.ones((3, 4))
        project = {jit}(lambda x: (lambda step: step @ w)(x))
        for step in range(3):
            w = w + project(x).sum()
        reveal_type(project(x))
        w = jnp.ones((5, 6))
        reveal_type(project(x))  # R: Any
    """)


def test_a_broken_result_annotation_misleads_no_caller():
    check("""
        def points(mean: Float[Array, "n"]) -> Float[Array, "2*n"]:
            return jnp.tile(mean, (2, 1))  # E: shape-return

        def spread(mean: Float[Array, "n"]):
            return points(mean) - mean
    """)


def test_an_error_names_the_result_annotation_that_it_rests_on():
    (error,) = check("""
        def draw(source) -> Float[Array, "3 2"]:
            return source.sample()

        import absent
        jnp.exp(draw(absent.source).T) @ jnp.ones(4)  # E: shape-mismatch
    """)
    assert error.notes[-1] == 'this takes the result annotation of "draw" on trust (line 6)'


def test_a_field_that_is_annotated_as_a_number_may_be_mapped_over():
    check("""
        from typing import NamedTuple

        class State(NamedTuple):
            best: float
            step: int

        def each(state: State):
            jax.vmap(lambda state: state)(state)
            jax.vmap(lambda n: n)(1.5)  # E: shape-mismatch

        def rows(x: Float[Array, "n"]):
            jax.vmap(lambda n: n)(len(x))  # E: shape-mismatch
    """)


def test_an_equinox_module_has_no_training_flag():
    check("""
        import equinox as eqx

        class Rows(eqx.Module):
            values: Array

            def doubled(self):
                return jax.vmap(lambda rows: rows.values * 2)(self)
    """)


def test_calls_that_numpy_would_refuse():
    agrees("""
        import jax.numpy as jnp
        reveal_type(jnp.repeat(jnp.ones((2, 3)), jnp.array([[1], [4]]), 0, total_repeat_length=5))
        reveal_type(jnp.unravel_index(jnp.ones(4), (2, 3))[0])
    """)


def test_an_unknown_that_was_used_as_an_int_is_no_sequence():
    check("""
        def strided(stride):
            x = jax.numpy.ones((1, 1, 4))
            jax.lax.conv(x, x, (stride,), "SAME")
            jax.lax.conv(x, x, stride, "SAME")
    """)
