"""Flax, Equinox and Optax, against `jax.eval_shape`."""

import re
import warnings
from pathlib import Path

import jax
import pytest
from conformance import _compare
from marks import shared_session

from shapecheck._engine.driver.session import Unit

HEADER = (Path(__file__).parent / "networks.py").read_text()
# The size 4 is also checked as a name.
OPERANDS = {
    "v": ("float32", 6),
    "x": ("float32", 4, 6),
    "seq": ("float32", 4, 5, 6),
    "image": ("float32", 4, 9, 8, 3),
    "chw": ("float32", 3, 9, 8),
    "ids": ("int32", 4, 5),
    "labels": ("int32", 4),
}

ACCEPTED = """
nn.BatchNorm(False, use_bias=False, use_scale=False).apply({}, x, mutable=["batch_stats"])[0]
nn.LayerNorm(use_bias=False, use_scale=False).apply({}, x)
run(nn.Bidirectional(nn.RNN(nn.LSTMCell(3)), nn.RNN(nn.GRUCell(2))), seq, return_carry=True)
run(nn.Bidirectional(nn.RNN(nn.GRUCell(3)), nn.RNN(nn.GRUCell(3)), jnp.add, True), seq)
run(nn.Dense(7), seq)
run(nn.Dense(7, dtype=jnp.bfloat16, use_bias=False), ids)
run(nn.DenseGeneral((2, 3), axis=(1, -1)), seq)
run(nn.Conv(7, (3, 2), strides=2), image)
run(nn.Conv(6, (3, 2), (2, 1), "VALID", kernel_dilation=2, feature_group_count=3), image[0])
run(nn.Conv(7, (3, 2), padding=[(2, 0), 1], input_dilation=2), image)
run(nn.Conv(7, 3, 2, "CAUSAL"), image)
run(nn.Conv(7, (2, 2), 2, "CIRCULAR"), image)
run(nn.Conv(7, (11, 3), padding="VALID"), image)
run(nn.ConvTranspose(7, (3, 2), (2, 3)), image)
run(nn.ConvTranspose(7, (3, 2), (2, 3), "VALID", transpose_kernel=True), image)
run(nn.ConvTranspose(7, (3, 2), 2, [(1, 2), (0, 0)], 2), image)
run(nn.Embed(11, 7), ids)
run(nn.Embed(11, 6), x, method="attend")
run(nn.LayerNorm(), seq), run(nn.RMSNorm(), seq), run(nn.GroupNorm(3), seq), run(nn.PReLU(), x)
run(nn.MultiHeadDotProductAttention(2, qkv_features=8, out_features=3), seq, seq[:, :2, :3])
run(nn.SelfAttention(3), seq, nn.make_causal_mask(ids))
run(nn.Sequential([nn.Dense(3), nn.relu, nn.Dense(2)]), x)
cell = nn.LSTMCell(3); run(cell, cell.initialize_carry(key, x.shape), x)
run(nn.GRUCell(3), jnp.ones(3), x)
nn.max_pool(image, (2, 2), (2, 2)), nn.avg_pool(image, (3, 3), (2, 2), "SAME"), nn.max_pool(seq,
    (2,))
nn.max_pool(seq, (2,), ())
nn.combine_masks(nn.make_attention_mask(ids, ids), None, nn.make_causal_mask(ids))
nn.dot_product_attention(image, image[:, :2], image[:, :2, :, :1], mask=jnp.ones((9, 2)))
Stack(3).init(key, x)["params"]["Dense_1"]["kernel"]
Coder().init(key, x)["params"]["encoder_1"]["Dense_0"]["bias"]
Coder().apply(Coder().init(key, x), jnp.ones((2, 3)), method=Coder.decode)
run(Twice(), x)
run(nn.RNN(nn.LSTMCell(3), return_carry=True), seq), nnx.RNN(nnx.GRUCell(6, 3, rngs=rngs()),
    time_major=True)(seq)
graph, state = nnx.split(Net()); state.body.kernel.value = jnp.ones((3, 5));
    nnx.merge(graph, state)(image)
one = nn.Dense(6);
    Stack(1, lambda _: one).clone(depth=0).apply({}, x), Held({"b": one, "a": one}).init(key,
    x)["params"]["layers_a"]["bias"]
Stack(2, nn.remat(nn.Dense)).init(key, x)["params"]["CheckpointDense_1"]["kernel"]
Coder().bind(Coder().init(key, x)).decode(x[:, :3])
run(Stack(40), x)
norm = nn.BatchNorm(False); y, new = norm.apply(norm.init(key, x), seq, mutable=["batch_stats"]);
    y, new["batch_stats"]["mean"]
held = Stack(1).init(key, x); held["params"]["Dense_0"]["kernel"] = jnp.ones((5, 3));
    Stack(1).apply(held, x[:, :5])
state = train(Stack(2), x, labels); state.apply_fn({"params": state.params}, seq)
both = jax.vmap(Stack(2).init, (0, None))(jax.random.split(key), x);
    jax.vmap(Stack(2).apply, (0, None))(both, x)
run(LinenTransformer(11, 12, 3, 2), ids)
nnx.Linear(6, 7, rngs=rngs())(seq)
nnx.Linear(6, 7, rngs=rngs())(np.ones((2, 6)))
jnp.einsum("a1,b1->ab", x, x)
jax.vmap(lambda n: n.body(v))(nnx.vmap(Net)(jax.random.split(key, 7)))
nnx.LinearGeneral((5, 6), (2, 3), axis=(1, 2), rngs=rngs())(seq)
nnx.Conv(3, 6, (3, 3), 2, padding="VALID", feature_group_count=3, rngs=rngs())(image)
nnx.ConvTranspose(3, 7, (3, 3), 2, rngs=rngs())(image)
table = nnx.Embed(11, 7, rngs=rngs()); table.attend(table(ids))
nnx.Sequential(nnx.BatchNorm(6, rngs=rngs()), nnx.relu, nnx.GroupNorm(6, 2, rngs=rngs()))(x)
nnx.MultiHeadAttention(2, 6, 8, 3, num_kv_heads=1, decode=False, rngs=rngs())(seq)
cell = nnx.LSTMCell(6, 3, rngs=rngs()); cell(cell.initialize_carry(x.shape, rngs()), x)
w = nnx.Param(jnp.ones((6, 2)));
    x @ w, jnp.dot(x, w), w.T, w[...] * 2, 1 - w, jnp.concatenate([w.value, w[:1]])
net = Net(); net.head.kernel.value = jnp.ones((5, 8)); net.head.bias = nnx.Param(jnp.ones(8));
    net(x)
net = Net(); graph, state = nnx.split(net); net.head = nnx.Linear(5, 9, rngs=rngs());
    nnx.merge(graph, state)(x), net(x)
graph, params, rest = nnx.split(Net(), nnx.Param, ...);
    jax.jit(lambda p: nnx.merge(graph, p, rest)(x))(params)
net = Net(); nnx.update(net, jax.tree.map(lambda p: p * 2, nnx.state(net, nnx.Param))); net(x)
nnx.grad(lambda net: net(x).sum())(Net())["head"]["kernel"][...]
nnx.value_and_grad(lambda net, x: (net(x).sum(), x), argnums=1, has_aux=True)(Net(), x)
nets = nnx.vmap(lambda k: Net(k))(jax.random.split(key, 7));
    nnx.vmap(lambda n, x: n(x), in_axes=(0, None))(nets, x)
net = Net(); net.eval(); nnx.jit(lambda n: n(x))(net), jax.vmap(net)(seq)
NnxTransformer(11, 12, 3, 2, rngs())(ids)
eqx.nn.Linear(6, 7, key=key)(v), eqx.nn.Linear("scalar", "scalar", key=key)(1.0)
eqx.nn.Linear(6, 7, use_bias=False, key=key)(x.T)
jax.vmap(eqx.nn.MLP(6, 2, 8, 2, key=key))(x), eqx.nn.MLP(6, "scalar", 8, 0, key=key)(v)
eqx.nn.Conv2d(3, 6, (3, 2), 2, (1, 0), 2, 3, key=key)(chw)
eqx.nn.Conv(2, 3, 7, 3, 2, "SAME", padding_mode="REFLECT", key=key)(chw)
eqx.nn.ConvTranspose2d(3, 7, 3, 2, 1, ((1, 0), (0, 0)), key=key)(chw)
eqx.nn.ConvTranspose(2, 3, 7, (3, 1), 2, "SAME", 1, key=key)(chw)
eqx.nn.MaxPool2d(2)(chw), eqx.nn.AvgPool2d(3, 2, 1, True)(chw), eqx.nn.AdaptiveAvgPool2d(2)(chw)
jax.vmap(eqx.nn.Embedding(11, 7, key=key))(labels), eqx.nn.Embedding(weight=x)(2)
eqx.nn.LayerNorm((3, 9, 8))(chw), eqx.nn.RMSNorm(6)(v, None), eqx.nn.GroupNorm(3, 3)(chw)
eqx.nn.MultiheadAttention(2, 6, value_size=3, output_size=7, key=key)(x, seq[0], seq[0, :, :3])
eqx.nn.GRUCell(6, 3, key=key)(v, v[:3]), eqx.nn.LSTMCell(6, 3, key=key)(v, (v[:3], v[:3]))
eqx.nn.Sequential([eqx.nn.Linear(6, 2, key=key), eqx.nn.Lambda(jnp.tanh)])(v)
jax.vmap(Affine(x, [1.0], 2))(seq[0]), jnp.ones(jax.tree.map(lambda a: a * 3, Affine(x, 1.0,
    2)).copies)
eqx.combine(*eqx.partition(Affine(x, 1.0, 2), eqx.is_inexact_array))(v)
layer = eqx.tree_at(lambda m: m.weight, eqx.nn.Linear(3, 7, key=key), jnp.ones((7, 6))); layer(v)
net = eqx.nn.MLP(6, 2, 8, 1, key=key); slopes = eqx.filter_grad(lambda n: n(v).sum())(net);
    eqx.apply_updates(net, slopes)(v)
nets = eqx.filter_vmap(lambda k: eqx.nn.MLP(6, 2, 8, 1, key=k))(jax.random.split(key, 7));
    eqx.filter_vmap(lambda n, x: n(x), in_axes=(eqx.if_array(0), None))(nets, v)
eqx.filter_jit(lambda x, n: x.reshape(n, -1))(v, 2)
optax.l2_loss(x, x), optax.huber_loss(x, v), optax.sigmoid_binary_cross_entropy(x, v > 0)
optax.softmax_cross_entropy(seq, v), optax.cosine_similarity(x, x, axis=0)
optax.softmax_cross_entropy_with_integer_labels(seq, ids),
    optax.softmax_cross_entropy_with_integer_labels(seq, ids[:, :1])
tx = optax.chain(optax.clip(1.0), optax.adam(0.1));
    optax.apply_updates([x], tx.update([x], tx.init([x]))[0])[0]
half = [x.astype(jnp.bfloat16)]; optax.apply_updates(half, [x])[0], eqx.apply_updates(half, [x])[0],
    optax.incremental_update(half, [x], 0.1)[0]
eqx.tree_at(lambda t: t[0], [(x, v), v], replace_fn=lambda pair: pair[0] @ pair[1])[0]
net = eqx.nn.MLP(6, 2, 8, 2, key=key); eqx.tree_at(lambda m: m.layers, net, net.layers[:-1])(v)
eqx.tree_at(lambda t: (t[0], t[1]), (x, v, v), (v, x))
eqx.filter_jit(lambda d: (d["a"] * 2, np.ones(2)))({"a": np.ones(3)})
eqx.nn.Embedding(weight=ids)(0), jax.numpy.float32(np.ones(3)) * np.ones(3)
half = x.astype(jnp.bfloat16);
    eqx.tree_at(lambda m: m.weight, eqx.nn.Linear(6, 4, key=key), half)(half[0])
half = x.astype(jnp.bfloat16); layer = nnx.Linear(4, 6, rngs=rngs()); layer.kernel.value = half;
    layer(half.T), nnx.LayerNorm(6, use_scale=False, rngs=rngs())(half)
half = x.astype(jnp.bfloat16); nnx.BatchNorm(6, param_dtype=half.dtype, rngs=rngs())(half),
    nnx.Embed(5, 6, param_dtype=half.dtype, rngs=rngs()).attend(x)
held = flax.core.freeze({"w": x, "b": v}); rest, w = held.pop("w"); w, rest["b"], held["w"]
held = flax.core.freeze(Stack(1).init(key, x)); rest, params = flax.core.pop(held, "params");
    jax.grad(lambda p: Stack(1).apply({"params": p}, x).sum())(params)["Dense_0"]["kernel"]
x if isinstance(flax.core.freeze({}), flax.core.FrozenDict) else v
jax.tree.leaves(flax.core.freeze({"w": x, "b": {"c": v}}))[0]
options = dict(dtype=jnp.bfloat16, preferred_element_type=jnp.float32);
    nnx.Linear(6, 3, rngs=rngs(), **options)(x), nnx.Conv(6, 3, 2, rngs=rngs(), **options)(seq),
    run(nn.ConvTranspose(3, (2,), **options), seq)
eqx.nn.Dropout()(x, key=key), eqx.nn.MLP(6, 2, 8, 1, final_activation=lambda a: a > v, key=key)(v)
net = eqx.nn.MLP(6, 2, 8, 1, lambda a: a * v[0], dtype=jnp.bfloat16, key=key);
    net(v.astype(jnp.bfloat16))
tx = optax.adam(0.1); tx.update([x], tx.init([x]))[0][0]
half = x.astype(jnp.bfloat16);
    nn.Dense(6).apply({"params": {"kernel": half.T @ half, "bias": v}}, half)
half = x.astype(jnp.bfloat16); cell = nn.LSTMCell(6, dtype=half.dtype);
    run(cell, (x, half), x), run(cell, (half, x), x)
norm = nn.BatchNorm(False, param_dtype=jnp.bfloat16, force_float32_reductions=False);
    norm.init(key, x)["batch_stats"]["mean"]
made = Sowing().init(key, x);
    jax.tree.map(jnp.add, made, {"params": made["params"]})["params"]["Dense_0"]["bias"]
"""

