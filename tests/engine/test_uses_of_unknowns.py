"""What the use of an unknown value does not show about it."""

import pytest
from marks import check


@pytest.mark.parametrize("test", ["a % 2 == 0", "a - b != 0", "(a + b) * 2 in (0, 1)"])
def test_comparing_a_result_with_an_int_makes_no_int_of_its_operands(test):
    check(f"""
    def f(a, b):
        mask = {test}
        return np.sum(a, axis=1)
    """)


def test_its_items_at_the_passes_of_a_loop_may_differ():
    check("""
    def grid(shape) -> Tensor[float32, 3, 4]:
        y, x = [torch.fft.fftfreq(shape[i]) for i in range(len(shape))]
        return torch.outer(y, x)
    """)
