"""Abstract values.

A known constant, tuple or slice is Python's own. An int that is not known is an `Expr`, and such a
bool is a `Claim`. Tensors and dtypes come from the algebra. The rest are defined here.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, TypeAlias, TypeGuard

from shapecheck._algebra.conditions import Condition, Flag, equal
from shapecheck._algebra.sizes import Expr, Size, Undecided, tick, unknown_int, unknown_size
from shapecheck._algebra.tensors import TensorValue, unknown_tensor
from shapecheck._annotations.reader import Meaning
from shapecheck._annotations.specs import Spec
from shapecheck._interpreter.heap import REST, Store

if TYPE_CHECKING:
    from shapecheck._interpreter.sources import Source

Value: TypeAlias = Any
FunctionNode: TypeAlias = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
CONSTANT_TYPES = frozenset((type(None), bool, int, float, complex, str, bytes, type(...)))


class Site:
    """A place in the source."""

    __slots__ = ("node", "source")

    def __init__(self, source: Source, node: Any) -> None:
        self.source, self.node = source, node


class Unknown:
    """One particular value, of which little is known but why. `kind` is its type, if known."""

    # The int operation that made it, which holds if it turns out to be an int.
    recipe: tuple[Callable[[Size, Size], Size], Value, Value] | None = None
    depth = 0
    # The object that this is an attribute of, which calling it may change.
    owner: Value = None
    truth: Condition | None = None
    size: Size | None = None
    # Whether it is a number that comes from data or is random.
    is_measured = False

    def __init__(
        self, reason: str, site: Site | None = None, kind: type | None = None, name: str = ""
    ) -> None:
        self.reason, self.site, self.kind, self.name = reason, site, kind, name
        self.born = tick()
        # Its attributes, items and length, each kept so that asking twice gives one value.
        self.parts: dict[Hashable, Value] = {}

    def derived(self, kind: type | None = None, name: str = "") -> Unknown:
        """Another value that is unknown for the same reason."""
        other = Unknown(self.reason, self.site, kind, name)
        if self.is_measured:
            other.is_measured = True
        return other

    def part(self, key: Hashable, name: str = "") -> Value:
        if key not in self.parts:
            part = self.parts[key] = self.derived(name=name)
            part.born = self.born
        return self.parts[key]

    def as_size(self) -> Size:
        """This value where an int is needed."""
        if self.size is None:
            self.size = self._aged(unknown_int(self.name))
            if self.recipe:
                combine, *operands = self.recipe
                left, right = (v.as_size() if isinstance(v, Unknown) else v for v in operands)
                try:
                    self.size = combine(left, right)
                except (Undecided, ZeroDivisionError):
                    self.recipe = None
        return self.size

    def as_tensor(self, library: str) -> TensorValue:
        """This value where a tensor is needed."""
        if ("tensor", library) not in self.parts:
            tensor = self.parts["tensor", library] = unknown_tensor(library)
            tensor.source = self
        found: TensorValue = self.parts["tensor", library]
        return found

    def length(self) -> Size:
        if len not in self.parts:
            self.parts[len] = self._aged(unknown_size())
        found: Size = self.parts[len]
        return found

    def _aged(self, size: Expr) -> Expr:
        next(iter(size.symbols)).born = self.born
        return size


class Choice:
    """One of a few unlike values, each with the condition under which it is the one."""

    def __init__(self, options: tuple[tuple[Condition, Value], ...]) -> None:
        self.options, self.born = options, tick()

    @staticmethod
    def among(values: list[Value]) -> Choice:
        pick = unknown_size(high=len(values) - 1)
        return Choice(tuple([(equal(pick, index), value) for index, value in enumerate(values)]))


class Ratio:
    """A float that is the exact ratio of two sizes, so that `int(width * 0.5)` is still a size."""

    def __init__(self, top: Size, bottom: Size) -> None:
        self.top, self.bottom = top, bottom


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


class LibraryTuple(tuple[Value, ...]):
    """A tuple that an operator made: misreading its length is a shape error."""


class Sizes(LibraryTuple):
    """A shape, or a slice of one."""

    # The tensor whose whole shape this is.
    tensor: TensorValue | None = None


class Record(LibraryTuple):
    """An instance of a named tuple."""

    cls: Class


class Range:
    def __init__(self, start: Size, stop: Size, step: Size) -> None:
        self.start, self.stop, self.step = start, stop, step


class List(Store):
    """A list, a set or an iterator, as `kind` says."""

    def __init__(self, items: tuple[Value, ...], kind: str = "list") -> None:
        super().__init__({"items": items})
        self.kind = kind
        # Whether a callback may add to it at any time.
        self.is_shared = False

    @property
    def items(self) -> tuple[Value, ...]:
        found: tuple[Value, ...] = self.slots["items"]
        return found


class Dict(Store):
    """The slots are the entries."""


class Scope(Store):
    """The variables of a module, a class body or a call."""

    def __init__(self, source: Source, parent: Scope | None = None, is_class: bool = False) -> None:
        super().__init__()
        self.source, self.parent, self.is_class = source, parent, is_class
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


class Module:
    """A module or package whose source or stub was found."""

    def __init__(self, name: str, source: Source | None, folders: list[str]) -> None:
        self.name, self.source, self.folders = name, source, folders
        self.scope = Scope(source) if source else None
        if self.scope:
            self.scope.module = self
        # The statements that have run, and the files that each read.
        self.started: dict[ast.stmt, dict[str, str]] = {}
        # The names being looked up, which an import cycle may ask for again.
        self.loading: set[str] = set()
        self.resolving: set[str] = set()
        # Each global that was asked for, and the files that its value depends on.
        self.loaded: dict[str, tuple[Value, dict[str, str]]] = {}
        # The same for the annotations of its classes' fields.
        self.field_specs: dict[ast.expr | None, tuple[Spec, dict[str, str]]] = {}


class External:
    """Something in a module that is not followed, known by its dotted name."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, External) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)


