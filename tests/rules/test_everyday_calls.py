"""Spellings and helpers that programs use beside the core operators, against the libraries."""

import re

import pytest
from conformance import agrees, array, statically, tensor

OPERANDS = {
    "x": tensor(3, 4),
    "q": tensor(4, 4),
    "v": tensor(4),
    "s": tensor(2, 5, 4),
    "im": tensor(2, 3, 8, 6),
    "i": tensor(3, dtype="int64"),
    "m": tensor(3, 4, dtype="bool"),
    "a": array(3, 4),
    "b": array(4),
    "k": array(3, dtype="int64"),
    "g": array(2, 5, 3, dtype="float32"),
}
# Each statement runs before the calls that use its name. Later ones are run first.
SHORTHANDS = {
    "mixed": "mixed = D.Independent(D.Normal(s, 1), 1)",
    "p": "p = R.pack_padded_sequence(s, [5, 3], batch_first=True)",
    "D": "import torch.distributions as D",
    "R": "import torch.nn.utils.rnn as R",
    "P": "import numpy.polynomial.polynomial as P",
    "flex_attention": "from torch.nn.attention.flex_attention import flex_attention",
}
EXACT = """
    nn.TransformerEncoderLayer(4, 2, 8)(s, q, is_causal=True)
    nn.TransformerEncoderLayer(4, 2, 8)(s, q, s[..., 0].T, is_causal=True)
    x.type(torch.LongTensor)
    x.type('torch.LongTensor')
    x.type(torch.FloatTensor)
    torch.from_dlpack(x)
    np.from_dlpack(x)
    torch.tensor_split(x, tensor_indices_or_sections=torch.tensor([1, 2]))
    x.resize(4, 3)
    x.resize_as(x.T)
    torch.fake_quantize_per_tensor_affine(x, 0.1, 0, 0, 255)
    torch.fake_quantize_per_channel_affine(x, x[:, 0] + 1, i.int(), 0, 0, 255)
    torch.signal.windows.hann(5)
    torch.signal.windows.gaussian(5, std=2.)
    torch.vmap(torch.dot)(x, x)
    torch.vmap(lambda r, w: torch.outer(r, w), in_dims=(0, None), out_dims=1)(x, v)
    torch.func.vmap(torch.sum)(x)
    torch.func.grad(lambda t: t.sum())(x)
    torch.func.jacrev(torch.sin)(v)
    torch.autograd.functional.jacobian(torch.sin, v)
    torch.instance_norm(im, None, None, None, None, True, 0.1, 1e-5, False)
    torch.sparse.softmax(x.to_sparse(), 1).to_dense()
    torch.sparse.sum(x.to_sparse(), 1).to_dense()
    torch.sparse.addmm(q, q.to_sparse(), q)
    torch.sparse_csr_tensor([0, 1], [0], [1.], size=(1, 3)).to_dense()
    nn.init.sparse_(x, 0.1)
    F.max_pool2d_with_indices(im, 2)
    F.adaptive_max_pool2d_with_indices(im, 2)
    F.relu_(x)
    F.leaky_relu_(x, 0.1)
    F.elu_(x)
    F.hardtanh_(x)
    F.threshold_(x, 0, 0)
    torch.relu_(x)
    torch.sigmoid_(x)
    torch.clamp_(x, 0, 1)
    R.pad_packed_sequence(nn.LSTM(4, 7)(p)[0], batch_first=True, total_length=5)
    nn.LSTM(4, 7, bidirectional=True)(p)[1]
    nn.GRU(3, 7)(p)[1]
    p = R.pack_sequence([x, x[:2]]); nn.GRU(4, 7)(p)[1]
    R.pad_sequence([x, x[:2]], batch_first=True)
    flex_attention(im, im, im)
    from torch.nn.modules.flatten import Flatten; Flatten()(im)
    from torch.nn.modules.pixelshuffle import PixelUnshuffle; PixelUnshuffle(2)(im)
    from torch.nn.modules.fold import Unfold; Unfold(2)(im)
    from torch.nn.modules.channelshuffle import ChannelShuffle; ChannelShuffle(3)(im)
    from torch.functional import F as G; G.relu(x)
    from torch.functional import einsum; einsum('ij->j', x)
    from torch.distributions.laplace import Laplace; Laplace(x, 1).sample()
    from torch.distributions.multinomial import Multinomial; Multinomial(2, x + 1).sample()
    from torch.distributions.log_normal import LogNormal; LogNormal(x, 1).sample()
    d = D.TransformedDistribution(D.Normal(x, 1), [D.TanhTransform()]); d.log_prob(d.rsample())
    d = D.MixtureSameFamily(D.Categorical(logits=x), D.Normal(x, 1)); d.log_prob(d.sample((2,)))
    D.ContinuousBernoulli(logits=x).sample()
    D.Normal(x, 1).sample_n(2)
    a.flat[0]
    a.flat[:5]
    a.flat[k]
    a.byteswap()
    a.item(0) + a
    a.astype('float32')
    a.astype(np.long)
    a.astype('uint8')
    a.astype('i')
    a.astype('int')
    a.astype('B')
    a.astype('>f4').astype('f8')
    g.dtype.type(1) + g
    np.ndarray((2, 3), dtype=np.float32)
    np.ndarray(shape=(2, 3))
    np.vectorize(abs, otypes=[float])(a)
    np.apply_over_axes(np.sum, g, [0, 2])
    np.poly1d([1, 2])(a)
    np.poly1d(np.polyfit(b + np.arange(4), b, 1))(b)
    np.polyder(b)
    np.polyadd(b, k)
    P.polyval(a, b)
    P.polyfit(np.arange(4), b, 2)
    np.zeros(np.broadcast(a, b).shape)
    a[np.index_exp[:2]]
    a * np.euler_gamma
    np.genfromtxt(['1 2', '3 4']).sum()
    np.fromstring('1 2', sep=' ').sum()
    np.random.noncentral_f(1, 1, 1, 3)
    np.random.random_integers(0, 4, (2,))
    np.random.default_rng().spawn(2)[0].random(3)
    x.type(dtype=torch.long)
    x.type(i.dtype)
    p.data.sum(0)
    p[0].sum(0)
    d, *_ = p; d.sum(0)
    x if isinstance(p, tuple) else v
    R.pad_packed_sequence(R.PackedSequence(p.data[:, :2], p.batch_sizes))[0].sum((0, 1))
    R.pack_padded_sequence(s, [2, 2])
    torch.vmap(torch.dot)(x, q)
    torch.vmap(lambda r: (r, r.sum()))(x)
    torch.vmap(torch.vmap(torch.dot, (None, 0)), (0, None))(x, q)
    torch.func.hessian(lambda t: t.sum())(x)
    D.MixtureSameFamily(D.Categorical(logits=x.T), D.Normal(x, 1))
    a.flat[::5] = 1; a
    a.flat[::5] += 1; a
    np.array([t for t in a.flat])
    a.flat = 3; a
    F.gelu(i)
    F.relu(m)
    x.std(True)
    P.polyval(b, a)
    P.polyval(2, k)
    P.polyval(g, g[0, 0])
    P.polyfit(np.arange(3), a, 1)
    P.polyfit(g[0, 0] + np.arange(3, dtype='f'), g[0, 0], 1)
    P.polyfit(np.arange(3), b, 1)
    np.polyder(k)
    np.polyder(g[0, 0], 2)
    np.polyder(b, 5)
    np.polyadd(g[0, 0], k)
    np.polyadd(g[0, 0], g[0, :, 0])
    np.polyadd(g[0, 0], k[:2] > 0)
    np.poly1d(k)(k)
    np.poly1d(k + 1)(g)
    np.poly1d(k + 1)(2.0)
    np.poly1d([1., 2.])(k)
    np.poly1d(g[0,0] + 1)(g)
    np.poly1d(b)(g)
    np.vectorize(abs, otypes=[np.float32])(k)
    np.apply_over_axes(np.sum, g, 1)
    np.ndarray((2, 3), np.int32, np.zeros(100))
    a.flat[[[0, 1]]]
    np.fromstring('1 2', dtype=int, sep=' ').sum()
    np.genfromtxt(['1 2', '1 2'], unpack=True)[0].sum()
    flex_attention(im, im, im[..., :4])
    flex_attention(im, im[..., :4], im)
    p = R.pack_padded_sequence(s, [3], True, False); R.pad_packed_sequence(p, total_length=6)
    nn.LSTM(4, 3, batch_first=True)(p, (torch.zeros(1, 2, 3),) * 2)[1]
    nn.LSTM(4, 3, batch_first=True)(p, (torch.zeros(1, 5, 3),) * 2)[1]
    p.to('cpu').data.sum(0)
    nn.LSTM(4, 3, proj_size=2)(x, (torch.zeros(1, 2), torch.zeros(1, 3).bool()))[1]
    nn.LSTM(4, 3)(x, (torch.zeros(1, 3), torch.zeros(1, 3).double()))[1]
    F.conv3d(im[None], torch.zeros(1, 2, 1, 1, 1), i[:1], padding='same')
    torch.clamp_(x, min=v)
    torch.clamp_(v, min=x)
    torch.fill_(x, 1)
    torch.dropout_(x, .5, True)
    x.relu_()
    torch.func.grad(lambda t, u: (t.sum(), u), argnums=(0, 1), has_aux=True)(x, v)
    torch.func.vmap(torch.func.grad(lambda w, r: w @ r), in_dims=(None, 0))(v, x)
    torch.func.jacfwd(lambda t: x @ t)(v)
    torch.autograd.functional.hessian(lambda t: t.sum(), v)
    torch.vmap(nn.Linear(4, 2))(s)
    torch.vmap(torch.sum, in_dims=-1)(x)
    torch.vmap(torch.sin, out_dims=-1)(s)
    x.type(torch.cuda.FloatTensor if torch.cuda.is_available() else torch.FloatTensor)
    T = torch.cuda.FloatTensor if torch.cuda.is_available() else torch.FloatTensor; T(2, 3)
    from torch.nn.attention import sdpa_kernel, SDPBackend; sdpa_kernel(SDPBackend.MATH)(F.relu)(x)
    torch.sparse.sum(x.to_sparse())
    d = D.MixtureSameFamily(D.Categorical(s[..., 0] + 1), mixed); d.log_prob(d.sample((3,)))
"""
# The checker may say less of these, but nothing wrong.
PARTLY_KNOWN = """
    np.polyadd(a, b)
    np.genfromtxt(['a b', '1 2'], names=True)['a'].sum()
    np.genfromtxt(['1 2', '1 2'], dtype=None).sum()
    np.loadtxt(['1 2', '1 2'], dtype=None).sum()
    p.double().data.sum(0)
    x if p.sorted_indices is None else v
    F.conv2d(im, torch.zeros(1, 3, 2, 2), i[:1], dilation=2)
    torch.vmap(lambda d: d['a'])({'a': x})
    torch.vmap(lambda r: r.max(0))(x).values
    d = D.TransformedDistribution(D.Normal(x, 1), D.ReshapeTransform((4,), (2, 2))); d.sample()
    D.TanhTransform().inv(x)
"""


