"""Composes a configuration from its defaults lists as Hydra does, and finds each `_target_`."""

from __future__ import annotations

import os

from shapecheck._engine.evaluation import import_effects, imports
from shapecheck._engine.libraries.settings import files, paths, trees
from shapecheck._engine.objects import attributes, sequences
from shapecheck._engine.source.files import File
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.values import MISSING, Dict, List, Value, is_open

_MAX_DEPTH = 12
# An override may bring in a file that has overrides of its own.
_MAX_ROUNDS = 4


@native("hydra_configs.folder")
def _folder(m: Machine, config_path: Value) -> Value:
    path = paths.text_of(m, config_path)
    return MISSING if path is None else os.path.join(os.path.dirname(m.site.source.path), path)


@native("hydra_configs.compose")
def _compose(m: Machine, folder: Value, name: Value, overrides: Value) -> Value:
    given = sequences.items_of(m, overrides)
    words = [
        word for word in given if isinstance(word, str) and "=" in word and word[0] not in "~-"
    ]
    if not (isinstance(folder, str) and isinstance(name, str) and len(words) == len(given)):
        return m.unknown(Cause.SETTING, "the configuration is not known")
    pairs = [word.lstrip("+").partition("=")[::2] for word in words]
    chosen = {key: option for key, option in pairs if _is_group(m, folder, key)}
    composer = _Composer(m, folder, chosen)
    for _ in range(_MAX_ROUNDS):
        before, tree = {**composer.overrides}, composer.compose(name)
        if composer.overrides == before:
            break
    values = [f"{key}={text}" for key, text in pairs if key not in chosen]
    tree = trees.merge(m, tree, trees.from_words(m, tuple(values)))
    if isinstance(tree, Dict):
        tree.slots.pop("hydra", None)
    return tree


class _Composer:
    """`chosen` has the option that the command line gives each of some groups."""

    def __init__(self, m: Machine, folder: str, chosen: dict[str, str]) -> None:
        self._m, self._folder, self._chosen = m, folder, chosen
        # The options that `override` entries give, by group.
        self.overrides: dict[str, Value] = {}
        self._used: set[str] = set()
        self._tree: Value = Dict()

    def compose(self, name: str) -> Value:
        self._tree, self._used = Dict(), set()
        self._add(name, "", False, 0)
        for group, option in self._chosen.items():
            if group not in self._used:
                self._add(f"{group}/{option}", group.replace("/", "."), False, 1)
        return self._tree

    def _add(
        self, name: str, package: str, is_fixed: bool, depth: int, is_optional: bool = False
    ) -> None:
        """Merge the file `name` at `package`, or where its header says unless that `is_fixed`."""
        path = os.path.join(self._folder, name if name.endswith(".yaml") else f"{name}.yaml")
        file = files.find(self._m, path) if depth < _MAX_DEPTH else None
        if file is None and is_optional:
            return
        content = files.read(self._m, file, files.PARSERS["yaml with exponents"])
        group = name.rpartition("/")[0]
        if file and not is_fixed and (header := _header_of(file)):
            package = _package("", header.replace("_group_", group.replace("/", ".")))
        defaults = content.slots.pop("defaults", None) if isinstance(content, Dict) else None
        entries = defaults.items if isinstance(defaults, List) else ()
        for entry in entries if "_self_" in entries else (*entries, "_self_"):
            if entry == "_self_":
                self._merge(package, Dict() if content is None else content)
            else:
                self._add_entry(entry, group, package, depth + 1)

    def _add_entry(self, entry: Value, group: str, package: str, depth: int) -> None:
        if isinstance(entry, str):
            name, at, place = entry.partition("@")
            path, _, option = name.rpartition("/")
            key = (path or "/" * entry.startswith("/")) + at + place
            self._add_options(key, option, group, package, depth, False)
            return
        pairs = list(entry.slots.items()) if isinstance(entry, Dict) else []
        if len(pairs) != 1 or not isinstance(text := pairs[0][0], str):
            self._merge("", self._m.unknown(Cause.SETTING, "a defaults list is not known"))
            return
        *keywords, key = text.split()
        whole, chosen = _joined(group, key), pairs[0][1]
        if "override" in keywords:
            self.overrides[whole] = chosen
            return
        self._used.add(whole)
        chosen = self._chosen.get(whole, self.overrides.get(whole, chosen))
        self._add_options(key, chosen, group, package, depth, "optional" in keywords)

    def _add_options(
        self, key: str, options: Value, group: str, package: str, depth: int, is_optional: bool
    ) -> None:
        path, at, place = key.partition("@")
        whole = _joined(group, path)
        is_hydras = whole.partition("/")[0] == "hydra" and not at
        if is_hydras and not _is_group(self._m, self._folder, whole):
            return
        package = _package(package, place if at else path.strip("/").replace("/", "."))
        for option in options.items if isinstance(options, List) else [options]:
            if isinstance(option, (str, int)) and option != "null" and "$" not in str(option):
                self._add(_joined(whole, str(option)), package, bool(at), depth, is_optional)
            elif option not in (None, "null"):
                # Its header may put it anywhere.
                self._merge("", self._m.unknown(Cause.SETTING, "an option is not known"))

    def _merge(self, package: str, content: Value) -> None:
        self._tree = trees.merge(self._m, self._tree, trees.nested(package, content))


def _is_group(m: Machine, folder: str, name: str) -> bool:
    return bool(m.modules.files.listing(os.path.join(folder, name)))


def _joined(group: str, path: str) -> str:
    return path[1:] if path.startswith("/") else "/".join(filter(None, (group, path)))


def _package(outer: str, inner: str) -> str:
    parts = [part for part in f"{outer}.{inner}".split(".") if part not in ("", "_here_")]
    while "_global_" in parts:
        parts = parts[parts.index("_global_") + 1 :]
    return ".".join(parts)


def _header_of(file: File) -> str:
    """The package that a comment at the top of a file names."""
    for line in file.data.decode("utf-8-sig", errors="replace").splitlines():
        if line.strip() and not line.lstrip().startswith("#"):
            break
        if (words := line.replace("#", " ").split())[:1] == ["@package"] and words[1:]:
            return words[1]
    return ""


@native("hydra_configs.has_target")
def _has_target(m: Machine, value: Value) -> bool:
    if isinstance(value, Dict):
        is_built = "_target_" in value.slots or is_open(value)
        return is_built or any(_has_target(m, item) for item in value.slots.values())
    return isinstance(value, List) and any(_has_target(m, item) for item in value.items)


@native("hydra_configs.locate")
def _locate(m: Machine, path: Value) -> Value:
    if not (isinstance(path, str) and paths.is_dotted_name(path)):
        return MISSING
    parts, roots = path.split("."), m.frames[0].source.roots
    if not m.is_importing:
        import_effects.load(m, path, roots)
    found: Value = imports.module_named(m, parts[0], roots)
    for part in parts[1:]:
        found = attributes.get(m, found, part)
    return found
