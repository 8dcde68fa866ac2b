"""MLX programs, each run for real: a marked statement raises, and a revealed type is exact."""

from textwrap import dedent

import pytest
import real_runs
from manual import sessions
from marks import assert_marks

from shapecheck._engine.driver.session import Session

IMPORTS = """
from functools import partial
from typing import Annotated
import mlx.core as mx, mlx.nn as nn, mlx.optimizers as optim
from mlx.utils import tree_flatten, tree_map, tree_unflatten
from shapecheck import Shape

class MLP(nn.Module):
    def __init__(self, sizes):
        super().__init__()
        self.layers = [nn.Linear(a, b) for a, b in zip(sizes, sizes[1:])]
        self.heads = {"scale": mx.array(1.0)}
        self._table = mx.ones(3)

    def __call__(self, x):
        for layer in self.layers[:-1]:
            x = nn.relu(layer(x))
        return self.layers[-1](x) * self.heads["scale"]
"""


def agrees(body):
    return real_runs.agrees(IMPORTS + dedent(body))


def test_no_shape_depends_on_values():
    errors = agrees("""
        x = mx.random.normal((4, 3))
        x[x > 0]  # E: shape-mismatch
        x[:, x[0] > 0]  # E: shape-mismatch
        x[[True, False, True, True]]  # E: shape-mismatch
        x.at[x > 0].add(1)  # E: shape-mismatch
        mx.where(x > 0)  # E: shape-mismatch
        mx.nonzero(x)  # E: shape-mismatch
        x.nonzero()  # E: shape-mismatch
        mx.unique(x)  # E: shape-mismatch
        x[x > 0] = 0
        x[x[:, 0] > 0] = mx.ones((9, 3))
        reveal_type(mx.unique(x, 5))
        reveal_type(np.array(x)[:, np.array([True, False, True])])
    """)
    assert all("mx.where(mask, values, neutral)" in error.notes[-1] for error in errors)


def test_indices():
    agrees("""
        x = mx.zeros((4, 3))
        x[np.arange(2)]  # E: shape-dtype
        x[mx.ones(2)]  # E: shape-dtype
        x[:, 3]  # E: shape-mismatch
        x[0, 0, 0]  # E: shape-mismatch
        x[mx.zeros((4, 2), mx.int32), 0] = mx.ones(3)  # E: shape-mismatch
        reveal_type(x[np.int64(1)])
        reveal_type(x[7])
        reveal_type(mx.put_along_axis(x[:1], mx.array([[0]]), mx.ones((5, 1)), 1))
        reveal_type(x[:, -5])
        reveal_type(x[mx.array(np.random.permutation(4)[:2])])
        reveal_type(mx.zeros(mx.array([2, 5])[1].item()))
        for row in x:
            reveal_type(row)
    """)


def test_an_operator_in_place_may_change_the_array_under_all_its_names():
    agrees("""
        total = alias = mx.zeros((3,), mx.int32)
        total += mx.ones((2, 3))
        reveal_type(total)
        reveal_type(alias)
        total += mx.ones(2)  # E: shape-mismatch
        count = mx.array(2)
        same = count
        count += 1
        reveal_type(mx.zeros(same.item()))  # R: Array[float32, Any]
        count[...] = 0.5
        reveal_type(same)
        square = mx.ones((2, 3))
        square @= mx.ones((3, 5))
        reveal_type(square)
    """)


def test_crossing_to_other_libraries():
    agrees("""
        x = mx.array(np.zeros((2, 5)))
        reveal_type(x)
        reveal_type(np.asarray(x).T)
        reveal_type(np.ones(5) + x)
        reveal_type(x.astype(mx.float16) * np.ones(5))
        reveal_type(torch.tensor(np.array(x)))
        reveal_type(mx.array(torch.ones(3, 2)))
        nn.Linear(5, 2)(np.ones(5))  # E: shape-dtype
        nn.Linear(5, 2, bias=False)(np.ones(5))
        nn.Conv1d(5, 2, 1)(np.ones((1, 2, 5)))  # E: shape-dtype
        nn.LayerNorm(5)(np.ones(5))  # E: shape-dtype
        nn.RoPE(2)(np.ones((1, 2, 2)))  # E: shape-dtype
        nn.Embedding(5, 2)(np.arange(2))  # E: shape-dtype
        np.array(x) @ np.ones(2)  # E: shape-mismatch
    """)


