"""Generalises the tensors that a function was seen with into a signature."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Iterator
from enum import IntEnum
from itertools import chain, count

from shapecheck._algebra.dtypes import INTEGER
from shapecheck._algebra.printing import format_size
from shapecheck._algebra.shapes import Run
from shapecheck._algebra.sizes import Expr, Size
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.source import syntax
from shapecheck._rules.libraries import TORCH
from shapecheck._tools.annotate import templates
from shapecheck._tools.annotate.evidence import RESULT, Call, Evidence, Key, Opaque, Path
from shapecheck._tools.annotate.merging import (
    blank_dims,
    blanked,
    common_dims,
    common_dtype,
    filled_dims,
    filled_dtype,
)
from shapecheck._tools.annotate.outline import Outline, place
from shapecheck._tools.annotate.templates import Hole, Shape, Template

# A longer formula tells a reader less than it costs to read.
_MAX_FORMULA = 32
# A smaller number equals a constant of the file by chance too often.
_LEAST_CONSTANT = 4
_USUAL_NAMES = {1: "N", 2: "BD", 3: "BTD", 4: "BCHW", 5: "BCTHW"}
_SPARE_NAMES = "NMKLPQRS"


class Looseness(IntEnum):
    """The signatures to try, each if the one before it adds an error."""

    # Every axis is named. Two share a name if the body requires it, or both lead and agreed.
    APART = 0
    # So do those that agreed and that broadcasting would pair.
    ALIGNED = 1
    # So do all that agreed.
    AGREED = 2
    LEADING_ONLY = 3
    RANK_ONLY = 4
    NO_DTYPE = 5
    NOTHING = 6


class Proposal:
    """What could be written into the signature of one function."""

    def __init__(
        self, key: Key, outline: Outline, evidence: Evidence, constants: dict[str, int]
    ) -> None:
        self._constants = constants
        self.key, self.outline, self.function = key, outline, outline.functions[key[1]]
        self.calls, self.own = evidence.telling_calls(key), evidence.own.get(key)
        self.templates: dict[str, Template] = {}
        self.shapes: dict[Path, Shape] = {}
        # For each tensor among the parameters, the forms that it was seen in.
        self.seen: dict[Path, list[TensorValue]] = {}
        for parameter in self.function.parameters:
            template = self._parameter_template(parameter, evidence)
            for hole in template.holes:
                if found := self._tensors_seen(hole) or self._required_rank(hole):
                    self.templates[parameter.arg], self.seen[hole.path] = template, found

    def shape_parameters(
        self, looseness: Looseness, is_free: Callable[[str], bool], required: Call | None
    ) -> None:
        """`required` is the function's own check on tensors whose sizes are all unknown."""
        names: dict[Hashable, str] = {}
        self.shapes = {}
        for path, tensors in self.seen.items() if looseness < Looseness.NOTHING else ():
            dtype = common_dtype(tensors) if looseness < Looseness.NO_DTYPE else "Any"
            dims = list(blank_dims(tensors))
            for axis in range(0 if "..." in dims else len(dims)):
                if required and looseness < Looseness.RANK_ONLY:
                    dims[axis] = self._axis(path, axis, looseness, required, names, is_free)
            self._keep(path, Shape(tensors[0].library, dtype, tuple(dims)))

    def shape_result(self, looseness: Looseness, evidence: Evidence) -> None:
        """Take the result from the function's own check, now that its parameters have shapes."""
        self.shapes = {path: s for path, s in self.shapes.items() if path[0] != RESULT}
        own, node = evidence.own.get(self.key), self.function.node
        is_lazy = isinstance(node, ast.AsyncFunctionDef) or syntax.is_generator(node)
        if own is None or is_lazy or looseness >= Looseness.NOTHING:
            return
        self.calls = evidence.telling_calls(self.key)
        # Calls show the kind of result only where no other way out may give another kind.
        exits = [inner for inner in ast.walk(node) if isinstance(inner, ast.Return)]
        trusts_calls = node.returns is not None or len(exits) == 1
        # Once the result is annotated, mypy wants every None to be returned in so many words.
        is_explicit = isinstance(node.body[-1], ast.Return) and all(e.value for e in exits)
        options = own.at((RESULT,))
        if node.returns is not None:
            template = templates.from_annotation(self.outline, node.returns, RESULT)
        elif (Opaque.UNKNOWN in options and not trusts_calls) or (
            None in options and not is_explicit
        ):
            return
        else:
            seen = [option for call in self.calls for option in call.at((RESULT,))]
            template = templates.from_values(options + seen, RESULT)
        self.templates[RESULT] = template
        for hole in template.holes:
            if shape := self._result(hole, own, trusts_calls):
                dims = shape.dims if looseness < Looseness.RANK_ONLY else blanked(shape.dims)
                dtype = shape.dtype if looseness < Looseness.NO_DTYPE else "Any"
                self._keep(hole.path, Shape(shape.library, dtype, dims))

    def _keep(self, path: Path, shape: Shape) -> None:
        if shape.is_worth_writing:
            dims = [self._number(int(dim)) if dim.isdecimal() else dim for dim in shape.dims]
            self.shapes[path] = shape._replace(dims=tuple(dims))

    def _number(self, size: int) -> str:
        """A constant's name where one is meant, so that the annotation follows a change to it."""
        node, parent = self.function.node, self.function.parent
        nodes = list(ast.walk(parent if isinstance(parent, ast.ClassDef) else node))
        used = {inner.id for inner in nodes if isinstance(inner, ast.Name)}
        names = [name for name, value in self._constants.items() if name in used and value == size]
        if len(names) == 1 and size >= _LEAST_CONSTANT:
            return names[0]
        # A function that is given no tensor, such as one that draws a batch, gets the sizes that
        # it does not state from the program's settings.
        is_stated = any(isinstance(n, ast.Constant) and n.value == size for n in nodes)
        has_input = self.seen or any(
            _only_tensor(self.own, (p.arg,)) for p in self.function.parameters
        )
        return str(size) if is_stated or has_input or size == 1 else "Any"

    def _parameter_template(self, parameter: ast.arg, evidence: Evidence) -> Template:
        name, node = parameter.arg, self.function.node
        if parameter.annotation is not None:
            return templates.from_annotation(self.outline, parameter.annotation, name)
        options = [option for call in self.calls for option in call.at((name,))]
        if default := syntax.defaults_of(node).get(name):
            options.append(None if getattr(default, "value", ...) is None else Opaque.OTHER)
        # To mypy the annotation also covers whatever the body assigns to the parameter.
        for target in ast.walk(node):
            if isinstance(target, ast.Name) and target.id == name:
                options += evidence.assigned.get((self.key[0], place(target), False), [])
        return templates.from_values(options, name)

    def _tensors_seen(self, hole: Hole) -> list[TensorValue]:
        """Empty if the program has a call that always passes something unknown."""
        found: list[TensorValue] = []
        told: dict[object, bool] = {}
        for call in self.calls:
            options = [option for option in call.at(hole.path) if option is not None]
            tensors = [option for option in options if isinstance(option, TensorValue)]
            if Opaque.OTHER in options or any(t.library != hole.library for t in tensors):
                return []
            found += [tensor for tensor in tensors if call.is_real or not tensor.has_run]
            if call.is_real and options:
                told[call.site] = told.get(call.site, False) or bool(tensors)
        return found if all(told.values()) else []

    def _required_rank(self, hole: Hole) -> list[TensorValue]:
        """Without a caller, the body may still fix the rank of a plain tensor."""
        tensor = _only_tensor(self.own, hole.path) if hole.plain else None
        return [tensor] if tensor and not tensor.has_run else []

    def _axis(
        self,
        path: Path,
        axis: int,
        looseness: Looseness,
        required: Call,
        names: dict[Hashable, str],
        is_free: Callable[[str], bool],
    ) -> str:
        """The text for one axis. `names` holds those given so far, by each reason to share one."""
        tensor, rank = _only_tensor(required, path), self.seen[path][0].ndim
        if tensor is None or tensor.has_run or tensor.ndim != rank:
            return "Any"
        size, seen = tensor.shape[axis], self._sizes_seen(path, axis)
        if isinstance(size, int):
            return str(size) if all(s == size or type(s) is not int for s in seen) else "Any"
        if size in required.spellings:
            return required.spellings[size]
        if axis and looseness >= Looseness.LEADING_ONLY:
            return "Any"
        # An axis that was always 1 may be there to be stretched, unless it is the batch.
        is_unit = set(seen) - {None} == {1}
        reasons: list[Hashable] = [size]
        if any(s is not None for s in seen) and not is_unit:
            reasons += [("leading", seen)] if axis == 0 else []
            reasons += [(axis - rank, seen)] if looseness >= Looseness.ALIGNED else []
            reasons += [seen] if looseness >= Looseness.AGREED else []
        known = chain((names[r] for r in reasons if r in names), self._declared(axis, seen))
        name = next(known, "")
        if not name and is_unit and (axis or names):
            return "Any"
        if not name:
            candidates = chain(self._usual(path, axis), _SPARE_NAMES, (f"N{n}" for n in count(2)))
            name = next(n for n in candidates if n not in names.values() and is_free(n))
        for reason in reasons:
            names.setdefault(reason, name)
        return name

    def _declared(self, axis: int, seen: tuple[Size | None, ...]) -> Iterator[str]:
        """The names that annotated parameters already have for an axis in the same place."""
        for parameter in self.function.parameters if set(seen) - {None, 1} else ():
            tensor = _only_tensor(self.own, (parameter.arg,))
            if self.own and tensor and not tensor.has_run and axis < tensor.ndim:
                name = self.own.spellings.get(tensor.shape[axis], "")
                if name.isidentifier() and self._sizes_seen((parameter.arg,), axis) == seen:
                    yield name

    def _usual(self, path: Path, axis: int) -> str:
        tensor = self.seen[path][0]
        if tensor.ndim == 2 and tensor.library != TORCH:
            return "ND"[axis]
        if tensor.ndim == 2 and tensor.dtype.members <= INTEGER:
            return "BT"[axis]
        return _USUAL_NAMES.get(tensor.ndim, "B")[axis : axis + 1]

    def _sizes_seen(self, path: Path, axis: int) -> tuple[Size | None, ...]:
        tensors = [_only_tensor(call, path) for call in self.calls]
        return tuple(
            [t.shape[axis] if t and not t.has_run and axis < t.ndim else None for t in tensors]
        )

    def _result(self, hole: Hole, own: Call, trusts_calls: bool) -> Shape | None:
        options = [option for option in own.at(hole.path) if option is not None]
        proved = [t for t in options if isinstance(t, TensorValue) and t.library == hole.library]
        seen = self._tensors_seen(hole)
        is_proved = bool(proved) and len(proved) == len(options)
        if Opaque.OTHER in options or not (is_proved or (seen and trusts_calls)):
            return None
        dtype, dims = "Any", ["..."]
        if is_proved:
            # A caller under autocast gets another dtype than the function's own check.
            dtype = common_dtype(proved + [t for t in seen if len(t.dtype.members) == 1])
            dims = list(common_dims([[_result_size(d, own) for d in t.dims] for t in proved]))
        if seen and trusts_calls:
            dtype = filled_dtype(dtype, seen)
        # Where the own check knows the tensor, what it leaves open may differ from call to call.
        if seen and trusts_calls and not is_proved:
            if not any("..." in shape.dims for shape in self.shapes.values()):
                dims = filled_dims(dims, seen)
            if dims[:1] == ["Any"]:
                dims[0] = self._batch_name(hole.path)
        return Shape(hole.library, dtype, tuple(dims))

    def _batch_name(self, result: Path) -> str:
        """The one leading axis that the result's always equalled, where no other axis did."""
        seen = self._sizes_seen(result, 0)
        matches = {
            dim if axis == 0 else "Any"
            for path, shape in self.shapes.items()
            for axis, dim in enumerate(shape.dims)
            if path[0] != RESULT and self._sizes_seen(path, axis) == seen
        }
        name = matches.pop() if len(matches) == 1 and set(seen) - {None, 1} else "Any"
        return name if name.isidentifier() else "Any"


def _only_tensor(call: Call | None, path: Path) -> TensorValue | None:
    options = [option for option in call.at(path) if option is not None] if call else []
    return options[0] if len(options) == 1 and isinstance(options[0], TensorValue) else None


def _result_size(dim: Size | Run, own: Call) -> str:
    if isinstance(dim, Run):
        return f"*{dim.name}" if dim.name else "..."
    spellings = own.layer_spellings | own.spellings
    if isinstance(dim, Expr) and dim in spellings:
        return spellings[dim]
    text = format_size(dim, lambda symbol: spellings.get(symbol.size, ""))
    return "Any" if len(text) > _MAX_FORMULA or "min(" in text or "max(" in text else text
