"""Reads an annotation's syntax tree into a spec."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from shapecheck._algebra import dtypes
from shapecheck._algebra.dtypes import DType
from shapecheck._algebra.printing import format_size
from shapecheck._algebra.sizes import Expr, Size
from shapecheck._annotations import jaxtyping
from shapecheck._annotations.arithmetic import (
    MAX_NESTING,
    check_nesting,
    parse,
    read_size,
    shortened,
    try_parse,
)
from shapecheck._annotations.specs import (
    ANYTHING,
    NONE,
    SELF,
    AnnotationError,
    CallableSpec,
    ClassSpec,
    DimSpec,
    DTypeSpec,
    MappingSpec,
    PlainSpec,
    RunSpec,
    SequenceSpec,
    Spec,
    StreamSpec,
    TensorSpec,
    TupleSpec,
    UnionSpec,
    named_size,
)
from shapecheck._rules.libraries import ARRAY_LIBRARIES, NUMPY, TORCH, library_of_class


class TypeName(NamedTuple):
    """A TypeVar, which names a size or a dtype according to where it stands."""

    name: str
    members: frozenset[DType] = dtypes.EVERY


class AliasOf(NamedTuple):
    """An alias, which means `spec` as it stands. Given arguments, its `node` is read again."""

    spec: Spec
    node: ast.expr
    resolve: Callable[[ast.expr], Meaning]
    # The names that a `type` statement declares, with a star before that of a run. Any other alias
    # takes the type variables that it mentions.
    parameters: tuple[str, ...] | None = None


# What a name means: a dotted name in a library, an alias, the spec of a class, a size, and so on.
Meaning: TypeAlias = str | Spec | AliasOf | Size | DType | TypeName | RunSpec | None

# The meaning of a name that nothing binds.
UNDEFINED = "undefined"

_OURS = {"shapecheck.Tensor": TORCH, "shapecheck.Array": NUMPY}
# What `Array` means in the stubs of each library whose arrays go by that name.
OWN_ARRAYS = {
    library: f"shapecheck.{name}.Array"
    for name, library in ARRAY_LIBRARIES.items()
    if library.notation == "Array"
}
_OURS.update({meaning: library for library, meaning in OWN_ARRAYS.items()})
_PLAIN = {f"builtins.{t.__name__}": t for t in (int, float, bool, complex, str, slice)}
_PYTHON_DTYPES = {
    "builtins.bool": dtypes.BOOL.members,
    "builtins.int": dtypes.INTEGER,
    "builtins.float": dtypes.FLOATING,
    "builtins.complex": dtypes.COMPLEX,
}
# By last name in lower case, which makes `typing.List` and `builtins.list` one.
_SEQUENCES: dict[str, type | None] = {"list": list} | dict.fromkeys(
    ("sequence", "mutablesequence", "iterable", "collection", "deque", "set", "frozenset")
)
_ITERATORS = {"iterator", "generator", "asynciterator", "asynciterable", "asyncgenerator"}
_MAPPINGS = {"dict", "mapping", "mutablemapping", "ordereddict", "defaultdict", "chainmap"}
_WRAPPERS = {"final", "classvar", "required", "notrequired", "readonly", "initvar"}
_STANDARD = {"builtins", "typing", "collections", "dataclasses"}
_MAX_ALIAS_WEIGHT = 500
# How often one annotation may give arguments to an alias, counting those inside aliases.
_MAX_APPLICATIONS = 200
_DTYPE_FIRST = "A dtype must come first, as in Tensor[float32, 3, 4]"


def dtype_members(meaning: Meaning) -> frozenset[DType] | None:
    """The dtypes that a name admits, if it names a dtype or a family."""
    if isinstance(meaning, DType):
        return meaning.members
    if not isinstance(meaning, str):
        return None
    package, name = meaning.partition(".")[0], meaning.rpartition(".")[2]
    if package == "shapecheck":
        return dtypes.FAMILIES.get(name)
    if package in ARRAY_LIBRARIES and ARRAY_LIBRARIES[package].follows_numpy:
        families = {key.lower(): members for key, members in dtypes.FAMILIES.items()}
        return dtypes.COMPLEX if name == "complexfloating" else families.get(name)
    return _PYTHON_DTYPES.get(meaning)


class Reader:
    """`resolve` says what a name or a dotted name means where the annotation stands."""

    def __init__(self, resolve: Callable[[ast.expr], Meaning]) -> None:
        self._resolve = resolve
        # Inside an alias that was given arguments: those, and the reader of where they stand.
        self._arguments: dict[str, list[ast.expr]] = {}
        self._caller = self._outermost = self
        self._applications = 0

    def read(self, node: ast.expr, depth: int = 0) -> Spec:
        """Raises `AnnotationError` for a malformed shape. What is unfamiliar admits anything."""
        if depth > MAX_NESTING:
            return ANYTHING
        if not depth:
            self._applications = 0
        if given := self._given(node):
            return self._caller.read(given[0], depth + 1)
        if type(node) is ast.Constant:
            return self._constant(node.value, depth)
        if type(node) is ast.BinOp and isinstance(node.op, ast.BitOr):
            return UnionSpec((self.read(node.left, depth + 1), self.read(node.right, depth + 1)))
        if type(node) is ast.Subscript:
            arguments = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
            return self._subscript(self._meaning(node.value), arguments, depth + 1)
        if type(node) is ast.Call and self._meaning(node.func) == "shapecheck.Shape":
            return self.shape(node.args, node.keywords)
        return self._bare(self._meaning(node))

    def shape(self, dims: list[ast.expr], keywords: list[ast.keyword]) -> TensorSpec:
        """The arguments of `Shape(...)`."""
        dtype = next((word.value for word in keywords if word.arg == "dtype"), None)
        return TensorSpec(None, self._dtype(dtype) if dtype else None, self.dims(dims))

    def dims(self, nodes: list[ast.expr]) -> tuple[DimSpec, ...]:
        dims: list[DimSpec] = []
        for node in nodes:
            check_nesting(node)
            given = self._given(self._unpacked(node) or node) if self._arguments else None
            dims += [self._dim(node, quoted=False)] if given is None else self._caller.dims(given)
        return tuple(dims)

    def _given(self, node: ast.expr) -> list[ast.expr] | None:
        """The arguments that stand for `node`, if it is a parameter of the alias being read."""
        return self._arguments.get(node.id) if type(node) is ast.Name else None

    def _unpacked(self, node: ast.expr) -> ast.expr | None:
        """The `X` of `*X`, in any of its spellings."""
        if isinstance(node, ast.Subscript) and self._meaning(node.value) == "typing.Unpack":
            return node.slice
        text = node.value if isinstance(node, ast.Constant) else None
        if isinstance(text, str) and text.startswith("*") and text[1:].isidentifier():
            return ast.Name(text[1:])
        return node.value if isinstance(node, ast.Starred) else None

    def _applied(self, alias: AliasOf, arguments: list[ast.expr], depth: int) -> Spec | None:
        """`alias[arguments]`, if the arguments fit its parameters."""
        self._outermost._applications += 1
        if self._outermost._applications > _MAX_APPLICATIONS:
            return None
        inner = Reader(alias.resolve)
        inner._caller, inner._outermost = self, self._outermost
        names = inner._variables(alias.node) if alias.parameters is None else alias.parameters
        spare = len(arguments) - len(names)
        runs = sum(name.startswith("*") for name in names)
        if runs > 1 or (spare < -1 if runs else spare):
            return None
        rest = iter(arguments)
        for name in names:
            count = spare + 1 if name.startswith("*") else 1
            inner._arguments[name.lstrip("*")] = [next(rest) for _ in range(count)]
        return inner.read(alias.node, depth + 1)

    def _variables(self, root: ast.expr) -> tuple[str, ...]:
        """The type variables in an alias, in the order in which they first appear."""
        names: list[str] = []
        pending: list[ast.AST] = [root]
        while pending:
            node = pending.pop()
            if isinstance(node, ast.Constant) and node is root and isinstance(node.value, str):
                pending += filter(None, [try_parse(node.value)])
            elif not isinstance(node, ast.Name):
                pending += reversed(list(ast.iter_child_nodes(node)))
            elif isinstance(meaning := self._meaning(node), (TypeName, RunSpec)):
                names.append(f"*{node.id}" if isinstance(meaning, RunSpec) else node.id)
        return tuple(dict.fromkeys(names))

    def _has_shape(self, nodes: list[ast.expr], depth: int) -> bool:
        return any(self.read(node, depth).shaped for node in nodes)

    def _meaning(self, node: ast.expr) -> Meaning:
        root = node
        for _ in range(MAX_NESTING):
            if type(root) is not ast.Attribute:
                return self._resolve(node) if type(root) is ast.Name else None
            root = root.value
        return None

    def _constant(self, value: object, depth: int) -> Spec:
        if not isinstance(value, str):
            return NONE if value is None else ANYTHING
        tree = try_parse(value)
        return ANYTHING if tree is None else self.read(tree, depth + 1)

    def _bare(self, meaning: Meaning) -> Spec:
        meaning = meaning.spec if isinstance(meaning, AliasOf) else meaning
        if not isinstance(meaning, str):
            if isinstance(meaning, Spec) and meaning.weight <= _MAX_ALIAS_WEIGHT:
                return meaning
            return ANYTHING
        if meaning in _PLAIN:
            return PlainSpec(_PLAIN[meaning])
        if library := _OURS.get(meaning) or library_of_class(meaning):
            return TensorSpec(library)
        if meaning in jaxtyping.ALIASES:
            return jaxtyping.ALIASES[meaning]
        if meaning == "typing.Self":
            return SELF
        name = _standard_name(meaning)
        if name == "tuple" or name in _SEQUENCES:
            return SequenceSpec(ANYTHING, _SEQUENCES.get(name, tuple))
        return ANYTHING

    def _subscript(self, base: Meaning, arguments: list[ast.expr], depth: int) -> Spec:
        if isinstance(base, AliasOf):
            is_telling = base.spec.shaped or self._has_shape(arguments, depth)
            if is_telling and (applied := self._applied(base, arguments, depth)):
                return applied
            base = base.spec
        if isinstance(base, TensorSpec):
            return TensorSpec(base.library)
        if isinstance(base, ClassSpec) and base.holds_items and len(arguments) == 1:
            item = self.read(arguments[0], depth)
            return StreamSpec(item, is_iterator=False) if item.shaped else base
        if not isinstance(base, str):
            return base if isinstance(base, Spec) and not base.shaped else ANYTHING
        if base in _OURS:
            if not arguments:
                raise AnnotationError(_DTYPE_FIRST)
            return TensorSpec(_OURS[base], self._dtype(arguments[0]), self.dims(arguments[1:]))
        if base == "jaxtyping.PyTree":
            return jaxtyping.read_tree(self.read(arguments[0], depth)) if arguments else ANYTHING
        if base.startswith("jaxtyping.") and len(arguments) == 2:
            array, shape = self._array(arguments[0], depth), arguments[1]
            text = shape.value if isinstance(shape, ast.Constant) else None
            return jaxtyping.read(base.rpartition(".")[2], array, text)
        name = _standard_name(base)
        if not name or not arguments:
            return self._bare(base)
        if name == "annotated":
            return self._annotated(arguments, depth)
        if name == "callable" and len(arguments) == 2:
            return self._callable(arguments[0], arguments[1], depth)
        if name == "literal":
            values = [getattr(argument, "value", ...) for argument in arguments]
            plain = all(value is None or type(value) in _PLAIN.values() for value in values)
            options = [PlainSpec(type(v), v if isinstance(v, (int, str)) else None) for v in values]
            return UnionSpec(tuple(options)) if plain else ANYTHING
        specs = [self.read(argument, depth) for argument in arguments]
        if name == "tuple" and any(map(self._unpacked, arguments)):
            return SequenceSpec(ANYTHING, tuple)
        return _generic(name, arguments, specs)

    def _array(self, node: ast.expr, depth: int) -> Spec:
        """The type that is about to be given a shape."""
        meaning = self._meaning(node)
        if isinstance(meaning, str) and meaning in jaxtyping.ARRAY_LIKES:
            return jaxtyping.ARRAY_LIKES[meaning]
        return jaxtyping.as_one_array(self.read(node, depth))

    def _callable(self, listed: ast.expr, result: ast.expr, depth: int) -> Spec:
        parameters = None
        if isinstance(listed, ast.List) and not any(map(self._unpacked, listed.elts)):
            parameters = tuple([self.read(node, depth) for node in listed.elts])
        spec = CallableSpec(parameters, self.read(result, depth))
        return spec if spec.shaped else ANYTHING

    def _annotated(self, arguments: list[ast.expr], depth: int) -> Spec:
        for extra in arguments[1:]:
            shape = None if isinstance(extra, ast.Constant) else self.read(extra, depth)
            if not isinstance(shape, TensorSpec) or shape.library:
                continue
            if not isinstance(base := self._array(arguments[0], depth), TensorSpec):
                return ANYTHING
            dtype = shape.dtype if shape.dtype != DTypeSpec() else self._array_dtype(arguments[0])
            return TensorSpec(base.library, dtype or base.dtype, shape.dims, base.likes)
        return self.read(arguments[0], depth)

    def _array_dtype(self, node: ast.expr) -> DTypeSpec | None:
        if isinstance(node, ast.Subscript) and self._meaning(node.value) == "numpy.typing.NDArray":
            return DTypeSpec(dtype_members(self._meaning(node.slice)) or dtypes.EVERY)
        return None

    def _dtype(self, node: ast.expr, quoted: bool = False) -> DTypeSpec:
        check_nesting(node)
        if given := self._given(node):
            return self._caller._dtype(given[0])
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
            left, right = self._dtype(node.left, quoted), self._dtype(node.right, quoted)
            return DTypeSpec(left.members | right.members)
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and not quoted:
            if (tree := try_parse(node.value)) is None:
                raise AnnotationError(_DTYPE_FIRST)
            return self._dtype(tree, quoted=True)
        if quoted and isinstance(node, ast.Name) and node.id in dtypes.BY_NAME:
            return DTypeSpec(dtypes.BY_NAME[node.id].members)
        meaning = self._meaning(node)
        if meaning == UNDEFINED and not quoted:
            raise AnnotationError(f"The dtype {ast.unparse(node)} is not defined")
        if isinstance(meaning, TypeName):
            return DTypeSpec(meaning.members, meaning.name)
        # An undefined name in quotes is how a size is written.
        is_name = isinstance(node, ast.Attribute) or (
            isinstance(node, ast.Name) and not (quoted and meaning in (None, UNDEFINED))
        )
        if not is_name or isinstance(meaning, (int, Expr, RunSpec)):
            raise AnnotationError(_DTYPE_FIRST)
        return DTypeSpec(dtype_members(meaning) or dtypes.EVERY)

    def _dim(self, node: ast.expr, quoted: bool) -> DimSpec:
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and not quoted:
            text = node.value.strip()
            if text.startswith("*") and text[1:].isidentifier():
                return RunSpec(text[1:])
            return self._dim(parse(text), quoted=True)
        if isinstance(node, ast.Constant) and node.value is ...:
            return RunSpec()
        if (unpacked := self._unpacked(node)) is not None:
            meaning = self._meaning(unpacked)
            return meaning if isinstance(meaning, RunSpec) else RunSpec()
        size = read_size(node, lambda leaf: self._leaf(leaf, quoted))
        if isinstance(size, int) and size < 0:
            raise AnnotationError(
                f"A size cannot be negative, got {format_size(size)}; write Any if it is unknown"
            )
        return size

    def _leaf(self, node: ast.expr, quoted: bool) -> Size | None:
        if given := self._given(node):
            dims = self._caller.dims(given)
            return dims[0] if len(dims) == 1 and isinstance(dims[0], (int, Expr)) else None
        if isinstance(node, ast.Subscript) and self._meaning(node.value) == "typing.Literal":
            return read_size(node.slice, lambda leaf: self._leaf(leaf, quoted))
        if isinstance(node, ast.Call) and self._meaning(node.func) == "shapecheck.Dim":
            name = getattr(node.args[0], "value", None) if node.args else None
            return named_size(name) if name and isinstance(name, str) else None
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and not quoted:
            return read_size(parse(node.value), lambda leaf: self._leaf(leaf, True))
        if isinstance(node, (ast.Call, ast.Subscript)) and not quoted:
            return None
        meaning = self._meaning(node)
        if isinstance(meaning, (int, Expr)):
            return meaning
        if isinstance(meaning, TypeName):
            return named_size(meaning.name)
        if meaning in ("typing.Any", "builtins.int"):
            return None
        if quoted and isinstance(node, ast.Name):
            return None if node.id == "Any" else named_size(node.id)
        if meaning == UNDEFINED:
            name = ast.unparse(node)
            raise AnnotationError(f'The size {name} is not defined; add {name} = Dim("{name}")')
        if isinstance(meaning, RunSpec):
            raise AnnotationError(f"A run of axes needs a star, as in *{meaning.name}")
        if dtype_members(meaning) or not isinstance(node, (ast.Name, ast.Attribute)):
            raise AnnotationError(f"{shortened(ast.unparse(node))} is not a size")
        return None


def _standard_name(dotted: str) -> str:
    return dotted.rpartition(".")[2].lower() if dotted.partition(".")[0] in _STANDARD else ""


def _generic(name: str, arguments: list[ast.expr], specs: list[Spec]) -> Spec:
    if name in ("optional", "union"):
        return UnionSpec((*specs, NONE) if name == "optional" else tuple(specs))
    if name == "tuple":
        is_open = getattr(arguments[-1], "value", None) is ...
        return SequenceSpec(specs[0], tuple) if is_open else TupleSpec(tuple(specs))
    if name in _SEQUENCES:
        return SequenceSpec(specs[0], _SEQUENCES[name])
    if name in _ITERATORS and specs[0].shaped:
        return StreamSpec(specs[0], is_iterator=True)
    if name in _MAPPINGS:
        return MappingSpec(specs[-1])
    return specs[0] if name in _WRAPPERS else ANYTHING
