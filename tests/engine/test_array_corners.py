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
