"""Sizes that may be 1 or 0, tensors that may be 0-d, and masks that may select everything."""

import pytest
from marks import check

UNKNOWN = "from nowhere import hidden\n"


def test_a_name_of_one_may_be_stretched():
    check("""
        def f(x: Tensor[float32, B, 4], y: Tensor[float32, Any, 4], n: int):
            reveal_type(x + y)  # R: Tensor[float32, Any, 4]
            rows = torch.ones(n, 4)
            x + rows
            reveal_type(rows)  # R: Tensor[float32, n, 4]
            reveal_type(x + rows[: len(x)])  # R: Tensor[float32, B, 4]
        def g(x: Tensor[float32, B, 4], y: Tensor[float32, C, 4]):
            x + y  # E: shape-mismatch
    """)


def test_a_broadcast_does_not_fix_a_jaxtyping_name():
    check("""
        from jaxtyping import Float
        def f(x: Float[torch.Tensor, "b 4"]):
            x + torch.ones(3, 4), x.expand(5, 4), x.view(4)
    """)


def test_squeeze_may_drop_a_name():
    check("""
        def f(x: Tensor[float32, B, 4]) -> Tensor[float32, B, 4]:
            y = x.squeeze()
            reveal_type(y)  # R: Tensor[float32, ..., 4]
            if y.dim() == 1:
                return y[None]
            reveal_type(y)  # R: Tensor[float32, B, 4]
            return y
        def g(x: Tensor[float32, B, 4]) -> Tensor[float32, 4]:
            return x.squeeze(0)  # E: shape-return
    """)


@pytest.mark.parametrize(
    "use",
    [
        "x.sum(-1, keepdim=True)",
        "x.topk(1)",
        "x.squeeze(0)",
        "x.transpose(0, -1)",
        "x.flip(0)",
        "x.unfold(0, 1, 1)",
        "x.index_select(0, torch.tensor([0]))",
    ],
)
def test_an_axis_at_either_end_may_be_that_of_a_scalar(use):
    scalar_only = "torch.ones(3).masked_fill(torch.ones(3) > 0, x)"
    check(f"{UNKNOWN}x = torch.as_tensor(hidden).float()\n{use}\n{scalar_only}")


def test_a_layer_may_have_no_features():
    check("""
        from nowhere import hidden
        n = int(hidden)
        layer = nn.Linear(3, n)
        reveal_type(torch.ones(2) if n else torch.ones(3))  # R: Tensor[float32, Any]
        layer(torch.ones(2, 3)).view(2, 0)
    """)


def test_no_features_is_not_how_two_layers_fit():
    check("""
        from nowhere import hidden
        n = int(hidden)
        nn.Linear(n, 2)(nn.Linear(3, 4 * n)(torch.ones(3)))  # E: shape-mismatch
    """)


@pytest.mark.parametrize(
    "body",
    [
        "if m.all(): return x[m]",
        "if not m.any(): return x[~m]",
        "if x.min().item() > 0: return x[x > 0]",
        "y = x[m]; assert torch.equal(m, m | True); return y",
        "return x[torch.ones(len(x), dtype=torch.bool)]",
    ],
)
def test_a_mask_may_be_known_to_select_everything(body):
    parameters = "x: Tensor[float32, B], m: Tensor[bool, B]"
    check(f"def f({parameters}) -> Tensor[float32, B]:\n    {body}\n    return x")
