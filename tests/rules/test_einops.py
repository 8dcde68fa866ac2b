"""einops through the checker: layers, named sizes and unknowns. Patterns are fuzzed elsewhere."""

import pytest
from conformance import agrees, array, statically, tensor

LAYERS = "from einops.layers.torch import EinMix, Rearrange, Reduce; "
FUNCTIONS = (
    "from einops import asnumpy, einsum, pack, parse_shape, rearrange, reduce, repeat, unpack; "
)


@pytest.mark.parametrize("make", [tensor, array])
@pytest.mark.parametrize(
    "code",
    [
        "rearrange(x, 'b (h p) w -> b h (p w)', p=2)",
        "rearrange(x, 'b (h p) w -> b h (p w)', p=3)",
        "rearrange([x, x], 'n ... -> (...) n')",
        "rearrange(x[0], 'h w -> w h', **parse_shape(x, '_ h w'))",
        "q, k = rearrange(x, 'b n (s d) -> s b n d', s=2); einsum(q, k, 'b i d, b j d -> i j')",
        "reduce(x, 'b h w -> b 1 w', 'max')",
        "repeat(x, 'b ... -> (b n) ...', n=x.shape[1])",
        "y, shapes = pack([x, x[:, 0]], 'b * d'); (y, *unpack(y, shapes, 'b * d'))",
        "asnumpy(x)",
    ],
)
def test_functions(code, make):
    agrees(FUNCTIONS + code, x=make(2, 4, 6))


@pytest.mark.parametrize(
    "code",
    [
        "Rearrange('b h (w p) -> b (h w) p', p=3)(x)",
        "Rearrange('b h (w p) -> b (h w) p', p=4)(x)",
        "Rearrange('b h -> b w')",
        "nn.Sequential(Reduce('b n d -> b d', 'mean'), nn.Linear(6, 1))(x)",
        "EinMix('b t c -> b t d', 'c d', 'd', c=6, d=5)(x)",
        "EinMix('b t c -> b t d', 'c d', c=4, d=5)(x)",
        "EinMix('... (g c) -> ... (g d)', 'g c d', g=2, c=3, d=5)(x)",
    ],
)
def test_layers(code):
    agrees(LAYERS + code, x=tensor(2, 4, 6))


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("rearrange(x, '... n (h d) -> ... h n d', h=8)", "*Batch, 8, N, D // 8"),
        (
            "y = rearrange(x, '... (h d) -> h ... d', h=n); rearrange(y, 'h ... d -> ... (h d)')",
            "*Batch, N, D",
        ),
        ("reduce(x, '... n d -> n', 'sum')", "N"),
        ("repeat(x, '... d -> ... (d 2)')", "*Batch, N, 2 * D"),
        ("y, shapes = pack([x], '* d'); unpack(y, shapes, '* d')[0]", "*Batch, N, D"),
        ("rearrange(x, '... n (h d) -> ... n h d', **unknown)", "*Batch, N, Any, Any"),
    ],
)
def test_named_sizes(code, expected):
    x = 'Tensor[float32, "*Batch", "N", "D"]'
    found = statically(FUNCTIONS + code, x=x, n="int", unknown="Any")
    assert found == ([], f"Tensor[float32, {expected}]")


def test_an_unknown_input_gives_an_unknown_result_but_its_pattern_is_checked():
    errors, revealed = statically("einops.rearrange(x, 'a b -> b a')", x="Any")
    assert not errors
    assert "Tensor" not in revealed
    (error,), _ = statically("einops.rearrange(x, 'a b -> a')", x="Any")
    assert "'b' only on the left of 'a b -> a'" in error.message
