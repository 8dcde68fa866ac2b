"""Correct NumPy programs get no error and no wrong shape, with the real run as the judge."""

import pytest
from conformance import agrees, statically
from marks import check

OBJECTS = "a = np.empty(2, object); a[0] = a[1] = np.ones(3); "
MATRIX = "m = np.matrix([[1, 2, 3], [4, 5, 6]]); x = np.ones((4, 2)); "
RECORDS = "a = np.zeros(3, [('p', float, 3), ('m', float)]); "


@pytest.mark.parametrize(
    "code",
    [
        "np.eye(2, dtype='3f4')",
        "np.linspace(0, 1, 4, dtype=(float, 3))",
        "np.array(['ab', 'cd'], dtype='c').shape[1] * np.ones(2)",
        RECORDS + "np.zeros(5, a.dtype['p'])",
        RECORDS + "np.array([((1, 2, 3), 4)], a.byteswap().dtype)['p']",
        RECORDS + "np.insert(a, [0, 2], [((1, 2, 3), 4)] * 2)['p']",
        "np.zeros((), [('a', 'f8')])[['a']]['a']",
        OBJECTS + "np.sum(a)",
        OBJECTS + "(a * 2).mean(axis=0)",
        OBJECTS + "a @ a",
        OBJECTS + "np.concatenate([a, a]).sum()",
        OBJECTS + "np.stack(a)",
        "a = np.full(2, None); a[0] = a[1] = np.ones(3); a.sum()",
        "np.sum(np.frompyfunc(lambda x: np.ones(3), 1, 1)(np.ones(2)))",
        "np.logical_not(np.array([1, 0], np.object_))",
        MATRIX + "x * m",
        MATRIX + "x * np.exp(m + 1) * np.ones((3, 5))",
        MATRIX + "m.reshape(6)",
        "np.ones((4, 2)) * np.ones((2, 3)).view(np.matrix)",
        "np.array([0] * np.prod((2, 3)))",
        "items = [1.0, 2.0]; items += np.ones(2); np.array(items)",
        "np.arange(3).flat[[1.0, 2.0]]",
        "np.full(2, 2**63)",
        "np.zeros(np.uint8(np.int64(258)))",
        "np.concatenate([2, np.ones(3, np.float32)], None)",
        "np.quantile(np.array([False, True]), np.array([False, True]))",
        "a = np.zeros(6); b = np.asarray(a); a.shape = (2, 3); b",
        "a = np.zeros(6); b = np.atleast_1d(a); b.shape = (2, 3); a",
    ],
)
def test_nothing_wrong_is_said(code):
    agrees(code, exact=False)


@pytest.mark.parametrize(
    "change",
    [
        "a.flat = 5",
        "a.real[0] = 5",
        "a.data[0] = 5",
        "a.conj()[0] = 5",
        "np.trim_zeros(a)[0] = 5",
        "np.ix_(a)[0][0] = 5",
        "np.array(a, copy=False)[0] = 5",
        "a.astype(int, copy=False)[0] = 5",
        "np.atleast_1d(1, a)[1][0] = 5",
        "np.einsum('i->i', a)[0] = 5",
        "a.view(np.matrix)[0, 0] = 5",
        "np.ma.array(a)[0] = 5",
        "np.ndarray(2, int, a)[0] = 5",
        "a[0, ...][()] = 5",
        "v = a[:1].squeeze(); v += 1",
        "np.add(a, 1, a)",
        "np.dot(np.ones((2, 2), int), a.copy(), a)",
        "[row.fill(5) for row in a.reshape(2, 1)]",
        "[x.fill(5) for x in np.nditer(a, op_flags=['readwrite'])]",
    ],
)
def test_values_change_through_a_view(change):
    agrees(f"a = np.array([2, 3]); {change}; np.zeros(a)", exact=False)


def test_values_survive_a_copy():
    agrees("a = np.array([2, 3]); a.astype(int)[0] = 5; n = a[0]; n += 1; np.zeros(a)")


@pytest.mark.parametrize(
    "test",
    [
        "np.issubdtype(a.dtype, np.integer)",
        "not np.issubdtype(a.dtype, float)",
        "a.dtype.kind in 'iu'",
        "a.dtype.name == 'int64'",
        "a.dtype == int",
        "a.dtype in ('int32', 'int64')",
        "issubclass(a.dtype.type, np.integer)",
        "isinstance(a[0], np.integer)",
        "np.iscomplexobj(a)",
        "np.isscalar(a)",
        "np.can_cast(a.dtype, int)",
        "np.isdtype(a.dtype, ('bool', 'integral'))",
    ],
)
def test_a_branch_on_a_dtype_is_decided(test):
    agrees(f"a = np.ones(3); a << 1 if {test} else a")


@pytest.mark.parametrize(
    "body",
    [
        "class Other: __array_ufunc__ = None",
        "class Other: __array_priority__ = 100",
        "class Other(np.ndarray): pass",
    ],
)
def test_an_operand_may_take_over_an_operator(body):
    assert statically(f"{body}; np.ones(3) * Other()") == ([], "Any")


@pytest.mark.parametrize(("make", "mark"), [("np.asmatrix", ""), ("np.array", "# E: {}")])
def test_a_parameter_may_be_a_matrix_in_a_file_that_makes_them(make, mark):
    check(f"""
        def load(rows):
            return {make}(rows)
        def drift(points):
            centres = np.reshape(points, (-1, 2)).mean(axis=0).T
            return abs(centres - np.random.rand(2, 1)).sum()  {mark.format("shape-broadcast")}
        def project(points):
            return np.reshape(points, (5, 2)) * np.ones((2, 3))  {mark.format("shape-mismatch")}
        def plain(points, count):
            np.asarray(points).reshape(5, 2) * np.ones((2, 3))  # E: shape-mismatch
            np.zeros((count, 2)) * np.ones((2, 3))  # E: shape-mismatch
    """)
