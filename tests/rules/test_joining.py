"""Concatenating, stacking and splitting, against torch and NumPy."""

import pytest
from conformance import agrees, array, statically, tensor
from templates import all_agree

TORCH = [
    "torch.cat([x, $other<|, $like|, $smaller|, torch.zeros(0)>], $axis)",
    "torch.stack((x, $other), $int)",
    "torch.<hstack|vstack|dstack|column_stack>([x, <$other|$smaller>])",
    "torch.block_diag(x, $smaller)",
    "x.split(<$n|[1, $n]|[2, 0, 2]>, $axis)",
    "x.<chunk|tensor_split>($n, $axis)",
    "x.tensor_split(<[$int, $int]|torch.tensor([1, $n])>, $axis)",
    "x.<hsplit|vsplit|dsplit>(<$n|[1, $n]>)",
    "x.unbind($axis)",
]
NUMPY = [
    "np.concatenate(<[x, $other]|(x, $like, $smaller)|x>, <None|$axis|$axis>)",
    "np.append(x, <$other|1|[1.5]>, <None|$axis>)",
    "np.stack(<(x, $other)|x>, $int)",
    "np.<hstack|vstack|dstack|column_stack>([x, <$other|$smaller|1>])",
    "np.block(<[x, $other]|[[x, $like], [$like, x]]|[[x], [$smaller]]|[x, [x]]>)",
    "np.<r_|c_>[<x|x, $other|x, 1|0:$n, x|0:1:3j, 2>]",
    "np.<split|array_split>(x, <$n|[$int, $int]>, $axis)",
    "np.<hsplit|vsplit|dsplit>(x, <$n|[1, $n]>)",
    "np.unstack(x, axis=$axis)",
]


@pytest.mark.parametrize("template", TORCH)
def test_torch(template):
    all_agree(template, "torch", count=30)


@pytest.mark.parametrize("template", NUMPY)
def test_numpy(template):
    all_agree(template, "numpy", count=30)


@pytest.mark.parametrize(
    "code",
    [
        "torch.cat([])",
        "torch.cat([torch.tensor([]), x], 1)",
        "torch.cat([torch.zeros(0, 5), x])",
        "torch.cat([x, x], axis=1)",
        "torch.split(x, split_size_or_sections=2, dim=1)",
        "x.split(split_size=2, dim=1)",
        "x.chunk(0)",
        "x[:0].chunk(2)",
        "np.concatenate([np.array([]), a])",
        "np.concatenate([a, a], dtype=np.float32)",
        "np.zeros(np.concatenate([a.shape, [4]]))",
    ],
)
def test_corner_cases(code):
    agrees(code, x=tensor(2, 3), a=array(2, 3))


@pytest.mark.parametrize(
    ("code", "revealed"),
    [
        ("torch.cat([x, x], -1)", "Tensor[float32, ..., T, 2 * C]"),
        ("torch.stack([x, x], -2)", "Tensor[float32, ..., T, 2, C]"),
        ("torch.stack([row for row in y], 1)", "Tensor[float32, C, B]"),
        ("torch.cat([y] * len(y))", "Tensor[float32, B * B, C]"),
        ("torch.cat([y[:, :i] for i in range(len(y))], 1)", "Tensor[float32, B, Any]"),
        ("torch.cat([y, unknown], 1)", "Tensor[Any, B, Any]"),
        ("torch.cat([y, y], unknown)", "Tensor[float32, Any, Any]"),
        ("torch.stack(y.unbind(1))", "Tensor[float32, C, B]"),
        ("torch.cat(y.split(4))", "Tensor[float32, B, C]"),
        ("y.chunk(2, 1)[1]", "Tensor[float32, B, C // 2]"),
        ("q, k, v = y.repeat(1, 3).split(y.size(1), 1); v", "Tensor[float32, B, C]"),
        ("y.split([1, y.size(1) - 1], 1)[1]", "Tensor[float32, B, C - 1]"),
        ("y.split(unknown)[0]", "Tensor[float32, Any, C]"),
    ],
)
def test_what_stays_known(code, revealed):
    annotations = {"x": 'Tensor[float32, ..., "T", "C"]', "y": 'Tensor[float32, "B", "C"]'}
    assert statically(code, unknown="Any", **annotations) == ([], revealed)


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("torch.cat([x, x[:, 1:]])", "along axis 0: sizes 6 and 5 differ"),
        ("torch.stack([x, x[0]])", "expects one number of axes"),
        ("x.split([2, 3], 1)", "expects sizes that add up to 6 for Tensor[float32, B, 6], got 5"),
    ],
)
def test_messages(code, text):
    (error,), _ = statically(code, x='Tensor[float32, "B", 6]')
    assert text in error.message
