"""What is said of an assert that cannot hold, and of the code after it."""

import pytest
from marks import check

DRAW = """
    import absent
    from jaxtyping import Float

    def draw(source) -> Float[torch.Tensor, "3 2"]:
        return source.sample()
"""


@pytest.mark.parametrize(
    ("setting", "test"),
    [
        ("x = draw(absent.source).exp()", "assert x.shape == (2, 3)"),
        ("x = draw(absent.source), 1", "assert x[0].ndim == 3"),
        ("self.x = draw(absent.source)", "assert self.x.shape == (2, 3)"),
        ("x = draw(absent.source)", "if x.ndim != 3: raise ValueError"),
    ],
)
def test_it_names_the_result_annotation_that_it_contradicts(setting, test):
    (error,) = check(f"""{DRAW}
    class Data:
        def __init__(self):
            {setting}
            {test}  # E: shape-mismatch
    """)
    assert error.notes[-1].startswith('this takes the result annotation of "draw" on trust')


@pytest.mark.parametrize(
    "test", ["x.shape == (absent.a, 2, 3)", "list(x.shape) == [absent.a, 2, 3]"]
)
def test_a_size_from_a_module_that_is_not_followed_is_shown_as_any(test):
    (error,) = check(f"""
    import absent
    x = torch.zeros(2, 3)
    assert {test}  # E: shape-mismatch
    """)
    assert error.message.endswith("(it compares (2, 3) with (Any, 2, 3))")


def test_a_list_that_no_pass_lives_to_fill_is_not_blamed():
    check("""
    def looped(counts: list[int]):
        x, found = torch.zeros(2, 3), []
        for count in counts:
            assert x.ndim == 3  # E: shape-mismatch
            found.append(x)
        torch.stack(found)
        x @ x  # E: shape-mismatch

    def refuse(x):
        assert x.ndim == 3
        return x

    def gathered(counts: list[int], flag: bool):
        x = torch.zeros(2, 3)
        if flag:
            torch.stack([refuse(x) for count in counts])
        torch.stack([x for count in counts if False])  # E: shape-mismatch
    """)
