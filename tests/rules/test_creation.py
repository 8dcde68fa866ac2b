"""New tensors and arrays, and random draws, against torch and NumPy."""

import pytest
from conformance import agrees, array, statically, tensor
from hypothesis import given, settings
from hypothesis import strategies as st

FEW = settings(derandomize=True, database=None, deadline=None, max_examples=150)
SHAPES = st.lists(st.sampled_from([1, 2, 3]), max_size=3).map(tuple)
MODULES = st.sampled_from(["torch", "np"])
BOUNDS = st.integers(-4, 9) | st.sampled_from([0.1, 0.5, 2.5, -1.5])
NESTED = st.recursive(st.sampled_from([1, 2.0, True]), lambda items: st.lists(items, max_size=2))


def names(text):
    return st.sampled_from(text.split())


@FEW
@given(MODULES, BOUNDS, BOUNDS, BOUNDS, names("None {}.int64 {}.float32"))
def test_arange(module, start, end, step, dtype):
    # torch versions differ in how they count from fractional bounds to integers.
    exact = module == "np" or "int" not in dtype or float not in map(type, (start, end, step))
    agrees(f"{module}.arange({start}, {end}, {step}, dtype={dtype.format(module)})", exact=exact)


@FEW
@given(names("np.array np.ascontiguousarray torch.tensor torch.as_tensor"), NESTED)
def test_nested_literals(function, data):
    # torch does not look for ragged rows once it has met an empty one.
    agrees(f"{function}({data})", exact="np" in function or "[]" not in str(data))


@FEW
@given(MODULES, st.integers(-1, 5), st.integers(0, 5), st.integers(-6, 6), names("tril triu"))
def test_triangle_indices(module, rows, columns, offset, name):
    arguments = (rows, columns, offset) if module == "torch" else (rows, offset, columns)
    agrees(f"{module}.{name}_indices{arguments}", exact=rows >= 0)


@FEW
@given(
    names("np.random np.random.default_rng() np.random.RandomState(0)"),
    names("normal uniform beta gamma wald"),
    SHAPES,
    SHAPES,
    st.none() | SHAPES,
)
def test_parameters_of_draws_broadcast(source, name, first, second, size):
    code = f"{source}.{name}(a + 1, b + 2, {size})"
    agrees(code, a=array(*first), b=array(*second))


@pytest.mark.parametrize(
    "code",
    [
        "torch.zeros(2, 3)",
        "torch.ones(size=[2, 3], dtype=torch.bool, device='cpu')",
        "torch.empty(*x.shape[1:], 2)",
        "torch.zeros(2, -1)",
        "torch.randn(3, dtype=torch.int64)",
        "torch.full((2,), True)",
        "torch.full(x.shape, x.sum())",
        "torch.rand_like(x.long())",
        "torch.randint(5, (2, 3))",
        "torch.randint(0, 5, size=x.shape)",
        "torch.randperm(len(x))",
        "torch.eye(3, 2)",
        "torch.linspace(0, 1, steps=x.size(1))",
        "torch.arange(end=4)",
        "torch.arange(0, x.size(1), 2)",
        "torch.kaiser_window(7, True, 3.0)",
        "torch.normal(x, 1.0)",
        "torch.normal(0.0, 1.0, (2,))",
        "torch.multinomial(x + 1, 2)",
        "torch.multinomial(x + 1, 5)",
        "torch.bernoulli(x)",
        "torch.tensor([x, x])",
        "torch.tensor(x.shape)",
        "torch.tensor(range(5))",
        "torch.tensor([i / 2 for i in range(3)])",
        "torch.as_tensor(x.double().numpy())",
        "torch.Tensor(2, 3)",
        "torch.Tensor([[1, 2]])",
        "torch.Tensor()",
        "torch.LongTensor([1, 2, 3])",
        "x.new(5)",
        "x.long().new_zeros(2, 3)",
        "x.new_full((2,), 1)",
        "x.double().new_tensor([1, 2])",
        "np.zeros(3, int)",
        "np.zeros(x.shape[::-1], dtype='float32')",
        "np.full((2, 3), [1, 2, 3])",
        "np.full((2, 3), [1, 2])",
        "np.full(3, [[[1, 2, 3]]])",
        "np.ones_like([1, 2])",
        "np.array([x.numpy(), x.numpy().T])",
        "np.array(range(4), ndmin=2)",
        "np.asarray(x)",
        "np.linspace([0, 1], 5, 7, axis=1)",
        "np.mgrid[0:3, 0:1:5j]",
        "np.ogrid[:3, :4]",
        "np.indices((2, 3))",
        "np.diag_indices_from(np.eye(3))",
        "np.fromiter(range(5), float, 5)",
        "np.random.rand(2, 3)",
        "np.random.randint(5, size=(2, 3), dtype=np.uint8)",
        "np.random.choice(5, 3, p=[0.5, 0.5])",
        "np.random.choice(3, 5, replace=False)",
        "np.random.permutation(len(x))",
        "np.random.multivariate_normal([0, 0], np.eye(2), 5)",
        "np.random.multivariate_normal([0, 0], np.eye(3))",
        "np.random.Generator(np.random.PCG64(1)).random((2, 3), np.float32)",
        "np.random.default_rng(0).choice(x.numpy(), 2, axis=1)",
        "np.random.default_rng(0).integers(5)",
    ],
)
def test_calls(code):
    agrees(code, x=tensor(3, 4))


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("torch.zeros(x.shape)", "Tensor[float32, *Batch, N]"),
        ("x.new_ones(*x.shape[:-1], 2)", "Tensor[float32, *Batch, 2]"),
        ("torch.arange(x.size(-1))", "Tensor[int64, N]"),
        ("torch.arange(0, x.size(-1), 2)", "Tensor[int64, (N + 1) // 2]"),
        ("np.array([[i, 0.5] for i in range(x.size(-1))])", "Array[float64, N, 2]"),
    ],
)
def test_named_sizes(code, expected):
    assert statically(code, x='Tensor[float32, "*Batch", "N"]') == ([], expected)


@pytest.mark.parametrize(
    "code",
    [
        "np.array([[1], [2, 3]], dtype=object)",
        "np.array([np.zeros(i) for i in range(len(x))], dtype=object)",
        "np.array([(1, 2.0)], dtype=[('a', int), ('b', float)])",
        "np.array({1, 2})",
        "np.array(i for i in range(3))",
        "np.array({'a': 1})",
        "np.array(['ab', 'c'])",
    ],
)
def test_objects_are_not_taken_for_rows(code):
    agrees(code, exact=False, x=tensor(3))


def test_a_size_is_a_shape_and_a_plain_tuple_is_data():
    agrees("torch.FloatTensor(x.size())", x=tensor(3, 4))
    agrees("torch.FloatTensor((3, 4))")
