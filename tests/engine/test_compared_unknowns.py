"""An unknown that is compared with an int may still be an array."""

import pytest
from marks import check


@pytest.mark.parametrize("test", ["a % 2 == 0", "a - b != 0", "(a + b) * 2 in (0, 1)"])
def test_so_may_the_operands_that_it_was_worked_out_from(test):
    check(f"""
    def f(a, b):
        mask = {test}
        return np.sum(a, axis=1)
    """)
