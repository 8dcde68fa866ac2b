"""Matrix products, linear algebra and Fourier transforms, against torch and NumPy."""

import pytest
from conformance import agrees, array, statically, tensor
from hypothesis import given, settings
from hypothesis import strategies as st
from marks import check

FEW = settings(derandomize=True, database=None, deadline=None, max_examples=150)
SHAPES = st.lists(st.sampled_from([1, 2, 3, 3]), max_size=4)
BATCHES = st.lists(st.sampled_from([1, 2]), max_size=2)
SIZES = st.sampled_from([2, 3, 3, 4])
DTYPES = st.sampled_from(["float32", "float32", "float64", "int64", "complex64"])
LIBRARIES = st.sampled_from([("torch", tensor), ("np", array)])


def names(text):
    return st.sampled_from(text.split())


@FEW
@given(LIBRARIES, SHAPES, SHAPES, DTYPES)
def test_matmul_in_all_ranks(library, left, right, dtype):
    _, make = library
    agrees("a @ b", a=make(*left, dtype="float32"), b=make(*right, dtype=dtype))


@FEW
@given(names("mm bmm mv dot vdot inner outer kron cdist linalg.vecdot"), SHAPES, SHAPES)
def test_torch_products(name, left, right):
    agrees(f"torch.{name}(a, b)", a=tensor(*left), b=tensor(*right))


@FEW
@given(names("dot vdot inner outer kron vecdot matvec vecmat convolve"), SHAPES, SHAPES, DTYPES)
def test_numpy_products(name, left, right, dtype):
    agrees(f"np.{name}(a, b)", a=array(*left, dtype="float32"), b=array(*right, dtype=dtype))


@FEW
@given(LIBRARIES, SHAPES, SHAPES, names("0 1 2 ([0],[-1]) ([1,0],[0,1])"))
def test_tensordot(library, left, right, axes):
    name, make = library
    agrees(f"{name}.tensordot(a, b, {axes})", a=make(*left), b=make(*right))


@FEW
@given(names("addmm addmv addr addbmm baddbmm"), SHAPES, SIZES)
def test_products_that_add(name, added, inner):
    left, right = {
        "addmm": ((2, 3), (inner, 3)),
        "addmv": ((2, 3), (inner,)),
        "addr": ((2,), (inner,)),
    }.get(name, ((3, 2, 3), (3, inner, 3)))
    agrees(f"c.{name}(a, b)", a=tensor(*left), b=tensor(*right), c=tensor(*added))


@FEW
@given(
    LIBRARIES,
    names("inv cholesky det slogdet eigh eigvalsh svd svdvals qr pinv matrix_rank matrix_norm"),
    BATCHES,
    SIZES,
    SIZES,
    DTYPES,
)
def test_functions_of_matrices(library, name, batch, rows, columns, dtype):
    module, make = library
    # Zeros are singular, so ones go on the diagonal.
    code = f"a = a + {module}.eye({rows}, {columns}, dtype=a.dtype); {module}.linalg.{name}(a)"
    agrees(code, a=make(*batch, rows, columns, dtype=dtype))


@FEW
@given(LIBRARIES, BATCHES, SIZES, SHAPES)
def test_solve(library, batch, size, target):
    module, make = library
    code = f"{module}.linalg.solve(a + {module}.eye({size}), b)"
    agrees(code, a=make(*batch, size, size), b=make(*target))


@FEW
@given(LIBRARIES, SHAPES, names("None 1 'fro'"), names("None 0 -1 (0,1) (0,1,2)"), st.booleans())
def test_norm(library, shape, order, axis, keep):
    module, make = library
    agrees(f"{module}.linalg.norm(a, {order}, {axis}, {keep})", a=make(*shape))


@FEW
@given(LIBRARIES, names("fft rfft irfft hfft ihfft"), SHAPES, DTYPES, names("None 5"), SIZES)
def test_transform_of_one_axis(library, name, shape, dtype, count, axis):
    module, make = library
    agrees(f"{module}.fft.{name}(a, {count}, {axis - 3})", a=make(*shape, dtype=dtype))


@FEW
@given(LIBRARIES, names("fft2 rfft2 irfft2 ifftn rfftn irfftn"), SHAPES, names("None (4,5)"))
def test_transform_of_several_axes(library, name, shape, counts):
    module, make = library
    agrees(f"{module}.fft.{name}(a, {counts})", a=make(*shape))


@pytest.mark.parametrize(
    "code",
    [
        "torch.stft(x, 16, return_complex=True)",
        "torch.stft(x, 16, 5, center=False, onesided=False, return_complex=True)",
        "torch.stft(x, 16, window=torch.hann_window(8), return_complex=True)",
        "torch.stft(x, 256, return_complex=True)",
        "torch.istft(torch.stft(x, 16, return_complex=True), 16)",
        "torch.istft(torch.stft(x, 16, return_complex=True), 32)",
        "torch.svd_lowrank(x, 2)",
        "torch.pca_lowrank(x)",
        "torch.linalg.svd(x, full_matrices=False).Vh",
        "torch.linalg.lstsq(x.T, x.T).solution",
        "torch.linalg.multi_dot([x, x.T, x])",
        "torch.cross(x.T, x.T, dim=-1)",
        "torch.cross(x, x, dim=-1)",
        "np.linalg.svd(x.numpy()).Vh",
        "np.linalg.qr(x.numpy()).R",
        "x.numpy().dot([1.0] * 64)",
        "[1, 2, 3] @ x.numpy()",
    ],
)
def test_calls(code):
    agrees(code, x=tensor(3, 64))


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("x @ w", "*Batch, M, N"),
        ("x @ x.transpose(-1, -2)", "*Batch, M, M"),
        ("torch.einsum('...mk,kn->...nm', x, w)", "*Batch, N, M"),
        ("torch.linalg.pinv(x)", "*Batch, K, M"),
        ("torch.linalg.vector_norm(x, dim=-1)", "*Batch, M"),
        ("torch.linalg.matrix_norm(x)", "*Batch"),
        ("torch.fft.rfft2(x).real", "*Batch, M, K // 2 + 1"),
    ],
)
def test_batch_axes_keep_their_name(code, expected):
    found = statically(code, x='Tensor[float32, "*Batch", "M", "K"]', w='Tensor[float32, "K", "N"]')
    assert found == ([], f"Tensor[float32, {expected}]")


def test_a_mismatch_names_both_factors():
    (error,), _ = statically("a @ a", a='Tensor[float32, "M", "K"]')
    assert "Tensor[float32, M, K] by Tensor[float32, M, K]" in error.message
    assert "inner sizes K and M differ" in error.message


def test_a_product_across_libraries_is_not_taken_for_an_array():
    errors, revealed = statically("x @ a", x=tensor(2, 3), a=array(3, 4))
    assert not errors
    assert "Array" not in revealed


def test_a_one_sided_stft_needs_return_complex_whatever_the_dtype():
    (error,) = check("""
        def spectrum(wave):
            return torch.stft(wave, 16, onesided=True).clamp(min=0)  # E: shape-dtype
    """)
    assert "needs return_complex" in error.message
