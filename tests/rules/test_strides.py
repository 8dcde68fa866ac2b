"""Random chains of operators that end in `view`, with the installed torch as the judge."""

import random
import warnings
from math import prod

import pytest
import torch
from conformance import agrees, tensor

from shapecheck._engine.driver.session import Session, Unit

SCOPE = {"torch": torch, "F": torch.nn.functional}
SAME_SHAPE = (
    "x.contiguous()", "x.clone()", "x.detach()", "x.double().float()", "x.to('cpu')", "x * 2",
    "1 - x", "x.exp()", "x + x", "F.relu(x)", "F.gelu(x)", "F.silu(x)", "F.logsigmoid(x)",
    "F.leaky_relu(x)", "F.softplus(x)", "F.hardtanh(x)", "F.elu(x)", "F.mish(x)", "F.rrelu(x)",
    "F.hardswish(x)", "F.softshrink(x)", "torch.sigmoid(x)", "F.dropout(x)", "x.softmax(-1)",
    "x.log_softmax(0)", "x.clamp(0, 1)", "torch.where(x > 0, x, 0.0)", "x.add_(1)", "x.round()",
    "x.clone(memory_format=torch.contiguous_format)", "F.layer_norm(x, x.shape[-1:])",
    "torch.ones(x.shape) + x", "x * torch.ones(x.shape)", "torch.ones(x.shape[-1]) * x",
    "torch.ones(x.shape[-2:]) + x", "x + torch.ones(x.shape[-2:])", "torch.zeros_like(x)",
    "x @ torch.ones(x.shape[-1], x.shape[-1])", "F.linear(x, torch.ones(3, x.shape[-1]))",
    "torch.cat([x, x], -1)", "x.nan_to_num()", "x.float()", "torch.maximum(x, x)", "x.sgn()",
    "x.masked_fill(x > 0, 1)", "x.cumsum(0)", "x.logcumsumexp(-1)", "torch.stack([x, x], 1)",
    "F.softmax(x, 0)", "F.softmin(x, -1)", "torch.hstack([x, x])", "torch.column_stack([x, x])",
    "torch.ones(2, x.shape[-2]) @ x", "x @ x.mT", "x.mT", "x @ torch.ones(x.shape[-1])",
)  # fmt: skip


def regrouping(rng, shape):
    """Another shape with as many elements, by merging and splitting a few axes."""
    sizes = list(shape)
    for _ in range(rng.randint(1, 2)):
        axis = rng.randrange(len(sizes))
        if axis and rng.random() < 0.7:
            sizes[axis - 1 : axis + 1] = [prod(sizes[axis - 1 : axis + 1])]
        else:
            factor = rng.choice([n for n in range(1, sizes[axis] + 1) if sizes[axis] % n == 0])
            sizes[axis : axis + 1] = factor, sizes[axis] // factor
    return tuple(sizes)


def step(rng, shape):
    rank = len(shape)
    axis, other = rng.randrange(rank), rng.randrange(rank)
    index = rng.choices([":", ":", ":", "1:", ":2", "::2", "::3", "0", "None", ":1"], k=rank)
    views = (
        f"x.transpose({axis}, {other})",
        f"x.permute({rng.sample(range(rank), rank)})",
        f"x.movedim({axis}, {other})",
        f"x[{', '.join(index)}]",
        f"x[..., {index[0]}]",
        f"x.unsqueeze({axis})",
        f"x.squeeze({axis})",
        f"x.expand({[3 if size == 1 else -1 for size in shape]})",
        f"x.expand(2, *{shape})",
        f"x.reshape({regrouping(rng, shape)})",
        f"x.flatten({min(axis, other)}, {max(axis, other)})",
        f"x.chunk(2, {axis})[0]",
        f"x.unbind({axis})[0]",
        f"x.narrow({axis}, 0, {rng.randint(1, shape[axis])})",
        f"x.select({axis}, 0)",
        f"x + torch.ones({shape[::-1]}).permute({list(range(rank))[::-1]})",
        f"F.conv{rank - 2}d(x, torch.ones(2, {shape[min(1, rank - 1)]}, *[1] * {rank - 2}))",
        f"F.max_pool{rank - 2}d(x, 1)",
        "F.batch_norm(x, None, None, training=True)",
    )
    return rng.choice(views if rng.random() < 0.7 else SAME_SHAPE)


def chain(rng):
    """The steps, and whether torch refuses the last."""
    steps = [f"torch.ones({rng.choices([1, 2, 3, 4, 6], k=rng.randint(2, 4))})"]
    x = eval(steps[0], SCOPE)
    for _ in range(rng.randint(1, 6)):
        text = step(rng, tuple(x.shape))
        try:
            result = eval(text, {**SCOPE, "x": x})
        except (RuntimeError, IndexError, ValueError, AttributeError, SyntaxError):
            continue
        if result.numel() and 0 < result.ndim < 7:
            x = result
            steps.append(text)
    target = regrouping(rng, x.shape) if rng.random() < 0.6 else (-1,)
    try:
        x.view(target)
    except RuntimeError:
        return [*steps, f"x.view({target})"], True
    return [*steps, f"x.view({target})"], False


@pytest.mark.parametrize("seed", range(3))
def test_view_is_refused_only_where_torch_refuses_it(seed):
    rng, session = random.Random(seed), Session([])
    refused = caught = 0
    for _ in range(400):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            steps, fails = chain(rng)
        source = "import torch, torch.nn.functional as F\n" + "".join(f"x = {s}\n" for s in steps)
        findings = session.check(Unit("case.py", "case", text=source)).findings
        errors = [f.span.line for f in findings if f.code in ("shape-mismatch", "shape-internal")]
        assert errors in ([], [len(steps) + 1] * fails), source
        refused, caught = refused + fails, caught + len(errors)
    assert caught > 0.7 * refused > 20, (caught, refused)


@pytest.mark.parametrize(
    "call",
    [
        "x.index_select(1, torch.tensor([0, 1]))",
        "x.sort().values",
        "2 ** x",
        "torch.float_power(2, x)",
        "torch.ldexp(x[0], x)",
        "(x + 1).mvlgamma(1)",
        "torch.view_copy(x, x.shape)",
        "x.to_sparse().to_dense()",
        "torch.vmap(torch.sin, 1, 1)(x)",
        "torch.vmap(lambda row: row.T.view(-1))(x[None])",
        "torch.func.grad(lambda t: (t * t).sum())(x)",
    ],
)
def test_a_result_that_lies_otherwise_than_its_kin(call):
    for before in ("", "x = x.T; "):
        for after in (".view(-1)", ".T.view(-1)"):
            agrees(f"{before}({call}){after}", exact=False, x=tensor(4, 6))


def test_selected_rows_are_contiguous():
    agrees("x.index_select(1, torch.tensor([0, 1])).T.view(-1)", x=tensor(4, 6))
