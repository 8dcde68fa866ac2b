"""Really runs a target, and notes the shapes that it gives. Only this module runs a user's code."""

from __future__ import annotations

import dataclasses
import importlib.util
import inspect
import os
import random
import sys
import traceback
import warnings
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from importlib import import_module
from typing import Any, NamedTuple

import shapecheck
from shapecheck._algebra.library import ArrayLibrary
from shapecheck._engine.state.values import ClassStyle, Instance, Record, Value
from shapecheck._rules.libraries import NUMPY, TORCH
from shapecheck._runtime.observing import library_of
from shapecheck._runtime.reading import dtype_name
from shapecheck._tools.errors import ToolError
from shapecheck._tools.extras import load_extra
from shapecheck._tools.models.recording import by_path
from shapecheck._tools.models.targets import Inputs, Target

SEED = 0
_OUR_FOLDER = os.path.dirname(shapecheck.__file__) + os.sep
# A container may hold itself.
_MAX_NESTING = 16


class RunFails(Exception):
    """The user's code raised. The message has its frames, and none of ours."""


class RealTensor(NamedTuple):
    library: ArrayLibrary
    dtype: str
    shape: tuple[int, ...]

    def __str__(self) -> str:
        parts = ", ".join([self.dtype, *map(str, self.shape)])
        return f"{self.library.notation}[{parts}]"


@dataclasses.dataclass
class RealCall:
    """One call of a module. `outputs` is None if it raised."""

    module: Any
    kind: str
    outputs: dict[str, RealTensor] | None = None


class Runner:
    """The target, imported, built and in eval mode. Raises `RunFails`."""

    def __init__(self, target: Target, inputs: Inputs) -> None:
        self._inputs = inputs
        for name, value in inputs.values.items():
            _require_buildable(value, name, inputs)
        load_extra(NUMPY.name, "verify")
        if target.library == TORCH or any(t.library == TORCH for t in inputs.tensors.values()):
            load_extra(TORCH.name, "verify")
        sys.path[:] = dict.fromkeys([*target.roots, *sys.path])
        # A script that parses its arguments must not see ours.
        sys.argv = [target.path]
        with _users_code(f"Importing {target.path}"):
            _seed()
            namespace = vars(_imported(target))
        with _users_code(f"Building {target.expression}"):
            _seed()
            built = eval(compile(target.expression.strip(), "<TARGET>", "eval"), namespace)
            self._callee = built() if isinstance(built, type) else built
            root: Any = self._callee.__self__ if inspect.ismethod(self._callee) else self._callee
            # By each of its paths, since a module may be registered more than once.
            self.modules: dict[str, Any] = {}
            if TORCH.name in sys.modules and isinstance(root, sys.modules[TORCH.name].nn.Module):
                root.eval()
                self.modules = dict(root.named_modules(remove_duplicate=False))
            elif target.library and hasattr(type(root), "eval"):
                root.eval()

    def run(self, arrays: Mapping[str, Any]) -> tuple[list[RealCall], dict[str, RealTensor]]:
        """The calls of modules in the order in which they start, and the result."""
        with _users_code("The run"), _watching() as calls:
            values = {k: self._real(v, k, arrays) for k, v in self._inputs.values.items()}
            positional = [values.pop(name) for name in self._inputs.positional]
            return calls, _described(self._callee(*positional, **values))

    def _real(self, value: Value, path: str, arrays: Mapping[str, Any]) -> Any:
        if path in arrays:
            tensor = self._inputs.tensors[path]
            if tensor.library == NUMPY:
                return arrays[path]
            if tensor.library != TORCH:
                return _converted(arrays[path], tensor.library, tensor.dtype.name, path)
            torch = sys.modules[TORCH.name]
            return torch.from_numpy(arrays[path]).to(getattr(torch, tensor.dtype.name))
        parts = {
            key: self._real(part, f"{path}.{key}", arrays) for key, part in _parts(value).items()
        }
        if isinstance(value, (Record, Instance)):
            return getattr(import_module(value.cls.scope.source.name), value.cls.name)(**parts)
        return tuple(parts.values()) if isinstance(value, tuple) else value


def _converted(array: Any, library: ArrayLibrary, dtype: str, path: str) -> Any:
    functions = import_module(library.functions)
    with warnings.catch_warnings(action="ignore"):
        made = functions.array(array).astype(getattr(functions, dtype.replace("bool", "bool_")))
    if (real := dtype_name(made.dtype)) != dtype:
        raise ToolError(
            f'input "{path}": {library.name} makes {real} of {dtype}; '
            "give it 32 bits, or switch 64 on in the file"
        )
    return made


