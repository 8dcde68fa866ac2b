"""Reductions, scans, sorting, counting and statistics, against torch and NumPy."""

import pytest
from conformance import agrees, array, statically, tensor
from hypothesis import given, settings
from hypothesis import strategies as st

FEW = settings(derandomize=True, database=None, deadline=None, max_examples=150)
SHAPES = st.lists(st.sampled_from([1, 2, 3, 4]), max_size=3)
DTYPES = st.sampled_from(["bool", "uint8", "int32", "float32", "float64"])
AXIS = st.integers(-3, 2)
AXES = AXIS | st.lists(AXIS, min_size=1, max_size=2).map(tuple)


def names(text):
    return st.sampled_from(text.split())


@FEW
@given(
    names("sum nansum mean std var_mean amax all logsumexp"), SHAPES, DTYPES, AXES, st.booleans()
)
def test_torch_over_several_axes(name, shape, dtype, dim, keepdim):
    agrees(f"torch.{name}(x, dim={dim}, keepdim={keepdim})", x=tensor(*shape, dtype=dtype))


@FEW
@given(names("prod max min median mode argmax aminmax"), SHAPES, DTYPES, AXIS, st.booleans())
def test_torch_over_one_axis(name, shape, dtype, dim, keepdim):
    agrees(f"x.{name}(dim={dim}, keepdim={keepdim})", x=tensor(*shape, dtype=dtype))


@FEW
@given(names("cumsum cumprod cummax logcumsumexp sort argsort"), SHAPES, AXIS)
def test_torch_along_an_axis(name, shape, dim):
    agrees(f"x.{name}({dim})", x=tensor(*shape))


@FEW
@given(names("topk kthvalue diff"), SHAPES, st.integers(0, 4), AXIS)
def test_torch_with_a_count(name, shape, count, dim):
    agrees(f"x.{name}({count}, {dim})", x=tensor(*shape))


@FEW
@given(
    names("sum prod mean std max any ptp median average nanmin count_nonzero"),
    SHAPES,
    DTYPES,
    st.none() | AXES,
    st.booleans(),
)
def test_numpy_over_several_axes(name, shape, dtype, axis, keepdims):
    agrees(f"np.{name}(x, axis={axis}, keepdims={keepdims})", x=array(*shape, dtype=dtype))


@FEW
@given(names("argmax cumsum sort argsort"), SHAPES, DTYPES, st.none() | AXIS)
def test_numpy_along_an_axis(name, shape, dtype, axis):
    agrees(f"np.{name}(x, axis={axis})", x=array(*shape, dtype=dtype))


@pytest.mark.parametrize(
    "code",
    [
        "x.sum(())",
        "x.all(())",
        "x.sum(axis=1, keepdims=True)",
        "i.mean(dtype=torch.float64)",
        "x.mean(dtype=torch.int64)",
        "x.std(False)",
        "x.max()",
        "x.max(1).values",
        "torch.min(x, row)",
        "x[:0].max()",
        "x[:0].argmin(1)",
        "x[:0].amin(0)",
        "x.aminmax().max",
        "x.norm(2, 1, True)",
        "x.norm('nuc')",
        "row.norm('nuc')",
        "i.norm()",
        "torch.dist(x, row)",
        "x.renorm(2, 0, 1)",
        "row.renorm(2, 0, 1)",
        "x.count_nonzero(0)",
        "x.quantile(0.5, 1)",
        "x.quantile(row, 0, keepdim=True)",
        "x.quantile(x)",
        "x.quantile(row.double())",
        "x.cov()",
        "row.corrcoef()",
        "x.cov(aweights=row[:2] + 1)",
        "x.diff(prepend=i)",
        "x.diff(dim=0, append=row)",
        "torch.gradient(x)",
        "torch.gradient(i, dim=1, spacing=[row])",
        "torch.gradient(x, edge_order=2)",
        "torch.trapezoid(x, row)",
        "torch.trapezoid(x, row, dim=0)",
        "torch.cumulative_trapezoid(i, dx=2)",
        "x.sort(descending=True).indices",
        "x.msort()",
        "torch.searchsorted(row, x, out_int32=True)",
        "torch.searchsorted(x, x[:, :1])",
        "torch.searchsorted(x, row)",
        "torch.bucketize(x, row)",
        "torch.bucketize(row, x)",
        "x.unique(return_inverse=True)[1]",
        "x.unique(dim=1, return_inverse=True)[1]",
        "x.unique(dim=2)",
        "i.bincount()",
        "row.bincount()",
        "x.histc(7)",
        "x.histogram(4)",
        "x.histogram(row).hist",
        "torch.histogramdd(x, [2, 3, 4])",
        "torch.histogramdd(x, [2, 3])",
    ],
)
def test_torch_calls(code):
    agrees(code, x=tensor(2, 3), row=tensor(3), i=tensor(2, 3, dtype="int64"))


