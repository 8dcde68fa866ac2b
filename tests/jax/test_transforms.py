"""JAX's transforms, control flow and `lax`, against `jax.eval_shape`."""

import re

import jax
import pytest
from marks import assert_marks, shared_session

from shapecheck._codes import CODES
from shapecheck._engine.driver.session import Unit

HEADER = """\
import collections, dataclasses, jax, jax.numpy as jnp, numpy as np
from functools import partial
from typing import NamedTuple, reveal_type
from jax import grad, jit, lax, tree, vmap
from jaxtyping import Array, Bool, Float32

class Pair(NamedTuple):
    a: Array
    b: Array

@partial(jax.tree_util.register_dataclass, data_fields=["a", "step"], meta_fields=["width"])
@dataclasses.dataclass
class State:
    a: Array
    step: int
    width: int

"""
OPERANDS = {"v": (3,), "x": (4, 3), "w": (3, 2), "image": (2, 3, 8, 9), "kernel": (6, 3, 4, 4)}
NHWC = "image.transpose(0, 2, 3, 1), kernel.transpose(2, 3, 1, 0)"

ACCEPTED = f"""
jit(lambda x, n: x.reshape(n, -1), static_argnums=1)(x, 6)
jit(lambda x, n: x.reshape(n, -1), static_argnames="n")(x, 6)
jit(lambda x, n: x.reshape(n, -1), static_argnums=[-1])(x, 6)
jit(static_argnums=(1,))(lambda x, n: x.reshape(n, -1))(x, n=6)
jit(lambda x, n: (x * n, n, 1.0))(np.ones((2, 5)), 6)
jit(lambda x, n: x * n)(x.astype(jnp.float16), 2.0)
(*jit(lambda d: d)({{"b": x, "a": w}}).values(),)
(*jit(lambda d: d)(collections.OrderedDict(b=x, a=w)).values(),)
jax.checkpoint(lambda x, n: x.reshape(n, -1), static_argnums=(1,))(x, 2)
jnp.zeros(jax.eval_shape(jnp.dot, jax.ShapeDtypeStruct((7, 3), jnp.float32), w).shape)
vmap(jnp.dot, (0, None))(x, w)
vmap(jnp.dot, [1, 0], -1)(x.T, x)
vmap(lambda a, b: (a, b, 1), (-1, None), (1, None, 0))(x, w)
vmap(lambda a, scale: a * scale)(w, scale=v)
vmap(lambda d: d["a"] * d["b"][0], ({{"a": 1, "b": (0, None)}},))({{"a": x, "b": (v, x)}})
vmap(lambda p: Pair(p.b, p.a), (Pair(1, 0),))(Pair(x, w))
vmap(lambda: v, axis_size=5)()
vmap(lambda a: a + lax.axis_index("rows"), axis_name="rows")(x)
vmap(vmap(jnp.outer, (0, None)), (None, 0))(x, w)
vmap(lambda a: State(a, 0, 7))(x).step
jnp.ones(vmap(lambda a: State(a, 0, 7))(x).width)
vmap(lambda a: a)(np.ones((2, 5)))
grad(lambda x, w: (x @ w).sum(), (1, 0))(x, w)
grad(lambda p: (p.a.sum(), p.b), has_aux=True)(Pair(x, w))
grad(grad(lambda t: t**2))(1.0)
jax.value_and_grad(lambda x, w: ((x @ w).sum(), x), -1, True)(x, w)
jax.jacfwd(lambda x, w: (x @ w, w), (0, 1))(x, w)
jax.jacrev(lambda x: (x @ w, v), has_aux=True)(x)
jax.jacfwd(lambda v: v.astype(jnp.float16))(v)
jax.jacrev(lambda v: v.astype(jnp.float16))(v)
jax.hessian(lambda x: (x @ w).sum())(x)
jax.jvp(jnp.dot, (x, w), (x, w))
jax.vjp(jnp.dot, x, w)[1](x @ w)
jax.linearize(jnp.dot, x, w)[1](x, w)
lax.scan(lambda c, a: (c + a, (a.sum(), None, 1)), v, x)
lax.scan(lambda c, a: (c + a.sum(), c), 0, x)
lax.scan(lambda c, a: (c + a.sum().astype(jnp.float16), c), 0.0, x)
lax.scan(lambda c, a: (c + a, c), jnp.full(3, 0), x)
lax.scan(lambda c, _: (c + 1, c), 0, length=7)
lax.scan(lambda s, a: (State(s.a + a, s.step + 1, 3), s.step), State(v, 0, 3), x)[1]
lax.while_loop(lambda c: c[0] < 3, lambda c: (c[0] + 1, c[1] * 2), (0, x))
lax.fori_loop(0, 4, lambda i, c: c + x[i], v)
lax.map(lambda a: a @ w, x, batch_size=2)
lax.cond(v[0] > 0, lambda a: (a, 1), lambda a: (-a, 2), x)
lax.cond(True, lambda _: v, lambda _: x[0], operand=None)
lax.switch(1, [jnp.sin, jnp.cos, lambda a: a], x)
lax.associative_scan(jnp.add, x)
jit(lambda x, n=6: x.reshape(n, -1))(x), jit(partial(lambda x, n: x.reshape(n, -1), n=6))(x)
lax.scan(lambda c, a: (jnp.where(a[0] > 0, c + 1, 0), a), 0, x)
lax.scan(lambda c, a: (a[0] > 0, c), False, x)
lax.scan(lambda c, a: (c + a, c), np.zeros(3), np.ones((4, 3)))
lax.while_loop(lambda c: c < 3, lambda c: c * 1.5, 1)
lax.fori_loop(0, 4, lambda i, c: c + i, jnp.int8(0))
vmap(lambda k: jax.random.normal(k, (2,)))(jax.random.split(jax.random.PRNGKey(0), 5))
lax.scan(lambda k, _: (jax.random.split(k)[0], 1.0), jax.random.key(0), x)[1]
lax.stop_gradient((x, 1.0))
tree.map(lambda a, b: a @ b, (x, Pair(v, x)), (w, Pair(w, v)))
tree.map(jnp.zeros, Pair((2, 3), (4,)), is_leaf=lambda s: isinstance(s[0], int))
tree.map_with_path(lambda path, a: a.T, (x, None))
(*tree.leaves({{"b": x, "a": [w, None, v]}}),)
tree.unflatten(tree.structure(Pair(x, (x, x))), [v, w, x])
jax.tree_util.Partial(jnp.dot, x)(w)
lax.conv(image, kernel, (1, 2), "VALID")
lax.conv(image, kernel, (3, 2), "SAME")
lax.conv_with_general_padding(image, kernel, (1, 2), [(1, 2), (0, 3)], (2, 1), (1, 2))
lax.conv_general_dilated({NHWC}, (2, 1), "VALID", dimension_numbers=("NHWC", "HWIO", "NCWH"))
lax.conv_general_dilated(image, kernel, (3, 1), "SAME", None, None, ("NCHW", "OIWH", "NCHW"))
lax.conv_general_dilated(image, kernel[:, :1], (1, 1), "SAME", feature_group_count=3)
lax.conv_general_dilated(image, kernel, (1, 1), "SAME", batch_group_count=2)
lax.conv_general_dilated(image, kernel, (1, 1), "VALID", rhs_dilation=(2, 2))
lax.conv_transpose({NHWC}, (2, 3), "SAME"), lax.conv_transpose({NHWC}, (2, 5), "VALID")
lax.conv_transpose({NHWC}, (2, 3), [(1, 2), (0, 0)], (2, 1))
lax.conv_transpose(image, kernel.swapaxes(0, 1), (2, 2), "SAME", None, \
("NCHW", "OIHW", "NCHW"), True)
vmap(lambda a: (lax.psum(a, "i"), lax.pmean(a, "i"), lax.pmax(a, "i")), axis_name="i")(x)
lax.sort(x), lax.sort((x, x + 1), 0), tree.reduce(jnp.dot, (x, w)), tree.reduce(jnp.dot, [w], v)
lax.conv_general_dilated({NHWC}, (2, 1), "SAME", None, None, \
lax.conv_dimension_numbers(image.shape, kernel.shape, ("NHWC", "HWIO", "NHWC")))
lax.reduce_window(image, -jnp.inf, lax.max, (1, 1, 2, 2), (1, 1, 2, 2), "VALID")
lax.reduce_window(x, 0.0, lax.add, (2, 2), (3, 1), "SAME")
lax.reduce_window(x, 0.0, lax.add, (2, 2), None, [(1, 1), (0, 2)], (2, 1), (1, 2))
lax.dot_general(image, kernel, (((), ()), ((1,), (1,))))
lax.dot_general(x, w, (((1,), (0,)), ((), ())), preferred_element_type=jnp.float16)
lax.dot(x, v), lax.dot(v, w), lax.batch_matmul(x[None], w[None])
lax.dynamic_slice(x, (1, 0), (2, 3)), lax.dynamic_slice_in_dim(x, 1, 2, axis=1)
lax.dynamic_index_in_dim(x, 1), lax.index_in_dim(x, 1, 1, keepdims=False)
lax.dynamic_update_slice(x, w, (0, 0)), lax.dynamic_update_slice_in_dim(x, v[None], 1, 0)
lax.dynamic_update_index_in_dim(x, v, 1, 0)
lax.slice(x, (1, 0), (4, 3), (2, 1))
lax.slice_in_dim(x, -3, None), lax.slice_in_dim(x, 0, -1, 2, 1)
lax.broadcast(v, (2, 5)), lax.broadcast_in_dim(v[None], (4, 5, 3), (0, 2))
lax.pad(x, 0.0, [(1, -2, 1), (0, 0, 2)])
vmap(lambda row: lax.select(row > 0, 0, 1))(x), vmap(lambda row: lax.select(True, row, v))(x)
lax.select(x > 0, x, x), lax.select(True, x, x), lax.clamp(0.0, x, 1.0)
(*lax.top_k(x, 2), *lax.top_k(x, 4, axis=0))
lax.iota(jnp.int32, 5), lax.broadcasted_iota(jnp.float32, (2, 3), 0), lax.full((2,), 1.0)
lax.full_like(x, 0, shape=(2,)), lax.convert_element_type(x, jnp.int8), lax.argmax(x, 0, jnp.int32)
lax.reshape(x, (6, 2)), lax.transpose(x, (1, 0)), lax.rev(x, (0,)), lax.concatenate([x, x], 1)
lax.squeeze(x[None], (0,)), lax.expand_dims(x, (1,)), lax.cumsum(x, 1), lax.cummax(x)
lax.rsqrt(x), lax.integer_pow(x, 2), lax.max(x, 0.0), lax.lt(x, x), lax.div(7, 2), lax.tanh(x)
jit(lambda x, n: x[:n] * jnp.arange(n)[:, None], static_argnums=1)(x, 2)
jit(lambda x, i: (x[i, : x.shape[1] - 1], x[: jnp.size(x, 1)], x[: jnp.ndim(x)]))(x, 2)
lax.dynamic_update_slice(x, np.ones((1, 3)), (v.argmax(), 0)), lax.select(True, v[0], 0.0)
jax.ops.segment_sum(x, jnp.array([0, 9, 1, 1]), 2), jax.ops.segment_max(v, v.argsort(), 5)
"""
REJECTED = """
lax.fori_loop(0, 2, lambda i, c: c + v[i : i + 2].sum(), 0.0)
jit(lambda x: x[:, : (x[0] > 0).sum()])(x)
jit(lambda x, n: x.at[n:].set(0))(x, 2)
jit(lambda v: jnp.zeros(v.argmax() + 1))(v)
jit(lambda n: jnp.arange(n))(3)
jit(lambda v, n: jax.nn.one_hot(v.argsort(), n))(v, 3)
jit(lambda v, ids: jax.ops.segment_sum(v, ids))(v, v.argsort())
jax.ops.segment_sum(x, v.argsort(), 3)
jax.ops.segment_sum(v, v, 3)
jax.ops.segment_sum(x, 1 + jnp.zeros(1, int), num_segments=2, indices_are_sorted=True)
lax.switch(v[0], [jnp.sin, jnp.cos], x)
lax.while_loop(lambda n: n, lambda n: n - 1, 3)
lax.dynamic_slice(v, (v.argmax() / 2,), (1,))
lax.dynamic_update_slice(x.astype(jnp.bfloat16), w, (0, 0))
lax.select(x > 0, x, x.astype(int))
lax.conv(image.astype(jnp.uint8), kernel, (1, 1), "SAME")
jax.nn.dot_product_attention(x[:, None], x[:, None], x[:, None], mask=x @ x.T)
[a for a, b, c in [jax.value_and_grad(lambda x: (x.sum(), x), has_aux=True)(x)]]
[a for a, b, c in [lax.scan(lambda c, a: (c, (a, a)), v, x)]]
jit(lambda x: x[x > 0])(x)
jit(lambda n: jnp.zeros((n + 1, 2)))(3)
jit(lambda x, n: x.reshape(n, -1))(x, 6)
lax.fori_loop(0, 3, lambda i, c: c + lax.dynamic_slice(v, (0,), (i,)).sum(), 0.0)
lax.cond(True, lambda: 0.0, lambda: v[0].astype(jnp.float16))
lax.scan(lambda c, a: (0, a), v[0], x)
jit(lambda x, mask: x[mask])(x, x > 0)
lax.scan(lambda c, a: (c, jnp.nonzero(a)), v, x)
vmap(jnp.add)(x, w)
vmap(jnp.add, (0, 2))(x, x)
vmap(jnp.add)(x, 1.0)
vmap(jnp.add, (0, 0, 0))(x, x)
vmap(lambda a, b: a)(x, b=w)
vmap(lambda d: d["a"], ({"b": 0},))({"a": x})
vmap(lambda a: a, out_axes=2)(x)
vmap(lambda a: a, out_axes=(0, 0))(x)
vmap(lambda a: a, axis_size=5)(x)
grad(lambda x: x.sum(0))(x)
grad(lambda x: x.sum(keepdims=True))(x)
grad(lambda x: (x.sum(), x))(x)
grad(lambda x: x.sum(), has_aux=True)(x)
grad(lambda x: x.argmax())(x)
grad(lambda t: t * 2.0)(1)
jax.jvp(jnp.sin, (x,), (w,))
jax.vjp(jnp.dot, x, w)[1](x)
lax.scan(lambda c, a: (c + a, a), 0.0, x)
lax.scan(lambda c, a: (c + a, a), jnp.zeros(3, jnp.int32), x)
lax.scan(lambda c, a: ((c, c), a), v, x)
lax.scan(lambda c, a: ({"b": v}, a), {"a": v}, x)
lax.scan(lambda c, a: (v, a), None, x)
lax.scan(lambda c, a: (c, a, a), v, x)
lax.scan(lambda c, a: (c, a), v, (x, w))
lax.scan(lambda c, a: (c, a), v, x, length=3)
lax.while_loop(lambda c: c < 3, lambda c: c + 1, v)
lax.while_loop(lambda c: c[0] < 3, lambda c: c[1:], v)
lax.fori_loop(0, 4, lambda i, c: c + x, v)
lax.map(lambda a: a, (x, w))
lax.cond(v > 0, lambda: v, lambda: v)
lax.cond(True, lambda: v, lambda: x)
lax.cond(True, lambda: 0, lambda: 1.0)
lax.cond(True, lambda: v, lambda: x @ x)
lax.switch(0, [jnp.sin, jnp.cos, jnp.sum], x)
tree.map(jnp.add, (x, x), (x,))
tree.map(jnp.add, {"a": x}, {"a": w})
lax.conv(image.transpose(0, 2, 3, 1), kernel, (1, 1), "SAME")
lax.conv_transpose(image, kernel, (1, 1), "SAME")
lax.conv(image[0], kernel, (1, 1), "SAME")
lax.conv_general_dilated(image, kernel[:4, :1], (1, 1), "SAME", feature_group_count=3)
lax.reduce_window(image, 0.0, lax.add, (2, 2), (2, 2), "VALID")
lax.dot_general(x, w, (((0,), (0,)), ((), ())))
lax.dot(w, x)
lax.dynamic_slice(x, (0, 0), (2, 4))
lax.dynamic_slice(x, (0,), (2, 2))
lax.dynamic_update_slice(w, x, (0, 0))
lax.dynamic_update_slice(x, v, (0, 0))
lax.slice(x, (0, 0), (5, 3))
lax.broadcast_in_dim(v, (4, 3), (0,))
lax.select(v > 0, x, x)
lax.select(v > 0, 0, 1)
lax.select(x > 0, x, 0.0)
lax.top_k(x, 4)
lax.reduce_window(x, 0.0, lax.add, (2, 2), (0, 1), "VALID")
"""