def _parts(value: Value) -> dict[str, Value]:
    if isinstance(value, Record):
        return dict(zip(value.cls.fields, value, strict=True))
    if isinstance(value, Instance):
        return {key: part for key, part in value.slots.items() if isinstance(key, str)}
    return {str(i): part for i, part in enumerate(value)} if isinstance(value, tuple) else {}


def _require_buildable(value: Value, path: str, inputs: Inputs) -> None:
    if isinstance(value, tuple) or (
        isinstance(value, Instance) and value.cls.style is ClassStyle.DATACLASS
    ):
        for key, part in _parts(value).items():
            _require_buildable(part, f"{path}.{key}", inputs)
    elif path not in inputs.tensors and not isinstance(value, int | None):
        raise ToolError(
            f'input "{path}": it needs a value; give an int with --dim, '
            "and pass anything else in a lambda as the TARGET"
        )


def _imported(target: Target) -> Any:
    stem = os.path.basename(target.path).removesuffix(".py")
    if stem != target.module and stem.isidentifier():
        # It is in a package, which its relative imports need.
        return import_module(target.module)
    spec = importlib.util.spec_from_file_location(target.module, target.path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[target.module] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _seed() -> None:
    random.seed(SEED)
    import_module("numpy.random").seed(SEED)
    if TORCH.name in sys.modules:
        sys.modules[TORCH.name].manual_seed(SEED)


@contextmanager
def _users_code(doing: str) -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, ToolError):
        raise
    except BaseException as error:  # `sys.exit` too, whose status is not ours.
        frames = [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if not frame.filename.startswith((_OUR_FOLDER, "<frozen ", importlib.__file__))
            and frame.name not in ("_wrapped_call_impl", "_call_impl", "inner")
        ]
        reason = "".join(traceback.format_exception_only(error)).rstrip()
        places = [f"  {frame.filename}:{frame.lineno}: in {frame.name}" for frame in frames[-12:]]
        raise RunFails("\n".join([f"{doing} failed: {reason}", *places])) from None


@contextmanager
def _watching() -> Iterator[list[RealCall]]:
    """No gradients, and hooks on all modules, also those that the target makes as it runs."""
    calls: list[RealCall] = []
    running: list[RealCall] = []

    def entered(module: Any, inputs: object) -> None:
        running.append(RealCall(module, type(module).__name__))
        calls.append(running[-1])

    def left(module: Any, inputs: object, result: object) -> None:
        # Calls that raised, and were caught, are still open.
        while running and (call := running.pop()).module is not module:
            pass
        call.outputs = _described(result)

    with ExitStack() as stack:
        if torch := sys.modules.get(TORCH.name):
            stack.enter_context(torch.no_grad())
            stack.enter_context(torch.nn.modules.module.register_module_forward_pre_hook(entered))
            stack.enter_context(torch.nn.modules.module.register_module_forward_hook(left))
            # The fused Transformer kernels never call the layers inside.
            fused = torch.backends.mha
            stack.callback(fused.set_fastpath_enabled, fused.get_fastpath_enabled())
            fused.set_fastpath_enabled(False)
        yield calls


def _described(value: object) -> dict[str, RealTensor]:
    return by_path(_tensors_in(value, "", 0))


def _tensors_in(value: Any, path: str, depth: int) -> Iterator[tuple[str, RealTensor]]:
    """With the paths that the static pass gives them."""
    parts: list[tuple[object, object]] = []
    if (library := library_of(value.__class__)) and not getattr(value, "is_nested", False):
        yield path, RealTensor(library, dtype_name(value.dtype), tuple(value.shape))
    elif isinstance(value, (tuple, list)):
        # Named tuples have `__match_args__`, and so have the results of `torch.max` and its kin.
        names = getattr(value, "__match_args__", range(len(value)))
        parts = list(zip(names, value, strict=False))
    elif isinstance(value, Mapping):
        parts = list(value.items())
    elif dataclasses.is_dataclass(value):
        parts = [(f.name, getattr(value, f.name, None)) for f in dataclasses.fields(value)]
    for key, part in parts if depth < _MAX_NESTING else ():
        yield from _tensors_in(part, f"{path}.{key}" if path else str(key), depth + 1)
