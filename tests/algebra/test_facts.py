"""Facts that are true of some integers never lead to a verdict that is false of them."""

import pytest
from worlds import World, for_all, value_at

from shapecheck._algebra.conditions import (
    Flag,
    all_of,
    any_of,
    at_least,
    divisible,
    equal,
    negate,
)
from shapecheck._algebra.equations import pins_declared_names
from shapecheck._algebra.facts import Facts
from shapecheck._algebra.sizes import (
    Expr,
    Kind,
    Symbol,
    ceil_divide,
    maximum,
    minimum,
    symbols_of,
    unknown_size,
)

A, B, C = (Symbol(name, Kind.DECLARED, low=1).size for name in "ABC")
a, b = (Symbol(name, Kind.DESCRIBED, low=1).size for name in "ab")
free = unknown_size()


def knowing(*conditions):
    facts = Facts()
    for condition in conditions:
        facts = facts.assume(condition)
    return facts


def extended(world, facts, texts):
    for count, text in enumerate(texts, 1):
        facts = facts.assume(world.condition(text))
        assert facts is not None, (world, texts[:count])
    return facts


def assert_sound(world, facts, pool, story):
    for text in [*story, *(world.statement(pool) for _ in range(8))]:
        assert facts.decide(world.condition(text)) in (None, world.holds(text)), (
            world,
            story,
            text,
        )
    for text in pool:
        size, number = world.size(text), world.number(text)
        low, high = facts.interval(size)
        assert low <= number <= high, (world, story, text)
        if symbols_of(resolved := facts.resolve(size)) <= world.point.keys():
            assert world.value(resolved) == number, (world, story, text)


@for_all(500)
def test_verdicts_are_sound(rng):
    world = World(rng)
    pool = world.pool()
    story = [world.truth(pool) for _ in range(rng.randint(0, 7))]
    assert_sound(world, extended(world, Facts(), story), pool, story)


@for_all(150)
def test_a_join_holds_on_either_path(rng):
    world = World(rng)
    pool = world.pool()
    before, taken = ([world.truth(pool) for _ in range(rng.randint(0, 3))] for _ in range(2))
    other = start = extended(world, Facts(), before)
    # The path not taken assumes things that need not be true here.
    guesses = [world.statement(pool) for _ in range(rng.randint(1, 4))]
    for text in guesses:
        other = other.assume(world.condition(text)) or other
    here = extended(world, start, taken)
    for facts in (here.join(other), other.join(here), start):
        assert_sound(world, facts, pool, before + taken + guesses)


@for_all(300)
def test_an_equation_that_always_holds_pins_nothing(rng):
    world = World(rng, kinds=[Kind.DECLARED], ranges=[(1, 10**9)])
    size = world.size(world.formula(rng.randint(1, 3)))
    points = [
        {s: rng.randint(100, 10 ** rng.randint(3, 9)) for s in world.point} for _ in range(60)
    ]
    try:
        values = {value_at(size, point) for point in points}
    except (ZeroDivisionError, KeyError):
        return
    if isinstance(size, Expr) and len(values) == 1:
        assert not pins_declared_names(size - values.pop()), size.terms


@pytest.mark.parametrize(
    ("known", "question", "verdict"),
    [
        ([], equal(A, B), None),
        ([], equal(2 * A, 2 * B + 1), False),
        ([], at_least(A * B, B), True),
        ([], at_least(A, A // 2), True),
        ([], at_least(2, A % 3), True),
        ([], at_least(maximum(A, B), minimum(A, C)), True),
        ([equal(free, 2 * A)], divisible(free, 2), True),
        ([divisible(A, 8)], equal(A // 8 * 8, A), True),
        ([divisible(A, B)], equal(A // B * B * C, A * C), True),
        ([at_least(A, B), at_least(B, C)], at_least(A, C), True),
        ([at_least(32, A)], equal(minimum(A, 32), A), True),
        ([at_least(A // 4, 2)], at_least(A, 8), True),
        ([negate(equal(A, 1))], at_least(A, 2), True),
        ([negate(equal(A, B))], equal(B, A), False),
        ([any_of([Flag("x"), equal(A, 3)]), negate(Flag("x"))], equal(A, 3), True),
        ([negate(all_of([Flag("x"), Flag("y")]))], Flag("x"), None),
    ],
)
def test_what_is_decided(known, question, verdict):
    assert knowing(*known).decide(question) is verdict


def test_a_contradiction_gives_no_facts():
    assert knowing(at_least(A, 5), equal(free, A)).assume(equal(free, 4)) is None


def test_a_join_keeps_what_both_paths_know():
    start = knowing(at_least(B, 2))
    joined = start.assume(at_least(A, 3)).join(start.assume(equal(A, 7)))
    assert joined.decide(all_of([at_least(A, 3), at_least(B, 2)])) is True
    assert joined.decide(equal(A, 7)) is None


def test_declared_names_outlive_undeclared_ones():
    assert knowing(equal(A, free)).resolve(free + A) == 2 * A


@pytest.mark.parametrize(
    "gap",
    [
        A - B,
        A - 3,
        A * B - 12,
        A // 2 - A,
        A - 2 * B,
        a - b,
        A // B - A // C,
        A // B * C - A,
        A // B * (A - C),
        A // (A // B) - C,
    ],
)
def test_equations_that_pin_a_name(gap):
    assert pins_declared_names(gap)


@pytest.mark.parametrize(
    "gap",
    [
        A - free,
        a - 3,
        A % 2,
        A % B,
        A - minimum(A, 32),
        ceil_divide(A, 2) - A // 2,
        ceil_divide(A, A) - 1,
        ceil_divide(A * B, A) - B,
        A // (A + B),
        ceil_divide(A, B) * B - A,
        ceil_divide(A, B) - A // B,
        A // (A // B) - B,
        4 * (A // 2) * (B // 2) - A * B,
    ],
)
def test_equations_that_pin_nothing(gap):
    assert not pins_declared_names(gap)
