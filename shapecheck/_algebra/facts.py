"""What is known on one path through a program, and the three-valued verdicts that follow."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from math import gcd, inf

from shapecheck._algebra import bounds
from shapecheck._algebra.conditions import (
    AllOf,
    Among,
    Claim,
    Condition,
    Flag,
    NonNegative,
    Not,
    SameDType,
    Zero,
    all_of,
    at_least,
    equal,
    flags_in,
    is_unread,
    negate,
    symbols_in,
)
from shapecheck._algebra.dtypes import AnyDType, DType, DTypeVar, one_of
from shapecheck._algebra.equations import as_bound, as_multiple, has_integer_root, solve
from shapecheck._algebra.shapes import Dims, Run
from shapecheck._algebra.sizes import (
    Atom,
    Compound,
    Expr,
    Kind,
    Monomial,
    Selection,
    Size,
    Symbol,
    Terms,
    Undecided,
    combine,
    from_terms,
    map_atoms,
    product,
    symbols_of,
    without,
)

# Only the newest facts that solve for nothing are kept, which bounds the cost of a verdict.
_MAX_LOOSE_FACTS = 24
_VALUES_READ = "values read"


class _Contradiction(Exception):
    pass


class _Answers:
    """What has been worked out about sizes. Facts that differ only in flags and dtypes share it."""

    __slots__ = ("nonnegative", "resolved", "zero")

    def __init__(self) -> None:
        self.resolved: dict[Terms, Size] = {}
        self.zero: dict[Terms, bool | None] = {}
        self.nonnegative: dict[Terms, bool] = {}


class Facts:
    """An immutable set of facts. `assume` returns a larger one, or None if that is impossible."""

    __slots__ = (
        "_answers",
        "_bindings",
        "_claim",
        "_depth",
        "_dtypes",
        "_flags",
        "_loose",
        "_multiples",
        "_parent",
        "_ranges",
        "_tied",
    )

    def __init__(self) -> None:
        self._bindings: dict[Atom, Size] = {}
        self._ranges: dict[Atom, bounds.Interval] = {}
        # `factor * monomial` equals the size, as `8 * (C // 8)` equals `C` once 8 divides it.
        self._multiples: tuple[tuple[Monomial, int, Size], ...] = ()
        self._loose: tuple[Claim, ...] = ()
        # Includes each symbol in a compound's range or binding, a multiple or a loose fact.
        self._tied: frozenset[Symbol] = frozenset()
        self._flags: dict[Hashable, bool] = {}
        self._dtypes: dict[DTypeVar, AnyDType] = {}
        # Replaced whenever one of the first four tables is.
        self._answers = _Answers()
        # The chain of assumptions that led here, which `join` walks.
        self._parent: Facts | None = None
        self._claim: Condition = True
        self._depth = 0

    def resolve(self, size: Size) -> Size:
        """The simplest form of `size`, in declared names where possible."""
        if type(size) is not Expr:
            return size
        is_plain = size.is_polynomial and not self._multiples
        if is_plain and self._bindings.keys().isdisjoint(size.symbols):
            return size
        resolved = self._answers.resolved
        found = resolved.get(size.terms)
        if found is None:
            found = resolved[size.terms] = self._rewrite(map_atoms(size, self._resolve_atom))
        return found

    def resolve_dims(self, dims: Dims) -> Dims:
        resolved: list[Size | Run] = []
        for dim in dims:
            if isinstance(dim, int):
                resolved.append(dim)
            elif isinstance(dim, Expr):
                resolved.append(self.resolve(dim))
            elif isinstance(length := self.resolve(dim.root.length), int):
                resolved += map(self.resolve, dim.spelled_out(length))
            else:
                resolved.append(dim)
        return tuple(resolved)

    def resolve_dtype(self, dtype: AnyDType) -> AnyDType:
        while isinstance(dtype, DTypeVar) and dtype in self._dtypes:
            dtype = self._dtypes[dtype]
        return dtype

    def interval(self, size: Size) -> bounds.Interval:
        return bounds.interval(self.resolve(size), self._ranges)

    def leaves_free(self, size: Size) -> bool:
        """Whether `size` is a lone symbol, of more than one value, that no fact restricts."""
        symbol = size.atom if type(size) is Expr else None
        if type(symbol) is not Symbol or symbol.low == symbol.high:
            return False
        return not (symbol in self._bindings or symbol in self._ranges or symbol in self._tied)

    def decide(self, condition: Condition) -> bool | None:
        """True if proved, False if refuted, None if neither."""
        if condition is True or condition is False:
            return condition
        if type(condition) is Flag:
            return self._flags.get(condition.key)
        if type(condition) is Not:
            verdict = self.decide(condition.claim)
            return None if verdict is None else not verdict
        if type(condition) is Zero:
            answers, terms = self._answers.zero, condition.size.terms
            if terms not in answers:
                answers[terms] = self._is_zero(self.resolve(condition.size))
            return answers[terms]
        if type(condition) is NonNegative:
            size = self.resolve(condition.size)
            if isinstance(size, int) or self._only_ranges_bear_on(size):
                low, high = bounds.interval(size, self._ranges)
                return True if low >= 0 else False if high < 0 else None
            return True if self._proves(size) else False if self._proves(-size - 1) else None
        if isinstance(condition, AllOf):
            verdicts = list(map(self.decide, condition.claims))
            if False in verdicts or (None in verdicts and self._denies(condition)):
                return False
            return None if None in verdicts else True
        if isinstance(condition, Among):
            members = self.resolve_dtype(condition.variable).members
            if members <= condition.members:
                return True
            return None if members & condition.members else False
        assert isinstance(condition, SameDType)
        left, right = self.resolve_dtype(condition.left), self.resolve_dtype(condition.right)
        return True if left is right else None if left.members & right.members else False

    def assume(self, condition: Condition) -> Facts | None:
        verdict = self.decide(condition)
        if verdict is not None:
            return self if verdict else None
        child = object.__new__(Facts)
        # The tables are shared, so `_add` replaces one rather than change it.
        child._bindings, child._ranges, child._flags = self._bindings, self._ranges, self._flags
        child._multiples, child._loose, child._dtypes = self._multiples, self._loose, self._dtypes
        child._parent, child._claim, child._depth = self, condition, self._depth + 1
        child._answers, child._tied = self._answers, self._tied
        try:
            child._add_undecided(condition)
        except _Contradiction:
            return None
        return child

    def guarded(self, symbols: Iterable[Symbol]) -> Facts:
        """Note that a check which could not be understood has looked at `symbols`."""
        return self.assume(all_of([Flag(("guarded", symbol)) for symbol in symbols])) or self

    def rests_on_unread_test(self) -> bool:
        """Whether this path depends on an `unread_test`, and so may be one that no run takes."""
        keys = [*self._flags, *[key for claim in self._loose for key in flags_in(claim)]]
        return any(is_unread(key) and ("passed", key) not in self._flags for key in keys)

    def having_passed(self, condition: Condition) -> Facts:
        """Note that any run in which `condition` is otherwise raises, and so fails either way."""
        keys = [key for key in flags_in(condition) if is_unread(key)]
        return self.assume(all_of([Flag(("passed", key)) for key in keys])) or self

    def with_values_read(self) -> Facts:
        """Note that the code has looked at elements, which may tell it what a mask selects."""
        return self.assume(Flag(_VALUES_READ)) or self

    def may_limit(self, symbols: frozenset[Symbol]) -> bool:
        """Whether more is known of any of `symbols` than the verdicts can use."""
        if _VALUES_READ in self._flags and any(type(s.owner) is Selection for s in symbols):
            return True
        return any(("guarded", symbol) in self._flags for symbol in symbols) or any(
            (_is_choice(claim) or isinstance(claim, Zero)) and symbols <= symbols_in(claim)
            for claim in self._loose
        )

    def stands_for_configured(self, symbol: Symbol) -> bool:
        """Whether a configured size has been tied to `symbol`, and so goes by its name."""
        return any(other.kind is Kind.CONFIGURED for other in self.tied_to(symbol))

    def tied_to(self, symbol: Symbol) -> list[Symbol]:
        """The symbols that `symbol` has replaced."""
        return [
            atom
            for atom, value in self._bindings.items()
            if type(atom) is Symbol and self.resolve(value) == symbol.size
        ]

    def since(self, earlier: Facts) -> list[Condition]:
        """What was assumed here and not on the way to `earlier`, oldest first."""
        return self._claims_after(self._shared_with(earlier))

    def extends(self, earlier: Facts) -> bool:
        """Whether these facts were reached from `earlier`, and so include them."""
        return self._shared_with(earlier) is earlier

    def join(self, other: Facts) -> Facts:
        """What holds on both paths."""
        joined = self._shared_with(other)
        if joined is other:
            return other
        for claim in self._claims_after(joined):
            for part in claim.claims if isinstance(claim, AllOf) else (claim,):
                if other.decide(part):
                    joined = joined.assume(part) or joined
        return joined

    def _denies(self, whole: AllOf) -> bool:
        for claim in self._loose:
            denied = claim.claim if type(claim) is Not else None
            if type(denied) is AllOf and denied.flags == whole.flags and denied == whole:
                return True
        return False

    def _claims_after(self, ancestor: Facts) -> list[Condition]:
        claims = []
        facts: Facts | None = self
        while facts is not None and facts is not ancestor:
            claims.append(facts._claim)
            facts = facts._parent
        return claims[::-1]

    def _shared_with(self, other: Facts) -> Facts:
        left, right = self, other
        while left is not right:
            if left._depth < right._depth:
                left, right = right, left
            if left._parent is None:
                break
            left = left._parent
        return left

    def _resolve_atom(self, atom: Atom) -> Size | None:
        if atom in self._bindings:
            return self.resolve(self._bindings[atom])
        if not isinstance(atom, Compound):
            return None
        left, right = self.resolve(atom.left), self.resolve(atom.right)
        if atom.operator != "//":
            for small, large in ((left, right), (right, left)):
                if self._proves(large - small):
                    return small if atom.operator == "min" else large
        if left == atom.left and right == atom.right:
            return None
        try:
            return self.resolve(combine(atom.operator, left, right))
        except Undecided:
            return None

    def _rewrite(self, size: Size) -> Size:
        for divisor, multiple, value in self._multiples:
            if type(size) is not Expr:
                break
            if not divisor[0].symbols <= size.symbols:
                continue
            for monomial, factor in size.terms:
                rest = None if factor % multiple else without(monomial, divisor)
                if rest is not None:
                    scale = from_terms([(rest, factor // multiple)])
                    size = size - from_terms([(monomial, factor)]) + scale * value
        return size

    def _proves(self, size: Size) -> bool:
        if isinstance(size, int):
            return size >= 0
        if self._only_ranges_bear_on(size):
            return bounds.interval(size, self._ranges)[0] >= 0
        answers = self._answers.nonnegative
        if size.terms not in answers:
            answers[size.terms] = bounds.proves_nonnegative(
                size, self._ranges, self._inequalities()
            )
        return answers[size.terms]

    def _inequalities(self) -> list[Expr]:
        return [claim.size for claim in self._loose if type(claim) is NonNegative]

    def _is_zero(self, size: Size) -> bool | None:
        if type(size) is not Expr:
            return size == 0
        if not has_integer_root(size):
            return False
        if self._only_ranges_bear_on(size):
            low, high = bounds.interval(size, self._ranges)
            return False if low > 0 or high < 0 else True if low == high else None
        for _, multiple, _ in self._multiples:
            if multiple > 1 and isinstance(scaled := self._rewrite(size * multiple), int):
                return scaled == 0
        if self._multiples and self._is_nonzero_undivided(size):
            return False
        for claim in self._loose:
            inner = claim.claim if type(claim) is Not else claim
            about = inner.size if type(inner) is Zero else None
            if about is not None and about.symbols == size.symbols and about in (size, -size):
                return inner is claim
        seen = list(bounds.examples(size, self._ranges, self._inequalities()))
        if min(seen, default=1) > 0 and self._proves(size - 1):
            return False
        if max(seen, default=-1) < 0 and self._proves(-size - 1):
            return False
        return True if not any(seen) and self._proves(size) and self._proves(-size) else None

    def _is_nonzero_undivided(self, size: Expr) -> bool:
        """Clears an exact quotient: `(8 * V + 8) // V - 8` times `V` is 8, and so is not 0."""
        for monomial, _ in size.terms:
            atom = monomial[0] if len(monomial) == 1 else None
            if type(atom) is Compound and atom.operator == "//" and type(atom.right) is Expr:
                low, high = bounds.interval(self._rewrite(size * atom.right), self._ranges)
                if low > 0 or high < 0:
                    return True
        return False

    def _only_ranges_bear_on(self, size: Expr) -> bool:
        """True of the commonest questions, such as `a == b` or `a > 3`, which need no search."""
        if not size.is_linear:
            return False
        for claim in () if self._tied.isdisjoint(size.symbols) else self._loose:
            inner = claim.claim if type(claim) is Not else claim
            if type(inner) is Zero and inner.size.symbols == size.symbols:
                return False
            if type(inner) is NonNegative and not inner.size.symbols.isdisjoint(size.symbols):
                return False
        return True

    def _add(self, condition: Condition) -> None:
        verdict = self.decide(condition)
        if verdict is False:
            raise _Contradiction
        if verdict is None:
            self._add_undecided(condition)

    def _add_undecided(self, claim: Condition) -> None:
        if type(claim) is Flag:
            self._set_flag(claim.key, True)
        elif type(claim) is Not:
            self._add_denial(claim)
        elif isinstance(claim, AllOf):
            for part in claim.claims:
                self._add(part)
        elif isinstance(claim, Zero):
            self._add_equation(self._symbolic(claim.size))
        elif isinstance(claim, NonNegative):
            self._add_inequality(self._symbolic(claim.size))
        elif isinstance(claim, Among):
            self._narrow([claim.variable], claim.members)
        elif isinstance(claim, SameDType):
            self._narrow([claim.left, claim.right], claim.left.members)

    def _symbolic(self, size: Expr) -> Expr:
        resolved = self.resolve(size)
        assert isinstance(resolved, Expr), "a constant is always decided"
        return resolved

    def _set_flag(self, key: Hashable, value: bool) -> None:
        self._flags = {**self._flags, key: value}
        if self._loose:
            self._revisit([c for c in self._loose if key in flags_in(c)])

    def _add_denial(self, denial: Not) -> None:
        claim = denial.claim
        if isinstance(claim, Flag):
            self._set_flag(claim.key, False)
        elif isinstance(claim, Zero):
            size = self._symbolic(claim.size)
            if self._proves(size):
                self._add(at_least(size, 1))
            elif self._proves(-size):
                self._add(at_least(-size, 1))
            else:
                self._keep(Not(Zero(size)))
        elif isinstance(claim, AllOf):
            open_parts = [part for part in claim.claims if self.decide(part) is None]
            if len(open_parts) == 1:
                self._add(negate(open_parts[0]))
            else:
                self._keep(denial)

    def _add_inequality(self, size: Expr) -> None:
        bound = as_bound(size)
        if bound is None:
            self._keep(NonNegative(size))
            return
        atom, (low, high) = bound
        old_low, old_high = bounds.atom_interval(atom, self._ranges)
        low, high = max(low, old_low), min(high, old_high)
        if low > high:
            raise _Contradiction
        if isinstance(atom, Symbol) and low == high:
            self._bind(atom, int(low))
            return
        self._ranges, self._answers = {**self._ranges, atom: (low, high)}, _Answers()
        if isinstance(atom, Compound):
            self._tied |= atom.symbols
        if isinstance(atom, Compound) and atom.operator == "//" and isinstance(atom.right, int):
            if low > old_low:
                self._add(at_least(atom.left, int(low) * atom.right))
            if high < old_high:
                self._add(at_least((int(high) + 1) * atom.right - 1, atom.left))

    def _add_equation(self, size: Expr) -> None:
        common = gcd(*[factor for _, factor in size.terms])
        if common > 1:
            size = size.with_factors(
                [(monomial, factor // common) for monomial, factor in size.terms]
            )
        if solution := solve(size):
            self._bind(*solution)
        elif multiple := as_multiple(size):
            self._multiples = (*self._multiples[-_MAX_LOOSE_FACTS:], multiple)
            self._answers, self._tied = _Answers(), self._tied | size.symbols
        elif bound := as_bound(size):
            atom, (low, high) = bound
            self._add(NonNegative(size))
            self._add(at_least(0, size))
            if isinstance(atom, Compound):
                self._bindings = {**self._bindings, atom: int(high if low == -inf else low)}
                self._answers, self._tied = _Answers(), self._tied | size.symbols
        else:
            self._add_unsolved(size)

    def _add_unsolved(self, size: Expr) -> None:
        for monomial, factor in size.terms:
            atom = monomial[0] if len(monomial) == 1 and abs(factor) == 1 else None
            if isinstance(atom, Compound) and atom.operator != "//":
                # `T == min(T, limit)` says that `T` is within the limit.
                value = atom.size - size * factor
                if value in (atom.left, atom.right):
                    other = atom.right if value == atom.left else atom.left
                    small, large = (value, other) if atom.operator == "min" else (other, value)
                    self._add(at_least(large, small))
                    return
        self._keep(Zero(size))

    def _bind(self, symbol: Symbol, value: Size) -> None:
        """Replace `symbol` from here on, and restate all that was known of it."""
        least, most = bounds.interval(value, self._ranges)
        low, high = bounds.atom_interval(symbol, self._ranges)
        restated = [] if low <= least and most <= high else self._range_of(symbol)
        is_tied = symbol in self._tied
        self._bindings, self._answers = {**self._bindings, symbol: value}, _Answers()
        if is_tied:
            restated += self._untie(symbol)
            self._revisit([claim for claim in self._loose if symbol in symbols_in(claim)])
        for claim in restated:
            self._add(claim)
        run = symbol.owner
        if isinstance(run, Run) and isinstance(value, int) and symbol.low <= value <= symbol.high:
            for index in range(value):
                self._equate(run.at(index), run.at(index - value))
            self._equate(run.numel, product(run.spelled_out(value)))

    def _range_of(self, atom: Atom) -> list[Condition]:
        low, high = bounds.atom_interval(atom, self._ranges)
        claims = [at_least(atom.size, int(low))] if low > -inf else []
        return claims + ([at_least(int(high), atom.size)] if high < inf else [])

    def _untie(self, symbol: Symbol) -> list[Condition]:
        """What the ranges, bindings and multiples of compounds say of `symbol`, to be said anew."""
        around = [atom for atom in self._ranges if symbol in atom.symbols and atom is not symbol]
        claims = [claim for atom in around for claim in self._range_of(atom)]
        for atom in [a for a in self._bindings if symbol in a.symbols and a is not symbol]:
            claims.append(equal(atom.size, self._bindings.pop(atom)))
        kept = []
        for monomial, factor, whole in self._multiples:
            if symbol in symbols_of(whole) or any(symbol in atom.symbols for atom in monomial):
                claims.append(equal(from_terms([(monomial, factor)]), whole))
            else:
                kept.append((monomial, factor, whole))
        self._multiples = tuple(kept)
        return claims

    def _equate(self, measure: Expr, value: Size) -> None:
        """Add that a measure of a run is `value`. Most need no solving."""
        (symbol,) = measure.symbols
        is_free = not (symbol in self._bindings or symbol in self._ranges or symbol in self._tied)
        if is_free and symbol not in symbols_of(resolved := self.resolve(value)):
            self._bind(symbol, resolved)
        else:
            self._add(equal(measure, value))

    def _revisit(self, claims: Sequence[Claim]) -> None:
        if claims:
            stale = set(map(id, claims))
            self._loose = tuple([claim for claim in self._loose if id(claim) not in stale])
            self._answers = _Answers()
            for claim in claims:
                self._add(claim)

    def _keep(self, claim: Claim) -> None:
        self._loose, self._answers = (*self._loose[-_MAX_LOOSE_FACTS:], claim), _Answers()
        self._tied |= symbols_in(claim)

    def _narrow(self, variables: list[DTypeVar], members: frozenset[DType]) -> None:
        """Make `variables` one dtype among `members`, under a declared name if there is one."""
        found = sorted(map(self.resolve_dtype, variables), key=lambda dtype: not dtype.name)
        members = members.intersection(*[dtype.members for dtype in found])
        target = next((dtype for dtype in found if dtype.members == members), None)
        if target is None:
            target = one_of(members)
            if isinstance(target, DTypeVar):
                target.members, target.name = members, found[0].name
        changes = {d: target for d in found if isinstance(d, DTypeVar) and d is not target}
        self._dtypes = {**self._dtypes, **changes}


def _is_choice(claim: Claim) -> bool:
    return isinstance(claim, Not) and isinstance(claim.claim, AllOf)
