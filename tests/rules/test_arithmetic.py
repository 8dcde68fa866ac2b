"""Elementwise functions and operators, against torch and NumPy."""

import pytest
from conformance import agrees, array, statically, tensor
from hypothesis import given, settings
from hypothesis import strategies as st

FEW = settings(derandomize=True, database=None, deadline=None, max_examples=150)
SHAPES = st.lists(st.sampled_from([1, 2, 3]), max_size=3)
DTYPES = st.sampled_from(["bool", "uint8", "int32", "int64", "float16", "float32", "float64"])
OPERATORS = st.sampled_from(["+", "-", "*", "/", "//", "%", "<", "==", "&", "|", "<<"])
LIBRARIES = st.sampled_from([tensor, array])

TORCH_UNARY = """neg positive sign sgn ceil round frac square sin sqrt erf deg2rad sigmoid relu
    isnan signbit bitwise_not logical_not real imag angle conj nan_to_num frexp logit view_as_real
    special.expit special.entr"""
TORCH_BINARY = """add sub rsub div floor_divide fmod float_power maximum atan2 hypot logaddexp xlogy
    gcd heaviside isclose complex polar isin logical_and bitwise_xor special.zeta"""
NUMPY_UNARY = """abs negative positive sign sqrt cbrt square reciprocal floor rint round isnan
    invert sinc real imag angle conj nan_to_num modf frexp bitwise_count"""
NUMPY_BINARY = """add subtract divide floor_divide mod power float_power maximum arctan2 divmod less
    logical_or left_shift gcd isclose isin add.outer"""


@FEW
@given(LIBRARIES, OPERATORS, SHAPES, SHAPES, DTYPES, DTYPES)
def test_operators_broadcast_and_promote(make, symbol, left, right, first, second):
    a, b = make(*left, dtype=first), make(*right, dtype=second)
    agrees(f"a {symbol} {b.library}.ones_like(b)", a=a, b=b)


@FEW
@given(LIBRARIES, OPERATORS, SHAPES, DTYPES, st.sampled_from(["2", "0.5", "True"]), st.booleans())
def test_python_numbers_are_weak(make, symbol, shape, dtype, number, reflected):
    # Integer division by the zeros in `a` would raise for its values, not for its shape.
    if reflected and symbol not in ("//", "%"):
        agrees(f"{number} {symbol} a", a=make(*shape, dtype=dtype))
    else:
        agrees(f"a {symbol} {number}", a=make(*shape, dtype=dtype))


@pytest.mark.parametrize("name", TORCH_UNARY.split())
def test_torch_unary(name):
    for dtype in ("bool", "int32", "float64", "complex64"):
        agrees(f"torch.{name}(a)", a=tensor(2, 3, dtype=dtype))


@pytest.mark.parametrize("name", TORCH_BINARY.split())
def test_torch_binary(name):
    for first, second in (("float32", "float32"), ("int32", "int64"), ("int64", "float64")):
        operands = {"a": tensor(2, 1, dtype=first), "b": tensor(3, dtype=second)}
        agrees(f"torch.{name}(a, b + 1)", **operands)
    agrees(f"torch.{name}(a, b)", a=tensor(2), b=tensor(3))


@pytest.mark.parametrize("name", NUMPY_UNARY.split())
def test_numpy_unary(name):
    for dtype in ("bool", "int16", "float32", "complex64"):
        agrees(f"np.{name}(a)", a=array(2, 3, dtype=dtype))


@pytest.mark.parametrize("name", NUMPY_BINARY.split())
def test_numpy_binary(name):
    for first, second in (("bool", "bool"), ("int8", "uint8"), ("int64", "float32")):
        agrees(f"np.{name}(a, b)", a=array(2, 1, dtype=first), b=array(3, dtype=second))
    agrees(f"np.{name}(a, [1, 2, 3])", a=array(2))


@pytest.mark.parametrize(
    "code",
    [
        "x.clamp(0, 1)",
        "i.clamp(min=0.5)",
        "torch.clip(x, max=column)",
        "x.clamp_min(row[:2])",
        "torch.lerp(x, row, 0.5)",
        "torch.lerp(x, row, column)",
        "torch.lerp(x, i, 0.5)",
        "torch.lerp(x, x, column.double())",
        "torch.addcmul(row, column, i, value=2)",
        "torch.addcdiv(x, i, i)",
        "torch.div(i, 2, rounding_mode='floor')",
        "torch.pow(2, i)",
        "2.0 ** i",
        "torch.where(mask, column, 0)",
        "torch.where(mask, 1.0, 0)",
        "torch.where(i, x, x)",
        "column.where(mask, i)",
        "column.masked_fill(mask, 0)",
        "x.masked_fill(i, 0)",
        "x.masked_fill(mask, row)",
        "column.masked_fill_(mask, 0)",
        "x.fill_(1)",
        "x.zero_()",
        "x.copy_(i)",
        "row.copy_(x)",
        "x.normal_(0, std=2)",
        "i.uniform_()",
        "i.random_(5)",
        "x.add_(row)",
        "row.mul_(x)",
        "i.div_(2)",
        "x += row; x",
        "torch.view_as_complex(x.T.contiguous())",
        "torch.view_as_complex(x)",
        "torch.complex(x, row).imag",
        "x.softmax(-1)",
        "i.log_softmax(0, dtype=torch.float64)",
        "i.softmax(0)",
        "x.softmax(2)",
        "x.polygamma(1)",
        "x.to(torch.result_type(i, 1.0))",
        "x.to(torch.promote_types(torch.int8, torch.uint8))",
        "x / np.sqrt(3)",
        "np.sqrt(3) * x",
        "i * np.float64(2)",
    ],
)
def test_torch_calls(code):
    agrees(
        code,
        x=tensor(2, 3),
        row=tensor(3),
        column=tensor(2, 1),
        i=tensor(2, 3, dtype="int64"),
        mask=tensor(3, dtype="bool"),
    )


