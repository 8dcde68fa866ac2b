"""A contract holds on every path, and for every size and dtype that it admits."""

import pytest
from marks import check

X = "x: Tensor[float32, B, 4]"
SAME = "Tensor[float32, B, 4]"


def function(parameters, body, result=SAME):
    lines = "".join(f"    {line}\n" for line in body.split("; "))
    return f"from typing import Literal\ndef f({parameters}) -> {result}:\n{lines}"


@pytest.mark.parametrize(
    ("parameters", "body"),
    [
        ("pool: bool", "if pool: x = x.mean(0); return x.relu() * 2"),
        ("pool", "if not pool: x = x[:, :2]; return x"),
        ("pool: bool", "return x.T if pool else x"),
        ("pool: bool", "x = x.mean(0); if pool: x = x.expand(len(w), 4); return x"),
        ("mask: Tensor[bool, B] | None = None", "if mask is not None: x = x[mask]; return x"),
        ("mask=None", "if mask is None: x = x[None]; return x"),
        ("mode: str", "if mode == 'a': pass; elif mode == 'b': x = x.sum(1); return x"),
        ("mode: str", "match mode:;     case 'a': pass;     case _: x = x.sum(1); return x"),
        ("a: bool, b: bool", "if a:;     if b: x = x[0]; return x"),
        ("a: bool, b: bool", "if a: return x; if b: x = x[0]; return x"),
        ("a: bool", "if a: x = x.T; if a: x = x.flatten(); return x"),
        ("n: int", "if n > 2: x = x.repeat(1, 2); return x"),
        ("", "if x.sum() > 0: x = x[0]; return x"),
        ("", "if len(x) > 8: x = x[:8]; return x"),
        ("n: int", "for _ in range(n): x = x[None]; return x"),
        ("n: int, a: bool", "for _ in range(n):;     if a: x = x[:, 1:]; return x"),
        ("n: int", "while n > 0:;     x = x[:, 1:];     n -= 1; return x"),
        (f"ys: list[{SAME}]", "for y in ys: x = torch.cat([x, y], 1); return x"),
        ("a: bool", "def g(y):;     return y[0] if a else y; return g(x)"),
        ("", "return x.squeeze()"),
        ("", "return x[None].squeeze(0).squeeze(0)"),
        ("", "return x[x[:, 0] > 0]"),
        ("", "try: return x.T # E: shape-return; except Exception: return x"),
    ],
)
def test_one_case_breaks_the_result(parameters, body):
    marked = body if "# E" in body else f"{body}  # E: shape-return"
    check(function(f"{X}, w: Tensor[float32, B], {parameters}", marked))


@pytest.mark.parametrize(
    ("parameters", "body"),
    [
        ("a: bool", "if a: x = x.T; x = x.relu(); if a: x = x.T; return x"),
        ("a: bool", "b = not a; if a: x = x[None]; if not b: x = x[0]; return x"),
        ("a: bool", "if a: x = x[None]; if x.dim() == 3: x = x[0]; return x"),
        ("a: bool", "if a: x = x[None]; if hidden(a): return x[0]; return x"),
        ("", "if hidden(x): x = x[None]; if hidden(x): x = x[0]; return x"),
        ("", "if x.sum() > 0: x = x[None]; if x.sum() > 0: x = x[0]; return x"),
        ("a: bool", "if a: x = x[0]; assert x.dim() == 2; return x"),
        ("a: bool", "if a: x = x[0]; if a: raise ValueError; return x"),
        (
            "m: Literal['a', 'b']",
            "x = x[None]; if m == 'a': x = x[0]; elif m == 'b': x = x[-1]; return x",
        ),
        ("m: Literal['a', 'b']", "return x if m == 'a' else -x if m == 'b' else x[0]"),
        ("a: Literal[False]", "return x[0] if a else x"),
        ("k: int", "x = x[None]; if k == 1: x = x[0]; if k == 2: x = x[-1]; return x"),
        ("n: int", "for _ in range(n): x = x[None]; for _ in range(n): x = x[0]; return x"),
        ("n: int", "for _ in range(2 * n): x = x.T; return x"),
        ("n: int", "y = x[0]; for _ in range(n): y = x; return y"),
        ("n: int", "y = x; for i in range(n):;     y = x[0];     if i == n - 1: y = x; return y"),
        ("", "return x[:, :, None].squeeze(-1)"),
        ("", "return x.squeeze().reshape(-1, 4)"),
        ("", "assert len(x) > 1; return x.squeeze()"),
        ("", "hidden(x); return x.squeeze()"),
        ("", "y = x.squeeze(); if y.dim() == 1: y = y[None]; return y"),
        ("", "keep = x[:, 0] > 0; return torch.cat([x[keep], x[~keep]])"),
        ("", "y = x[x[:, 0] > 0]; assert len(y) == len(x); return y"),
    ],
)
def test_no_case_breaks_the_result(parameters, body):
    check("from nowhere import hidden\n" + function(f"{X}, {parameters}", body))


def test_the_note_names_the_case():
    (error,) = check(function(f"{X}, a: bool", "if a: x = x[0]; return x  # E: shape-return"))
    assert error.notes[0] == "this is when the test at line 8 is true"


def test_a_union_admits_each_path():
    check(function(f"{X}, a: bool", "if a: x = x[0]; return x", f"{SAME} | Tensor[float32, 4]"))
    body = "if a: x = x[0, 1:]; return x  # E: shape-return"
    check(function(f"{X}, a: bool", body, f"{SAME} | Tensor[float32, 4]"))


