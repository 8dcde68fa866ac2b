"""Reshaping, reordering, repeating, padding and diagonals, against torch and NumPy."""

import pytest
from conformance import agrees, array, statically, tensor
from templates import all_agree

TORCH = [
    "x.<view|reshape>(<*|>$regrouped)",
    "x.<view_as|reshape_as|expand_as>($other)",
    "x.view(torch.<int16|int32|float64|uint8>)",
    "x.flatten(<|$axis|$axis, $axis|end_dim=$axis>)",
    "x.unflatten($axis, <(2, -1)|(-1, 1, $n)|($n, $n)>)",
    "x.squeeze(<|$axis|dim=$axis|($axis, $axis)>)",
    "x.unsqueeze($int)",
    "torch.atleast_<1|2|3>d(<x|x, $other|[x, $vector]>)",
    "x.permute(<|dims=>$order)",
    "x.<transpose|swapaxes|swapdims|movedim>($axis, $axis)",
    "x.movedim(($axis, $axis), ($axis, $axis))",
    "x.<T|mT|H|mH|t()|adjoint()|ravel()|fliplr()|flipud()>",
    "x.flip(<$axis|[$axis, $axis]|dims=[$axis]>)",
    "x.roll(<$int|$int, $axis|(1, 2), ($axis, $axis)|1, ($axis, $axis)>)",
    "x.rot90(<|$int|$int, ($axis, $axis)>)",
    "x.<expand|broadcast_to>(<$wider|(*$wider, -1)|(2, *[-1] * x.ndim)>)",
    "torch.broadcast_tensors(x, $other, $smaller)",
    "x.sum_to_size($smaller.shape)",
    "x.<repeat|tile>(<*|>$shape)",
    "x.repeat_interleave(<$n|$n, $axis|torch.tensor([1, 2]), $axis>)",
    "torch.meshgrid($vector, <x|$vector>, indexing=<'ij'|'xy'>)",
    "torch.cartesian_prod($vector<|, $vector|, x>)",
    "torch.combinations(<x|$vector>, $n, <True|False>)",
    "x.unfold($axis, $n, $n)",
    "x.<diag|diagflat|tril|triu|diag_embed|diagonal>($int)",
    "x.<diagonal|diag_embed>($int, $axis, $axis)",
    "x.diagonal_scatter($vector, $int)",
    "x.fill_diagonal_(1)",
    "x.<unsqueeze_($int)|squeeze_()|squeeze_($axis)|t_()|transpose_($axis, $axis)>; x",
    "x.<resize_($shape)|resize_(*$shape)|resize_as_($like)|set_($like)>; x",
]
NUMPY = [
    "<x.reshape(*|x.reshape(|np.reshape(x, >$regrouped)",
    "x.view(np.<int16|int32|float64|uint8>)",
    "x.<T|mT|ravel()|flatten()|transpose()|squeeze()|view()>",
    "np.<squeeze|expand_dims|flip>(x, <$axis|($axis, $axis)>)",
    "np.atleast_<1|2|3>d(<x|x, $other|[x, x]|1.5>)",
    "np.<transpose|permute_dims>(x, $order)",
    "np.<swapaxes|moveaxis|rollaxis>(x, $axis, $axis)",
    "np.<fliplr|flipud|matrix_transpose|tril|triu>(x)",
    "np.roll(x, <$int|$int, $axis|(1, 2), $axis|(1, 2, 3), ($axis, $axis)>)",
    "np.rot90(x, $int, ($axis, $axis))",
    "np.broadcast_to(x, $wider)",
    "np.broadcast_arrays(x, $other, 1)",
    "np.<tile|resize>(x, <$n|$shape>)",
    "x.repeat(<$n|[1, 2]|[$n]>, <None|$axis>)",
    "np.meshgrid(x, $vector, [1, 2], indexing=<'ij'|'xy'>, sparse=<True|False>)",
    "np.pad(x, <$n|$int|(1, $n)|[(1, 2)]|((0, 1), ($n, 2))|[[1], [2]]|{$axis: (1, $n)}>)",
    "np.lib.stride_tricks.sliding_window_view(x, <$n, $axis|$shape|(2, 2), ($axis, $axis)>)",
    "np.<diag|diagflat|diagonal>(x, $int)",
    "x.diagonal($int, $axis, $axis)",
    "np.fill_diagonal(x, 1); x",
    "x.resize($shape, refcheck=False); x",
]