def test_questions_about_dtypes():
    agrees("""
        x = mx.ones((2, 3), mx.bfloat16)
        reveal_type(x[0] if x.dtype == mx.bfloat16 else x)
        reveal_type(x[0] if mx.issubdtype(x.dtype, mx.floating) else x)
        reveal_type(x[0] if mx.issubdtype(x.dtype, mx.integer) else x)
        reveal_type(x[0] if isinstance(x, mx.array) else x)
        reveal_type(x[0] if isinstance(np.ones(2), mx.array) else x)
        reveal_type(mx.where(x > 0, x, mx.finfo(x.dtype).min))
        reveal_type(x.astype(getattr(mx, "float16")))
        with mx.stream(mx.cpu):
            reveal_type(mx.linalg.inv(mx.eye(3), stream=mx.cpu))
    """)


def test_a_step_may_widen_half_precision():
    agrees("""
        layer = nn.Linear(6, 3)
        grads = layer.parameters()
        halves = tree_map(lambda g: g.astype(mx.float16), grads)
        optim.SGD(0.1).update(layer, halves)
        reveal_type(layer.weight)
        reveal_type(optim.SGD(0.1).apply_gradients(halves, layer)["bias"])  # R: Array[Any, 3]
        layer.set_dtype(mx.float16)
        optim.SGD(0.1).update(layer, grads)
        reveal_type(layer.weight)  # R: Array[Any, 3, 6]
    """)


def test_a_training_loop():
    agrees("""
        model, optimizer = MLP([6, 8, 3]), optim.AdamW(optim.cosine_decay(1e-3, 10))
        mx.eval(model.parameters())
        print(sum(v.size for _, v in tree_flatten(model.parameters())))
        state = [model.state, optimizer.state]

        def loss_of(model, x, y):
            logits = model(x)
            return nn.losses.cross_entropy(logits, y, reduction="mean"), logits

        @partial(mx.compile, inputs=state, outputs=state)
        def step(x, y):
            (loss, logits), grads = nn.value_and_grad(model, loss_of)(model, x, y)
            grads, _ = optim.clip_grad_norm(grads, 1.0)
            optimizer.update(model, grads)
            return logits, grads

        for _ in range(3):
            logits, grads = step(mx.ones((5, 6)), mx.zeros(5, mx.int32))
        reveal_type(logits)
        reveal_type(grads["layers"][0]["weight"])
        reveal_type(model.eval()(mx.ones(6)))
        model(mx.ones((5, 8)))  # E: shape-mismatch
        loss_of(model, mx.ones((5, 6)), mx.zeros((5, 1), mx.int32))  # E: shape-mismatch
        nn.value_and_grad(model, model)(mx.ones(6))  # E: shape-mismatch
    """)


def test_parameters_are_replaced():
    agrees("""
        model, x = MLP([6, 8, 3]), mx.ones((2, 6), mx.float16)
        before = model.layers[0].weight
        model.set_dtype(mx.float16)
        reveal_type(model(x))
        reveal_type(before)
        reveal_type(model._table)
        model.update(tree_map(lambda p: p.astype(mx.bfloat16), model.parameters()))
        reveal_type(model.layers[1].bias)
        model.apply(nn.init.normal())
        reveal_type(model(x))
        model.load_weights(tree_flatten(model.parameters()))
        reveal_type(model(x))  # R: Array[Any, 2, 3]
        model.layers[0].update({"weight": mx.ones((8, 5))})
        model(x)  # E: shape-mismatch
        model.update(tree_unflatten([("layers.0.weight", mx.ones((8, 4)))]))
        reveal_type(model(x[:, :4]))  # R: Array[Any, 2, Any]
    """)


def test_modules_that_are_changed_from_outside():
    agrees("""
        model = MLP([64, 8, 3])
        for name, module in model.named_modules():
            if name == "layers.1":
                module.weight, module.bias = mx.ones((5, 8)), mx.ones(5)
        reveal_type(model(mx.ones(64)))
        model.update_modules({"layers": [nn.Linear(128, 8)]})
        reveal_type(model(mx.ones(128)))  # R: Any
    """)


def test_a_module_that_goes_into_a_tree_may_be_called_through_it():
    agrees("""
        class Recorder(nn.Module):
            def __init__(self):
                super().__init__()
                self.total = mx.array(0.0)

            def __call__(self, x):
                self.total = self.total + x.T @ x

        recorders = [("first", Recorder())]
        tree_unflatten(recorders)["first"](mx.ones((2, 3)))
        mx.diag(recorders[0][1].total)
    """)


