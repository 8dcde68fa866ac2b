"""Abstract values.

`Value`, at the end, lists every kind that there is, so mypy can tell whether code handles them. A
known constant, tuple or slice is Python's own, which makes the commonest work cost nothing. An int
that is not known is an `Expr`, and such a bool is a `Claim`. Tensors and dtypes come from the
algebra, and `Unknown` has a module of its own. The rest are defined here.

A tick is a reading of one global counter. Objects and unknowns carry the tick at which they were
`born`, so one comparison tells whether a loop or a branch made them. What an import made is born at
0.
"""

from __future__ import annotations

import ast
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from functools import cached_property
from types import EllipsisType, MappingProxyType
from typing import (
    TYPE_CHECKING,
    Any,
    Final,
    Generic,
    NamedTuple,
    TypeAlias,
    TypeGuard,
    TypeVar,
    cast,
    final,
)

from shapecheck._algebra.conditions import (
    Claim,
    Condition,
    Flag,
    all_of,
    equal,
    negate,
    unread_test,
)
from shapecheck._algebra.dtypes import DType, DTypeVar
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import (
    Expr,
    Size,
    tick,
    unknown_size,
)
from shapecheck._algebra.tensors import TensorValue
from shapecheck._annotations.matching import Matcher
from shapecheck._annotations.reader import Meaning
from shapecheck._annotations.specs import CallableSpec, Spec
from shapecheck._engine.source import syntax
from shapecheck._engine.source.dependencies import Memo, Reads
from shapecheck._engine.source.finder import Roots
from shapecheck._engine.source.outline import UnparsedMethod
from shapecheck._engine.source.sources import Source
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._rules.libraries import library_of_class

if TYPE_CHECKING:
    from shapecheck._engine.state.plans import Plan

FunctionNode: TypeAlias = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
CONSTANT_TYPES = frozenset((type(None), bool, int, float, complex, str, bytes, type(...)))
_Key = TypeVar("_Key")


class Missing(Enum):
    MISSING = "the content of a slot that was never set"
    __hash__ = object.__hash__


class Rest(Enum):
    REST = "the slot that, if set, stands for all the keys that an object may have besides"
    # An enum's own hash is written in Python, and is slow.
    __hash__ = object.__hash__


MISSING: Final = Missing.MISSING
REST: Final = Rest.REST


class ListKind(Enum):
    LIST = "list"
    SET = "set"
    ITERATOR = "iterator"
    SEQUENCE = "a sequence of some other type"
    __hash__ = object.__hash__


class ClassStyle(Enum):
    """How a class is made from its fields."""

    DATACLASS = "dataclass"
    NAMED_TUPLE = "named tuple"
    TYPED_DICT = "typed dict"
    ENUM = "enum"


class DescriptorKind(Enum):
    """The values are the names of the decorators."""

    PROPERTY = "property"
    CACHED_PROPERTY = "cached_property"
    CLASS_METHOD = "classmethod"
    STATIC_METHOD = "staticmethod"


class Store(Generic[_Key]):
    """An object with mutable slots. Write to them only through a `Heap`."""

    def __init__(self, slots: dict[_Key, Value] | None = None) -> None:
        self.slots: dict[_Key, Value] = {} if slots is None else slots
        self.born = tick()
        # Whether nothing can read it any more, so that its writes need not be undone or joined.
        self.is_dead = False


class Site:
    """A place in the source."""

    __slots__ = ("node", "source")

    def __init__(self, source: Source, node: Any) -> None:
        self.source, self.node = source, node


class Origin(NamedTuple):
    """What made a tensor: an operator or annotation named `label`, from `inputs`."""

    label: str
    site: Site
    inputs: Sequence[TensorValue] = ()
    layer: Instance | None = None
    # An argument that the operator could not read.
    unknown: Unknown | None = None


class Promise(NamedTuple):
    """A `Callable[...]` annotation, and the names that were bound where it stands."""

    spec: CallableSpec
    names: Matcher


