"""A run of axes agrees with every tuple that it may stand for."""

from itertools import product
from math import prod

import pytest
from worlds import for_all

from shapecheck._algebra.conditions import equal
from shapecheck._algebra.facts import Facts
from shapecheck._algebra.shapes import RankUnknown, Run, numel_of, peel, rank_of, with_one_run
from shapecheck._algebra.tensors import unknown_tensor
from shapecheck._rules.libraries import TORCH


def spelled(run, axes, from_the_end):
    """The facts that make `run` the tuple `axes`."""
    facts = Facts().assume(equal(run.length, len(axes)))
    for index, size in enumerate(axes, -len(axes) if from_the_end else 0):
        facts = facts.assume(equal(run.at(index), size))
    return facts


def assert_admits(facts, dims, real):
    dims = facts.resolve_dims(dims)
    if not any(isinstance(dim, Run) for dim in dims):
        assert len(dims) == len(real)
        assert all(d == n for d, n in zip(dims, real, strict=True) if isinstance(d, int))
    assert facts.assume(equal(rank_of(dims), len(real))) is not None


@for_all(300)
def test_peeling_again_and_again_agrees_with_slicing(rng):
    before, axes, after = (
        tuple(range(start, start + rng.randint(0, most)))
        for start, most in ((2, 2), (10, 4), (20, 2))
    )
    run = Run("Batch")
    facts = spelled(run, axes, from_the_end=rng.random() < 0.5)
    dims, real = (*before, run, *after), before + axes + after
    assert facts.resolve_dims(dims) == real
    assert facts.resolve(numel_of(dims)) == prod(real)
    for _ in range(3):
        front = rng.randint(0, min(len(real), 3))
        back = rng.randint(0, min(len(real) - front, 3))
        head, dims, tail = peel(dims, front, back)
        assert_admits(facts, head, real[:front])
        assert_admits(facts, tail, real[len(real) - back :])
        real = real[front : len(real) - back]
        assert_admits(facts, dims, real)
        assert facts.decide(equal(numel_of(dims), prod(real))) is not False


def test_peeling_a_bare_run_loses_nothing():
    for front, back in product(range(3), repeat=2):
        run = Run()
        head, middle, tail = peel((run,), front, back)
        facts = spelled(run, (2, 3, 4, 5), from_the_end=False)
        assert facts.resolve_dims(head + middle + tail) == (2, 3, 4, 5)


def test_two_runs_merge_with_all_between_them():
    first, run, last = with_one_run((2, Run("A"), 3, Run("B"), 4))
    assert (first, run.name, last) == (2, "", 4)


def test_a_tensor_with_a_run_has_no_rank():
    with pytest.raises(RankUnknown):
        _ = unknown_tensor(TORCH).ndim
