"""What stands in for an argument in an unfinished exercise does not make the checker fail."""

import pytest
from marks import check


@pytest.mark.parametrize("blank", ["...", "None", "0"])
def test_a_placeholder_for_a_sequence(blank):
    check(f"""
    def a(): torch.cat({blank})
    def b(): np.stack({blank})
    def c(): np.select({blank}, {blank})
    def d(): np.choose([0], {blank})
    def e(): np.ravel_multi_index({blank}, (2, 2))
    def f(): torch.empty_permuted((2, 2), {blank})
    def g(): np.cov({blank})
    def h(): np.linalg.multi_dot({blank})
    def i(): torch.atleast_2d({blank})
    def j(): torch.meshgrid({blank})
    """)