@pytest.mark.parametrize(
    "code",
    [
        "np.sqrt(2)",
        "np.maximum([[1], [2]], [0.5, 1])",
        "x + [1, 2, 3]",
        "[1, 2] * x",
        "mask ** 2",
        "np.add(x, 1, dtype=np.float64)",
        "np.clip(x, None, [[1], [2]])",
        "x.clip(min=0)",
        "np.round(mask, 1)",
        "np.ldexp(x, 2)",
        "np.ldexp(x, x)",
        "np.where(mask, x, 0)",
        "np.where(x, 1, 0.5)",
        "np.select([mask, x > 0], [x, 1])",
        "np.select([mask], [x, 1])",
        "np.add.reduce(mask)",
        "np.maximum.reduce(x, axis=1, keepdims=True)",
        "np.multiply.accumulate(x, axis=2)",
        "np.add.reduceat(x, [0, 1], axis=1)",
        "np.copyto(x, x[None]); x",
        "np.copyto(mask, x); mask",
        "x.astype(np.result_type(x, 'int64', 1.0))",
    ],
)
def test_numpy_calls(code):
    agrees(code, x=array(2, 3, dtype="float32"), mask=array(3, dtype="bool"))


@pytest.mark.parametrize(
    "size",
    [
        "int(np.prod(x.shape[1:]))",
        "int(np.ceil(7 / 2))",
        "int(np.sqrt(16))",
        "int(np.maximum(x.shape[0], 3) * 2)",
        "int(10 - np.sum([1, 2]))",
        "(torch.tensor(x.shape) // 2).prod().item()",
        "torch.add(torch.tensor(1), 2, alpha=1).item()",
    ],
)
def test_sizes_survive_arithmetic_on_small_tensors(size):
    agrees(f"torch.zeros({size})", x=tensor(2, 4, 6))


@pytest.mark.parametrize(
    "size",
    [
        "torch.add(torch.tensor(1), 2, alpha=3).item()",
        "(torch.tensor(200, dtype=torch.uint8) + 100).item()",
        "torch.min(torch.tensor(2), torch.tensor(5)).item()",
        "torch.tensor([2, 5]).min().item()",
        "np.add.reduce([1, 2, 3], where=[True, False, True])",
    ],
)
def test_contents_are_never_wrong(size):
    agrees(f"torch.zeros({size})", exact=False)


@pytest.mark.parametrize(
    "view",
    [
        "t.narrow(0, 0, 1)",
        "t.select(0, 0)",
        "t.view(2, 1).diagonal()",
        "t.real",
        "t.conj()",
        "(+t)",
        "torch.einsum('i->i', t)",
        "torch.atleast_1d(t + 1, t)[1]",
        "torch.broadcast_tensors(t + 1, t)[1]",
        "torch.meshgrid([t], indexing='ij')[0]",
        "einops.rearrange(t, 'n -> n 1')",
        "einops.unpack(t, [[], []], '*')[0]",
        "einops.layers.torch.Rearrange('n -> n 1')(t)",
    ],
)
def test_contents_change_through_a_view(view):
    agrees(f"t = torch.tensor([2, 3]); {view}.fill_(5); torch.zeros(t.tolist())", exact=False)


@pytest.mark.parametrize(
    ("code", "revealed"),
    [
        ("x * 2.0", "Tensor[float32, ..., C]"),
        ("x / scale", "Tensor[float32, ..., C]"),
        ("(x + x).sigmoid() > 0", "Tensor[bool, ..., C]"),
        ("x.softmax(unknown)", "Tensor[float32, ..., C]"),
        ("y * unknown", "Tensor[Any, ..., Any, Any]"),
        ("y == unknown", "Tensor[bool, ..., Any, Any]"),
        ("y.masked_fill(unknown, unknown)", "Tensor[float32, ..., Any, Any]"),
        ("torch.div(y, 2, rounding_mode=unknown)", "Tensor[float32, B, C]"),
        ("torch.where(y > 0)[1]", "Tensor[int64, Any]"),
    ],
)
def test_what_stays_known(code, revealed):
    annotations = {"x": 'Tensor[float32, ..., "C"]', "y": 'Tensor[float32, "B", "C"]'}
    assert statically(code, scale="float", unknown="Any", **annotations) == ([], revealed)


def test_a_numpy_scalar_may_scale_a_tensor():
    errors, revealed = statically("np.sqrt(2) * unknown", unknown="Any")
    assert not errors
    assert "Array" not in revealed


@pytest.mark.parametrize(
    ("code", "kind", "text"),
    [
        ("x + x.T", "shape-mismatch", "with Tensor[float32, C, B]: sizes C and B differ"),
        ("1 - (x > 0)", "shape-dtype", "expects a dtype other than bool, got Tensor[bool, B, C]"),
        ("x & 1", "shape-dtype", "got Tensor[float32, B, C] and a Python int"),
        ("x.masked_fill(x, 0)", "shape-dtype", "masked_fill expects a bool mask"),
    ],
)
def test_messages(code, kind, text):
    (error,), _ = statically(code, x='Tensor[float32, "B", "C"]')
    assert error.code == kind
    assert text in error.message