@final
class Choice:
    """One of a few unlike values, each with the condition under which it is the one."""

    def __init__(self, options: tuple[tuple[Condition, Value], ...]) -> None:
        self.options, self.born = options, tick()

    @staticmethod
    def among(values: list[Value]) -> Choice:
        pick = unknown_size(high=len(values) - 1)
        return Choice(tuple([(equal(pick, index), value) for index, value in enumerate(values)]))


@final
class Ratio:
    """A float that is the exact ratio of two sizes, so that `int(width * 0.5)` is still a size."""

    def __init__(self, top: Size, bottom: Size) -> None:
        self.top, self.bottom = top, bottom


@final
class Many:
    """Stands in a tuple or list for `count` items like `item`.

    Whatever in `item` was born after `since` and before this differs from one item to the next.
    """

    def __init__(self, item: Value, count: Size, since: int) -> None:
        self.item, self.count, self.since, self.born = item, count, since, tick()

    def with_count(self, count: Size) -> Many:
        other = Many(self.item, count, self.since)
        other.born = self.born
        return other


class LibraryTuple(tuple["Value", ...]):
    """A tuple that an operator made: misreading its length is a shape error."""


@final
class Sizes(LibraryTuple):
    """A shape, or a slice of one."""

    # The tensor whose whole shape this is.
    tensor: TensorValue | None = None
    # Whether it is a mere tuple at run time, and not of a library's class of shapes.
    is_plain = False

    def like(self, items: Iterable[Value]) -> Sizes:
        result = Sizes(items)
        result.is_plain = self.is_plain
        return result


@final
class Record(LibraryTuple):
    """An instance of a named tuple."""

    cls: Class


@final
class Range:
    def __init__(self, start: Size, stop: Size, step: Size) -> None:
        self.start, self.stop, self.step = start, stop, step


@final
class List(Store[str]):
    """A list, a set or an iterator, as `kind` says."""

    # Whether a callback may add to it at any time.
    is_shared = False
    # Whether items are replaced at a loop's counter, and so are those that the loop has had.
    is_set_by_counter = False
    # For an iterator, how its items were worked out: in one way, or one for each path.
    plans: tuple[Plan, ...] = ()
    # For a view of a dict, the dict and the place in each entry; None for the whole entry.
    view_of: tuple[Dict, int | None] | None = None

    def __init__(self, items: Items, kind: ListKind = ListKind.LIST) -> None:
        super().__init__({"items": items})
        self.kind = kind
        # When its items were last looked at. A loop that only appends to it need not run twice.
        self.last_read = 0

    @property
    def items(self) -> Items:
        self.last_read = tick()
        return cast("Items", self.slots["items"])


@final
class Dict(Store["Value | Rest"]):
    """The slots are the entries."""

    # The typed dict that it was made as, if any.
    declared: Class | None = None
    # The object whose `__dict__` it is, if any.
    attributes_of: Instance | None = None
    # Whether its entries may be in another order, as after a deletion that was taken back.
    has_lost_order = False
    # Whether it was made as an `OrderedDict`, which code that sorts a plain dict leaves alone.
    is_ordered = False

    def copy(self) -> Dict:
        twin = Dict({**self.slots})
        twin.has_lost_order = self.has_lost_order
        return twin

    @staticmethod
    def of(entries: Mapping[str, Value], rest: Value = MISSING) -> Dict:
        """With `rest`, it may have other keys too."""
        made = Dict()
        made.slots.update(entries.items())
        if rest is not MISSING:
            made.slots[REST] = rest
        return made


@final
class Scope(Store[str]):
    """The variables of a module, a class body or a call."""

    def __init__(self, source: Source, parent: Scope | None = None, is_class: bool = False) -> None:
        super().__init__()
        self.source, self.parent, self.is_class = source, parent, is_class
        self.is_comprehension = self.is_captured = False
        # Where names declared `global` or `nonlocal` live.
        self.redirects: dict[str, Scope] = {}
        # The modules behind `from ... import *`.
        self.stars: list[str] = []
        # Set for an imported module, whose statements run only when their names are needed.
        self.module: Module | None = None
        # Set for the function being checked.
        self.function: FunctionNode | None = None
        # Set for a class body.
        self.building: Class | None = None

    def captured(self) -> Scope:
        """This scope, for something that may read it after its code has ended."""
        if not self.is_captured:
            self.is_captured = True
            if self.parent:
                self.parent.captured()
        return self

    def end(self) -> None:
        self.is_dead = not self.is_captured

    @property
    def top(self) -> Scope:
        """The scope of the module around it."""
        scope = self
        while scope.parent is not None:
            scope = scope.parent
        return scope