def test_quantising_a_model():
    agrees("""
        model = nn.Sequential(nn.Embedding(9, 128), nn.Linear(128, 64), nn.Linear(64, 3, False))
        model.set_dtype(mx.float16)
        nn.quantize(model, bits=8)
        reveal_type(model.layers[1].weight)
        reveal_type(model(mx.array([[1, 2]])))
        model.layers[2](mx.ones(32))  # E: shape-mismatch
        nn.quantize(MLP([64, 8, 3]))  # E: shape-mismatch
        some = MLP([64, 8, 3])
        nn.quantize(some, class_predicate=lambda path, layer: path == "layers.0")
        some.layers[0].weight @ mx.ones(8)
    """)


def test_loading_weights():
    agrees("""
        weights = tree_flatten(MLP([6, 8, 3]).parameters())
        reveal_type(dict(weights)["layers.1.weight"])
        MLP([6, 8, 3]).load_weights(weights)
        MLP([6, 8, 4]).load_weights(weights)  # E: shape-mismatch
        loose = MLP([6, 8, 4]).load_weights(weights, strict=False)
        reveal_type(loose(mx.ones(6)))  # R: Array[Any, Any]
        normed = nn.Sequential(nn.BatchNorm(3), nn.Linear(3, 2))
        normed.update(normed.trainable_parameters())
        reveal_type(normed(mx.ones((4, 3))))
        reveal_type(mx.ones(len(tree_flatten(normed.trainable_parameters()))))
    """)


@pytest.mark.parametrize(
    ("version", "read", "write"),
    [(None, True, False), ("0.29.4", True, True), ("0.33.0", False, False)],
)
def test_masks_by_release(tmp_path, version, read, write):
    if version:
        (tmp_path / f"mlx-{version}.dist-info").mkdir()
    mark = "  # E: shape-mismatch"
    source = f"import mlx.core as mx\nx = mx.ones(3)\nx[x > 0]{mark * read}\n"
    assert_marks(f"{source}x[x > 0] = 1{mark * write}\n", Session([str(tmp_path)]))


def test_a_module_is_a_dict():
    agrees("""
        plain, biased, x = nn.Linear(2, 3, bias=False), nn.Linear(2, 3), mx.ones((4, 2))
        reveal_type(x if "bias" in plain else x.T)
        reveal_type(x if hasattr(plain, "bias") else x.T)
        reveal_type(x if plain.get("bias") is None else x.T)
        reveal_type(x if "bias" in biased else x.T)
        reveal_type(x if biased else x.T)
        reveal_type(x if isinstance(biased, dict) else x.T)
        reveal_type(x @ biased["weight"].T)
        model = nn.Sequential(nn.Dropout(), nn.BatchNorm(2))
        model(x[:1])  # E: shape-mismatch
        reveal_type(model.eval()(x[:1]))
        model._spare = [nn.BatchNorm(2)]
        reveal_type(model.eval()._spare[0](x[:1]))
    """)


def test_a_dict_that_is_added_to_a_layer_holds_parameters():
    agrees("""
        layer = nn.Linear(2, 3)
        layer.extra = {"scale": mx.ones(5)}
        model = nn.Sequential(layer, nn.Identity(unused=1))
        reveal_type(model.parameters()["layers"][0]["extra"]["scale"])
        reveal_type(mx.ones(len(model.parameters()["layers"][1])))
    """)


def test_an_embedding_reads_a_tuple_as_one_subscript():
    agrees("""
        reveal_type(nn.Embedding(5, 2)((1, 0)))  # R: Array[Any, ...]
    """)


def test_channels_last():
    agrees("""
        net = nn.Sequential(nn.Conv2d(3, 8, 3, padding=1), nn.BatchNorm(8), nn.MaxPool2d(2))
        features = net(mx.ones((2, 12, 10, 3)))
        reveal_type(features)
        net(mx.ones((2, 3, 12, 10)))  # E: shape-mismatch
        net(mx.ones((12, 10, 3)))  # E: shape-mismatch
        nn.Linear(8 * 6 * 6, 4)(features.flatten(1))  # E: shape-mismatch
        reveal_type(mx.conv1d(features, mx.ones((4, 2, 2, 8))))
        hidden, cell = nn.LSTM(8, 7)(features[:, 0])
        reveal_type(cell)
        nn.Linear(7, 2)(nn.LSTM(8, 7)(features[:, 0]))  # E: shape-mismatch
    """)


