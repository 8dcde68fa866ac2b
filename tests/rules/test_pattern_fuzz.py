"""Random and damaged einsum and einops patterns, judged by the rules and by the real libraries."""

# Each lambda is called before its loop goes on.
# ruff: noqa: B023

import random
import warnings

import einops
import numpy as np
import pytest
import torch

from shapecheck._algebra.dtypes import BY_NAME
from shapecheck._algebra.facts import Facts
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import Undecided
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules import einops as rules
from shapecheck._rules.einsum import einsum
from shapecheck._rules.libraries import ARRAY_LIBRARIES, TORCH
from shapecheck._rules.op import Op, ShapeError

LIBRARIES = {"torch": torch, "numpy": np}
DTYPES = ["float32"] * 5 + ["float64", "int32", "bool"]
NOISE = [*"()., ->_*102ab\té", "...", "->", " a ", " 1 ", "()"]


def damaged(rng, text):
    while rng.random() < 0.25:
        at = rng.randint(0, len(text))
        text = text[:at] + rng.choice(["", *NOISE]) + text[at + rng.randint(0, 1) :]
    return text


def spoiled(rng, shape):
    shape = list(shape)
    if rng.random() < 0.15:
        at = rng.randint(0, len(shape))
        shape[at : at + rng.randint(0, 1)] = rng.choice([[], [1], [rng.randint(2, 5)]])
    return tuple(shape)


def operands(library, shapes, dtypes):
    module = LIBRARIES[library]
    pairs = list(zip(shapes, dtypes, strict=True))
    real = [module.ones(shape, dtype=getattr(module, dtype)) for shape, dtype in pairs]
    return real, [
        TensorValue(shape, BY_NAME[dtype], ARRAY_LIBRARIES[library]) for shape, dtype in pairs
    ]


def described(value):
    if isinstance(value, TensorValue):
        return getattr(value.dtype, "name", ""), value.dims
    if isinstance(value, (torch.Tensor, np.ndarray, np.generic)):
        return str(value.dtype).removeprefix("torch."), tuple(value.shape)
    if isinstance(value, (tuple, list)):
        return [described(item) for item in value]
    return value


class Tally:
    """Compares calls, and counts the outcomes so that a test can tell that it tried both."""

    def __init__(self):
        self.accepted = self.rejected = self.missed = 0

    def compare(self, context, library, function, rule):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                real = described(function())
            except Exception:
                real = None
        try:
            found = described(rule(Op(Facts(), ARRAY_LIBRARIES[library])))
        except ShapeError as error:
            assert real is None, f"{context} really gives {real}, but: {error.text}"
            self.rejected += 1
        except Undecided:
            self.missed += 1
        else:
            assert real is None or found == real, context
            self.accepted += real is not None
            self.missed += real is None

    def check(self, missed=0.01):
        assert min(self.accepted, self.rejected) > 200
        assert self.missed <= missed * self.rejected


def labelled_operands(rng, sizes):
    batch = [rng.randint(1, 3) for _ in range(rng.randint(0, 2))]
    terms, shapes = [], []
    for _ in range(rng.randint(1, 3)):
        term = rng.choices(list(sizes), k=rng.randint(0, 3))
        if rng.random() < 0.3:
            term.insert(rng.randint(0, len(term)), "...")
        parts = [batch[rng.randint(0, 1) :] if label == "..." else [sizes[label]] for label in term]
        terms.append(term)
        shapes.append(spoiled(rng, [size for part in parts for size in part]))
    labels = sorted({label for term in terms for label in term})
    dtypes = [rng.choice(DTYPES)] * len(terms)
    dtypes[0] = rng.choice([dtypes[0]] * 5 + ["float64"])
    return terms, rng.sample(labels, rng.randint(0, len(labels))), shapes, dtypes


@pytest.mark.parametrize("library", LIBRARIES)
def test_einsum(library):
    rng, tally = random.Random(library), Tally()
    for _ in range(4000):
        sizes = {label: rng.randint(1, 4) for label in "ijkB"}
        terms, output, shapes, dtypes = labelled_operands(rng, sizes)
        text = rng.choice([",", ", "]).join(map("".join, terms))
        text = damaged(rng, text + rng.choice(["", *["->" + "".join(output)] * 3]))
        real, known = operands(library, shapes, dtypes)
        tally.compare(
            (text, shapes, dtypes),
            library,
            lambda: LIBRARIES[library].einsum(text, *real),
            lambda op: einsum(op, (text, *known)),
        )
    tally.check(missed=0.1)


@pytest.mark.parametrize("library", LIBRARIES)
def test_einops_einsum(library):
    rng, tally = random.Random(library), Tally()
    for _ in range(2000):
        sizes = {label: rng.randint(1, 4) for label in ("a", "row", "d_in", "_")}
        terms, output, shapes, dtypes = labelled_operands(rng, sizes)
        text = damaged(rng, f"{', '.join(map(' '.join, terms))} -> {' '.join(output)}")
        real, known = operands(library, shapes, dtypes)
        tally.compare(
            (text, shapes, dtypes),
            "torch",
            lambda: einops.einsum(*real, text),
            lambda op: rules.einsum(op, (*known, text)),
        )
    tally.check(missed=0.1)