def really(code):
    scope = {"__name__": __name__}
    exec(f"{HEADER}def case({', '.join(OPERANDS)}): return {code}", scope)
    given = [jax.ShapeDtypeStruct(shape, "float32") for shape in OPERANDS.values()]
    leaves = jax.tree.leaves(jax.eval_shape(scope["case"], *given))
    return [", ".join(map(str, (leaf.dtype, *leaf.shape))) for leaf in leaves]


def statically(code, prefix=""):
    """The errors and the arrays. With a `prefix`, each size is a name that ends in its value."""
    parameters = [
        f"{name}: Float32[Array, '{' '.join(f'{prefix}{size}' for size in shape)}']"
        for name, shape in OPERANDS.items()
    ]
    source = f"{HEADER}def case({', '.join(parameters)}): reveal_type(({code}))"
    report = shared_session().check(Unit("case.py", "case", text=source))
    errors = [found for found in report.findings if CODES[found.code].is_mistake]
    return errors, re.findall(r"Array\[(.*?)\]", "".join(found.text for found in report.reveals))


@pytest.mark.parametrize("code", ACCEPTED.strip().splitlines())
def test_accepted(code):
    real = really(code)
    assert statically(code) == ([], real)
    errors, named = statically(code, "N")
    assert not errors
    for text, expected in zip(named, real, strict=True):
        if "Any" not in text and "..." not in text:
            dtype, _, dims = text.partition(", ")
            sizes = eval(f"[{dims.replace('N', '')}]")
            assert ", ".join(map(str, (dtype, *sizes))) == expected