def test_arguments_and_variables_hold_on_every_path():
    check("""
        def g(x: Tensor[float32, B, 4]) -> None: ...
        def f(x: Tensor[float32, B, 4], a: bool) -> None:
            g(x[0] if a else x)  # E: shape-arg
        def h(x: Tensor[float32, B, 4], a: bool) -> None:
            y: Tensor[float32, B, 4] = x[0] if a else x  # E: shape-assign
        def k(x: Tensor[float32, B, 4], a: bool) -> Tensor[float32, B, 4]:
            return x.double() if a else x  # E: shape-dtype
    """)


def test_flags_of_a_constructor():
    check("""
        class Right(nn.Module):
            def __init__(self, before: int, after: int, first: bool, deep: bool) -> None:
                super().__init__()
                self.before, self.after, self.first = before, after, first
                self.project = nn.Linear(before, after) if before != after else None
                self.stack = nn.ModuleList([nn.Linear(after, after) for _ in range(3 * deep)])
            def forward(
                self, x: Tensor[float32, B, N, "{self.before}"]
            ) -> Tensor[float32, B, N, "{self.after}"]:
                if not self.first:
                    x = x.transpose(0, 1)
                if self.project is not None:
                    x = self.project(x)
                for layer in self.stack:
                    x = layer(x)
                return x if self.first else x.transpose(0, 1)

        class Either(nn.Module):
            def __init__(self, first: bool, last: bool) -> None:
                super().__init__()
                self.first, self.last = first, last
            def forward(self, x: Tensor[float32, B, N]) -> Tensor[float32, B]:
                if self.first:
                    x = x[:, 0]
                elif self.last:
                    x = x[:, -1]
                return x

        class Wrong(nn.Module):
            def forward(self, x: Tensor[float32, B, N]) -> Tensor[float32, B, N]:
                if self.training:
                    x = x.T
                return x  # E: shape-return
    """)


def test_families_of_dtypes():
    check("""
        from typing import TypeVar
        from shapecheck import Floating, Integer
        D = TypeVar("D", bound=Floating)
        def a(x: Tensor[Floating, B]) -> Tensor[float32, B]:
            return x * 2  # E: shape-dtype
        def b(x: Tensor[Floating, B]) -> Tensor[float32, B]:
            return x.float()
        def c(x: Tensor[Integer, B]) -> Tensor[int64, B]:
            return x + 1  # E: shape-dtype
        def d(x: Tensor[Floating, B]) -> Tensor[float32, B]:
            assert x.dtype == torch.float32
            return x
        def e(x: Tensor[D, B]) -> Tensor[D, B]:
            return x + torch.ones(len(x))  # E: shape-dtype
        def f(x: Tensor[D, B]) -> Tensor[D, B]:
            return x + torch.ones_like(x)
        def g(x: Tensor[Any, B]) -> Tensor[float32, B]:
            return x
        def h(x: Tensor[Floating, B]) -> Tensor[float32, B]:
            return x if x.dtype == torch.float32 else x.float()
    """)


def test_a_named_run_is_as_strong_as_named_axes():
    check("""
        def a(x: Tensor[float32, "*S", 4]) -> Tensor[float32, "*S", 4]:
            return x.transpose(0, 1)  # E: shape-return
        def b(x: Tensor[float32, "*S", 4]) -> Tensor[float32, "*S", 4]:
            return x.reshape(-1, 4).relu().reshape(x.shape)
        def c(x: Tensor[float32, "*S", 4], y: Tensor[float32, "*T", 4]) -> None:
            x + y  # E: shape-mismatch
        def d(x: Tensor[float32, "*S", 4]) -> Tensor[float32, "*S", 4]:
            return x.mean(0, keepdim=True)  # E: shape-return
        def e(x: Tensor[float32, "*S", 4]) -> None:
            rows, columns = x.shape  # E: shape-mismatch
        def f(x: Tensor[float32, "*S", 4]) -> Tensor[float32, "*S", 4]:
            assert x.ndim == 2
            return x.reshape(-1, 4)
        def g(x: Tensor[float32, "*S", 4], w: Tensor[float32, "*S"]) -> None:
            x * w  # E: shape-mismatch
        def h(x: Tensor[float32, ..., 4]) -> Tensor[float32, ..., 4]:
            return x.reshape(-1, 4)
        def i(x: Tensor[float32, "*S", 4]) -> Tensor[float32, "*S"]:
            *lead, _ = x.shape
            return x.flatten(0, -2).sum(-1).view(*lead)
        def j(x: Tensor[float32, "*S", 1]) -> Tensor[float32, "*S"]:
            return x.squeeze()  # E: shape-return
        def k(x: Tensor[float32, "*S", 1]) -> Tensor[float32, "*S"]:
            return x.squeeze(-1)
    """)


def test_a_selection_is_not_the_whole():
    check("""
        def pair(x: Tensor[float32, N], y: Tensor[float32, N]) -> None: ...
        def a(x: Tensor[float32, N]) -> None:
            pair(x[x > 0], x)  # E: shape-arg
        def b(x: Tensor[float32, N]) -> Tensor[float32, N]:
            return x.unique()  # E: shape-return
        def c(x: Tensor[float32, N]) -> Tensor[int64, N, 1]:
            return x.nonzero()  # E: shape-return
        def d(x: Tensor[float32, N]) -> Tensor[float32, B]:
            return x[x > 0]
        def e(x: Tensor[float32, B, C], one_hot: Tensor[bool, B, C]) -> Tensor[float32, B]:
            return x[one_hot]
    """)


def test_a_helper_does_not_choose_the_length_of_what_is_not_annotated():
    check("""
        def grid(shape):
            return torch.zeros(4, 2) if len(shape) == 2 else torch.zeros(4, 4, 3)
        def plane(config) -> Tensor[float32, 4, 2]:
            return grid(config.shape)
    """)
