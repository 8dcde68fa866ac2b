"""Checks values against the shape annotations of parameters, results, variables and fields."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Sequence
from contextlib import suppress

from shapecheck._algebra import dtypes
from shapecheck._algebra.conditions import equal
from shapecheck._algebra.naming import note_named
from shapecheck._algebra.shapes import Dims, Run
from shapecheck._algebra.sizes import FREE, Expr, Kind, Size, Symbol
from shapecheck._algebra.tensors import TensorValue
from shapecheck._annotations.arithmetic import parse
from shapecheck._annotations.matching import Matcher
from shapecheck._annotations.reader import dtype_members
from shapecheck._annotations.specs import (
    NONE,
    AnnotationError,
    CallableSpec,
    DimSpec,
    MappingSpec,
    PlainSpec,
    RunSpec,
    SequenceSpec,
    Spec,
    StreamSpec,
    TensorSpec,
    TreeSpec,
    TupleSpec,
    TypedDictSpec,
    UnionSpec,
    options_of,
    size_names,
)
from shapecheck._engine.contracts import reading, references, samples, trust
from shapecheck._engine.objects import reflection, sequences
from shapecheck._engine.source import syntax
from shapecheck._engine.state import catching, copying, losses, reporting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.frames import YIELDED, Frame, PathEnds
from shapecheck._engine.state.machine import Checkpoint, Machine
from shapecheck._engine.state.stretches import is_exact, is_stretch
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    Arguments,
    Bound,
    Choice,
    Class,
    Dict,
    Field,
    Function,
    Instance,
    Items,
    List,
    Promise,
    Scope,
    Value,
    is_size,
)
from shapecheck._rules.libraries import DEFAULT_LIBRARY
from shapecheck._rules.op import ShapeError

_CALLABLES = (Function, Bound, Instance, Unknown)
# The values that each option of a union may be meant for. The others are for tuples and lists.
_KINDS: dict[type, type | tuple[type, ...]] = {
    TensorSpec: TensorValue,
    MappingSpec: Dict,
    TypedDictSpec: Dict,
    CallableSpec: _CALLABLES,
    TreeSpec: object,
}


class Check:
    """Matches the values that share one set of names. A failure raises `ShapeError`."""

    def __init__(self, m: Machine, matcher: Matcher, code: str) -> None:
        self.m, self.matcher, self.code, self.op = m, matcher, code, m.op()
        self.tensors: list[TensorValue] = []
        self.unchecked: list[tuple[str, Value]] = []
        self._partly_checked: list[tuple[str, Value]] = []
        # The functions to be tried, once the other values have bound their names.
        self._callables: list[tuple[CallableSpec, Value, str]] = []

    def match(self, spec: Spec, value: Value, words: str) -> Value:
        """Gives `value`, or what `spec` says of it if it was unknown."""
        if not spec.shaped:
            return value
        value = self.m.settle(value)
        if isinstance(spec, UnionSpec):
            return self._union(spec, value, words)
        if isinstance(spec, TensorSpec):
            return self._tensor(spec, value, words)
        if isinstance(spec, CallableSpec) and not (type(value) is Unknown and not value.promise):
            self._callables.append((spec, value, words))
            return value
        if isinstance(spec, TreeSpec):
            self._leaves(spec.leaf, value, words)
            return value
        if isinstance(value, Unknown):
            self.unchecked.append((words, value))
            return samples.Sampler(self.m, self.matcher, value).sample(spec)
        if isinstance(spec, StreamSpec):
            self._stream(spec, value, words)
        elif isinstance(spec, TypedDictSpec):
            entries = value.slots if isinstance(value, Dict) else {}
            for name, field in spec.fields.items():
                self.match(field, self.m.present(entries.get(name)), f'field "{name}" of {words}')
        elif isinstance(spec, MappingSpec) and isinstance(value, Dict):
            for key, entry in value.slots.items():
                self.match(
                    spec.value, entry, f"{words}[{key!r}]" if isinstance(key, str) else words
                )
        elif isinstance(value, (tuple, List)):
            return self._items(spec, value, words)
        return value

    def report(self, label: str, error: ShapeError) -> Unknown:
        m, known = self.m, len(self.m.reporter.entries)
        # A result is checked where it arrives, outside any `try` of its function.
        raises = () if self.code == "shape-return" and len(m.frames) == 1 else catching.USUAL
        tensors = self.tensors[::-1]
        notes = trust.notes_on(m, tensors)
        failure = reporting.report_error(m, label, error, tensors, raises=raises, more_notes=notes)
        if m.cases:
            m.cases.breaches += m.reporter.entries[known:]
        return failure

    def finish(self, label: str) -> None:
        self.matcher.finish(self.op)
        self._note_doubt()
        reporting.accept(self.m, self.op, label)
        for spec, function, words in self._callables if len(self.m.frames) == 1 else ():
            self._try_call(spec, function, words)
        unchecked = self.unchecked + self._partly_checked
        for words, value in unchecked[:1] if len(self.m.frames) == 1 else ():
            reporting.report_unchecked(self.m, words, value)

    def _note_doubt(self) -> None:
        if self.m.cases and (self.op.assumed or self.unchecked):
            self.m.cases.is_in_doubt = True

    def _apart(self) -> Check:
        """A check that starts from what this one knows, and teaches it nothing."""
        other = Check(self.m, self.matcher.copy(), self.code)
        other.op.facts, other.tensors = self.op.facts, self.tensors
        return other

    def _leaves(self, spec: Spec, tree: Value, words: str) -> None:
        pending, seen = [tree], set()
        while pending:
            value = self.m.settle(pending.pop())
            if type(value) is TensorValue:
                self.match(spec, value, f"a leaf of {words}")
            elif isinstance(value, (tuple, List, Dict)) and id(value) not in seen:
                seen.add(id(value))
                pending += reversed(value if isinstance(value, tuple) else value.slots.values())

    def _stream(self, spec: StreamSpec, value: Value, words: str) -> None:
        m = self.m
        items = value if isinstance(value, tuple) else value.items if type(value) is List else ()
        if isinstance(value, Instance) and value.cls.is_stub:
            start, checkpoint = m.snapshot(), Checkpoint(m)
            with suppress(PathEnds), m.silenced():
                items = sequences.items_of(m, value)
            checkpoint.roll_back()
            m.restore(start)
        for item in items:
            self._apart().match(spec.item, _one_of(m, item), f"an item of {words}")

    def _try_call(self, spec: CallableSpec, function: Value, words: str) -> None:
        """Call `function` as its annotation allows, and take the call back."""
        m, trial = self.m, self._apart()
        if spec.parameters is None or not isinstance(function, _CALLABLES):
            return
        start, node = m.snapshot(), m.frame.node
        cause = m.unknown(Cause.INPUT, f"it is given to {words}")
        given = tuple(map(samples.Sampler(m, trial.matcher, cause).sample, spec.parameters))
        try:
            with suppress(PathEnds):
                result = m.call(function, Arguments(given))
                m.frame.node, trial.op.facts = node, m.facts
                trial.match(spec.result, result, f"the result of {words}")
                trial.matcher.finish(trial.op)
        finally:
            m.restore(start)

    def _tensor(self, spec: TensorSpec, value: Value, words: str) -> Value:
        tensor = self.m.present(value)
        if isinstance(tensor, Unknown) and tensor.kind is None:
            value = tensor = tensor.as_tensor(spec.library or DEFAULT_LIBRARY)
        if not isinstance(tensor, TensorValue) or not spec.admits(tensor.library):
            return value
        now = self.m.current(tensor)
        dims = self.op.facts.resolve_dims(now.dims)
        if [getattr(dim, "name", None) for dim in dims] == [""] and spec.dims != (RunSpec(),):
            self.unchecked.append((words, tensor))
        elif len(self.m.frames) == 1 and self._states_a_lost_axis(spec, dims):
            # The match is about to make its lost axes whatever the annotation says.
            as_given = now.like(dims, self.op.facts.resolve_dtype(now.dtype))
            as_given.source = now.source
            self._partly_checked.append((words, as_given))
        self.tensors.append(now)
        self.matcher.match(self.op, spec, now, words, self.code)
        return value

    def _states_a_lost_axis(self, spec: TensorSpec, dims: Dims) -> bool:
        """Whether `spec` says what an axis is, of which nothing is known. A new name does not."""
        names = self.matcher.sizes.keys() | self.matcher.runs.keys()

        def is_stated(dim: DimSpec) -> bool:
            if isinstance(dim, Expr):
                return all(s.name in names or s.name.startswith("{") for s in dim.symbols)
            return dim.name in names if isinstance(dim, RunSpec) else isinstance(dim, int)

        # Axes line up from either end, as far as the first run on either side.
        for step in (1, -1):
            for dim, given in zip(spec.dims[::step], dims[::step], strict=False):
                is_lost = losses.is_lost_axis(given)
                if is_lost and is_stated(dim):
                    return True
                if isinstance(dim, RunSpec):
                    break
                if isinstance(given, Run):
                    return is_lost
        return False

    def _items(self, spec: Spec, value: Items | List, words: str) -> Value:
        items = value if isinstance(value, tuple) else value.items
        if isinstance(spec, TupleSpec) and is_exact(items) and len(items) == len(spec.items):
            specs: Iterable[Spec] = spec.items
        elif isinstance(spec, SequenceSpec):
            specs = [spec.item] * len(items)
        else:
            return value
        matched = []
        for index, (inner, item) in enumerate(zip(specs, items, strict=True)):
            one = _one_of(self.m, item)
            found = self.match(inner, one, f"item {index} of {words}")
            matched.append(found if one is item else item)
        return tuple(matched) if type(value) is tuple else value

    def _union(self, spec: UnionSpec, value: Value, words: str) -> Value:
        options = [option for option in spec.options if not isinstance(option, PlainSpec)]
        if isinstance(value, Unknown) or value is None:
            return value
        if isinstance(value, Choice) and len(options) > 1:
            return value
        if len(options) == 1:
            found = self.match(options[0], self.m.present(value), words)
            return value if isinstance(value, Choice) else found
        options = [
            o
            for o in options
            if not o.shaped or isinstance(value, _KINDS.get(type(o), (tuple, List)))
        ]
        errors = []
        for option in options:
            trial = Check(self.m, self.matcher.copy(), self.code)
            try:
                trial.match(option, value, words)
            except ShapeError as error:
                errors.append(error)
            else:
                trial._note_doubt()
        if errors and len(errors) == len(options):
            raise errors[0]
        return value


def has_contract(m: Machine, function: Value) -> bool:
    if type(function) is not Function:
        return False
    reading.signature_of(m, function)
    return function.has_contract


def matcher_for(m: Machine, scope: Scope) -> Matcher:
    """A matcher whose `"{expression}"` sizes read the variables that `scope` has now."""
    entry = Scope(scope.source, scope.parent)
    entry.slots.update(scope.slots)

    def value_of(text: str) -> Size:
        with m.aside(scope if scope.parent is None else _overlay(scope, entry)):
            value = m.present(m.evaluate(parse(text)))
        return samples.size_from(value)

    return Matcher(value_of)


def check_arguments(m: Machine, frame: Frame) -> bool:
    """Match the parameters in a new frame, and tell whether they fit."""
    function = frame.function
    if function is None or not has_contract(m, function):
        return True
    check = Check(m, matcher_for(m, frame.scope), "shape-arg")
    frame.matcher, slots, reported = check.matcher, frame.scope.slots, m.reporter.reported
    try:
        for name, spec in reading.signature_of(m, function).items():
            if name in slots:
                slots[name] = check.match(
                    starred(function, name, spec), slots[name], f'argument "{name}"'
                )
        check.finish(f'"{function.title}"')
    except ShapeError as error:
        check.report(f'"{function.title}"', error)
        return False
    return m.reporter.reported == reported


def check_default(m: Machine, label: str, spec: Spec, value: Value, name: str) -> None:
    check = Check(m, samples.plain_matcher(), "shape-arg")
    checked(check, spec, value, label, f'the default of "{name}"')


def call_promised(m: Machine, promise: Promise, arguments: Arguments, callee: Unknown) -> Value:
    """Call something of which only a `Callable[...]` annotation is known."""
    check, result = Check(m, promise.names.copy(), "shape-arg"), callee.derived()
    label = f'"{callee.name}"' if callee.name else "The callable"
    given = arguments.positional if is_exact(arguments.positional) else ()
    try:
        for index, pair in enumerate(zip(promise.spec.parameters or (), given, strict=False)):
            check.match(*pair, f"argument {index + 1}")
        check.finish(label)
    except ShapeError as error:
        return check.report(label, error)
    if not promise.spec.result.shaped:
        return result
    return samples.Sampler(m, check.matcher, result).sample(promise.spec.result)


def starred(function: Function, name: str, spec: Spec) -> Spec:
    """The spec of a parameter as a whole, given that `*args` and `**kwargs` annotate items."""
    parameters = function.node.args
    if parameters.vararg and parameters.vararg.arg == name:
        return SequenceSpec(spec, tuple)
    return MappingSpec(spec) if parameters.kwarg and parameters.kwarg.arg == name else spec


def check_fields(
    m: Machine,
    cls: Class,
    fields: dict[str, tuple[ast.expr | None, Scope]],
    given: dict[str, Value],
) -> dict[str, Value]:
    if cls.is_stub:
        return given
    check = Check(m, samples.plain_matcher(), "shape-arg")
    try:
        matched = {
            name: check.match(reading.field_spec(m, *fields[name]), value, f'field "{name}"')
            for name, value in given.items()
            if isinstance(value, (TensorValue, Unknown, Choice, tuple, List, Dict))
        }
        check.finish(f'"{cls.name}"')
    except ShapeError as error:
        return dict.fromkeys(given, check.report(f'"{cls.name}"', error))
    return given | matched


def check_return(m: Machine, value: Value) -> Value:
    frame = m.frame
    if frame.function is None or frame.matcher is None or YIELDED in frame.scope.slots:
        return value
    spec = reading.signature_of(m, frame.function).get(reading.RETURN, NONE)
    if not spec.shaped:
        return value
    check = Check(m, _with_hints(m), "shape-return")
    known = [tensor for tensor in trust.tensors_in(value) if trust.has_rank(m, tensor)]
    label = f'"{frame.function.title}"'
    result = value if _has_failed(value) else checked(check, spec, value, label, "its result")
    if len(m.frames) > 1 and _has_failed(result):
        # The mistake may be in the annotation, so the caller must not go on from it.
        frame.matcher = None
    elif len(m.frames) > 1:
        trust.mark(m, frame.function, result, known)
    return result


def _one_of(m: Machine, entry: Value) -> Value:
    return copying.one_of_many(m, entry) if is_stretch(entry) else entry


def _has_failed(value: Value) -> bool:
    return type(value) is Unknown and value.cause is Cause.ERROR


def check_yield(m: Machine, items: Items) -> Items:
    frame = m.frame
    if frame.function is None or frame.matcher is None:
        return items
    spec = reading.signature_of(m, frame.function).get(reading.RETURN, NONE)
    options = [option for option in options_of(spec) if option is not NONE]
    if len(options) != 1 or not isinstance(stream := options[0], SequenceSpec):
        return items
    label, found = f'"{frame.function.title}"', []
    for item in items:
        one = _one_of(m, item)
        check = Check(m, _with_hints(m), "shape-return")
        result = checked(check, stream.item, one, label, "what it yields")
        found.append(result if one is item else item)
    return tuple(found)


def declared_result(m: Machine, frame: Frame, cause: Unknown) -> Value:
    """What a call gives where it is not followed."""
    if frame.function is None or frame.matcher is None:
        return cause
    spec = reading.signature_of(m, frame.function).get(reading.RETURN, NONE)
    is_lazy = spec.shaped and syntax.is_generator(frame.function.node)
    if not spec.shaped or (is_lazy and not isinstance(spec, StreamSpec)):
        return cause
    result = samples.Sampler(m, frame.matcher, cause).sample(spec)
    trust.mark(m, frame.function, result)
    return result


def declared_for(m: Machine, target: ast.expr) -> Spec | None:
    """What an earlier line declared the variable that is assigned to be."""
    note = m.frame.declared.get(target.id) if isinstance(target, ast.Name) else None
    return reading.spec_of(m, note, m.frame.scope) if note else None


def check_assignment(
    m: Machine, node: ast.Assign | ast.AnnAssign, target: ast.expr, spec: Spec, value: Value
) -> Value:
    """A new size name means that size from here on."""
    frame = m.frame
    if not spec.shaped:
        return value
    known = _with_hints(m, without=node)
    if isinstance(node, ast.AnnAssign) and frame.function and len(m.frames) == 1:
        references.check(m, node.annotation, spec)
    if isinstance(spec, TypedDictSpec) and isinstance(value, Dict) and type(node.value) is ast.Dict:
        value.declared = spec.cls
    check = Check(m, known.copy(), "shape-assign")
    frame.node = node.value
    words = f'"{ast.unparse(target)}"'
    if isinstance(value, Field):
        if len(m.frames) == 1 and not m.is_importing:
            checked(check, spec, reflection.initial_value(m, value), "The annotation", words)
        return value
    value = checked(check, spec, value, "The annotation", words)
    _keep_new_names(m, node, spec, known, check.matcher)
    return value


def check_expected(m: Machine, node: ast.Call, value: Value) -> Value:
    """`expect(value, *dims)`, which like an assert fails only if no sizes satisfy it."""
    try:
        spec = reading.read_expected(m, node, m.frame.scope)
    except AnnotationError as error:
        reporting.remark(m, "shape-annotation", str(error))
        return value
    known = _with_hints(m, without=node)
    check = Check(m, known.copy(), "shape-mismatch")
    check.op.is_assertion = True
    value = checked(check, spec, value, "This check", f'"{ast.unparse(node.args[0])}"')
    _keep_new_names(m, node, spec, known, check.matcher)
    return value


def _keep_new_names(
    m: Machine, node: ast.AST, spec: Spec, known: Matcher, matched: Matcher
) -> None:
    for name, size in matched.sizes.items():
        if name not in known.sizes:
            m.frame.hints[name] = node
            m.heap.write(m.frame.scope, _hint_slot(name), _declared(m, name, size, spec))
    if len(m.frames) == 1:
        # A name that is new in a hint may be one more name for any other size.
        named = [matched.sizes[name] for name in size_names([spec]) if name in matched.sizes]
        note_named(map(m.facts.resolve, named), node)


def check_asserted(m: Machine, value: Value, annotation: ast.expr) -> None:
    """`assert_type`."""
    spec = read_reporting(m, annotation, m.frame.scope)
    checked(Check(m, _with_hints(m), "shape-assign"), spec, value, "assert_type", "its argument")


def trusted(m: Machine, annotation: ast.expr, value: Value) -> Value:
    """`cast`: a shape annotation is taken on trust."""
    spec = read_reporting(m, annotation, m.frame.scope)
    if not spec.shaped:
        return value
    return samples.Sampler(m, _with_hints(m), m.unknown(Cause.INPUT, "of a cast")).sample(spec)


def read_reporting(m: Machine, annotation: ast.expr, scope: Scope) -> Spec:
    try:
        return reading.read(m, annotation, scope)
    except AnnotationError as error:
        if len(m.frames) == 1:
            m.frame.node = annotation
            reporting.remark(m, "shape-annotation", str(error), raises=())
        return NONE


def dtypes_named(m: Machine, values: Sequence[Value]) -> frozenset[dtypes.DType]:
    """The dtypes that the bound or the constraints of a TypeVar admit."""
    flat = [item for value in values for item in (value if isinstance(value, tuple) else (value,))]
    found = [dtype_members(reading.meaning_of(m, value)) or dtypes.EVERY for value in flat]
    return frozenset().union(*found) or dtypes.EVERY


def checked(check: Check, spec: Spec, value: Value, label: str, words: str) -> Value:
    if not spec.shaped:
        return value
    try:
        value = check.match(spec, value, words)
        check.finish(label)
    except ShapeError as error:
        return check.report(label, error)
    return value


def _with_hints(m: Machine, without: ast.AST | None = None) -> Matcher:
    """The names that the arguments bind on this path, and those that hints have added."""
    frame = m.frame
    matcher = frame.matcher.copy() if frame.matcher else samples.plain_matcher()
    for name, when in frame.matcher.absent_when.items() if frame.matcher else ():
        if m.facts.decide(when):
            matcher.sizes.pop(name, None)
    for name, statement in frame.hints.items():
        size = frame.scope.slots.get(_hint_slot(name))
        if is_size(size) and statement is not without:
            matcher.sizes[name] = size
    return matcher


def _declared(m: Machine, name: str, size: Size, spec: Spec) -> Size:
    """In the function being checked, a hint makes a size that nothing constrains a declared one."""
    size = m.facts.resolve(size)
    symbol = size.atom if isinstance(size, Expr) else None
    if len(m.frames) > 1 or not isinstance(symbol, Symbol) or symbol.kind not in FREE:
        return size
    function, kind = m.frame.function, size_names([spec]).get(name, Kind.DECLARED)
    if function and function.name == "__init__":
        # It outlives the call, and the methods have their own names for it.
        if symbol.kind is Kind.CONFIGURED:
            return size
        kind = Kind.CONFIGURED
    named = Symbol(name, kind if function else Kind.DESCRIBED, low=1).size
    m.facts = m.facts.assume(equal(size, named)) or m.facts
    return size


def _overlay(scope: Scope, entry: Scope) -> Scope:
    """Parameters as they were on entry, and other variables as they are now."""
    merged = Scope(scope.source, scope.parent)
    merged.slots.update({**scope.slots, **entry.slots})
    return merged


def _hint_slot(name: str) -> str:
    """The variable that holds the size which a hint has named. No code can spell it."""
    return f"<size {name}>"
