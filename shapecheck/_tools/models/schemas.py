"""Input data schemas: the YAML text, read and written. Nothing here knows the model."""

from __future__ import annotations

import math
import os
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

from shapecheck._engine.driver.target import InputShape
from shapecheck._tools.errors import ToolError
from shapecheck._tools.models.shape_strings import format_shape, parse_shape


class Uniform(NamedTuple):
    """Both ends are included. None is the default for the dtype."""

    low: float | None = None
    high: float | None = None


class Constant(NamedTuple):
    value: float


class DataFile(NamedTuple):
    path: str


Data: TypeAlias = Uniform | Constant | DataFile
_Complain: TypeAlias = Callable[[str, str], None]


class Entry(NamedTuple):
    """One input. `name` may be a position. Without `data` it is random."""

    name: str
    shape: InputShape | None = None
    compile_shape: InputShape | None = None
    data: Data | None = None


class Mistake(NamedTuple):
    """`where` names the input, and is empty for the schema as a whole."""

    where: str
    key: str
    reason: str

    def __str__(self) -> str:
        return ": ".join(filter(None, self))


def title_of(name: str) -> str:
    return f'input "{name}"'


def read_schema(path: str) -> tuple[list[Entry], list[Mistake]]:
    """The entries, without the keys that are wrong, and all that is wrong."""
    document, mistakes = _load(path), list[Mistake]()
    top = _mapping(document, "", ["inputs"], lambda *fault: mistakes.append(Mistake("", *fault)))
    listed = top.get("inputs")
    if not isinstance(listed, list):
        mistakes.append(Mistake("", "inputs", f"expected a list of inputs, got {_shown(listed)}"))
        raise ToolError("\n".join(f"{path}: {mistake}" for mistake in mistakes))
    folder = os.path.dirname(path)
    entries = [_entry(item, number, folder, mistakes) for number, item in enumerate(listed, 1)]
    return [entry for entry in entries if entry.name], mistakes


def write_schema(entries: Iterable[Entry]) -> str:
    import yaml

    inputs = []
    for name, shape, compile_shape, data in entries:
        keys = {
            "input_name": name,
            "shape": shape and format_shape(shape),
            "compile_shape": compile_shape and format_shape(compile_shape),
            "data": data and _written(data),
        }
        inputs.append({key: value for key, value in keys.items() if value})
    return yaml.safe_dump({"inputs": inputs}, sort_keys=False)


def _written(data: Data) -> dict[str, object]:
    if isinstance(data, Constant):
        return {"constant": data.value}
    if isinstance(data, DataFile):
        # Where the text will be saved is not known, so no relative path would be right.
        return {"file": {"path": os.path.abspath(data.path)}}
    ends = {key: end for key, end in zip(("min", "max"), data, strict=True) if end is not None}
    return {"random": {"uniform": ends}}


class _Mapping(dict[Any, Any]):
    """`repeated` are the keys written twice, of which YAML keeps only the last."""

    repeated: Iterable[str] = ()


def _load(path: str) -> object:
    # A run without a schema is spared the import.
    import yaml

    def construct(loader: Any, node: Any) -> _Mapping:
        keys = Counter(key.value for key, _ in node.value if isinstance(key.value, str))
        mapping = _Mapping(loader.construct_mapping(node, deep=True))
        mapping.repeated = [key for key, count in keys.items() if count > 1]
        return mapping

    # Scalars stay text: YAML 1.1 takes `0xf32` for a number and `on` for true, but not `1e3`.
    resolvers = {
        first: [rule for rule in rules if rule[0].endswith((":null", ":merge"))]
        for first, rules in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }
    loader: Any = type("Loader", (yaml.SafeLoader,), {"yaml_implicit_resolvers": resolvers})
    loader.add_constructor("tag:yaml.org,2002:map", construct)
    try:
        with open(path, "rb") as file:
            return yaml.load(file, loader)
    except OSError as error:
        raise ToolError(f"{path}: Cannot read file: {error.strerror}") from None
    except (
        yaml.YAMLError,
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        RecursionError,
    ) as error:
        # All but the first come from a value that does not suit its explicit tag, or from nesting.
        raise ToolError(f"{path}: Cannot parse YAML: {error}") from None


