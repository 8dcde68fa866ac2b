"""NumPy's less usual operands, options and tests of dtypes, with the real run as the judge."""

import pytest
from real_runs import agrees


def test_a_view_of_a_dict_is_not_a_list():
    agrees("""
        d = {"a": 1, "b": 2}
        reveal_type(np.array(d.values()))  # R: Array[Any, ...]
        reveal_type(np.array(list(d.values())))
        np.array(d.keys()).reshape(1)
    """)


def test_a_sparse_operand_does_not_broadcast():
    pytest.importorskip("scipy")
    agrees("""
        import scipy.sparse as sp
        from scipy.sparse import csr_matrix
        a = csr_matrix(np.ones((3, 5)))
        (np.ones((2, 3)) * a) @ np.ones(5)
        (np.ones((2, 3)) * (sp.eye(3) * a).tocsc()) @ np.ones(5)
        (np.ones((2, 3)) * a.todense()) @ np.ones(5)
        reveal_type(np.zeros((a.shape[0], 4)))  # R: Array[float64, Any, 4]
        reveal_type(np.ones((3, 5)) * a.toarray())  # R: Array[Any, ..., 3, 5]
        reveal_type(torch.FloatTensor(a.todense()))  # R: Tensor[float32, ...]
        if isinstance(a, csr_matrix):
            reveal_type(np.ones(2))
    """)


def test_a_part_of_an_unknown_array_may_hold_arrays():
    agrees("""
        a = np.asarray(eval("np.empty(2, object)"))
        a[0] = a[1] = np.ones(3)
        a[:2].sum()[2]
    """)


def test_options_that_change_the_result_or_the_input():
    agrees("""
        a = np.ones(2, np.int64)
        reveal_type(np.add(a, a, signature="dd->d"))  # R: Any
        reveal_type(np.sqrt(a, signature="f->f", casting="unsafe"))  # R: Any
        sizes = np.array([3, 1, 2])
        np.median(sizes)
        reveal_type(np.ones(sizes[0]))
        np.median(sizes, overwrite_input=True)
        np.ones(sizes[2]) @ np.ones(3)
    """)


@pytest.mark.parametrize(
    "test",
    [
        "x.dtype.char == 'f'",
        "x.dtype.char in 'fF'",
        "x.dtype.char in np.typecodes['AllInteger']",
        "n.dtype.char in 'fd'",
        "n.dtype.char not in ('l', 'q')",
        "x.dtype.itemsize == 4",
        "x.dtype != 'float64'",
        "str(x.dtype) == 'float32'",
        "str(x.dtype) != 'float64'",
        "'int' in str(x.dtype)",
        "not str(x.dtype).startswith('float')",
        "str(t.dtype) != 'torch.float32'",
        "'torch' not in str(t.dtype)",
    ],
)
def test_a_branch_that_the_dtype_rules_out(test):
    agrees(f"""
        x, n, t = np.ones(2), np.arange(2), torch.ones(2)
        if {test}:
            x + np.ones(3)
    """)


def test_a_branch_that_the_dtype_takes():
    agrees("""
        x = np.ones(2)
        if x.dtype.char == "d" and "float" in str(x.dtype):
            x + np.ones(3)  # E: shape-mismatch
    """)


@pytest.mark.parametrize(
    ("pieces", "kind"),
    [
        ("torch.ones(n).split(2)", "tuple"),
        ("torch.ones(n).chunk(3)", "tuple"),
        ("torch.ones(n).tensor_split(n)", "tuple"),
        ("torch.ones(n, 2).unbind()", "tuple"),
        ("torch.ones(100).unbind()", "tuple"),
        ("torch.ones([1] * n).nonzero(as_tuple=True)", "tuple"),
        ("np.unstack(np.ones((n, 2)))", "tuple"),
        ("np.array_split(np.ones(9), n)", "list"),
    ],
)
def test_any_number_of_pieces_comes_in_the_librarys_container(pieces, kind):
    agrees(f"""
        n = int(eval("6"))
        pieces = {pieces}
        reveal_type(np.ones(2 if isinstance(pieces, {kind}) else 3))
        reveal_type(np.ones(len(pieces + {kind}([0])) - len(pieces)))
    """)


def test_unpacking_pieces_is_reported_only_if_no_size_fits():
    agrees("""
        from shapecheck import Dim, Tensor
        N, D = Dim("N"), Dim("D")
        def parts(points: Tensor[torch.float32, N, D]):
            x, y, z = points.unbind(-1)
            first, second = points.split(2, -1)
        parts(torch.ones(5, 3))
        a, b, c = torch.ones(int(eval("6"))).chunk(2)  # E: shape-mismatch
    """)


def test_options_that_are_arrays_broadcast():
    agrees("""
        a = np.ones((4, 4))
        reveal_type(np.isclose(1.0, np.ones(3), atol=np.ones((2, 1))))
        reveal_type(np.isclose(1.0, 1.0, rtol=[1.0, 2.0]))
        reveal_type(np.linalg.matrix_rank(a, rtol=[1.0, 2.0]))
        reveal_type(np.nanvar(a, ddof=np.ones(3)))
        reveal_type(a.std(ddof=np.ones((1, 1))))
        reveal_type(np.var(a, correction=np.ones(1)))
        reveal_type(np.fft.fftfreq(4, np.ones((3, 1))))
        reveal_type(np.fft.rfftfreq(4, 1j))
    """)


def test_numbers_and_tensors_without_axes_count_for_less():
    agrees("""
        reveal_type(np.real(2.0) * np.ones(2, np.float32))
        reveal_type(np.imag(2j) * np.ones(2, np.float16))
        double = torch.tensor(1.0, dtype=torch.float64)
        reveal_type(torch.block_diag(torch.ones(2, 2), double))
        reveal_type(torch.block_diag(torch.ones(2, 2).long(), double))
    """)


def test_polynomials_of_more_than_one_axis_broadcast():
    agrees("""
        reveal_type(np.polyadd(np.ones(2), np.ones(3)))
        reveal_type(np.polyadd(np.ones(3), np.ones((3, 3))))  # R: Any
        reveal_type(np.polysub(np.ones((3, 1)), np.ones((3, 4))))  # R: Any
    """)


def test_hsplit_converts_a_tensor_of_any_integer_dtype():
    agrees("""
        left, right = torch.ones(4, 4).hsplit(torch.tensor(2, dtype=torch.int32))
        left, right = torch.ones(4, 4).vsplit(torch.tensor([[2]]))
    """)


@pytest.mark.parametrize(
    "same", ["np.diff(sizes, 0)", 'np.diff(sizes, eval("0"))', "np.nan_to_num(sizes, copy=False)"]
)
def test_a_write_reaches_an_input_that_was_handed_back(same):
    agrees(f"""
        sizes = np.array([3, 1, 2])
        {same}[0] = 4
        np.ones(sizes[0]) @ np.ones(4)
    """)