def grouped(rng, names):
    groups = []
    for name in names:
        if groups and rng.random() < 0.3:
            groups[-1].append(name)
        else:
            groups += [[]] * (rng.random() < 0.1) + [[name]]
    return groups


def written(rng, groups):
    spellings = [f"({' '.join(group)})" for group in groups]
    bare = [" ".join(group) or "1" for group in groups]
    keep = [len(group) > 1 or rng.random() < 0.1 for group in groups]
    return " ".join(map(lambda k, a, b: a if k else b, keep, spellings, bare))


def random_transform(rng, kind):
    """A pattern, the sizes given with it, and a shape that mostly fits."""
    sizes = {name: rng.randint(1, 3) for name in ("a", "b", "c", "h1", "new")} | {"2": 2}
    names = rng.sample(["a", "b", "c", "h1"], rng.randint(0, 4))
    left = grouped(rng, names + ["2"] * (kind == "reduce" and rng.random() < 0.3))
    shape = [int(np.prod([sizes[name] for name in group])) for group in left]
    lengths = {name: sizes[name] for group in left for name in group[1:] if name != "2"}
    lengths |= {name: sizes[name] for name in names if rng.random() < 0.1}
    if rng.random() < 0.4:
        at = rng.randint(0, len(left))
        left.insert(at, ["..."])
        shape[at:at] = [rng.randint(1, 3) for _ in range(rng.randint(0, 2))]
        names.append("...")
    if kind == "repeat":
        added = rng.sample(["new", "2"], rng.randint(0, 2))
        names += added
        lengths |= {"new": sizes["new"]} if "new" in added else {}
    kept = rng.sample(names, rng.randint(0, len(names)) if kind == "reduce" else len(names))
    pattern = f"{written(rng, left)} -> {written(rng, grouped(rng, kept))}"
    return damaged(rng, pattern), lengths, spoiled(rng, shape)


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize("kind", ["rearrange", "reduce", "repeat"])
def test_transforms(library, kind):
    rng, tally = random.Random(library + kind), Tally()
    for _ in range(2000):
        pattern, lengths, shape = random_transform(rng, kind)
        (real,), (known,) = operands(library, [shape], [rng.choice(DTYPES)])
        how = [rng.choice(["sum", "mean", "max", "prod", "any"])] * (kind == "reduce")
        tally.compare(
            (pattern, lengths, shape, how, real.dtype),
            "torch",
            lambda: getattr(einops, kind)(real, pattern, *how, **lengths),
            lambda op: rules.transform(op, known, pattern, lengths, kind, *how),
        )
    tally.check()


def test_transforms_of_a_run_agree_with_those_of_its_axes():
    rng, compared = random.Random(0), 0
    for _ in range(3000):
        pattern, lengths, shape = random_transform(rng, "rearrange")
        try:
            real = einops.rearrange(np.ones(shape), pattern, **lengths).shape
        except Exception:
            continue
        start = rng.randint(0, len(shape))
        dims = (*shape[:start], Run(), *shape[rng.randint(start, len(shape)) :])
        tensor = TensorValue(dims, BY_NAME["float64"], TORCH)
        result = rules.transform(Op(Facts()), tensor, pattern, lengths, "rearrange")
        for order in (1, -1):
            for dim, size in zip(result.dims[::order], real[::order], strict=False):
                if isinstance(dim, Run):
                    break
                assert not isinstance(dim, int) or dim == size, (pattern, dims, shape)
                compared += isinstance(dim, int)
    assert compared > 1000


def test_parse_shape():
    rng, tally = random.Random(0), Tally()
    for _ in range(2000):
        names = rng.sample(["a", "b", "_", "_", "1", "2", "..."], rng.randint(0, 4))
        shape = spoiled(rng, [int(name) if name.isdigit() else rng.randint(1, 4) for name in names])
        pattern = damaged(rng, " ".join(names))
        (real,), (known,) = operands("torch", [shape], ["float32"])
        tally.compare(
            (pattern, shape),
            "torch",
            lambda: einops.parse_shape(real, pattern),
            lambda op: rules.parse_shape(op, known, pattern),
        )
    tally.check()


@pytest.mark.parametrize("library", LIBRARIES)
def test_pack_and_unpack(library):
    rng, tally = random.Random(library), Tally()
    for _ in range(1000):
        before, after = ([3] * rng.randint(0, 1), [4] * rng.randint(0, 1))
        pattern = damaged(rng, " ".join(["b"] * len(before) + ["*"] + ["d"] * len(after)))
        middles = [rng.choices([1, 2, 3], k=rng.randint(0, 2)) for _ in range(rng.randint(1, 3))]
        shapes = [spoiled(rng, [*before, *middle, *after]) for middle in middles]
        real, known = operands(library, shapes, rng.choices(DTYPES, k=len(shapes)))
        tally.compare(
            (pattern, shapes),
            "torch",
            lambda: einops.pack(real, pattern),
            lambda op: rules.pack(op, known, pattern),
        )
        shape = spoiled(rng, [*before, sum(int(np.prod(middle)) for middle in middles), *after])
        if middles[0] and rng.random() < 0.3:
            middles[0][0] = -1
        (real,), (known,) = operands(library, [shape], ["float32"])
        tally.compare(
            (pattern, shape, middles),
            "torch",
            lambda: einops.unpack(real, middles, pattern),
            lambda op: rules.unpack(op, known, middles, pattern),
        )
    tally.check()
