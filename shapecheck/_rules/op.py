"""The context of one operator call: what a rule may ask, require and report.

A rule is a function `rule(op, input, ...)` that states its requirements and then computes its
result. Messages are `str.format` templates that continue the operator's name, such as
"expects {0} channels, got {1} in {2}"; they are filled in only on failure.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from shapecheck._algebra.conditions import (
    Condition,
    Flag,
    NonNegative,
    Zero,
    at_least,
    divisible,
    equal,
)
from shapecheck._algebra.dtypes import BY_NAME, AnyDType, DType, DTypeVar
from shapecheck._algebra.equations import pins_declared_names
from shapecheck._algebra.facts import Facts
from shapecheck._algebra.independence import Independence, needs_empty_data, ties_one_name
from shapecheck._algebra.library import ArrayLibrary
from shapecheck._algebra.naming import are_unrelated
from shapecheck._algebra.printing import any_name, format_dims, format_dtype, format_tensor
from shapecheck._algebra.shapes import Dims, Run
from shapecheck._algebra.sizes import Expr, Kind, Selection, Size, Symbol, Undecided, unknown_size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.libraries import DEFAULT_LIBRARY, NUMPY
from shapecheck._rules.values import Opaque, Written

# Templates are written in the plural, which a count of 1 undoes.
_IRREGULAR = {"axes": "axis", "classes": "class", "indices": "index", "frequencies": "frequency"}
_REGULAR = "channels elements features values sizes blocks lengths points samples targets groups"
_ONE_OF_MANY = (
    rf"(?<=[a-z] )(1 (?:input |output |class )?)({'|'.join([*_IRREGULAR, *_REGULAR.split()])})\b"
)


def _singular(found: re.Match[str]) -> str:
    return found[1] + _IRREGULAR.get(found[2], found[2][:-1])


def counts_features(symbol: Symbol) -> Flag:
    """That `symbol` sizes a layer's parameter. It may be 0, but is not made so to fit another."""
    return Flag(("features", symbol))


class ShapeError(Exception):
    """A requirement that cannot hold. `sizes` are those that clash, if it is about sizes."""

    def __init__(self, code: str, text: str, sizes: tuple[Size, ...] = ()) -> None:
        self.code, self.text, self.sizes = code, text, sizes
        # Whether the sizes may be a layer's counts of features or channels.
        self.may_be_counts = True
        # What to do instead, for a note.
        self.advice = ""
        # The one operand that is at fault, if the others have no part in it.
        self.culprit: TensorValue | None = None


