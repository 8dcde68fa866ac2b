"""Settles a target's inputs from its annotations, `--dim`, `--input` and a schema."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from shapecheck._algebra.dtypes import DType
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.driver.target import InputShape
from shapecheck._tools.errors import ToolError
from shapecheck._tools.models.data import data_mistakes, read_samples, usual_dtype
from shapecheck._tools.models.descriptions import open_sizes
from shapecheck._tools.models.schemas import DataFile, Entry, Mistake, read_schema, title_of
from shapecheck._tools.models.targets import Inputs, Target, Trace


def shape_of(tensor: TensorValue) -> InputShape:
    """Of a tensor whose rank is known."""
    dims = tuple([size if isinstance(size, int) else None for size in tensor.dims])
    return InputShape(dims, tensor.dtype if isinstance(tensor.dtype, DType) else None)


class Plan:
    """Mistakes are gathered, so that `trace` or `prepare_run` reports them all at once."""

    def __init__(
        self,
        target: Target,
        dims: Mapping[str, int],
        shapes: Mapping[str, InputShape],
        schema: str | None,
    ) -> None:
        self.target, self.dims, self.schema = target, dims, schema
        # The inputs that are listed, by their path.
        self.entries: dict[str, Entry] = {}
        # The contents of the data files, once `prepare_run` has read them.
        self.samples: dict[str, Any] = {}
        # For each input, its name as written and the key that gave its shape.
        self._written: dict[str, str] = {}
        self._keys: dict[str, str] = {}
        self._mistakes: list[Mistake] = []
        if schema is None:
            leaves = [leaf for p in target.parameters for leaf in p.leaves.items()]
            self.entries = {path: Entry(path) for path, spec in leaves if spec.shaped}
        else:
            entries, self._mistakes = read_schema(schema)
            for entry in entries:
                self._list(entry)
        self._given = {
            path: _narrowed(e.shape, e.compile_shape) for path, e in self.entries.items()
        }
        for name, shape in shapes.items():
            for path in self._paths(name, "--input", is_single=True):
                data = self.entries.get(path, Entry(path)).data
                self.entries[path] = Entry(path, shape, None, data)
                self._given[path], self._keys[path] = shape, "--input"

    def trace(self) -> Trace:
        """Follow the call, with the sizes that nothing fixes left open."""
        self._check()
        self._raise_mistakes()
        return self.target.trace(self.dims, self._given)

    def prepare_run(self) -> Inputs:
        """Read the data files, and require that every input can be made."""
        self._read_files()
        inputs = self._check()
        faulty = {mistake.where for mistake in self._mistakes}
        for path, tensor in inputs.tensors.items():
            if self._title(path) in faulty:
                continue
            if not any(path in parameter.leaves for parameter in self.target.parameters):
                self._complain(
                    path, "", "it cannot be generated; pass it in a lambda as the TARGET"
                )
            elif path not in self.entries:
                self._complain(path, "input_name", "it has no default, so it must be listed")
            elif missing := open_sizes(tensor):
                reason = f"a generated input needs concrete sizes; missing: {', '.join(missing)}"
                self._complain(path, self._keys.get(path, ""), f"{reason} (see --dim and --input)")
        self._raise_mistakes()
        return inputs

    def _list(self, entry: Entry) -> None:
        is_single = bool(entry.shape or entry.compile_shape) or isinstance(entry.data, DataFile)
        for path in self._paths(entry.name, "input_name", is_single):
            if path in self.entries:
                reason = f'"{path}" is listed twice'
                self._mistakes.append(Mistake(title_of(entry.name), "input_name", reason))
                continue
            self.entries[path], self._written[path] = entry._replace(name=path), entry.name
            self._keys[path] = (
                "compile_shape" if entry.compile_shape and not entry.shape else "shape"
            )

    def _paths(self, name: str, key: str, is_single: bool) -> list[str]:
        """The tensors that a name or a position stands for."""
        parameters = self.target.parameters
        known = [path for parameter in parameters for path in parameter.leaves]
        if name in known:
            return [name]
        named = [p for index, p in enumerate(parameters) if name in (p.name, str(index))]
        paths = list(named[0].leaves) if named else []
        if not named:
            listed = ", ".join(f"{p.name} ({index})" for index, p in enumerate(parameters))
            reason = f"{self.target.expression} has no such input; it has: {listed or 'none'}"
            if self.target.may_build_model:
                reason += f"; if it builds the model, write {self.target.expression}()"
        elif not paths:
            reason = "it is not a tensor; give an int with --dim, and else make the TARGET a lambda"
        elif len(paths) > 1 and is_single:
            reason = f"it holds several tensors, so name one of: {', '.join(paths)}"
        else:
            return paths
        self._mistakes.append(Mistake(title_of(name), key, reason))
        return []

    def _read_files(self) -> None:
        key = "data.file.path"
        for path, entry in self.entries.items():
            if not isinstance(entry.data, DataFile):
                continue
            try:
                samples, held = read_samples(entry.data.path)
            except ValueError as error:
                self._complain(path, key, str(error))
                continue
            wanted = self._given[path] or held
            if _narrowed(wanted, held) != held or len(wanted.dims) != len(held.dims):
                reason = f"the first axis counts samples, so each is {_text(held)}"
                self._complain(path, key, f"{reason}, not {_text(wanted)}")
                continue
            other = next(iter(self.samples), None)
            if other and len(self.samples[other]) != len(samples):
                reason = (
                    f'it has {len(samples)} samples, but "{other}" has {len(self.samples[other])}'
                )
                self._complain(path, key, reason)
            if self._given[path] != held:
                self._keys[path] = key
            self.samples[path], self._given[path] = samples, held

    def _check(self) -> Inputs:
        try:
            inputs = self.target.inputs(self.dims, self._given)
        except ToolError as error:
            raise ToolError("\n".join([*self._lines(), str(error)])) from None
        faulty = {mistake.where for mistake in self._mistakes}
        for path, reason in inputs.problems.items():
            # A shape that could not be read is not also missing.
            if self._given.get(path) or self._title(path) not in faulty:
                self._complain(path, self._keys.get(path, "--input"), reason)
        for path, entry in self.entries.items():
            shape, tensor = self._given[path], inputs.tensors.get(path)
            dtype = (shape and shape.dtype) or (tensor and usual_dtype(tensor))
            if dtype and (shape or path not in inputs.problems):
                for key, reason in data_mistakes(entry.data, dtype):
                    self._complain(path, key, reason)
        return inputs

    def _title(self, path: str) -> str:
        return title_of(self._written.get(path, path))

    def _complain(self, path: str, key: str, reason: str) -> None:
        self._mistakes.append(Mistake(self._title(path), key, reason))

    def _lines(self) -> list[str]:
        return [
            f"{self.schema if self.schema and m.key != '--input' else self.target.path}: {m}"
            for m in self._mistakes
        ]

    def _raise_mistakes(self) -> None:
        if self._mistakes:
            raise ToolError("\n".join(self._lines()))


def _narrowed(shape: InputShape | None, other: InputShape | None) -> InputShape | None:
    """`shape`, with its open sizes taken from `other`."""
    if shape is None or other is None:
        return shape or other
    pairs = zip(shape.dims, other.dims, strict=False)
    return InputShape(tuple([b if a is None else a for a, b in pairs]), shape.dtype)


def _text(shape: InputShape) -> str:
    return f"{shape.dtype}[{', '.join('?' if n is None else str(n) for n in shape.dims)}]"
