"""Random formulas that Python evaluates twice: over symbols, and over their integers."""

import os
from math import inf, prod

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from shapecheck._algebra import conditions
from shapecheck._algebra.sizes import Kind, Symbol, Undecided, maximum, minimum

# To hunt for bugs, set this to a few hundred.
EFFORT = int(os.environ.get("SHAPECHECK_TEST_EFFORT", "1"))

_CONSTANTS = (1, 1, 2, 2, 2, 3, 3, 4, 5, 6, 8, 0, -1, -2, -3)
_OPERATORS = ("+", "+", "-", "-", "*", "*", "//", "//", "//", "%", "min", "max")
_RANGES = ((1, inf), (1, inf), (0, inf), (0, inf), (-inf, inf), (2, 6), (-4, 3), (-inf, -1))
_ON_INTEGERS = {"//": lambda left, right: left // right, "min": min, "max": max}


def for_all(examples):
    """Give the test a seeded `rng`. Hypothesis draws only the seed, which is many times faster."""
    fixed = settings(
        max_examples=examples * EFFORT,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    return lambda test: fixed(given(rng=st.randoms(use_true_random=True))(test))


def value_at(size, point):
    """Evaluate a size without any of the arithmetic under test."""
    if isinstance(size, int):
        return size

    def value(atom):
        if isinstance(atom, Symbol):
            return point[atom]
        return _ON_INTEGERS[atom.operator](value_at(atom.left, point), value_at(atom.right, point))

    return sum(factor * prod(map(value, monomial)) for monomial, factor in size.terms)


class World:
    """A few symbols, and the integer that each really is."""

    def __init__(self, rng, kinds=tuple(Kind), ranges=_RANGES):
        self.rng, self.sizes, self.numbers, self.point = rng, {}, {}, {}
        for name in "abcd"[: rng.randint(1, 4)]:
            low, high = rng.choice(ranges)
            symbol = Symbol(name, rng.choice(kinds), low, high)
            reach = rng.choice((2, 4, 9, 40))
            self.sizes[name] = symbol.size
            self.numbers[name] = rng.randint(max(low, -reach), min(high, reach))
            self.point[symbol] = self.numbers[name]

    def __repr__(self):
        return ", ".join(
            f"{s.kind.name} {s.name}={n} in [{s.low}, {s.high}]" for s, n in self.point.items()
        )

    def formula(self, depth):
        """Source text that divides by no zero here."""
        while True:
            text = self._text(depth)
            try:
                self.number(text)
                self.size(text)
            except (ZeroDivisionError, Undecided):
                continue
            return text

    def number(self, text):
        return eval(text, {}, self.numbers)

    def size(self, text):
        return eval(text, {"min": minimum, "max": maximum}, self.sizes)

    def value(self, size):
        return value_at(size, self.point)

    def statement(self, pool, nested=True):
        """A condition on formulas from `pool`, as source. It is near the edge of being true."""
        rng = self.rng
        left, right = rng.choice(pool), rng.choice([*pool, "0", "0"])
        roll = rng.random()
        if nested and roll < 0.12:
            parts = ", ".join(self.statement(pool, False) for _ in range(rng.randint(2, 3)))
            return f"{rng.choice(('all_of', 'any_of'))}([{parts}])"
        if roll < 0.3:
            divisor = rng.choice((right, "2", "3", "4"))
            return f"divisible({left}, {divisor if self.number(divisor) else 2})"
        gap = self.number(left) - self.number(right) + rng.choice((0, 0, 0, 0, 1, -1, 2, -3))
        return f"{rng.choice(('equal', 'at_least'))}({left}, {right} + {gap})"

    def condition(self, text):
        return eval(text, {**vars(conditions), "min": minimum, "max": maximum}, self.sizes)

    def holds(self, text):
        meanings = {
            "equal": lambda left, right: left == right,
            "at_least": lambda left, right: left >= right,
            "divisible": lambda left, right: left % right == 0,
            "negate": lambda truth: not truth,
            "all_of": all,
            "any_of": any,
        }
        return eval(text, meanings, self.numbers)

    def truth(self, pool):
        text = self.statement(pool)
        return text if self.holds(text) else f"negate({text})"

    def pool(self):
        """Few formulas, some built of others, so that statements on them bear on each other."""
        rng = self.rng
        pool = [*self.sizes, *(self.formula(rng.randint(1, 2)) for _ in range(rng.randint(1, 3)))]
        left, right = rng.choice(pool), rng.choice(pool)
        return [*pool, f"({left} {rng.choice('+-*')} {right})", f"({left} // {rng.randint(2, 4)})"]

    def _text(self, depth):
        rng = self.rng
        if depth == 0:
            return rng.choice(list(self.sizes))
        operator = rng.choice(_OPERATORS)
        left, right = self._text(depth - 1), self._text(rng.randrange(depth))
        if rng.random() < (0.7 if operator in ("//", "%") else 0.35):
            right = f"({rng.choice(_CONSTANTS)})"
        if rng.random() < 0.2:
            left, right = right, left
        return (
            f"{operator}({left}, {right})" if operator[0] == "m" else f"({left} {operator} {right})"
        )