class Imported:
    """What an import statement binds, found when it is first used."""

    def __init__(self, module: str, name: str = "") -> None:
        self.module, self.name = module, name


class Alias:
    """A type expression, read when an annotation refers to it."""

    def __init__(self, node: ast.expr, scope: Scope) -> None:
        self.node, self.scope, self.reading = node, scope, False
        # What it was read as, and the files that this depends on.
        self.read: tuple[Meaning, dict[str, str]] | None = None


class Notation:
    """A `Dim`, a TypeVar or a TypeVarTuple, as what it means in an annotation."""

    def __init__(self, meaning: Meaning) -> None:
        self.meaning = meaning


class Function:
    def __init__(self, node: FunctionNode, scope: Scope, name: str) -> None:
        self.node, self.scope, self.name = node, scope, name
        self.source = scope.source
        self.owner: Class | None = None
        # Defaults that have been evaluated, by their syntax.
        self.defaults: dict[ast.expr, Value] = {}
        # For stubs: the decorators by name, and the other signatures of this name.
        self.marks: dict[str, ast.expr] = {}
        self.overloads: tuple[Function, ...] = ()
        # Whatever is worked out once from the signature.
        self.cache: dict[str, Any] = {}

    def renamed(self, name: str) -> Function:
        other = Function(self.node, self.scope, name)
        other.owner, other.defaults, other.cache = self.owner, self.defaults, self.cache
        other.marks, other.overloads = {**self.marks}, self.overloads
        return other

    @property
    def title(self) -> str:
        return f"{self.owner.name}.{self.name}" if self.owner else self.name


class Class(Store):
    """The slots are the class's own attributes."""

    def __init__(self, name: str, node: ast.AST | None, scope: Scope) -> None:
        super().__init__()
        self.name, self.node, self.scope = name, node, scope
        self.is_stub = scope.source.is_stub
        self.mro: list[Class] = [self]
        # The dotted names of bases that are not followed; "" for one that is not even named.
        self.foreign_bases: set[str] = set()
        # The annotated names of the body, with the annotation and its scope.
        self.fields: dict[str, tuple[ast.expr | None, Scope]] = {}
        # "dataclass", "namedtuple" or "enum", if it is one.
        self.style = ""
        self.keyword_only = False
        # The functions of the body as written, before any decorator.
        self.methods: list[Function] = []

    @property
    def has_foreign_base(self) -> bool:
        return any(cls.foreign_bases for cls in self.mro)

    @property
    def is_array_subclass(self) -> bool:
        return not self.is_stub and self.extends("Tensor", "Parameter", "ndarray")

    def extends(self, *library_classes: str) -> bool:
        return any(cls.is_stub and cls.name in library_classes for cls in self.mro)


class Instance(Store):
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
        # The item of a `Many` that this is one copy of.
        self.original: Instance | None = None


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

    def values(self) -> tuple[Value, ...]:
        return (*self.positional, *self.keywords.values()) if self.keywords else self.positional


class Bound:
    """A callable with its first arguments given: a bound method or a `functools.partial`."""

    def __init__(self, function: Value, arguments: Arguments, is_partial: bool = False) -> None:
        self.function, self.arguments, self.is_partial = function, arguments, is_partial
        # Whether it stands for a decorated function, and so binds as one does in a class.
        self.is_wrapper = False


class Descriptor:
    """A "property", "cached_property", "classmethod" or "staticmethod"."""

    def __init__(self, kind: str, function: Value, setter: Value = None) -> None:
        self.kind, self.function, self.setter = kind, function, setter


class Deferred:
    """A member of an imported class whose decorators run when it is first used."""

    def __init__(self, node: ast.stmt, scope: Scope, function: Function, earlier: Value) -> None:
        self.node, self.scope, self.function, self.earlier = node, scope, function, earlier
        self.loaded: tuple[Value, dict[str, str]] | None = None


class Super:
    def __init__(self, after: Class, receiver: Value) -> None:
        self.after, self.receiver = after, receiver


def method(function: Value, receiver: Value) -> Bound:
    return Bound(function, Arguments((receiver,)))


def unknown_truth() -> Flag:
    return Flag(tick())


def is_size(value: Value) -> TypeGuard[Size]:
    return type(value) is int or type(value) is Expr


def is_constant(value: Value) -> bool:
    if isinstance(value, tuple):
        return all(map(is_constant, value))
    return type(value) in CONSTANT_TYPES


def is_open(store: Store) -> bool:
    return REST in store.slots