@final
class Module:
    """A module or package whose source or stub was found. It outlives any one check."""

    def __init__(self, name: str, source: Source | None, roots: Roots) -> None:
        self.name, self.roots = name, roots
        self.reset(source)

    def reset(self, source: Source | None) -> None:
        """Drop all that was worked out. Other modules may hold this one, so it stays the same."""
        self.source = source
        self.scope = Scope(source) if source else None
        if self.scope:
            self.scope.module = self
        # The statements that have run.
        self.started: dict[ast.stmt, Memo[Value]] = {}
        # The names being looked up, which an import cycle may ask for again.
        self.loading: set[str] = set()
        self.resolving: set[str] = set()
        # Each global that was asked for, and each annotation of a field that was read.
        self.loaded: dict[str, Memo[Value]] = {}
        self.field_specs: dict[ast.expr | None, Memo[Spec]] = {}
        self.steps: Memo[ImportSteps] | None = None
        # All that anything kept in this module was computed from.
        self.reads: Reads = set()


# The modules that importing one loads and the statements that act on them, with whether each must.
ImportSteps: TypeAlias = "Sequence[tuple[ast.stmt | Module, bool]]"


@final
class External:
    """Something in a module that is not followed, known by its dotted name."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, External) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)


@final
class Imported:
    """What an import statement binds, found when it is first used."""

    def __init__(self, module: str, roots: Roots, name: str = "") -> None:
        self.module, self.roots, self.name = module, roots, name


@final
class Alias:
    """A type expression, read when an annotation refers to it."""

    def __init__(
        self, node: ast.expr, scope: Scope, parameters: tuple[str, ...] | None = None
    ) -> None:
        self.node, self.scope, self.reading = node, scope.captured(), False
        # Those of a `type` statement.
        self.parameters = parameters
        self.read: Memo[Spec] | None = None


@final
class Notation:
    """A `Dim`, a TypeVar or a TypeVarTuple, as what it means in an annotation."""

    def __init__(self, meaning: Meaning) -> None:
        self.meaning = meaning


@final
class Function:
    def __init__(self, node: FunctionNode, scope: Scope, name: str) -> None:
        self._node, self.scope, self.name = node, scope.captured(), name
        self.source = scope.source
        self.owner: Class | None = None
        # Defaults that have been evaluated, by their syntax.
        self.defaults: dict[ast.expr, Value] = {}
        # For stubs: the other signatures of this name.
        self.overloads: tuple[Function, ...] = ()
        # The annotations, once read.
        self.specs: Memo[dict[str, Spec]] | None = None
        self.has_contract = False
        # Whether an imported module replaces its defaults, in a statement that is not run.
        self.is_patched = False
        # What the layer of arrays works out once from a stub's signature.
        self.operator: object = None

    @cached_property
    def node(self) -> FunctionNode:
        return self._node.parsed if type(self._node) is UnparsedMethod else self._node

    @cached_property
    def marks(self) -> dict[str, ast.expr]:
        """For stubs: the decorators by name."""
        decorators = getattr(self.node, "decorator_list", ()) if self.source.is_stub else ()
        return {syntax.last_name(mark): mark for mark in decorators}

    def renamed(self, name: str) -> Function:
        other = Function(self._node, self.scope, name)
        other.owner, other.defaults, other.overloads = self.owner, self.defaults, self.overloads
        return other

    @property
    def title(self) -> str:
        return f"{self.owner.name}.{self.name}" if self.owner else self.name


@final
class Class(Store[str]):
    """The slots are the class's own attributes."""

    def __init__(self, name: str, node: ast.AST | None, scope: Scope) -> None:
        super().__init__()
        self.name, self.node, self.scope = name, node, scope.captured()
        self.is_stub = scope.source.is_stub
        self.mro: list[Class] = [self]
        # The dotted names of bases that are not followed; "" for one that is not even named.
        self.foreign_bases: set[str] = set()
        # The annotated names of the body, with the annotation and its scope.
        self.fields: dict[str, tuple[ast.expr | None, Scope]] = {}
        self.style: ClassStyle | None = None
        self.keyword_only = self.is_protocol = False
        # Its metaclass, own or inherited, if that is followed.
        self.metaclass: Class | None = None
        # Whether a stub marks it `@complete`, so that an attribute which it lacks does not exist.
        self.is_complete = False
        # For a layer, the method that calling it runs. It is inherited from a stub's `@layer`.
        self.layer_method = ""
        # The attribute whose array operators take in place of an instance, from `@holds_array`.
        self.array_attribute = ""
        # For a stub, the library whose arrays it describes, if it does.
        package = scope.source.name.partition(".")[0]
        self.library = library_of_class(f"{package}.{name}") if self.is_stub else None
        # The functions of the body as written, before any decorator.
        self.methods: list[Function] = []
        # For a typed dict, whether its fields are being read, since they may refer to it.
        self.reading = False

    @property
    def has_foreign_base(self) -> bool:
        return any(cls.foreign_bases for cls in self.mro)

    @property
    def is_array_subclass(self) -> bool:
        return not self.is_stub and any(cls.library for cls in self.mro)

    @property
    def is_array_class(self) -> bool:
        """Whether it is the class of all a library's arrays."""
        return self.library is not None and self.name == self.library.array_class

    @property
    def plain_methods(self) -> list[Function]:
        """Those of the checked code, own or inherited, that are not special. Nearest first."""
        own = [one for cls in self.mro if not cls.is_stub for one in cls.methods]
        return [one for one in own if not one.name.startswith("__")]

    def extends(self, *library_classes: str) -> bool:
        return any(cls.is_stub and cls.name in library_classes for cls in self.mro)


