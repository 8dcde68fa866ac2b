"""Less common operators and corner cases, against the real libraries."""

import pytest
import real_runs
import torch
from conformance import agrees, array, statically, tensor
from stub_index import marks_of, names_in

TORCH = """
    x.to(memory_format=torch.channels_last)
    x[None, None].to(torch.float64, memory_format=torch.channels_last)
    x.double(memory_format=torch.channels_last)
    x.contiguous(memory_format=torch.channels_last)
    x.contiguous(memory_format=torch.contiguous_format)
    x[None, None].clone(memory_format=torch.channels_last_3d)
    x[:1].unique(dim=0, return_counts=True)
    x[:0].unique(dim=1)
    x[:0].repeat(2, -1)
    x.long().cov(aweights=x[0] + 1)
    x.sum().bool().sum_to_size(())
    F.tanhshrink(x.bool())
    x.sum().bool().kthvalue(1)
    torch.gradient(x, spacing=[x[:, 0].double(), x[0]])
    torch.linalg.solve_triangular(x[:, :3], x.double(), upper=True)
    F.local_response_norm(x[:0, None].long(), 1)
    nn.BatchNorm1d(5)(x[:0])
    nn.LSTMCell(4, 4)(x, (x, x.double()))
    nn.LSTMCell(4, 4)(x, (x.double(), x))
    nn.LSTMCell(4, 4)(x, (x, x.T))
    nn.AdaptiveLogSoftmaxWithLoss(4, 9, [3], 2.0)(x, x[:, 0].long())
    nn.AdaptiveLogSoftmaxWithLoss(5, 9, [3], 2.0)(x, x[:, 0].long())
    nn.AdaptiveLogSoftmaxWithLoss(4, 9, [3], 2.0).predict(x)
    torch.constant_pad_nd(x, (1, 2))
    torch.adaptive_max_pool1d(x, 2)
    torch.view_copy(x, (2, -1))
    torch.zeros(torch.sym_max(len(x), 5), torch.sym_min(len(x), 5))
    torch.spmm(x.to_sparse(), x.T)
    torch.sparse.mm(x.to_sparse(), x)
    torch.sparse_coo_tensor([[0], [1]], [1.0], (5, 3)) @ x
    torch.autograd.grad(x.requires_grad_().sum(), x)
    y = x[0].clone().requires_grad_(); torch.autograd.grad((x * y).sum(), [y], create_graph=True)
    x.set_(x.new_zeros(7)); x
    x.swapaxes_(0, 1); x
    x.resize_as_(x.new_zeros(2, 5)); x
    x.as_strided_((2, 2), (1, 1)); x
    y = x.to_sparse(); y.sparse_resize_((5, 6), 2, 0); y
    torch.linalg.pinv(x, hermitian=True)
    torch.linalg.matrix_rank(x, hermitian=True)
    torch.linalg.matrix_rank(x, torch.ones(2))
    torch.linalg.pinv(x, torch.ones(2))
    torch.fft.rfftn(x, s=6)
    torch.rot90(x, dims=0)
    torch.inner(x.sum().double(), x)
    torch.tensor(torch.tensor([1, 2.5]).tolist()[:1])
    torch.tensor(np.array([True, 2]).tolist()[0])
"""
NUMPY = """
    a + np.finfo(float).eps
    a + np.finfo(a.dtype).tiny
    a * np.iinfo(np.int16).max
    np.apply_along_axis(np.sum, 0, a)
    np.apply_along_axis(lambda row: np.outer(row, row), -2, a)
    np.apply_along_axis(lambda row, n: row[:n] > 0, 1, a, 2)
    np.apply_along_axis(np.sum, 2, a)
    np.fromfunction(lambda i, j: i + j, (2, 3), dtype=int)
    np.piecewise(a, [a < 0], [-1, 1])
    np.packbits(a > 0)
    np.packbits(a > 0, axis=0)
    np.unpackbits(a.astype(np.uint8), 1)
    np.unpackbits(a.astype(np.uint8), 1, -3)
    np.random.shuffle(a); a
    np.nanvar(a.sum(), axis=-1)
    np.unwrap(a.astype(int), period=4)
    a.astype(None)
    np.fft.fftn(a, np.array([2, 5]), (0, 1))
    a * np.random.default_rng().integers(3, dtype=int)
    np.unwrap(a, period=np.float64(4))
    np.linalg.matrix_rank(a, tol=np.ones(2))
"""


@pytest.mark.parametrize("code", TORCH.strip().split("\n    "))
def test_torch(code):
    agrees(code, x=tensor(3, 4))


@pytest.mark.parametrize("code", NUMPY.strip().split("\n    "))
def test_numpy(code):
    agrees(code, a=array(3, 4, dtype="float32"))


@pytest.mark.parametrize(
    "code",
    [
        "np.apply_along_axis(unknown, unknown, unknown)",
        "np.apply_along_axis(np.sum, 0, unknown)",
        "np.fromfunction(lambda i, j: i + j, unknown)",
        "torch.autograd.grad(unknown, unknown)[0]",
        "torch.zeros(3).to(memory_format=unknown)",
        "torch.zeros(3, 1).squeeze((1,), unknown)",
    ],
)
def test_unknown_arguments_raise_no_alarm(code):
    assert statically(code, unknown="Any")[0] == []


def test_every_method_that_changes_a_shape_in_place_says_so():
    """torch tags these operators, and the checker takes any other `name_` to keep the shape."""
    members = names_in("torch")["Tensor"].members
    tagged = []
    for name in dir(torch.Tensor):
        packet = getattr(torch.ops.aten, name, None) if name[0] != "_" == name[-1] else None
        overloads = [getattr(packet, each) for each in packet.overloads()] if packet else []
        if any(torch.Tag.inplace_view in each.tags for each in overloads) and name != "detach_":
            tagged.append(name)
    assert "unsqueeze_" in tagged
    marked = {
        name for name, found in members.items() for n in found.nodes if "mutates" in marks_of(n)
    }
    assert set(tagged) <= marked


def test_a_masked_range_holds_no_data_to_scramble():
    real_runs.agrees("np.ma.arange(24).reshape(3, 4, 2).reshape(4, 3, 2)")


def test_a_position_past_the_known_contents_of_a_jax_array():
    real_runs.agrees("""
        import jax.numpy as jnp
        reveal_type(jnp.arange(3).at[5].get(mode="clip"))
        reveal_type(jnp.array([1, 2]).at[-3].set(1, mode="drop"))
    """)


def test_the_contents_of_a_reversed_running_sum_in_mlx():
    real_runs.agrees("""
        import mlx.core as mx
        sizes = mx.array([2, 3, 4])
        reveal_type(mx.zeros(mx.cumsum(sizes).tolist()))
        first = mx.cumsum(sizes, reverse=True)[0].item()
        reveal_type(mx.zeros(first) + mx.zeros(9))
    """)
