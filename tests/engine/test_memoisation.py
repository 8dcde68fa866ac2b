"""A call that is answered from an earlier one gives what following it would."""

import pytest
from marks import check

COSTLY = "x" + ".relu()" * 25


@pytest.mark.parametrize(
    "definitions",
    [
        f"def f(x, c=cfg):\n    {COSTLY}\n    return torch.zeros(c['n'])",
        f"def f(x, *, c=cfg):\n    {COSTLY}\n    return torch.zeros(c['n'])",
        f"f = lambda x, c=cfg: {COSTLY}.new_zeros(c['n'])",
        f"def g(x, c=cfg): return x.new_zeros(c['n'])\ndef f(x): return g({COSTLY})",
        f"g = lambda x, c=cfg: x.new_zeros(c['n'])\ndef f(x): return g({COSTLY})",
        f"class A:\n    def f(self, x, c=cfg): return {COSTLY}.new_zeros(c['n'])\nf = A().f",
    ],
)
def test_a_default_may_change_between_calls(definitions):
    check(
        f"x, cfg = torch.zeros(2), {{'n': 3}}\n{definitions}\n"
        "reveal_type(f(x))  # R: Tensor[float32, 3]\n"
        "cfg['n'] = 5\n"
        "reveal_type(f(x))  # R: Tensor[float32, 5]\n"
    )


def test_a_model_that_is_a_default_may_change_between_calls():
    check(f"""
        model = nn.Sequential(nn.Linear(2, 3))
        def f(x, net=model):
            return net({COSTLY})
        f(torch.zeros(2))
        model.append(nn.Linear(3, 5))
        reveal_type(f(torch.zeros(2)))  # R: Tensor[float32, 5]
    """)


@pytest.mark.parametrize("result", ["x.float()", "x.float().contiguous()"])
def test_a_result_may_be_the_argument_itself(result):
    check(f"""
        def f(x):
            {COSTLY}
            return {result}
        a, b = torch.zeros(2, 3), torch.zeros(2, 3)
        f(a)
        f(b).unsqueeze_(0)
        b.size(2)
    """)


@pytest.mark.parametrize("first", ["", "from builtins import max"])
def test_a_later_definition_hides_a_builtin_or_an_import(first):
    check(f"""
        {first}
        def f(x):
            return {COSTLY}.new_zeros(max(3, 2))
        reveal_type(f(torch.zeros(2)))  # R: Tensor[float32, 3]
        def max(a, b):
            return 9
        reveal_type(f(torch.zeros(2)))  # R: Tensor[float32, 9]
    """)