# Less is known of these, and nothing wrong.
UNKNOWN = """
run(Mapped(), seq)
nnx.Linear(6, 3, use_bias=False, preferred_element_type=jnp.bfloat16, rngs=rngs())(x)
eqx.nn.Dropout()(ids, key=key), eqx.nn.Dropout()(ids, inference=True)
tx = optax.adam(0.1); tx.update([x.astype(jnp.bfloat16)], tx.init([x]))[0][0]
half = seq.astype(jnp.bfloat16); nn.avg_pool(half, (2,), padding="SAME", count_include_pad=False),
    nn.dot_product_attention(half, half, half, force_fp32_for_softmax=True)
optax.incremental_update([ids], [ids], 0.1)[0]
nnx.Dropout(0.5, rngs=rngs())(np.ones(3)) * np.ones(3)
cast = jnp.float32; cast(np.ones(3)) * np.ones(3)
run(Doubling(2), x)
net = Net(); dict(net.iter_children())["body"].kernel.value = jnp.ones((3, 5)); net(image)
nnx.vmap(lambda a, b: a * b, in_axes=(0, None))(x, b=v)
nets = nnx.vmap(lambda k: Net(k))(jax.random.split(key, 7)); nnx.vmap(widen)(nets);
    nets.head.kernel[...]
run(nn.SelfAttention(2, attention_fn=lambda q, k, v: q[..., :1]), seq)
run(Scanned(), seq)
Scanned().init(key, seq)["params"]["Dense_0"]["kernel"]
flat = flax.traverse_util.flatten_dict(Stack(2).init(key, x));
    Stack(2).apply(flax.traverse_util.unflatten_dict(flat), x)
nnx.merge(*nnx.split(Net(), nnx.PathContains("head"), ...))(x)
eqx.filter_vmap(lambda a, b: a * b, in_axes={"b": None})(x, v)
eqx.tree_at(lambda m: m.bias, eqx.nn.Linear(6, 1, False, key=key), x,
    is_leaf=lambda n: n is None)(v)
"""