@pytest.mark.parametrize(
    "code",
    [
        "np.mean([[1, 2], [3, 4]], 0)",
        "x.sum(axis=())",
        "x.sum(1, np.float64, None, True)",
        "x.sum(where=row[:2] > 0)",
        "x[:0].max()",
        "x[:0].max(initial=0)",
        "np.average(x, 1, row + 1, returned=True)",
        "np.average(x, 0, row + 1)",
        "np.average(x, weights=row + 1)",
        "np.percentile(x, 50)",
        "np.percentile(x, [25, 75], axis=1, keepdims=True)",
        "np.quantile(i, 0.5, method='nearest')",
        "np.quantile(i, 1)",
        "np.cov(x, rowvar=False)",
        "np.cov(x, row)",
        "np.corrcoef(row, row)",
        "np.corrcoef(row, x[:, 0])",
        "np.interp(x, row, [1, 2, 3])",
        "np.interp(x, row, [1, 2])",
        "np.polyfit([1, 2, 3], x.T, 1)",
        "np.polyfit([1, 2, 3], row, 1, cov=True)",
        "np.polyfit([1, 2], row, 1)",
        "np.polyval(row, i)",
        "np.cumulative_sum(i, axis=1, include_initial=True)",
        "np.cumulative_sum(i)",
        "np.diff(x, 2, prepend=0)",
        "np.diff(x, 5)",
        "np.ediff1d(x, to_begin=[1, 2])",
        "np.gradient(i)",
        "np.gradient(x, row, axis=1)",
        "np.gradient(x, row, axis=0)",
        "np.trapezoid(x, row)",
        "np.unwrap(i)",
        "np.partition(x, 2)",
        "np.argpartition(x, -3, axis=0)",
        "x.sort(2); x",
        "np.lexsort((row, row))",
        "np.searchsorted(row, 1.5)",
        "np.digitize(x, [0, 1])",
        "np.unique(x, return_inverse=True)[1]",
        "np.unique_all(x).inverse_indices",
        "np.bincount(i[0], row[:2])",
        "np.histogram(x, 5)",
        "np.histogram(i, [0, 1, 2], density=True)",
        "np.histogram_bin_edges(i, 4)",
        "np.histogram2d(row, row, (2, 5))",
        "np.histogramdd(x, 4)",
    ],
)
def test_numpy_calls(code):
    agrees(code, x=array(2, 3, dtype="float32"), row=array(3), i=array(2, 3, dtype="int32"))


@pytest.mark.parametrize(
    ("code", "revealed"),
    [
        ("x.sum()", "Tensor[float32]"),
        ("x.mean(-1, keepdim=True)", "Tensor[float32, ..., T, 1]"),
        ("x.amax((-1, -2))", "Tensor[float32, ...]"),
        ("x.topk(5).indices", "Tensor[int64, ..., T, 5]"),
        ("x.cumsum(-2)", "Tensor[float32, ..., T, C]"),
        ("y.diff()", "Tensor[float32, B, C - 1]"),
        ("y.sum(axis)", "Tensor[float32, Any]"),
        ("y.sum(unknown, keepdim=True)", "Tensor[float32, Any, Any]"),
        ("y.argmax(1, unknown)", "Tensor[int64, ...]"),
        ("y.sum(1, dtype=unknown)", "Tensor[Any, B]"),
        ("y.topk(unknown).values", "Tensor[float32, B, unknown]"),
        ("y.unique(dim=0)", "Tensor[float32, Any, C]"),
        ("np.cumsum(a)", "Array[float64, B * C]"),
        ("np.cov(a, a)", "Array[float64, 2 * B, 2 * B]"),
        ("np.union1d(a, [1])", "Array[float64, Any]"),
        ("np.bincount([1, 2])", "Array[int64, Any]"),
    ],
)
def test_what_stays_known(code, revealed):
    annotations = {
        "x": 'Tensor[float32, ..., "T", "C"]',
        "y": 'Tensor[float32, "B", "C"]',
        "a": 'Array[float64, "B", "C"]',
    }
    assert statically(code, axis="int", unknown="Any", **annotations) == ([], revealed)


def test_max_with_an_unknown_may_be_a_tensor_or_a_pair():
    errors, revealed = statically("torch.max(x, unknown)", x=tensor(2, 3), unknown="Any")
    assert not errors
    assert "Tensor" not in revealed


@pytest.mark.parametrize(
    ("code", "kind", "text"),
    [
        ("x.sum(2)", "shape-mismatch", "got axis 2, which is out of range for Tensor[int64, B, 3]"),
        ("x.topk(5)", "shape-mismatch", "topk cannot take 5 of 3 elements along an axis"),
        ("x.mean()", "shape-dtype", "mean expects a floating or complex dtype, got Tensor[int64"),
    ],
)
def test_messages(code, kind, text):
    (error,), _ = statically(code, x='Tensor[int64, "B", 3]')
    assert error.code == kind
    assert text in error.message