def _entry(item: object, number: int, folder: str, mistakes: list[Mistake]) -> Entry:
    written = item.get("input_name") if isinstance(item, dict) else None
    name = str(written).strip() if isinstance(written, (str, int)) else ""

    def complain(key: str, reason: str) -> None:
        mistakes.append(Mistake(title_of(name) if name else f"entry {number}", key, reason))

    keys = _mapping(item, "", ["input_name", "shape", "compile_shape", "data"], complain)
    if not name:
        complain("input_name", f"expected a name or a position, got {_shown(written)}")
    shape, compiled = (_shape(keys, key, complain) for key in ("shape", "compile_shape"))
    if shape and compiled and (reason := _compile_clash(shape, compiled)):
        complain("compile_shape", reason)
        compiled = None
    data = _data(keys["data"], folder, complain) if "data" in keys else None
    return Entry(name, shape, compiled, data)


def _compile_clash(shape: InputShape, compiled: InputShape) -> str:
    """Why `compiled` is not `shape` with some sizes left open, or ""."""
    sizes = zip(shape.dims, compiled.dims, strict=False)
    fits = all(None in pair or pair[0] == pair[1] for pair in sizes)
    if fits and len(shape.dims) == len(compiled.dims) and shape.dtype is compiled.dtype:
        return ""
    return f"{format_shape(compiled)} may differ from the shape, {format_shape(shape)}, only by ?"


def _shape(keys: dict[str, Any], key: str, complain: _Complain) -> InputShape | None:
    try:
        if isinstance(keys.get(key), str):
            return parse_shape(keys[key])
        if key in keys:
            complain(key, f"expected a shape such as 1x3xf32, got {_shown(keys[key])}")
    except ValueError as error:
        complain(key, str(error))
    return None


def _data(value: object, folder: str, complain: _Complain) -> Data | None:
    kinds = _mapping(value, "data", ["random", "constant", "file"], complain)
    if len(kinds) > 1:
        complain("data", f"expected one kind of data, got {' and '.join(kinds)}")
    found: Data | None = None
    if "constant" in kinds:
        number = _number(kinds["constant"], "data.constant", complain)
        found = None if number is None else Constant(number)
    if "file" in kinds:
        path = _mapping(kinds["file"], "data.file", ["path"], complain).get("path")
        if isinstance(path, str) and path:
            found = DataFile(os.path.join(folder, path))
        elif isinstance(kinds["file"], dict | None):
            complain("data.file.path", f"expected the path of a .npy file, got {_shown(path)}")
    if "random" in kinds:
        key = "data.random.uniform"
        uniform = _mapping(kinds["random"], "data.random", ["uniform"], complain).get("uniform")
        ends = _mapping(uniform, key, ["min", "max"], complain)
        found = Uniform(
            *[
                _number(ends[end], f"{key}.{end}", complain) if end in ends else None
                for end in ("min", "max")
            ]
        )
    return found


def _number(value: object, key: str, complain: _Complain) -> float | None:
    text = str(value).lower() if isinstance(value, (str, int, float)) else ""
    spelled = {"true": "1", "false": "0", ".inf": "inf", "-.inf": "-inf", ".nan": "nan"}
    for parse in (int, float):
        with suppress(ValueError, OverflowError):
            number: float = parse(spelled.get(text, text))
            if math.isfinite(number) or key == "data.constant":
                return number
    complain(key, f"expected a finite number, got {_shown(value)}")
    return None


def _mapping(value: object, key: str, allowed: list[str], complain: _Complain) -> dict[str, Any]:
    """The allowed keys of `value`, which may be left empty."""
    if not isinstance(value, _Mapping):
        if value is not None:
            complain(key, f"expected keys ({', '.join(allowed)}), got {_shown(value)}")
        return {}
    prefix = f"{key}." if key else ""
    for name in value.repeated:
        complain(f"{prefix}{name}", "this key is written twice")
    for name in value:
        if name not in allowed:
            complain(f"{prefix}{name}", f"unknown key; expected one of: {', '.join(allowed)}")
    return {name: inner for name, inner in value.items() if name in allowed}


def _shown(value: object) -> str:
    if isinstance(value, (list, dict)):
        return "a list" if isinstance(value, list) else "a mapping"
    return "nothing" if value is None else repr(value)[:80]