# Each comes with a part of its message, or of its notes.
REJECTED = """
Stack(1).apply(Stack(1).init(key, x)["params"], x) # "params", but its variables hold "Dense_0"
Stack(1).apply({"params": Stack(1).init(key, x)}, x) # wrapped in "params" twice
norm = nn.BatchNorm(True); norm.apply({"params": norm.init(key, x)["params"]}, x) # "batch_stats"
optax.apply_updates({"w": x}, optax.sgd(0.1).update({"w": x}, optax.sgd(0.1).init(x))) # structure
Stack(2).apply(Stack(2).init(key, x), seq[..., :5]) # Dense needs "Dense_0/kernel" of shape (5, 3)
Stack(2).apply(Stack(2).init(key, jnp.ones(7)), x) # 7 comes from ones (line
Stack(1).apply(flax.core.freeze(Stack(1).init(key, x)), ids) # "Dense_0/kernel"
Stack(1).apply(Stack(1).init(key, x), ids) # the variables were made by init (line
Coder().apply(Coder().init(key, x), x, method="decode") # "decoder/kernel"
run(Twice(7), x) # "Dense_0/kernel" of shape (7, 7)
state = train(Stack(2), x, labels); state.apply_fn({"params": state.params}, image) # Dense_0/kernel
model = LinenTransformer(11, 12, 3, 1); model.apply(model.init(key, ids), ids[:, :3]) # "position"
run(LinenTransformer(11, 12, 5, 1), ids) # its 5 heads divide, got 12
run(nn.Conv(7, (3, 3)), x) # Conv expects input with at least 3 axes
run(nn.Conv(7, (3, 3), feature_group_count=2), image) # 2 groups
run(nn.Embed(11, 7), x) # an integer
run(nn.GroupNorm(), seq) # 32 groups
run(nn.SelfAttention(2), seq, jnp.ones((4, 5, 5))) # SelfAttention
Net()(image) # 6 is in_features of self.body (
nnx.Conv(3, 7, (3, 3), rngs=rngs())(chw) # Conv expects 3 input features, got 8
nnx.LayerNorm(5, rngs=rngs())(seq) # LayerNorm expects 5 input features
nnx.MultiHeadAttention(2, 8, decode=False, rngs=rngs())(seq) # expects 8 input features
nnx.GRUCell(6, 3, rngs=rngs())(x, x) # a carry of 3 features
nnx.merge(*nnx.split(Net()))(image) # expects 6 input features
nnx.grad(lambda net: net(x))(Net()) # returns a scalar
x + nnx.Param(jnp.ones(5)) # 6
eqx.nn.Linear(6, 7, key=key)(seq) # jax.vmap
eqx.nn.Linear(6, 7, key=key)(x.T) # jax.vmap
eqx.nn.MLP(5, 7, 8, 1, key=key)(v) # expects 5 input features, got 6
eqx.nn.Conv2d(3, 7, 3, key=key)(image) # jax.vmap
eqx.nn.LayerNorm(6)(x) # LayerNorm expects a 1-d input
eqx.nn.Embedding(11, 7, key=key)(labels) # jax.vmap
eqx.nn.MultiheadAttention(2, 6, key=key)(seq, seq, seq) # 2-d query
eqx.nn.MultiheadAttention(2, 6, key=key)(x, x, x, jnp.ones((1, 4), bool)) # mask of shape (4, 4)
eqx.filter_grad(lambda n: n(v))(eqx.nn.Linear(6, 1, key=key)) # returns a scalar
optax.l2_loss(x, x[:, :1]) # targets of shape (4, 6)
optax.softmax_cross_entropy(x, labels) # softmax_cross_entropy
optax.softmax_cross_entropy_with_integer_labels(x, labels[:, None]) # labels of shape (4,)
optax.softmax_cross_entropy_with_integer_labels(x, x[:, 0]) # expects integer labels
optax.apply_updates({"w": x}, {"w": x.T}) # apply_updates
"""


