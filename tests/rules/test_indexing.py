"""Subscripts, gathering, scattering and masks, against torch and NumPy."""

import pytest
from conformance import agrees, array, statically, tensor
from marks import check
from templates import all_agree

SUBSCRIPTS = ["x[$subscript]", "x[$subscript] = <1|$smaller|$vector>; x"]
TORCH = [
    "x.select($axis, $int)",
    "x.narrow($axis, $int, $n)",
    "x.select_scatter($smaller, $axis, 0)",
    "x.slice_scatter($like, $axis, <0|$int>, <None|$int>)",
    "x.gather($axis, $index)",
    "x.<scatter|scatter_|scatter_add>($axis, $index, <$like|$other>)",
    "x.scatter($axis, $index, <|value=>1)",
    "x.index_select($axis, <$positions|$index>)",
    "x.index_fill($axis, $positions, 1)",
    "x.<index_add|index_copy|index_copy_>($axis, $positions, $like)",
    "x.index_put(($positions,), $smaller)",
    "x.take($index)",
    "x.put($index, $like)",
    "x.take_along_dim($index<|, $axis>)",
    "x.nonzero_static(size=$n)",
    "torch.unravel_index($index, $shape)",
]
NUMPY = [
    "x.take(<0|$int|[0, $int]|$index>, <None|$axis>)",
    "np.take_along_axis(x, $index, <None|$axis>)",
    "np.put_along_axis(x, $index, <1|$smaller>, $axis); x",
    "np.<putmask|place>(x, $mask, 1); x",
    "np.choose($index, [x, <$other|1>])",
    "np.unravel_index($index, $shape)",
    "np.ravel_multi_index(($index, $positions), (2, 2))",
    "np.ix_($positions, <[0, 1]|$index|[True, False, True]>)",
    "np.delete(x, <$int|[0, $int]|np.s_[$slice]>, <None|$axis>)",
    "np.insert(x, <$int|[0]|[0, 1]>, <1|$smaller>, <None|$axis>)",
]
# These may leave a size unknown.
BY_VALUE = [
    ("torch", "x[$mask]"),
    ("numpy", "x[$mask]"),
    ("torch", "x[<:|0|None|...>, $mask]"),
    ("numpy", "x[<:|0|None|...>, $mask]"),
    ("torch", "x.<nonzero()|nonzero(as_tuple=True)|argwhere()|masked_select($mask)>"),
    ("numpy", "np.<nonzero|argwhere|flatnonzero|trim_zeros>(x)"),
    ("numpy", "np.compress($mask, x, <None|$axis>)"),
    ("numpy", "np.extract($mask, x)"),
]


@pytest.mark.parametrize("library", ["torch", "numpy"])
@pytest.mark.parametrize("template", SUBSCRIPTS)
def test_subscripts(template, library):
    all_agree(template, library, count=150)


@pytest.mark.parametrize("template", TORCH)
def test_torch(template):
    all_agree(template, "torch")


@pytest.mark.parametrize("template", NUMPY)
def test_numpy(template):
    all_agree(template, "numpy")


@pytest.mark.parametrize(("library", "template"), BY_VALUE)
def test_sizes_that_depend_on_values(library, template):
    all_agree(template, library, exact=False)


@pytest.mark.parametrize("make", [tensor, array])
@pytest.mark.parametrize(
    "code",
    [
        "x[0, :, [1, 2]]",
        "x[[0, 1], :, [1, 2]]",
        "x[:, [0, 1], ..., [1, 2]]",
        "x[[0, 1], [0, 1, 2]]",
        "x[[True, False]]",
        "x[[True, False, True]]",
        "x[[[0, 1], [1, 0]]]",
        "x[[]]",
        "x[[2]]",
        "x[True]",
        "x[:, False]",
        "x[()]",
        "x[range(2)]",
        "x[::0]",
        "x[x[0, 0]]",
        "x[x[0] > 0]",
    ],
)
def test_corner_cases(code, make):
    agrees(code, x=make(2, 3, 4))


@pytest.mark.parametrize(
    ("code", "revealed"),
    [
        ("x[..., -1, :]", "Tensor[float32, ..., C]"),
        ("x[..., None, ::2]", "Tensor[float32, ..., T, 1, (C + 1) // 2]"),
        ("x[..., rows]", "Tensor[float32, ..., T, K]"),
        ("x[x > 0]", "Tensor[float32, Any]"),
        ("y[torch.where(unknown)]", "Tensor[float32, ...]"),
        ("table[: len(y)]", "Tensor[float32, min(B, 32), 8]"),
        ("assert len(y) <= 32; table[: len(y)]", "Tensor[float32, B, 8]"),
        ("table[-len(y) :]", "Tensor[float32, min(B, 32), 8]"),
        ("y[:, :-1]", "Tensor[float32, B, C - 1]"),
        ("y[:, unknown]", "Tensor[float32, B, ...]"),
        ("y[unknown, :]", "Tensor[float32, ..., C]"),
        ("y[unknown:]", "Tensor[float32, Any, C]"),
        ("y[y[:, 0] > 0]", "Tensor[float32, Any, C]"),
        ("y.nonzero()", "Tensor[int64, Any, 2]"),
        ("y.index_select(1, rows)", "Tensor[float32, B, K]"),
        ("y.gather(0, rows[:, None])", "Tensor[float32, K, 1]"),
    ],
)
def test_what_stays_known(code, revealed):
    annotations = {
        "x": 'Tensor[float32, ..., "T", "C"]',
        "y": 'Tensor[float32, "B", "C"]',
        "table": "Tensor[float32, 32, 8]",
        "rows": 'Tensor[int64, "K"]',
    }
    assert statically(code, unknown="Any", **annotations) == ([], revealed)


@pytest.mark.parametrize(
    ("code", "kind", "text"),
    [
        ("x[:, 6]", "shape-mismatch", "got index 6 for an axis of size 6"),
        ("x[0, 0, 0]", "shape-mismatch", "got indices for 3 axes, too many for Tensor[float32, B"),
        ("x[:, :4] = x; x", "shape-mismatch", "sizes 6 and 4 differ"),
        ("x[x]", "shape-dtype", "expects integer or bool indices"),
        ("x.gather(1, x[0].long())", "shape-mismatch", "expects an index with as many axes"),
    ],
)
def test_messages(code, kind, text):
    (error,), _ = statically(code, x='Tensor[float32, "B", 6]')
    assert error.code == kind
    assert text in error.message


@pytest.mark.parametrize("index", ["one", "one[None]", ":, one", "one > 0", "one, one.repeat(2)"])
def test_numpy_reads_a_tensor_of_one_element_as_an_int(index):
    agrees(f"a[{index}]", a=array(3, 4), one=tensor(1, dtype="int64"))


def test_a_float_of_unknown_rank_may_be_a_count():
    check("""
        def grid(points):
            return np.arange(4).repeat(np.sqrt(points))
    """)


@pytest.mark.parametrize("call", ["np.where(a)", "np.nonzero(a)", "torch.where(x)"])
def test_the_positions_in_an_unknown_rank_are_a_tuple(call):
    code = f"1 if isinstance({call}, tuple) else None"
    found = statically(code, a="Array[float32, ...]", x="Tensor[float32, ...]")
    assert found == statically("1")
