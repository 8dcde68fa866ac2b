"""Turns a call with `$name` holes into seeded random calls, for `conformance.agrees`."""

import random
import re

from conformance import agrees, array, tensor

_DTYPES = ("float32", "float32", "float64", "int64", "int32", "bool")


class Draw:
    """One call's random choices. Each public method fills the hole of its name."""

    def __init__(self, rng, make, dtypes=_DTYPES, index="int64"):
        self._rng, self._make, self._dtypes, self._index = rng, make, dtypes, index
        self._shape = [
            rng.choice((1, 2, 2, 3, 4, 6)) for _ in range(rng.choice((0, 1, 2, 2, 3, 4)))
        ]
        self._dtype = rng.choice(dtypes)
        self.operands = {"x": make(*self._shape, dtype=self._dtype)}

    def fill(self, template):
        text = re.sub(r"<([^<>]*)>", lambda found: self._rng.choice(found[1].split("|")), template)
        return re.sub(r"\$(\w+)", lambda found: str(getattr(self, found[1])()), text)

    def n(self):
        return self._rng.randint(1, 4)

    def int(self):
        return self._rng.randint(-4, 4)

    def axis(self):
        """Mostly an axis of `x`, and sometimes one past the end."""
        rank = len(self._shape)
        return self._rng.randint(-rank, rank - 1) if rank and self._mostly() else rank

    def order(self):
        rank = len(self._shape) + (not self._mostly())
        return tuple(self._rng.sample(range(rank), rank))

    def shape(self):
        return tuple([self.n() for _ in range(self._rng.randint(1, 4))])

    def regrouped(self):
        """The sizes of `x`, shuffled and merged, perhaps with a -1."""
        sizes = self._varied() or [1]
        self._rng.shuffle(sizes)
        if len(sizes) > 1 and self._rng.random() < 0.5:
            sizes[:2] = [sizes[0] * sizes[1]]
        if self._rng.random() < 0.5:
            sizes[self._rng.randrange(len(sizes))] = -1
        return tuple(sizes)

    def wider(self):
        """Mostly a shape to which `x` broadcasts."""
        return (*self.shape()[:-2], *[self.n() if size == 1 else size for size in self._varied()])

    def slice(self):
        start, stop = (self._rng.choice(("", self.int())) for _ in range(2))
        return f"{start}:{stop}:{self._rng.choice(('', '', '', 2, 3, -1, -2))}"

    def subscript(self):
        choices = (":", "$slice", "$slice", "0", "$int", "None", "[0, 0]", "$positions", "$column")
        items = [
            self._rng.choice(choices) for _ in range(self._rng.randint(1, len(self._shape) + 1))
        ]
        if self._rng.random() < 0.4:
            items.insert(self._rng.randint(0, len(items)), "...")
        return self.fill(", ".join(items))

    def like(self):
        """An operand with mostly the shape and dtype of `x`."""
        return self._operand(self._varied(), self._dtype)

    def other(self):
        """Like `like`, of any dtype."""
        return self._operand(self._varied(), self._rng.choice(self._dtypes))

    def smaller(self):
        """An operand that mostly broadcasts to `x`."""
        sizes = self._varied()[self._rng.randint(0, len(self._shape)) :]
        return self._operand([size if self._mostly() else 1 for size in sizes], self._dtype)

    def vector(self):
        return self._operand([self.n()], self._dtype)

    def square(self):
        """Mostly a square floating matrix, or a batch of them."""
        side = self._rng.choice((2, 3))
        batch = self._rng.choice(([], [], [2]))
        return self._operand([*batch, side, side + (not self._mostly())], "float32")

    def matrix(self):
        return self._operand([self._rng.randint(2, 3) for _ in range(2)], self._dtype)

    def index(self):
        return self._operand(self._varied(), self._index if self._mostly() else "float32")

    def positions(self):
        return self._operand([self._rng.choice((1, 2, 2, 2, 3))], self._index)

    def column(self):
        return self._operand([self.n(), 1], self._index)

    def mask(self):
        """Mostly a mask for the leading axes of `x`."""
        return self._operand(self._varied()[: self.n()], "bool")

    def _mostly(self):
        return self._rng.random() < 0.85

    def _varied(self):
        sizes = list(self._shape)
        if sizes and self._rng.random() < 0.35:
            sizes[self._rng.randrange(len(sizes))] = self.n()
        return sizes

    def _operand(self, sizes, dtype):
        name = f"y{len(self.operands)}"
        self.operands[name] = self._make(*sizes, dtype=dtype)
        return name


def calls(template, library, count):
    """Pairs of code and operands. `x` is a random operand, and `<a|b>` is one of its options."""
    rng = random.Random(template)
    for _ in range(count):
        draw = Draw(rng, tensor if library == "torch" else array)
        yield draw.fill(template), draw.operands


def all_agree(template, library, count=20, exact=True):
    for code, operands in calls(template, library, count):
        agrees(code, exact=exact, **operands)