@final
class Instance(Store["str | Rest"]):
    """The slots are the attributes."""

    def __init__(self, cls: Class, site: Site | None = None) -> None:
        super().__init__()
        self.cls, self.site = cls, site
        # What the user calls it, such as `self.head`.
        self.name = ""
        # Whether it stands for any instance of the class or of a subclass.
        self.is_sample = False
        # Whether it was built from arguments that were all known.
        self.is_definite = False
        # Whether one of them was a size.
        self.has_numbers = False
        # Whether it is a copy of the item of a `Many`, and so may be the same as another such.
        self.is_copy = False


class Arguments:
    """The arguments of a call. `open` means that there may be more keywords than are known."""

    __slots__ = ("keywords", "open", "positional")

    def __init__(
        self,
        positional: tuple[Value, ...] = (),
        keywords: dict[str, Value] | None = None,
        open: bool = False,
    ) -> None:
        self.positional, self.keywords, self.open = positional, keywords or {}, open

    @property
    def first(self) -> Value:
        """The first positional argument, or None."""
        return self.positional[0] if self.positional else None

    def after(self, *first: Value) -> Arguments:
        return Arguments(first + self.positional, self.keywords, self.open)

    def without_first(self, count: int) -> Arguments:
        return Arguments(self.positional[count:], self.keywords, self.open)

    def values(self) -> tuple[Value, ...]:
        return (*self.positional, *self.keywords.values()) if self.keywords else self.positional


@final
class Bound:
    """A callable with its first arguments given: a bound method or a `functools.partial`."""

    def __init__(self, function: Value, arguments: Arguments, is_partial: bool = False) -> None:
        self.function, self.arguments, self.is_partial = function, arguments, is_partial
        # Whether it stands for a decorated function, and so binds as one does in a class.
        self.is_wrapper = False

    def with_more(self, more: Arguments) -> tuple[Value, Arguments]:
        """What calling it with `more` calls, and with what."""
        given = self.arguments
        keywords = given.keywords | more.keywords if given.keywords else more.keywords
        positional = given.positional + more.positional
        return self.function, Arguments(positional, keywords, given.open or more.open)


