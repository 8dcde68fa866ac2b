"""The models that `test_models.py` runs, both for real and in the checker."""

from functools import partial
from typing import Any

import equinox as eqx
import flax  # noqa: F401
import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np  # noqa: F401
import optax
from flax import nnx
from flax.training.train_state import TrainState


def run(module, *inputs, **options):
    return module.apply(module.init(jax.random.key(0), *inputs, **options), *inputs, **options)


def train(model, x, labels):
    params = model.init(jax.random.key(0), x)["params"]
    state = TrainState.create(apply_fn=model.apply, params=params, tx=optax.sgd(0.1))

    def loss(params):
        logits = state.apply_fn({"params": params}, x)
        return optax.softmax_cross_entropy_with_integer_labels(logits, labels).mean()

    return jax.jit(lambda state: state.apply_gradients(grads=jax.grad(loss)(state.params)))(state)


def rngs():
    return nnx.Rngs(0)


class Stack(nn.Module):
    depth: int
    layer: Any = nn.Dense

    @nn.compact
    def __call__(self, x):
        for _ in range(self.depth):
            x = self.layer(3)(x)
        return x


class Coder(nn.Module):
    def setup(self):
        self.encoder = [Stack(1) for _ in range(2)]
        self.decoder = nn.Dense(6)

    def decode(self, z):
        return self.decoder(z)

    def __call__(self, x):
        for stack in self.encoder:
            x = stack(x)
        return self.decode(x)


class Twice(nn.Module):
    width: int = 6

    @nn.compact
    def __call__(self, x):
        shared = nn.Dense(self.width)
        return shared(shared(x))


class Sowing(nn.Module):
    @nn.compact
    def __call__(self, x):
        self.sow("intermediates", "input", x)
        return nn.Dense(2)(x)


class Doubling(Stack):
    def __post_init__(self):
        self.depth *= 2
        super().__post_init__()

    @nn.compact
    def __call__(self, x):
        return nn.Dense(self.depth)(x)


class Held(nn.Module):
    layers: dict

    def __call__(self, x):
        return self.layers["b"](x)


class Scanned(nn.Module):
    @nn.compact
    def __call__(self, x):
        lifted = nn.vmap(nn.Dense, variable_axes={"params": 0}, split_rngs={"params": True})
        return nn.Dense(2)(lifted(7)(x))


@partial(nn.vmap, in_axes=1, variable_axes={"params": 0}, split_rngs={"params": True})
class Mapped(nn.Module):
    @nn.compact
    def __call__(self, x):
        return nn.Dense(2)(x)


class LinenBlock(nn.Module):
    heads: int

    @nn.compact
    def __call__(self, x, mask):
        x = x + nn.MultiHeadDotProductAttention(self.heads)(nn.LayerNorm()(x), mask=mask)
        hidden = nn.gelu(nn.Dense(4 * x.shape[-1])(nn.LayerNorm()(x)))
        return x + nn.Dropout(0.1, deterministic=True)(nn.Dense(x.shape[-1])(hidden))


class LinenTransformer(nn.Module):
    vocabulary: int
    width: int
    heads: int
    depth: int

    @nn.compact
    def __call__(self, ids):
        embed = nn.Embed(self.vocabulary, self.width)
        shape = ids.shape[1], self.width
        x = embed(ids) + self.param("position", nn.initializers.normal(0.02), shape)
        for _ in range(self.depth):
            x = LinenBlock(self.heads)(x, nn.make_causal_mask(ids))
        return embed.attend(nn.LayerNorm()(x))


class Net(nnx.Module):
    def __init__(self, seed=0):
        self.sizes = [6, 5, 2]
        self.body = nnx.Linear(6, 5, rngs=nnx.Rngs(seed))
        self.head = nnx.Linear(5, 2, rngs=nnx.Rngs(seed))

    def __call__(self, x):
        return self.head(nnx.relu(self.body(x)))


def widen(net):
    net.head.kernel.value = jnp.tile(net.head.kernel[...], 2)


class NnxBlock(nnx.Module):
    def __init__(self, width, heads, rngs):
        self.norm = nnx.RMSNorm(width, rngs=rngs)
        self.attention = nnx.MultiHeadAttention(heads, width, decode=False, rngs=rngs)
        self.up = nnx.Linear(width, 4 * width, rngs=rngs)
        self.down = nnx.Linear(4 * width, width, rngs=rngs)
        self.dropout = nnx.Dropout(0.1, rngs=rngs)

    def __call__(self, x, mask):
        x = x + self.attention(self.norm(x), mask=mask)
        return x + self.dropout(self.down(nnx.gelu(self.up(x))))


class NnxTransformer(nnx.Module):
    def __init__(self, vocabulary, width, heads, depth, rngs):
        self.embed = nnx.Embed(vocabulary, width, rngs=rngs)
        self.position = nnx.Param(jax.random.normal(rngs.params(), (16, width)))
        self.blocks = nnx.List([NnxBlock(width, heads, rngs) for _ in range(depth)])

    def __call__(self, ids):
        x = self.embed(ids) + self.position[: ids.shape[1]]
        for block in self.blocks:
            x = block(x, nnx.make_causal_mask(ids))
        return self.embed.attend(x)


class Affine(eqx.Module):
    weight: jax.Array
    bias: jax.Array = eqx.field(converter=jnp.asarray)
    copies: int = eqx.field(static=True)

    def __call__(self, x):
        return jnp.stack([self.weight @ x + self.bias] * self.copies)
