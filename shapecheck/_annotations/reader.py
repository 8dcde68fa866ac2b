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
    DimSpec,
    DTypeSpec,
    MappingSpec,
    PlainSpec,
    RunSpec,
    SequenceSpec,
    Spec,
    TensorSpec,
    TupleSpec,
    UnionSpec,
    named_size,
)
from shapecheck._rules.libraries import NUMPY, TORCH, library_of_class


class TypeName(NamedTuple):
    """A TypeVar, which names a size or a dtype according to where it stands."""

    name: str
    members: frozenset[DType] = dtypes.EVERY


# What a name means: a dotted name in a library, the spec of an alias or a class, a size, and so on.
Meaning: TypeAlias = str | Spec | Size | DType | TypeName | RunSpec | None

# The meaning of a name that nothing binds.
UNDEFINED = "undefined"

_OURS = {"shapecheck.Tensor": TORCH, "shapecheck.Array": NUMPY}
_PLAIN = {f"builtins.{t.__name__}": t for t in (int, float, bool, complex, str, slice)}
_PYTHON_DTYPES = {
    "builtins.bool": dtypes.BOOL.members,
    "builtins.int": dtypes.INTEGER,
    "builtins.float": dtypes.FLOATING,
    "builtins.complex": dtypes.COMPLEX,
}
# By last name in lower case, which makes `typing.List` and `builtins.list` one.
_SEQUENCES = {"list": list, "sequence": None, "iterable": None, "collection": None}
_MAPPINGS = {"dict", "mapping", "mutablemapping", "ordereddict"}
_WRAPPERS = {"final", "classvar", "required", "notrequired", "initvar"}
_STANDARD = {"builtins", "typing", "collections", "dataclasses"}
_MAX_ALIAS_WEIGHT = 500
_DTYPE_FIRST = "A dtype must come first, as in Tensor[float32, 3, 4]"


def dtype_members(meaning: Meaning) -> frozenset[DType] | None:
    """The dtypes that a name admits, if it names a dtype or a family."""
    if isinstance(meaning, DType):
        return meaning.members
    if not isinstance(meaning, str):
        return None
    library, _, name = meaning.partition(".")
    if library == "shapecheck":
        return dtypes.FAMILIES.get(name)
    if library == "numpy":
        families = {key.lower(): members for key, members in dtypes.FAMILIES.items()}
        return dtypes.COMPLEX if name == "complexfloating" else families.get(name)
    return _PYTHON_DTYPES.get(meaning)