class Op:
    """One call. Raising `Undecided` from a rule leaves the stub's declared return type."""

    # Tells the installed version of the library, on which the result then depends.
    version: Callable[[], tuple[int, ...]] = tuple

    def __init__(
        self,
        facts: Facts,
        library: ArrayLibrary = DEFAULT_LIBRARY,
        default_float: AnyDType | None = None,
    ) -> None:
        self.facts, self.library = facts, library
        # The dtype of a new floating tensor when none is given.
        self.default_float = default_float or library.default_float
        self.assumed: list[Condition] = []
        # Set where the requirements are checked at run time, so that they teach as an assert does.
        self.is_assertion = False
        # Set where configured sizes are held to be independent.
        self.independence: Independence | None = None
        # Set under a stated configuration, whose numbers declared names may stand for.
        self.is_stated = False
        # Set when the result's size depends on values, as with `nonzero`.
        self.data_dependent = False
        # Set when the result is made of the elements, as that of `item` is.
        self.reads_values = False
        # Set when a position that is not known may lie past the end of its axis.
        self.may_overrun = False
        # Set where the call says what becomes of a position past the end of its axis.
        self.takes_any_position = False
        # The named sizes for which a 1 would give another shape.
        self.not_one: list[Expr] = []
        # Set when the result is the shape of the first argument.
        self.gives_shape = False
        # Set while the requirements are about windows, whose sizes are not counts of the layer.
        self.fits_windows = False
        # Whether the result's axes mean something. By default they do if an input's do.
        self.gives_data: bool | None = None
        # Tells how the sizes of a shape of so many axes were written in the call.
        self.written: Callable[[int], list[Written]] | None = None
        # A mistake that does not stop the call, as code and text.
        self.warning: tuple[str, str] | None = None
        # Attributes that the call sets on its layer, as a lazy layer's first call does.
        self.updates: dict[str, Any] = {}
        # The tensors that messages show in place of stand-ins for them.
        self.shown: dict[TensorValue, TensorValue] = {}

    @property
    def follows_numpy(self) -> bool:
        """Whether the operator is in NumPy's dialect, as those of JAX and MLX are too."""
        return self.library.follows_numpy

    @property
    def is_numpy(self) -> bool:
        """Whether it is NumPy's very own, with the quirks that its followers left out."""
        return self.library is NUMPY

    def is_numpy_before(self, *version: int) -> bool:
        """A NumPy that is not installed is taken for the newest."""
        return self.is_numpy and () < self.version() < version

    def several(self, results: list[TensorValue]) -> Sequence[TensorValue]:
        """One result for each operand or axis, which NumPy gave as a list before version 2."""
        return results if self.is_numpy_before(2) else tuple(results)

    def tensor(self, dims: Any, dtype: AnyDType) -> TensorValue:
        """A new tensor or array, as suits the library called."""
        return TensorValue(dims, dtype, self.library)

    def resolve(self, size: Size) -> Size:
        """`size` simplified by all that is known, requirements of this call included."""
        return self.facts.resolve(size)

    def decide(self, condition: Condition) -> bool | None:
        return self.facts.decide(condition)

    def knows(self, condition: Condition) -> bool:
        return self.facts.decide(condition) is True

    def choose(self, condition: Condition) -> bool:
        """The verdict on a condition that the result depends on. Raises `Undecided` without one."""
        verdict = self.facts.decide(condition)
        if verdict is None:
            raise Undecided
        return verdict

    def data_size(self, whole: Size | None = None) -> Expr:
        """A fresh size that depends on values, which may select it from `whole` elements."""
        self.data_dependent = True
        size = unknown_size()
        if whole is not None:
            next(iter(size.symbols)).owner = Selection(whole)
        return size

    def nonzero_count(self, mask: TensorValue) -> Size:
        """How many elements of `mask` are set; the same size each time for one mask."""
        self.data_dependent = True
        mask = self.shown.get(mask, mask)
        if mask.count is None:
            # A mask that is made from constants may well be meant to select everything.
            mask.count = self.data_size(mask.numel if mask.is_data else None)
        return mask.count

    def fail(self, template: str, *values: object, code: str = "shape-mismatch") -> NoReturn:
        raise ShapeError(code, self.text(template, *values))

    def refuse_dtype(self, culprit: TensorValue, template: str, *values: object) -> NoReturn:
        """Fail over the dtype of one operand, which is `{0}`, whatever those of the others are."""
        error = ShapeError("shape-dtype", self.text(template, culprit, *values))
        error.culprit, error.advice = culprit, self.spell_out(culprit.dtype)
        raise error

    def spell_out(self, dtype: AnyDType) -> str:
        """A clause that lists what a dtype may be, if it would otherwise print as `Any`."""
        dtype = self.facts.resolve_dtype(dtype)
        names = [name for name, member in BY_NAME.items() if member in dtype.members]
        is_nameless = format_dtype(dtype) == "Any"
        return f"its dtype is one of {', '.join(names)}" if names and is_nameless else ""

    def warn(self, code: str, template: str, *values: object) -> None:
        self.warning = code, self.text(template, *values)

    def admits(self, condition: Condition) -> bool:
        """Take `condition` on as a fact, unless it cannot hold or it ties what must be free."""
        verdict = self.facts.decide(condition)
        if verdict is not None:
            return verdict
        if isinstance(condition, Zero) and not self.is_assertion:
            gap = self.facts.resolve(condition.size)
            if isinstance(gap, Expr) and not self._may_equate(gap):
                return False
            condition = equal(gap, 0)
        if isinstance(condition, NonNegative) and self.independence and not self.is_assertion:
            slack = self.resolve(condition.size)
            if not self.independence.allows_bound(self.facts, slack):
                return False
        facts = self.facts.assume(condition)
        if facts is None:
            return False
        self.facts = facts
        self.assumed += [] if self.is_assertion else [condition]
        return True

    def allows(self, condition: Condition) -> bool:
        """Whether `condition` would be admitted. It counts as assumed, but nothing is learnt."""
        facts = self.facts
        is_admitted, self.facts = self.admits(condition), facts
        return is_admitted

    def learn(self, condition: Condition) -> None:
        """Take on what holds of the result. Unlike a requirement, it is no assumption."""
        self.facts = self.facts.assume(condition) or self.facts

    def require(self, condition: Condition, template: str, *values: object) -> None:
        if condition is not True and not self.admits(condition):
            self.fail(template, *values)

    def require_equal(self, expected: Size, got: Size, template: str, *extra: object) -> None:
        """The two sizes are `{0}` and `{1}` in the template, and `extra` follows."""
        if expected != got:
            if type(expected) is type(got) is Expr and self._needs_no_features(expected - got):
                self.clash(expected, got, template, *extra)
            self._require_of(equal(expected, got), expected, got, template, extra)

    def require_at_least(self, size: Size, least: Size, template: str, *extra: object) -> None:
        self._require_of(at_least(size, least), size, least, template, extra)

    def require_divisible(self, size: Size, divisor: Size, template: str, *extra: object) -> None:
        self._require_of(divisible(size, self.resolve(divisor)), size, divisor, template, extra)

    def clash(self, left: Size, right: Size, template: str, *extra: object) -> NoReturn:
        """Fail over two sizes, whose origins the message will then give."""
        error = ShapeError(
            "shape-mismatch", self.text(template, left, right, *extra), (left, right)
        )
        error.may_be_counts = not self.fits_windows
        error.advice = self._bound_between(left, right) or self._bound_between(right, left)
        raise error

    def text(self, template: str, *values: object) -> str:
        return re.sub(_ONE_OF_MANY, _singular, template.format(*map(self._show, values)))

    def _bound_between(self, number: Size, other: Size) -> str:
        """Why a size that has no name to show cannot be `number`, if a bound is the reason."""
        number = self.resolve(number)
        if type(number) is not int or self._show(other) != "Any":
            return ""
        low, high = self.facts.interval(self.resolve(other))
        if low <= number <= high:
            return ""
        bound = f"most {high:.0f}" if high < number else f"least {low:.0f}"
        return f"the size that is not known is at {bound}"

    def _needs_no_features(self, gap: Size) -> bool:
        """Whether only a layer without features closes `gap`, as with `4 * d == d`."""
        gap = self.resolve(gap)
        if not isinstance(gap, Expr) or len(gap.terms) > 1 or self.is_assertion:
            return False
        return all(self.knows(counts_features(symbol)) for symbol in gap.symbols)

    def _may_equate(self, gap: Expr) -> bool:
        facts, independence = self.facts, self.independence
        if self._empties_declared_run(gap) or needs_empty_data(facts, gap):
            return False
        pins = pins_declared_names(gap, self.is_stated) and not facts.may_limit(gap.symbols)
        pins = pins and not are_unrelated(facts, gap)
        if pins and not (independence and ties_one_name(facts, gap)):
            return False
        return independence is None or independence.allows(facts, gap)

    def _empties_declared_run(self, gap: Expr) -> bool:
        """Whether `gap == 0` leaves a run no axes, though it holds a declared size."""
        run = gap.atom.owner if type(gap.atom) is Symbol else None
        count = self.resolve(run.numel) if type(run) is Run else 0
        if not isinstance(count, Expr) or self.facts.may_limit(count.symbols):
            return False
        return all(symbol.kind is Kind.DECLARED for symbol in count.symbols)

    def _require_of(
        self, condition: Condition, left: Size, right: Size, template: str, extra: tuple[Any, ...]
    ) -> None:
        if condition is not True and not self.admits(condition):
            self.clash(left, right, template, *extra)

    def _show(self, value: object) -> str:
        if isinstance(value, TensorValue):
            return format_tensor(self.shown.get(value, value), self.facts, any_name)
        if isinstance(value, (DType, DTypeVar)):
            return format_dtype(self.facts.resolve_dtype(value))
        if isinstance(value, (Expr, Run)):
            dims: Dims = self.facts.resolve_dims((value,))
            return ", ".join(format_dims(dims, any_name))
        if isinstance(value, (tuple, list)):
            return f"({', '.join(map(self._show, value))}{',' if len(value) == 1 else ''})"
        return "Any" if isinstance(value, Opaque) else str(value)
