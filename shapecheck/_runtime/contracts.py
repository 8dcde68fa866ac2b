"""What the annotations of one function promise."""

from __future__ import annotations

import ast
import dataclasses
import inspect
import re
import textwrap
from collections.abc import Callable, Mapping
from functools import cached_property
from inspect import Parameter
from typing import Any

from shapecheck._annotations.specs import (
    NONE,
    AnnotationError,
    MappingSpec,
    SequenceSpec,
    Spec,
    UnionSpec,
)
from shapecheck._notation import ShapeCheckError
from shapecheck._runtime.bindings import Clause
from shapecheck._runtime.observing import library_of
from shapecheck._runtime.reading import MISSING, Scope, type_parameters

# Picks one parameter's argument out of `args` and `kwargs`, or gives `MISSING`.
Getter = Callable[[tuple[Any, ...], dict[str, Any]], Any]


class Contract:
    """The annotations are read on first use, when the names that they mention exist.

    `local` holds the variables around the definition. With `record`, `function` is that
    dataclass's `__init__`.
    """

    def __init__(
        self, function: Callable[..., Any], local: Mapping[str, Any], record: type | None = None
    ) -> None:
        inner = inspect.unwrap(function)
        self.code = inner.__code__
        self._function = inner
        self.label = f'"{(record or inner).__qualname__.rpartition("<locals>.")[2]}"'
        self.signature = inspect.signature(function)
        self.scope = Scope(inner.__globals__, {**local, **type_parameters(inner)})
        self._record = record
        # Whether the parameters are the fields, as in an `__init__` that is not written out.
        self._has_fields = (
            record is not None and self.code.co_qualname != f"{record.__qualname__}.__init__"
        )
        self._yields = inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function)
        self.getters = {name: self._getter(name) for name in self.signature.parameters}

    @cached_property
    def specs(self) -> dict[str, Spec]:
        """Those of the parameters that have shapes."""
        fields = self._read(self.scope.read_fields, self._record) if self._has_fields else {}
        specs = {}
        for name, parameter in self.signature.parameters.items():
            annotation = self._extremes.get(name, parameter.annotation)
            spec = fields.get(name) or self._read(self.scope.read, annotation)
            if parameter.kind is Parameter.VAR_POSITIONAL:
                spec = SequenceSpec(spec, tuple)
            elif parameter.kind is Parameter.VAR_KEYWORD:
                spec = MappingSpec(spec)
            elif parameter.default is None:
                spec = UnionSpec((spec, NONE))
            if spec.shaped:
                specs[name] = spec
        return specs

    @cached_property
    def arguments(self) -> tuple[Clause, list[tuple[Spec, Getter]]]:
        noun = "field" if self._has_fields else "argument"
        subjects = [(f'{noun} "{name}"', spec) for name, spec in self.specs.items()]
        getters = [(spec, self._with_default(name)) for name, spec in self.specs.items()]
        return Clause("shape-arg", subjects, self.scope.nonzero), getters

    @cached_property
    def result(self) -> Clause:
        read = self.scope.read_yielded if self._yields else self.scope.read
        words = "what it yields" if self._yields else "its result"
        annotation = self._extremes.get("return", self.signature.return_annotation)
        return Clause("shape-return", [(words, self._read(read, annotation))], self.scope.nonzero)

    @cached_property
    def made_fields(self) -> tuple[Clause, list[str]] | None:
        """The shaped fields of a dataclass, if its `__init__` may make one of them itself."""
        if self._record is None:
            return None
        specs = self._read(self.scope.read_fields, self._record)
        fields = [f for f in dataclasses.fields(self._record) if specs[f.name].shaped]
        # An `__init__` that is written out may make any of them.
        if self._has_fields and all(
            f.init and f.default_factory is dataclasses.MISSING for f in fields
        ):
            return None
        subjects = [(f'field "{f.name}"', specs[f.name]) for f in fields]
        return Clause("shape-arg", subjects, self.scope.nonzero), [f.name for f in fields]

    @cached_property
    def _extremes(self) -> dict[str, str]:
        """The source of each annotation that calls `min` or `max`, whose evaluation loses sizes."""
        try:
            node = ast.parse(textwrap.dedent(inspect.getsource(self._function))).body[0]
        except (OSError, TypeError, SyntaxError, IndexError):
            return {}
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            return {}
        written = {a.arg: a.annotation for a in ast.walk(node.args) if isinstance(a, ast.arg)}
        written["return"] = node.returns
        texts = {name: ast.unparse(part) for name, part in written.items() if part}
        return {name: text for name, text in texts.items() if re.search(r"\b(min|max)\(", text)}

    def _with_default(self, name: str) -> Getter:
        """A default is checked like an argument, unless it only marks that none was given."""
        get, default = self.getters[name], self.signature.parameters[name].default
        is_filled = isinstance(default, tuple | list | Mapping) and len(default) > 0
        if not (is_filled or library_of(default.__class__) or dataclasses.is_dataclass(default)):
            return get
        return lambda args, kwargs: default if (value := get(args, kwargs)) is MISSING else value

    def _read(self, read: Callable[[Any], Any], annotation: object) -> Any:
        try:
            return read(annotation)
        except AnnotationError as error:
            raise malformed(self.label, error) from None

    def _getter(self, name: str) -> Getter:
        parameters = self.signature.parameters
        kind, index = parameters[name].kind, list(parameters).index(name)
        if kind is Parameter.VAR_POSITIONAL:
            return lambda args, _: args[index:]
        if kind is Parameter.VAR_KEYWORD:
            by_name = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
            taken = {key for key, other in parameters.items() if other.kind in by_name}
            return lambda _, kwargs: {key: kwargs[key] for key in kwargs if key not in taken}
        if kind is Parameter.KEYWORD_ONLY:
            return lambda _, kwargs: kwargs.get(name, MISSING)
        if kind is Parameter.POSITIONAL_ONLY:
            return lambda args, _: args[index] if index < len(args) else MISSING
        return lambda args, kwargs: args[index] if index < len(args) else kwargs.get(name, MISSING)


def malformed(label: str, error: AnnotationError) -> ShapeCheckError:
    return ShapeCheckError(f"{label} has a malformed shape: {error}  [shape-annotation]")
