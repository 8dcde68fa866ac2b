"""Matches tensors against specs, binding the names that they share."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from contextlib import contextmanager
from math import inf
from typing import NamedTuple, NoReturn, TypeVar

from shapecheck._algebra.conditions import Condition, among, at_least, divisible, equal, same_dtype
from shapecheck._algebra.dtypes import AnyDType, DTypeVar, one_of
from shapecheck._algebra.naming import note_named
from shapecheck._algebra.printing import format_size
from shapecheck._algebra.shapes import Dims, Run, peel, rank_of
from shapecheck._algebra.sizes import (
    Expr,
    Kind,
    Selection,
    Size,
    Symbol,
    Undecided,
    substitute,
    symbols_of,
    unknown_size,
)
from shapecheck._algebra.tensors import TensorValue
from shapecheck._annotations.specs import (
    DimSpec,
    RunSpec,
    SizeOrOne,
    Spec,
    TensorSpec,
    size_names,
    tensor_specs,
)
from shapecheck._rules.axes import aligned, broadcast, may_be_one, require_expands
from shapecheck._rules.libraries import DEFAULT_LIBRARY
from shapecheck._rules.op import Op, ShapeError

_Bound = TypeVar("_Bound")


class _Subject(NamedTuple):
    """The tensor being matched; `words` name it in a message, as in `argument "x"`."""

    words: str
    spec: TensorSpec
    tensor: TensorValue
    code: str


class Matcher:
    """The names bound in one call. `value_of` gives the size that `"{expression}"` stands for."""

    def __init__(self, value_of: Callable[[str], Size]) -> None:
        self._value_of = value_of
        self.sizes: dict[str, Size] = {}
        self.runs: dict[str, Dims] = {}
        self.dtypes: dict[str, AnyDType] = {}
        # For a name that only unions have, when none of their arguments is a tensor.
        self.absent_when: dict[str, Condition] = {}
        self._bound_by: dict[str, str] = {}
        # For each name, the broadcast of the runs that were given as `*#name`.
        self._broadcasts: dict[str, Dims] = {}
        self._waiting: list[tuple[Expr, Size, _Subject]] = []

    def copy(self) -> Matcher:
        other = Matcher(self._value_of)
        other.take_names(self)
        other._bound_by, other._broadcasts = {**self._bound_by}, {**self._broadcasts}
        return other

    def take_names(self, other: Matcher) -> None:
        """Bind just the names that `other` has bound, to the same sizes, runs and dtypes."""
        self.sizes, self.runs, self.dtypes = {**other.sizes}, {**other.runs}, {**other.dtypes}

    @contextmanager
    def apart_from(self, specs: Collection[Spec]) -> Iterator[None]:
        """Inside, the jaxtyping names of `specs` start unbound. What they bind ends there too."""
        sizes = {name for name, kind in size_names(specs).items() if kind is Kind.DESCRIBED}
        dims = [dim for spec in specs for tensor in tensor_specs(spec) for dim in tensor.dims]
        runs = {dim.name for dim in dims if isinstance(dim, RunSpec) and dim.kind is Kind.DESCRIBED}
        outer_sizes, outer_runs = _taken(self.sizes, sizes), _taken(self.runs, runs)
        yield
        _taken(self.sizes, sizes)
        _taken(self.runs, runs)
        self.sizes.update(outer_sizes)
        self.runs.update(outer_runs)

    def note_signature(self, signature: Hashable, specs: Iterable[Spec]) -> None:
        """Note that `specs`, whose names it has declared, annotate one function or class."""
        note_named(
            [self.sizes[name] for name in size_names(specs) if name in self.sizes], signature
        )

    def match(self, op: Op, spec: TensorSpec, tensor: TensorValue, words: str, code: str) -> None:
        """Raises `ShapeError` with `code`, or with shape-dtype. Call `finish` after the last."""
        subject = _Subject(words, spec, tensor, code)
        run_at = spec.run_at
        if run_at is None and not tensor.has_run and len(spec.dims) == len(tensor.dims):
            for dim, size in zip(spec.dims, tensor.shape, strict=True):
                self._match_size(op, dim, size if type(size) is int else op.resolve(size), subject)
            self._match_dtype(op, subject)
            return
        count = len(spec.dims) - (run_at is not None)
        compare = equal if run_at is None else at_least
        if not op.admits(compare(rank_of(tensor.dims), count)):
            _fail(op, subject, "")
        front = count if run_at is None else run_at
        head, middle, tail = peel(op.facts.resolve_dims(tensor.dims), front, count - front)
        sizes = iter(head + tail)
        for dim in spec.dims:
            if isinstance(dim, RunSpec):
                self._match_run(op, dim.name, middle, subject)
                if dim.broadcasts_to or dim.name in self._broadcasts:
                    self._match_broadcast(op, dim, middle, subject)
            else:
                self._match_size(op, dim, next(sizes), subject)
        self._match_dtype(op, subject)

    def finish(self, op: Op) -> None:
        """Check the sizes whose names were not yet bound when they were met."""
        waiting, self._waiting = self._waiting, []
        for template, size, subject in waiting:
            if not self._solve(op, template, size, subject):
                self._require(op, template, self._fill(template, declare=False), size, subject)

    def instantiate(self, spec: TensorSpec, declare: bool = False) -> TensorValue:
        """A tensor that is just what `spec` says. New names become declared sizes if asked."""
        dims: list[Size | Run] = []
        for dim in spec.dims:
            if isinstance(dim, RunSpec):
                fresh = (Run(dim.name if declare else ""),)
                dims += self.runs.setdefault(dim.name, fresh) if dim.name else fresh
            elif dim is None or isinstance(dim, SizeOrOne):
                dims.append(unknown_size())
            else:
                dims.append(self._fill(dim, declare))
        members, name = spec.dtype
        dtype = DTypeVar(members, name) if name and declare else one_of(members)
        dtype = self.dtypes.setdefault(name, dtype) if name else dtype
        return TensorValue(dims, dtype, spec.library or DEFAULT_LIBRARY)

    def _fill(self, template: Size, declare: bool) -> Size:
        def value(symbol: Symbol) -> Size:
            name = symbol.name
            if name.startswith("{"):
                return self._value_of(name[1:-1])
            if name not in self.sizes:
                declared = Symbol(name, symbol.kind, symbol.low, symbol.high)
                self.sizes[name] = declared.size if declare else unknown_size()
            return self.sizes[name]

        try:
            return substitute(template, value)
        except Undecided:
            return unknown_size()

    def _match_size(self, op: Op, dim: DimSpec, size: Size, subject: _Subject) -> None:
        if isinstance(dim, SizeOrOne):
            dim = None if may_be_one(op, size) else dim.size
        if isinstance(dim, int):
            self._require(op, dim, dim, size, subject)
        elif isinstance(dim, Expr) and not self._solve(op, dim, size, subject):
            self._waiting.append((dim, size, subject))

    def _solve(self, op: Op, template: Expr, size: Size, subject: _Subject) -> bool:
        """Check `size`, binding the one new name that `template` may hold."""
        lone = template.atom
        if type(lone) is Symbol and type(size) is int and lone.name[:1] != "{":
            # A number for a plain name is by far the usual case, at run time above all.
            if self.sizes.get(lone.name) == size:
                return True
            if lone.name not in self.sizes and lone.low <= size <= lone.high:
                self.sizes[lone.name], self._bound_by[lone.name] = size, subject.words
                return True
        free = [s for s in template.symbols if s.name not in self.sizes and s.name[:1] != "{"]
        if not free:
            self._require(op, template, self._fill(template, declare=False), size, subject)
            return True
        symbol = free[0]
        factor = dict(template.terms).get((symbol,), 0)
        rest = template - symbol.size * factor
        if len(free) > 1 or not factor or symbol in symbols_of(rest):
            return False
        scaled = size - self._fill(rest, declare=False)
        value = scaled // factor
        limits = [divisible(scaled, abs(factor))]
        if template.atom is None or symbol.low > 1:
            limits.append(at_least(value, int(symbol.low) if symbol.low > 1 else 0))
        if symbol.high < inf:
            limits.append(at_least(int(symbol.high), value))
        if not all(op.admits(limit) for limit in limits):
            bounded = symbol.low > 1 or symbol.high < inf
            scope = (
                f" from {symbol.low} to {symbol.high}".removesuffix(" to inf") if bounded else ""
            )
            reason = f"{format_size(template)} equal {op.text('{0}', size)}"
            _fail(op, subject, f"no {symbol.name}{scope} makes {reason}", size)
        self.sizes[symbol.name], self._bound_by[symbol.name] = value, subject.words
        return True

    def _require(self, op: Op, template: Size, want: Size, got: Size, subject: _Subject) -> None:
        if want == got:
            return
        if _only_if_all_selected(op, want, got, subject):
            reason = "the sizes are equal only if every element is selected"
            _fail(op, subject, reason, got)
        if not _only_if_one(op, want, got, subject) and op.admits(equal(want, got)):
            return
        written, value = format_size(template), op.text("{0}", want)
        reason = f"sizes {value} and {op.text('{0}', got)} differ"
        if written != value:
            source = f" (from {self._bound_by[written]})" if written in self._bound_by else ""
            reason = f"{written} is {value}{source}, not {op.text('{0}', got)}"
        # A number in the annotation has no other origin.
        _fail(op, subject, reason, *([] if isinstance(template, int) else [want]), got)

    def _match_run(self, op: Op, name: str, dims: Dims, subject: _Subject) -> None:
        known = self.runs.setdefault(name, dims) if name else dims
        if known == dims:
            return
        fits = op.admits(equal(rank_of(known), rank_of(dims)))
        known = op.facts.resolve_dims(known)
        pairs = aligned(known, op.facts.resolve_dims(dims))
        if not (fits and all(op.admits(equal(left, right)) for left, right in pairs)):
            _fail(op, subject, op.text("*{0} is {1}, not {2}", name, known, dims))

    def _match_broadcast(self, op: Op, spec: RunSpec, dims: Dims, subject: _Subject) -> None:
        """All the `*#name` broadcast together, and to `*name` once that is bound."""
        name = spec.broadcasts_to or spec.name
        earlier, whole = self._broadcasts.get(name, ()), self.runs.get(name)
        if Run in map(type, dims):
            return
        try:
            if spec.broadcasts_to:
                self._broadcasts[name] = broadcast(op, earlier, dims)
            if whole is not None and Run not in map(type, whole):
                require_expands(op, self._broadcasts[name], whole)
        except ShapeError:
            if not spec.broadcasts_to:
                template = "*#{0} is {1}, which does not broadcast to {2}"
                _fail(op, subject, op.text(template, name, earlier, dims))
            link, known = ("with", earlier) if whole is None else ("to", whole)
            _fail(op, subject, op.text("{0} does not broadcast {1} {2}", dims, link, known))

    def _match_dtype(self, op: Op, subject: _Subject) -> None:
        members, name = subject.spec.dtype
        dtype = subject.tensor.dtype
        if not name and dtype in members:
            return
        is_result, subject = subject.code == "shape-return", subject._replace(code="shape-dtype")
        if not op.admits(among(dtype, members)):
            _fail(op, subject, op.spell_out(dtype))
        known = self.dtypes.setdefault(name, dtype) if name else dtype
        # A result cannot be of one dtype for every dtype that the caller may choose.
        wanted, got = op.facts.resolve_dtype(known), op.facts.resolve_dtype(dtype)
        is_pinned = is_result and isinstance(wanted, DTypeVar) and wanted.name == name != ""
        if (is_pinned and len(got.members) == 1) or not op.admits(same_dtype(known, dtype)):
            _fail(op, subject, op.text("{0} is {1}, not {2}", name, known, dtype))


def _taken(bound: dict[str, _Bound], names: set[str]) -> dict[str, _Bound]:
    return {name: bound.pop(name) for name in names if name in bound}


def _only_if_one(op: Op, want: Size, got: Size, subject: _Subject) -> bool:
    """A jaxtyping name may describe a constant, but a result that needs it to be 1 lost an axis."""
    gap = op.resolve(want - got) if subject.code == "shape-return" else 0
    if not isinstance(gap, Expr) or [s.kind for s in gap.symbols] != [Kind.DESCRIBED]:
        return False
    needs_one = gap.is_linear and substitute(gap, lambda _: 1) == 0
    return needs_one and not op.facts.may_limit(gap.symbols)


def _only_if_all_selected(op: Op, want: Size, got: Size, subject: _Subject) -> bool:
    """A count of selected elements may go by any name but that of the whole."""
    if op.is_assertion or subject.code == "shape-mismatch":
        return False
    gap = op.resolve(want - got)
    wholes = {s: s.owner.whole for s in symbols_of(gap) if isinstance(s.owner, Selection)}
    if not (isinstance(gap, Expr) and gap.is_polynomial):
        # A slice of what was selected may be as long as another for many counts.
        return False
    if len(wholes) != 1 or op.facts.may_limit(symbols_of(gap)) or op.knows(equal(gap, 0)):
        return False
    try:
        return op.resolve(substitute(gap, wholes.get)) == 0
    except Undecided:
        return False


def _fail(op: Op, subject: _Subject, reason: str, *sizes: Size) -> NoReturn:
    text = op.text("expects {0} to be {1}, got {2}", subject.words, subject.spec, subject.tensor)
    raise ShapeError(subject.code, f"{text}: {reason}" if reason else text, sizes)