def test_transforms():
    agrees("""
        params = {"w": mx.ones((3, 2)), "b": mx.ones(2)}
        predict = lambda p, x: x @ p["w"] + p["b"]
        reveal_type(mx.vmap(predict, (None, 1), 1)(params, mx.ones((3, 9))))
        reveal_type(mx.vmap(lambda pair: pair[0] * pair[1], (1, 0))((params["w"], params["w"].T)))
        mx.vmap(predict)(params, mx.ones((3, 3)))  # E: shape-mismatch
        slopes = mx.grad(lambda p, x: predict(p, x).sum())(params, mx.ones(3))
        reveal_type(tree_map(lambda p, g: p - 0.1 * g, params, slopes)["w"])
        mx.grad(predict)(params, mx.ones(3))  # E: shape-mismatch
        reveal_type(mx.vmap(mx.grad(mx.grad(mx.sin)))(mx.ones(5)))

        @mx.custom_function
        def doubled(x):
            return mx.concatenate([x, x])

        @doubled.vjp
        def _(primal, cotangent, output):
            return cotangent[: len(primal)]

        reveal_type(doubled(mx.ones(2)))
    """)


def test_contracts():
    source = """
        from jaxtyping import Float, Int

        class Attention(nn.Module):
            def __init__(self, dims: int, heads: int):
                super().__init__()
                self.heads, self.qkv = heads, nn.Linear(dims, 3 * dims)
                self.rope, self.drop = nn.RoPE(dims // heads), nn.Dropout(0.1)

            def __call__(self, x: Float[mx.array, "b t d"]) -> Float[mx.array, "b t d"]:
                b, t, _ = x.shape
                parts = mx.split(self.qkv(x), 3, axis=-1)
                q, k, v = (p.reshape(b, t, self.heads, -1).swapaxes(1, 2) for p in parts)
                y = mx.fast.scaled_dot_product_attention(self.rope(q), self.rope(k), v, scale=1.0)
                return self.drop(y.swapaxes(1, 2).reshape(b, t, -1))

            def pooled(self, x: Float[mx.array, "b t d"]) -> Float[mx.array, "b d"]:
                return self(x).mean(axis=0)  # E: shape-return

        def pick(x: Float[mx.array, "n c"], y: Int[mx.array, "n"]) -> Float[mx.array, "n"]:
            return mx.take_along_axis(x, y[:, None], axis=1).squeeze(1)

        def gram(x: Annotated[mx.array, Shape(B, N)]) -> Annotated[mx.array, Shape(N, N)]:
            return x.T @ x.T  # E: shape-mismatch
    """
    assert_marks(real_runs.HEADER + IMPORTS + dedent(source))


def test_the_manual(tmp_path):
    ((_, shown, real),) = sessions("mlx", tmp_path)
    assert shown == real


def test_names_without_stubs_are_unknown():
    agrees("""
        x = mx.ones((2, 64))
        reveal_type(mx.fft.stft(x, 16))  # R: Any
        reveal_type(mx.distributed.all_gather(x))  # R: Any
        reveal_type(x)
    """)


def test_odd_calls_of_numpy_in_mlx_projects():
    agrees("""
        x = np.ones(3)
        np.select(x < 0, x + 1, x)

        def pad(a, b):
            return np.pad(np.ones((2, 3, 4)), [[a, b], [a, b]])
    """)


def test_a_compiled_function_keeps_what_it_captured():
    agrees("""
        x, w, model = mx.ones((2, 3)), mx.ones((3, 4)), MLP([3, 4])

        def project(x):
            return x @ w

        first, second = mx.compile(project), mx.compile(lambda x: model(x))
        reveal_type(first(x))
        reveal_type(second(x))
        w = w + 1
        reveal_type(first(mx.ones((7, 3))))
        first(mx.ones((7, 5)))  # E: shape-mismatch
        w, model.layers[0].weight = mx.ones((5, 6)), mx.ones((4, 5))
        reveal_type(first(x))  # R: Any
        reveal_type(second(x))  # R: Any
        reveal_type(mx.compile(project)(x))  # R: Any
    """)


def test_the_state_of_a_compiled_function():
    agrees("""
        x, read, written = mx.ones(2), [mx.ones(1)], [mx.ones(1)]

        def grow(state):
            state[0] = mx.concatenate([state[0], x])
            return x

        both = mx.compile(lambda: grow(read), inputs=read, outputs=read)
        only_out = mx.compile(lambda: grow(written), outputs=written)
        both(), both(), only_out(), only_out()
        reveal_type(read[0])
        written[0] @ mx.ones(3)
    """)


def test_a_fused_norm_names_its_bias():
    (error,) = agrees("""
        mx.fast.layer_norm(mx.ones((2, 3)), None, mx.ones((1, 3)), 1e-5)  # E: shape-mismatch
    """)
    assert "bias" in error.message and "weight" not in error.message