@pytest.mark.parametrize("code", REJECTED.strip().splitlines())
def test_rejected(code):
    with pytest.raises((TypeError, ValueError, IndexError)):
        really(code)
    errors, _ = statically(code)
    assert [error.code for error in errors] in (["shape-mismatch"], ["shape-dtype"])


@pytest.mark.parametrize(
    "code",
    [
        "lax.conv(image, kernel, 1, 'SAME')",
        "lax.conv_transpose(image, kernel, None, 'SAME')",
        "lax.conv_general_dilated(image, kernel, (1, 1), 'SAME', dimension_numbers=())",
        "lax.pad(x, 0.0, [1, 1])",
        "lax.dot_general(x, w, ((1, 0), ((), ())))",
        "lax.broadcast_in_dim(v, (4, 3), 1)",
    ],
)
def test_an_option_of_the_wrong_type_is_passed_over(code):
    assert_marks(f"{HEADER}def case({': Array, '.join(OPERANDS)}: Array): return {code}")


def test_tracing_mode():
    assert_marks(
        HEADER
        + """
@jit
def masked(x: Float32[Array, "n"]):
    return x[x > 0]  # E: shape-mismatch

@partial(jax.jit, static_argnums=1)
def positions(x: Float32[Array, "n"], flag):
    return jnp.nonzero(x)  # E: shape-mismatch

@jit
def constant():
    with jax.ensure_compile_time_eval():
        return jnp.nonzero(jnp.arange(3))

@jit
def evens(x):
    with jax.ensure_compile_time_eval():
        keep, n = jnp.arange(6) % 2 == 0, jit(jnp.argmax)(jnp.arange(3))
    return x[keep][:n]

evens(jnp.ones(6))

def either(x: Float32[Array, "n"], flag):
    above, below, first = x > 0, x < 0, x.argmax()
    jit(lambda x: x[above if flag else below])(x)
    jit(lambda x, i: x[: i if flag else first])(x, first)

def eager(x: Float32[Array, "n"]):
    grad(lambda x: x[x > 0].sum())(x)
    vmap(lambda a: a + x[x > 0].sum())(x)
    mask = x > 0
    jit(lambda x: x[mask])(x)
    with jax.disable_jit():
        jit(lambda x: x[x > 0])(x)
"""
    )


