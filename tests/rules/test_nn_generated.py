"""Layers and their functions against torch on generated shapes, many of which it rejects."""

from conformance import agrees, tensor
from hypothesis import given, settings
from hypothesis import strategies as st

few = settings(max_examples=40, derandomize=True, database=None, deadline=None)
sizes, small, pads = st.integers(1, 9), st.integers(1, 3), st.integers(0, 2)
batches = st.sampled_from([(), (2,), (3,), (2, 2)])
shapes = st.lists(small, max_size=3)


@few
@given(st.data(), batches, small, small, small, small, pads, small, st.sampled_from([2, 4, 4]))
def test_convolution(data, batch, spatial, kernel, stride, dilation, padding, groups, channels):
    x = tensor(*batch, channels, *[data.draw(sizes) for _ in range(spatial)])
    mode = data.draw(st.sampled_from(["zeros", "reflect", "replicate", "circular"]))
    options = f"{kernel}, {stride}, {padding}, {dilation}, {groups}, padding_mode={mode!r}"
    agrees(f"nn.Conv{spatial}d(4, 6, {options})(x)", x=x)


@few
@given(sizes, small, small, pads, pads, small, st.none() | st.integers(1, 12))
def test_transposed_convolution(size, kernel, stride, padding, extra, dilation, wanted):
    layer = f"nn.ConvTranspose1d(4, 6, {kernel}, {stride}, {padding}, {extra}, 2, True, {dilation})"
    # Whether an empty result raises depends on the kernel.
    empty = not wanted and (size - 1) * stride + dilation * (kernel - 1) + extra + 1 == 2 * padding
    agrees(f"{layer}(x, {wanted and [wanted]})", exact=not empty, x=tensor(2, 4, size))


@settings(few, max_examples=120)
@given(sizes, st.integers(1, 4), st.none() | st.integers(1, 4), pads, small, st.booleans())
def test_pooling(size, kernel, stride, padding, dilation, ceil):
    x = tensor(2, 3, size, 9)
    agrees(f"F.max_pool2d(x, {kernel}, {stride}, {padding}, {dilation}, {ceil}, True)", x=x)
    agrees(f"nn.AvgPool2d({kernel}, {stride}, {padding}, {ceil})(x)", x=x)


@few
@given(
    st.lists(st.integers(2, 4), min_size=1, max_size=4),
    st.lists(st.integers(-1, 3), min_size=2, max_size=4),
    st.sampled_from(["constant", "reflect", "replicate", "circular"]),
)
def test_padding(shape, amounts, mode):
    agrees(f"F.pad(x, {amounts}, {mode!r})", x=tensor(*shape))


@few
@given(
    st.lists(sizes, max_size=3),
    st.sampled_from([2, 0.5, 1.5, 0.6, 1.7, 0.29, 1 / 3, (2, 0.5)]),
    st.sampled_from(["nearest", "area", "linear", "bilinear", "trilinear"]),
)
def test_interpolation(shape, scale, mode):
    agrees(f"F.interpolate(x, scale_factor={scale}, mode={mode!r})", x=tensor(2, 3, *shape))


@few
@given(shapes, shapes, st.sampled_from(["none", "mean"]), st.sampled_from(["int64", "float32"]))
def test_cross_entropy(logits, target, reduction, dtype):
    for shape in (target, logits, logits[:1] + logits[2:]):
        x, y = tensor(*logits), tensor(*shape, dtype=dtype)
        agrees(f"F.cross_entropy(x, y, reduction={reduction!r})", x=x, y=y)


@few
@given(shapes, shapes, st.sampled_from(["MSE", "L1", "Huber", "KLDiv", "BCEWithLogits"]))
def test_elementwise_losses(left, right, name):
    agrees(f"nn.{name}Loss(reduction='none')(x, y)", x=tensor(*left), y=tensor(*right))


@few
@given(batches, st.sampled_from(["RNN", "GRU", "LSTM"]), small, st.booleans(), st.booleans(), small)
def test_recurrent(batch, kind, layers, first, both_ways, stacked):
    layer = f"nn.{kind}(4, 5, {layers}, batch_first={first}, bidirectional={both_ways})"
    x = tensor(*batch, 7, 4) if first else tensor(7, *batch, 4)
    agrees(f"{layer}(x)", x=x)
    agrees(f"{layer}(x, {'(h, h)' if kind == 'LSTM' else 'h'})", x=x, h=tensor(stacked, *batch, 5))


@few
@given(batches, st.booleans(), st.booleans(), st.sampled_from([(5, 7), (7, 5), (4, 5, 7), (5,)]))
def test_multi_head_attention(batch, first, averaged, mask):
    q, k = (tensor(*batch, n, 8) if first else tensor(n, *batch, 8) for n in (5, 7))
    layer = f"nn.MultiheadAttention(8, 2, batch_first={first})"
    call = f"{layer}(q, k, k, padding, attn_mask=mask, average_attn_weights={averaged})"
    agrees(call, q=q, k=k, mask=tensor(*mask), padding=tensor(*batch, 7))