@final
class Descriptor:
    def __init__(
        self, kind: DescriptorKind, function: Value, setter: Value = None, deleter: Value = None
    ) -> None:
        self.kind, self.function, self.setter, self.deleter = kind, function, setter, deleter


@final
class Deferred:
    """A member of an imported class whose decorators run when it is first used."""

    def __init__(self, node: ast.stmt, scope: Scope, function: Function, earlier: Value) -> None:
        self.node, self.scope, self.function, self.earlier = node, scope, function, earlier
        self.loaded: Memo[Value] | None = None


@final
class Super:
    def __init__(self, after: Class, receiver: Value) -> None:
        self.after, self.receiver = after, receiver


@final
class Field:
    """What `dataclasses.field` returns."""

    # What a library's own kind of field says besides.
    metadata: Mapping[str, Value] = MappingProxyType({})

    def __init__(self, default: Value, factory: Value, in_init: bool, keyword_only: bool) -> None:
        self.default, self.factory = default, factory
        self.in_init, self.keyword_only = in_init, keyword_only


Constant: TypeAlias = bool | int | float | complex | str | bytes | EllipsisType | None
# One entry of a tuple or a list that stands for several items.
Stretch: TypeAlias = Many | Run
Value: TypeAlias = (
    Constant | tuple["Value", ...] | slice
    | Expr | Ratio | Claim | DType | DTypeVar | TensorValue
    | Range | List | Dict | Instance | Field
    | Function | Bound | Class | Descriptor | Super | Module | External
    | Alias | Notation | Imported | Deferred
    | Unknown | Choice | Stretch | Missing
)  # fmt: skip
Items: TypeAlias = tuple[Value, ...]
# The values that may stand for something which is yet to be loaded.
LAZY_TYPES = frozenset((Imported, Deferred, Choice))
_BUILTIN_TYPES: dict[type, type] = {Expr: int, Ratio: float, Dict: dict, Range: range, slice: slice}
_LIST_TYPES = {ListKind.LIST: list, ListKind.SET: set}


def method(function: Value, receiver: Value) -> Bound:
    return Bound(function, Arguments((receiver,)))


def unknown_truth() -> Flag:
    return Flag(tick())


def one_of_unread(values: Sequence[Value]) -> Value:
    """One of `values`, picked by a test that was not understood. No branch on it is reported."""
    options, left = [], cast("Condition", True)
    for value in values[:-1]:
        test = unread_test(tick())
        options.append((all_of([left, test]), value))
        left = all_of([left, negate(test)])
    return Choice((*options, (left, values[-1]))) if options else values[-1]


def is_size(value: Value) -> TypeGuard[Size]:
    return type(value) is int or type(value) is Expr


def is_constant(value: Value) -> TypeGuard[Constant | tuple[Any, ...]]:
    if isinstance(value, tuple):
        return all(map(is_constant, value))
    return type(value) in CONSTANT_TYPES


def is_open(store: Dict | Instance) -> bool:
    return REST in store.slots


def are_sizes(values: Sequence[Value]) -> TypeGuard[Sequence[Size]]:
    return all(map(is_size, values))


def is_layer(value: object) -> TypeGuard[Instance]:
    return type(value) is Instance and bool(value.cls.layer_method)


def builtin_type(value: Value) -> type | None:
    """Which of Python's own types `value` has, if that is known."""
    kind = type(value)
    if kind in CONSTANT_TYPES:
        return kind
    if isinstance(value, (tuple, Claim)):
        return tuple if isinstance(value, tuple) else bool
    if isinstance(value, List):
        return _LIST_TYPES.get(value.kind)
    return value.kind if isinstance(value, Unknown) else _BUILTIN_TYPES.get(kind)


def parts_of(value: Value) -> Iterable[Value] | None:
    """What a container holds, or a choice is between. None for any other value."""
    if type(value) is List or type(value) is Dict:
        return value.slots.values()
    if type(value) is Choice:
        return [option for _, option in value.options]
    return value if isinstance(value, tuple) else None