def cases(text):
    """One for each line, which indented lines continue."""
    return [line for line in text.replace("\n    ", " ").splitlines() if line]


def function_of(code, parameters="", last="return {}"):
    *steps, result = code.split("; ")
    made = [f"{name} = jnp.ones({s[1:]}, jnp.{s[0]})" for name, s in OPERANDS.items()]
    lines = [*([] if parameters else made), "key = jax.random.key(0)", *steps, last.format(result)]
    return f"def case({parameters}):\n    " + "\n    ".join(lines) + "\n"


@pytest.fixture(scope="module")
def really():
    scope = {"__name__": __name__}
    exec(HEADER, scope)

    def run(code):
        exec(function_of(code), scope)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return [
                (str(a.dtype), *a.shape) for a in jax.tree.leaves(jax.eval_shape(scope["case"]))
            ]

    return run


def statically(code, named=False):
    kinds = {
        name: " ".join(map(str, spec[1:])).replace("4", "N4") for name, spec in OPERANDS.items()
    }
    parameters = [f'{n}: {OPERANDS[n][0].title()}[Array, "{dims}"]' for n, dims in kinds.items()]
    imports = "from jaxtyping import Array, Float32, Int32\nfrom networks import *\n"
    source = imports + function_of(code, ", ".join(parameters) * named, "reveal_type(({}))")
    # A script's top level is checked with full effort, as annotated code is.
    source = source if named else source.replace("def case():", "if True:")
    path = str(Path(__file__).with_name("case.py"))
    report = shared_session().check(Unit(path, "case", (str(Path(__file__).parent),), source))
    errors = [f for f in report.findings if not re.search("unproven|unknown|broadcast", f.code)]
    return errors, report.reveals[0].text if report.reveals else ""


@pytest.mark.parametrize("code", cases(ACCEPTED + UNKNOWN))
def test_accepts(code, really):
    real = really(code)
    for named in (False, True):
        errors, revealed = statically(code, named)
        assert not errors
        _compare(revealed, real, code in cases(ACCEPTED) and not named, code)


@pytest.mark.parametrize("line", cases(REJECTED))
def test_rejects(line, really):
    code, words = line.split(" # ")
    with pytest.raises(Exception, match=r"^(?!name )"):
        really(code)
    errors, _ = statically(code)
    assert errors
    assert words in "\n".join([errors[0].message, *errors[0].notes])
