"""Each rewrite of a size keeps its value, and each printed size reads back."""

import pytest
from worlds import World, for_all, value_at

from shapecheck._algebra.bounds import interval
from shapecheck._algebra.facts import Facts
from shapecheck._algebra.printing import any_name, format_condition, format_size
from shapecheck._algebra.sizes import (
    Kind,
    Symbol,
    Undecided,
    ceil_divide,
    exact_quotient,
    maximum,
    minimum,
    substitute,
    symbols_of,
    unknown_size,
)
from shapecheck._annotations.arithmetic import parse, read_size

A, B = (Symbol(name, Kind.DECLARED, low=1).size for name in "AB")


@for_all(600)
def test_arithmetic_keeps_the_value_and_bounds_hold_it(rng):
    world = World(rng)
    text = world.formula(rng.randint(1, 4))
    size, number = world.size(text), world.number(text)
    low, high = interval(size, {})
    assert low <= number <= high, (world, text)
    # A size that grew too large has become a fresh symbol.
    if symbols_of(size) <= world.point.keys():
        assert world.value(size) == number, (world, text)


@for_all(200)
def test_nested_quotients_keep_the_value(rng):
    world = World(rng)
    text = world.formula(1)
    for _ in range(rng.randint(2, 5)):
        extra = rng.choice([*world.sizes, *"01235", "-1", "-4"])
        divisor = rng.choice((2, 2, 3, 4, 6, -2, -3))
        text = f"({rng.choice((1, 1, 1, 2, 3, -1))} * ({text}) + {extra}) // {divisor}"
    assert world.value(world.size(text)) == world.number(text), (world, text)


@for_all(150)
def test_equal_polynomials_have_one_form(rng):
    world = World(rng)
    x, y, z = (world.size(world.formula(rng.randint(0, 1))) for _ in range(3))
    assert (x + y) * z == z * y + x * z
    assert hash(x * y - z) == hash(-z + y * x)
    assert (minimum(x, y), maximum(x, y)) == (minimum(y, x), maximum(y, x))


@for_all(250)
def test_substitution_keeps_the_value(rng):
    outer, inner = World(rng), World(rng)
    text = outer.formula(rng.randint(1, 3))
    texts = {name: rng.choice((inner.formula(1), str(rng.randint(-3, 5)))) for name in outer.sizes}
    try:
        expected = eval(text, {name: inner.number(value) for name, value in texts.items()})
    except ZeroDivisionError:
        return
    size = substitute(outer.size(text), lambda symbol: inner.size(texts[symbol.name]))
    if symbols_of(size) <= inner.point.keys():
        assert inner.value(size) == expected, (inner, text, texts)


@for_all(200)
def test_exact_quotients(rng):
    world = World(rng)
    left, right = (world.size(world.formula(rng.randint(0, 2))) for _ in range(2))
    if right != 0:
        assert exact_quotient(left * right, right) == left
    if (quotient := exact_quotient(left, right)) is not None:
        assert world.value(quotient) * world.value(right) == world.value(left)
    if world.value(right) > 0:
        assert world.value(ceil_divide(left, right)) == -(-world.value(left) // world.value(right))


@for_all(300)
def test_a_printed_size_reads_back(rng):
    world = World(rng)
    text = world.formula(rng.randint(1, 3))
    size = world.size(text)
    printed = format_size(size, any_name)
    assert world.number(printed) == world.number(text), (world, text, printed)
    assert read_size(parse(printed), lambda name: world.sizes[name.id]) == size, (text, printed)


@for_all(250)
def test_a_printed_condition_means_the_same(rng):
    world = World(rng)
    text = world.statement(world.pool())
    printed = format_condition(world.condition(text), any_name)
    assert world.number(printed) == world.holds(text), (world, text, printed)
    printed = format_condition(world.condition(f"negate({text})"), any_name)
    assert world.number(printed) != world.holds(text), (world, text, printed)


@pytest.mark.parametrize(
    ("size", "text"),
    [
        ((A + 2) // 2, "A // 2 + 1"),
        (A // 2 // 2, "A // 4"),
        ((2 * A + 1) // 4, "A // 2"),
        ((A * B + A) // A, "B + 1"),
        ((2 * A * B) // (4 * A), "B // 2"),
        (6 * A % 3, "0"),
        (minimum(A + 1, A), "A"),
        (minimum(32, A), "min(A, 32)"),
        (3 - A, "3 - A"),
        (A + unknown_size(), "Any"),
    ],
)
def test_normal_forms(size, text):
    assert format_size(size) == text


@pytest.mark.parametrize("use", [bool, abs, range, lambda n: n < 1, lambda n: n // 0])
def test_whatever_needs_the_number_is_undecided(use):
    with pytest.raises(Undecided):
        use(A)


@pytest.mark.parametrize("step", [lambda n: n * n + B, lambda n: (3 * n + B) // (n + A)])
def test_runaway_arithmetic_ends_in_an_unknown_size(step):
    size = A
    for _ in range(40):
        size = step(size)
    assert format_size(size) == "Any"


def test_numbers_beyond_floats_have_bounds():
    huge = Symbol("huge", low=10**400)
    for size in (huge.size * A, huge.size - A, A // huge.size, 10**400 * A - B, huge.size // A):
        low, high = Facts().interval(size)
        assert low <= value_at(size, {huge: 10**400, A.atom: 1, B.atom: 1}) <= high