@pytest.mark.parametrize("template", TORCH)
def test_torch(template):
    all_agree(template, "torch")


@pytest.mark.parametrize("template", NUMPY)
def test_numpy(template):
    all_agree(template, "numpy")


@pytest.mark.parametrize(
    "code",
    [
        "x.view(-1, -1)",
        "x.view(-2, 3)",
        "empty.view(-1, 0)",
        "empty.view(-1, 3)",
        "x.view(size=(6,))",
        "x.reshape(shape=(3, 2))",
        "x.view(torch.tensor(3), np.int64(2))",
        "x.expand(-1, 2, 3)",
        "x.as_strided((2, 2), (1, 1))",
        "x.as_strided((2, 2), (1,))",
        "x.new_ones(torch.broadcast_shapes(x.shape, (4, 1, 1)))",
        "a.reshape(np.array([3, 2]))",
        "np.lib.stride_tricks.as_strided(a, (2, 2), (8, 8))",
        "np.lib.stride_tricks.as_strided(a)",
    ],
)
def test_corner_cases(code):
    agrees(code, x=tensor(2, 3), empty=tensor(0, 3), a=array(2, 3))


@pytest.mark.parametrize(
    ("code", "revealed"),
    [
        ("x.flatten(-2)", "Tensor[float32, ..., C * T]"),
        ("x.transpose(-1, -2)", "Tensor[float32, ..., C, T]"),
        ("x.unsqueeze(-2)", "Tensor[float32, ..., T, 1, C]"),
        ("x.view(*x.shape[:-1], 4, -1)", "Tensor[float32, ..., T, 4, C // 4]"),
        ("x.reshape(-1, x.size(-1))", "Tensor[float32, Any, C]"),
        ("x.permute(1, 2, 0)", "Tensor[float32, T, C, Any]"),
        ("x.tril()", "Tensor[float32, ..., T, C]"),
        ("y.squeeze()", "Tensor[float32, ...]"),
        ("y.reshape(unknown)", "Tensor[float32, ...]"),
        ("y.reshape(*unknown, 2)", "Tensor[float32, ..., 2]"),
        ("y.view(unknown, -1)", "Tensor[float32, unknown, (B * C) // unknown]"),
        ("y.unsqueeze(unknown)", "Tensor[float32, Any, Any, Any]"),
        ("y.flatten(unknown)", "Tensor[float32, ...]"),
        ("y.permute(unknown)", "Tensor[float32, Any, Any]"),
        ("y[:, None].expand(-1, 5, -1)", "Tensor[float32, B, 5, C]"),
        ("y.repeat(3, 1, 2)", "Tensor[float32, 3, B, 2 * C]"),
        ("y.diagonal()", "Tensor[float32, min(B, C)]"),
        ("y.unfold(1, 3, 1)", "Tensor[float32, B, C - 2, 3]"),
        ("np.pad(y.numpy(), ((0, 0), (1, 2)))", "Array[float32, B, C + 3]"),
    ],
)
def test_what_stays_known(code, revealed):
    annotations = {"x": 'Tensor[float32, ..., "T", "C"]', "y": 'Tensor[float32, "B", "C"]'}
    assert statically(code, unknown="Any", **annotations) == ([], revealed)


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("x.view(len(x), 5)", "cannot fit the 6 * B elements of Tensor[float32, B, 6]"),
        ("x[0].view(4, -1)", "4 does not divide 6"),
        ("x.permute(0, 2, 1)", "got 3 axes in (0, 2, 1) for Tensor[float32, B, 6]"),
        ("x.expand(-1, 12)", "sizes 6 and 12 differ"),
    ],
)
def test_messages(code, text):
    (error,), _ = statically(code, x='Tensor[float32, "B", 6]')
    assert text in error.message
