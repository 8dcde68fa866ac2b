"""Promotion against torch and NumPy, and facts about dtypes against concrete ones."""

from itertools import product

import numpy as np
import pytest
import torch
from worlds import for_all

from shapecheck._algebra import dtypes
from shapecheck._algebra.conditions import among, negate, same_dtype
from shapecheck._algebra.dtypes import BY_NAME, OTHER, DTypeVar
from shapecheck._algebra.facts import Facts
from shapecheck._algebra.promotion import (
    promote_with,
)
from shapecheck._rules.libraries import NUMPY, TORCH

ALL = list(BY_NAME.values())
IN_NUMPY = [dtype for dtype in ALL if hasattr(np, dtype.name)]


def in_torch(dtype):
    return getattr(torch, dtype.name)


def test_torch_pairs():
    for left, right in product(ALL, repeat=2):
        try:
            real = torch.promote_types(in_torch(left), in_torch(right))
        except RuntimeError:
            continue
        assert in_torch(TORCH.promote(left, right)) == real, (left, right)


@pytest.mark.filterwarnings("ignore:ComplexHalf")
def test_torch_tensors_with_0d_tensors():
    for strong, weak in product(ALL, repeat=2):
        operands = torch.empty(1, dtype=in_torch(strong)), torch.empty((), dtype=in_torch(weak))
        try:
            real = torch.result_type(*operands)
        except RuntimeError:
            continue
        assert in_torch(TORCH.promote_weak(strong, weak)) == real, (strong, weak)


def test_numpy_pairs():
    for left, right in product(IN_NUMPY, repeat=2):
        assert NUMPY.promote(left, right).name == np.promote_types(left.name, right.name).name


@pytest.mark.parametrize(
    ("number", "weak"),
    [(True, dtypes.BOOL), (2, dtypes.INT64), (2.0, dtypes.FLOAT64), (2j, dtypes.COMPLEX128)],
)
def test_numpy_arrays_with_python_numbers(number, weak):
    for strong in IN_NUMPY:
        assert NUMPY.promote_weak(strong, weak).name == np.result_type(strong.name, number).name


def test_real_and_complex_counterparts():
    for dtype in dtypes.INEXACT:
        assert in_torch(dtypes.real_part(dtype)) == in_torch(dtype).to_real()
        assert in_torch(dtypes.complex_over(dtype)) == in_torch(dtype).to_complex()


def variable_and_truth(rng):
    members = rng.choice([*dtypes.FAMILIES.values(), dtypes.EVERY, rng.sample(ALL, 3)])
    truth = rng.choice([dtype for dtype in ALL if dtype in members])
    return truth if rng.random() < 0.2 else DTypeVar(frozenset(members)), truth


@for_all(200)
def test_promoting_variables_covers_what_they_may_be(rng):
    (left, x), (right, y) = variable_and_truth(rng), variable_and_truth(rng)
    for rule in (TORCH.promote, TORCH.promote_weak, NUMPY.promote, NUMPY.promote_weak):
        result, real = promote_with(rule, left, right), rule(x, y)
        assert real is OTHER or real in result.members
        assert real is {left: x, right: y}.get(result, real)


@for_all(200)
def test_verdicts_on_dtypes_are_sound(rng):
    pairs = [variable_and_truth(rng) for _ in range(4)]
    facts = Facts()
    for _ in range(10):
        (left, x), (right, y) = rng.choice(pairs), rng.choice(pairs)
        if rng.random() < 0.5:
            condition, holds = same_dtype(left, right), x is y
        else:
            condition, holds = among(left, right.members), x in right.members
        assert facts.decide(condition) in (None, holds)
        facts = facts.assume(condition if holds else negate(condition))
        assert all(truth in facts.resolve_dtype(dtype).members for dtype, truth in pairs)