class Reader:
    """`resolve` says what a name or a dotted name means where the annotation stands."""

    def __init__(self, resolve: Callable[[ast.expr], Meaning]) -> None:
        self._resolve = resolve

    def read(self, node: ast.expr, depth: int = 0) -> Spec:
        """Raises `AnnotationError` for a malformed shape. What is unfamiliar admits anything."""
        if depth > MAX_NESTING:
            return ANYTHING
        if isinstance(node, ast.Constant):
            return self._constant(node.value, depth)
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
            return UnionSpec((self.read(node.left, depth + 1), self.read(node.right, depth + 1)))
        if isinstance(node, ast.Subscript):
            arguments = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
            return self._subscript(self._meaning(node.value), arguments, depth + 1)
        if isinstance(node, ast.Call) and self._meaning(node.func) == "shapecheck.Shape":
            return self.shape(node.args, node.keywords)
        return self._bare(self._meaning(node))

    def shape(self, dims: list[ast.expr], keywords: list[ast.keyword]) -> TensorSpec:
        """The arguments of `Shape(...)`."""
        dtype = next((word.value for word in keywords if word.arg == "dtype"), None)
        return TensorSpec(None, self._dtype(dtype) if dtype else None, self.dims(dims))

    def dims(self, nodes: list[ast.expr]) -> tuple[DimSpec, ...]:
        for node in nodes:
            check_nesting(node)
        return tuple([self._dim(node, quoted=False) for node in nodes])

    def _meaning(self, node: ast.expr) -> Meaning:
        root = node
        for _ in range(MAX_NESTING):
            if not isinstance(root, ast.Attribute):
                return self._resolve(node) if isinstance(root, ast.Name) else None
            root = root.value
        return None

    def _constant(self, value: object, depth: int) -> Spec:
        if not isinstance(value, str):
            return NONE if value is None else ANYTHING
        tree = try_parse(value)
        return ANYTHING if tree is None else self.read(tree, depth + 1)

    def _bare(self, meaning: Meaning) -> Spec:
        if not isinstance(meaning, str):
            if isinstance(meaning, Spec) and meaning.weight <= _MAX_ALIAS_WEIGHT:
                return meaning
            return ANYTHING
        if meaning in _PLAIN:
            return PlainSpec(_PLAIN[meaning])
        if library := _OURS.get(meaning) or library_of_class(meaning):
            return TensorSpec(library)
        if meaning == "typing.Self":
            return SELF
        name = _standard_name(meaning)
        if name == "tuple" or name in _SEQUENCES:
            return SequenceSpec(ANYTHING, _SEQUENCES.get(name, tuple))
        return ANYTHING

    def _subscript(self, base: Meaning, arguments: list[ast.expr], depth: int) -> Spec:
        if isinstance(base, TensorSpec):
            return TensorSpec(base.library)
        if not isinstance(base, str):
            return base if isinstance(base, Spec) and not base.shaped else ANYTHING
        if base in _OURS:
            if not arguments:
                raise AnnotationError(_DTYPE_FIRST)
            return TensorSpec(_OURS[base], self._dtype(arguments[0]), self.dims(arguments[1:]))
        if base == "jaxtyping.PyTree":
            return ANYTHING
        if base.startswith("jaxtyping.") and len(arguments) == 2:
            array, shape = self.read(arguments[0], depth), arguments[1]
            text = shape.value if isinstance(shape, ast.Constant) else None
            if not isinstance(array, TensorSpec):
                return ANYTHING
            if not isinstance(text, str):
                return TensorSpec(array.library)
            return jaxtyping.read(base.rpartition(".")[2], array, text)
        name = _standard_name(base)
        if not name or not arguments:
            return self._bare(base)
        if name == "annotated":
            return self._annotated(arguments, depth)
        if name == "literal":
            values = [getattr(argument, "value", ...) for argument in arguments]
            plain = all(value is None or type(value) in _PLAIN.values() for value in values)
            return UnionSpec(tuple([PlainSpec(type(v)) for v in values])) if plain else ANYTHING
        return _generic(name, arguments, [self.read(argument, depth) for argument in arguments])

    def _annotated(self, arguments: list[ast.expr], depth: int) -> Spec:
        base = self.read(arguments[0], depth)
        for extra in arguments[1:]:
            shape = None if isinstance(extra, ast.Constant) else self.read(extra, depth)
            if not isinstance(shape, TensorSpec) or shape.library:
                continue
            if not isinstance(base, TensorSpec):
                return ANYTHING
            dtype = shape.dtype if shape.dtype != DTypeSpec() else self._array_dtype(arguments[0])
            return TensorSpec(base.library, dtype or base.dtype, shape.dims)
        return base

    def _array_dtype(self, node: ast.expr) -> DTypeSpec | None:
        if isinstance(node, ast.Subscript) and self._meaning(node.value) == "numpy.typing.NDArray":
            return DTypeSpec(dtype_members(self._meaning(node.slice)) or dtypes.EVERY)
        return None

    def _dtype(self, node: ast.expr, quoted: bool = False) -> DTypeSpec:
        check_nesting(node)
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
        unpacked = node.value if isinstance(node, ast.Starred) else None
        if isinstance(node, ast.Subscript) and self._meaning(node.value) == "typing.Unpack":
            unpacked = node.slice
        if unpacked is not None:
            meaning = self._meaning(unpacked)
            return meaning if isinstance(meaning, RunSpec) else RunSpec()
        size = read_size(node, lambda leaf: self._leaf(leaf, quoted))
        if isinstance(size, int) and size < 0:
            raise AnnotationError(
                f"A size cannot be negative, got {format_size(size)}; write Any if it is unknown"
            )
        return size

    def _leaf(self, node: ast.expr, quoted: bool) -> Size | None:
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
        if getattr(arguments[-1], "value", None) is ...:
            return SequenceSpec(specs[0], tuple)
        unpacked = any(isinstance(argument, ast.Starred) for argument in arguments)
        return SequenceSpec(ANYTHING, tuple) if unpacked else TupleSpec(tuple(specs))
    if name in _SEQUENCES:
        return SequenceSpec(specs[0], _SEQUENCES[name])
    if name in _MAPPINGS:
        return MappingSpec(specs[-1])
    return specs[0] if name in _WRAPPERS else ANYTHING
