"""SymPy and CVXPY, for whose expressions `*` is a matrix product."""

import pytest
from marks import check


@pytest.mark.parametrize(
    ("imports", "x", "u"),
    [
        ("import cvxpy as cp", "cp.Variable((4, 3))[:, 0]", "cp.Variable((2, 3))[:, 0]"),
        ("from cvxpy import *", "Variable(4)", "Variable(2)"),
        ("import sympy", "sympy.Matrix([1, 2, 3, 4])", "sympy.Matrix([1, 2])"),
        ("from numpy import *; from sympy import *", "ones(4, 1)", "ones(2, 1)"),
    ],
)
def test_an_array_times_an_expression_is_not_broadcast(imports, x, u):
    check(f"""
        {imports}
        np.ones((4, 4)) * {x} + np.ones((4, 2)) * {u}
        reveal_type(np.ones(2))  # R: Array[float64, 2]
    """)