def uses(code, name):
    return re.search(rf"(?<![\w.]){name}\b(?!=)", code)


def spelled_out(code):
    for name, statement in SHORTHANDS.items():
        code = f"{statement}; {code}" if uses(code, name) else code
    return code, {name: value for name, value in OPERANDS.items() if uses(code, name)}


@pytest.mark.parametrize("code", EXACT.strip().split("\n    "))
def test_exact(code):
    code, operands = spelled_out(code)
    agrees(code, **operands)


@pytest.mark.parametrize("code", PARTLY_KNOWN.strip().split("\n    "))
def test_partly_known(code):
    code, operands = spelled_out(code)
    agrees(code, exact=False, **operands)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("np.expand_dims(a, unknown)", "Array[float64, ...]"),
        ("np.concatenate([a, a], unknown)", "Array[float64, ...]"),
        ("x.std(on)", "Tensor[float32, ...]"),
        ("x.type(unknown)", "Tensor[Any, 3, 4]"),
        ("torch.fft.rfftn(s, s=(3, 4), dim=unknown)", "Tensor[Any, ...]"),
        ("torch.linalg.lstsq(q, q, driver=unknown)[3]", "Tensor[float32, ...]"),
        ("plain.index_add(0, i[:1], x.sum())", "Tensor[float32, ...]"),
        ("torch.vmap(unknown)(x)", "Any"),
        ("torch.vmap(torch.sin, unknown)(x)", "Tensor[Any, Any, ...]"),
        ("torch.vmap(torch.sin)(*unknown)", "Tensor[Any, Any, ...]"),
        ("torch.func.grad(unknown, unknown, unknown)(x)", "Any"),
        ("np.vectorize(unknown)(a)", "Any"),
        ("np.poly1d(unknown)(unknown)", "Any"),
        ("D.TransformedDistribution(D.Normal(x, 1), unknown).sample()", "Any"),
        ("R.pad_packed_sequence(unknown)[0]", "Tensor[Any, ...]"),
        ("nn.GRU(4, 7)(R.pack_padded_sequence(s, unknown, True))[1]", "Tensor[float32, 1, 2, 7]"),
        ("nn.GRU(4, 7)(R.pack_padded_sequence(unknown, unknown))[1]", "Tensor[float32, 1, ..., 7]"),
        ("nn.GRU(4, 7)(R.PackedSequence(unknown, unknown))[1]", "Tensor[float32, 1, ..., 7]"),
    ],
)
def test_unknown_arguments(code, expected):
    code, operands = spelled_out(code)
    found = statically(code, unknown="Any", on="bool", plain="torch.Tensor", **operands)
    assert found == ([], expected)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("nn.GELU()(i)", "GELU expects a floating input, got Tensor[int64, 3]"),
        ("nn.Conv2d(1, 1, 1)(im)", "Conv2d expects 1 input channel, got 3 in "),
        ("x @ x.sum()", 'Operator "@" expects factors with at least 1 axis, got Tensor[float32]'),
        ("F.interpolate(x, 2)", "interpolate expects a 3-d, 4-d or 5-d input, got "),
        ("F.nll_loss(q, i)", "nll_loss expects a target of shape (4,) for input Tensor[float32, 4"),
        ("R.pack_padded_sequence(s, [2, 2])", "pack_padded_sequence expects 5 lengths for "),
        ("nn.GRU(3, 7)(p)", "GRU expects 3 input features, got 4 in "),
        ("nn.GRUCell(4, 4)(x, x.double())", "GRUCell has float32 weights, got the hidden state "),
        ("torch.vmap(torch.dot)(x, q)", "vmap maps over axes of sizes 3 and 4"),
    ],
)
def test_wording(code, message):
    code, operands = spelled_out(code)
    (error,), _ = statically(code, **operands)
    assert error.message.startswith(message)