def test_nothing_is_traced_once_jit_is_disabled():
    assert_marks(
        HEADER
        + """
jax.config.update("jax_disable_jit", False)
jit(lambda x, n: x[:n])(jnp.ones(3), 2)  # E: shape-mismatch
jax.config.update("jax_disable_jit", True)
jit(lambda x, n: x[x > 0][:n])(jnp.ones(3), 2)
"""
    )


def test_what_is_not_known_is_not_blamed():
    assert_marks(
        HEADER
        + """
from jax.experimental import pallas as pl

@jax.tree_util.register_pytree_node_class
class Own:
    def __init__(self, a):
        self.a = a

@partial(jax.pmap, axis_name="devices")
def step(x: Float32[Array, "4 3"]) -> Float32[Array, "3"]:
    return lax.pmean(x.sum(0), "devices") / lax.psum(1, "devices")

def kernel(x_ref: Array, o_ref: Array):
    o_ref[...] = x_ref[pl.ds(0, 2), :] * 2

def case(x: Float32[Array, "4 3"], other, axes, mesh):
    reveal_type(step(jnp.ones((8, 4, 3))))  # R: Any
    reveal_type(jax.shard_map(lambda a: a.reshape(6), mesh=mesh)(x))  # R: Any
    reveal_type(pl.pallas_call(kernel, out_shape=x)(x))  # R: Any
    reveal_type(vmap(lambda own: own.a.reshape(3))(Own(x)))  # R: Any
    reveal_type(vmap(lambda a: a.reshape(4), axes)(x))  # R: Any
    reveal_type(vmap(lambda a, b: b)(other, x))  # R: Array[float32, 4, 3]
    reveal_type(lax.scan(other, x, other)[0])  # R: Array[float32, 4, 3]
    reveal_type(tree.map(lambda a: x, other))  # R: Any
    reveal_type(grad(lambda a: a, has_aux=other)(x))  # R: Any
    assert jax.eval_shape(jnp.sin, x) == jax.ShapeDtypeStruct(x.shape, x.dtype)
    assert tree.structure(x) == tree.structure(x + 1)

@jax.custom_jvp
def flipped(x):
    return x.T

@flipped.defjvp
def _(primals, tangents):
    return flipped(*primals), tangents[0].T

reveal_type(flipped(jnp.ones((2, 3))))  # R: Array[float32, 3, 2]

class Model:
    @partial(jit, static_argnums=0)
    def run(self, x):
        return x.T

reveal_type(Model().run(jnp.ones((2, 3))))  # R: Array[float32, 3, 2]
"""
    )


def test_a_dtype_of_unknown_operands_may_be_narrow():
    assert_marks(
        HEADER
        + """
import settings

def choose(key, x):
    counts = jnp.arange(5, settings.count)
    lax.cond(x[0] > 0, lambda: jax.random.choice(key, counts), lambda: x.argmax())
    lax.cond(x[0] > 0, lambda: jnp.array([1, settings.step]), lambda: jnp.zeros(2, jnp.int32))
    lax.cond(x[0] > 0, lambda: x.sum(), lambda: x.argmax())

choose(jax.random.key(0), jnp.ones(3))  # E: shape-dtype
"""
    )
