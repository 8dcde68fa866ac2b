"""Paths that are known, and the modules that a program finds through them."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from importlib.util import resolve_name

from shapecheck._engine.evaluation import import_effects, imports
from shapecheck._engine.objects import strings
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.default_run import DefaultRun
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import CONSTANTS, VARIABLES, native
from shapecheck._engine.state.values import MISSING, Instance, List, Value

# Kept by a default run that has left the folders in which its relative paths are sought.
_HAS_MOVED = "has moved"


def text_of(m: Machine, value: Value) -> str | None:
    """A path as a string, if it is known."""
    value = m.settle(value)
    if isinstance(value, Instance) and value.cls.extends("Path"):
        value = m.settle(value.slots.get(strings.TEXT))
    return value if isinstance(value, str) and "\0" not in value else None


def _compute(function: Callable[..., Value], m: Machine, *paths: Value) -> Value:
    texts = [text_of(m, path) for path in paths]
    try:
        return strings.joined(m, [None]) if None in texts else function(*texts)
    except TypeError:
        return MISSING


def _split(function: Callable[[str], Value], m: Machine, path: Value) -> Value:
    return MISSING if (text := text_of(m, path)) is None else function(text)


for _name in ("join", "dirname", "basename", "normpath"):
    native(f"os.path.{_name}")(partial(_compute, getattr(os.path, _name)))
for _name in ("split", "splitext"):
    native(f"os.path.{_name}")(partial(_split, getattr(os.path, _name)))
native("os.fspath", "paths.text")(partial(_compute, str))
CONSTANTS.update({"os.pardir": os.pardir, "os.path.pardir": os.pardir, "os.sep": os.sep})


@native("os.path.abspath", "os.path.realpath", "os.path.expanduser")
def _whole(m: Machine, path: Value) -> Value:
    """A relative path stays so, since the folder that a run starts in is not known."""
    text = text_of(m, path)
    return os.path.normpath(text) if text and text[0] != "~" else strings.joined(m, [None])


@native("os.chdir")
def _change_folder(m: Machine, path: Value) -> None:
    text, script = text_of(m, path), m.frames[0].source
    usual = map(os.path.normpath, (os.path.dirname(script.path), *script.roots))
    if m.default_run and (text is None or os.path.normpath(text) not in usual):
        m.default_run.kept[_HAS_MOVED] = True


@native("shutil.copy", "shutil.copy2", "shutil.copyfile", "shutil.move", "os.rename", "os.replace")
def _copy_file(m: Machine, src: Value, dst: Value, **options: Value) -> Value:
    """What is on disk at `dst`, or under the same name in a folder `dst`, is not what is read."""
    source, target = text_of(m, src), text_of(m, dst)
    if m.default_run and target:
        m.default_run.written.add(os.path.basename(target))
        if source:
            inside = os.path.normpath(os.path.join(target, os.path.basename(source)))
            m.default_run.kept[f"copied to {inside}"] = True
    return MISSING


def is_as_on_disk(run: DefaultRun, path: str) -> bool:
    """False if the run may have written the file, or may seek it in another folder."""
    is_copied = f"copied to {os.path.normpath(path)}" in run.kept
    is_elsewhere = _HAS_MOVED in run.kept and not os.path.isabs(path)
    return not (is_elsewhere or is_copied or os.path.basename(path) in run.written)


def _add_folder(m: Machine, path: Value, is_first: bool) -> None:
    text = text_of(m, path)
    if text and not m.is_importing:
        beside = os.path.dirname(m.frames[0].source.path)
        import_effects.add_root(m, os.path.normpath(os.path.join(beside, text)), is_first)


native("sys.path.append")(lambda m, path: _add_folder(m, path, is_first=False))
native("sys.path.insert")(lambda m, index, path: _add_folder(m, path, is_first=True))


def _arguments(m: Machine) -> Value:
    run = m.default_run
    if run is None:
        return m.unknown(Cause.SETTING, "it comes from the command line")
    run.is_particular = True
    return run.kept.setdefault("argv", List((m.frames[0].source.path, *m.modules.command_line)))


VARIABLES["sys.argv"] = _arguments


def is_dotted_name(name: str) -> bool:
    return all(part.isidentifier() for part in name.split("."))


@native("sys.modules.__getitem__")
def _loaded_module(m: Machine, name: Value) -> Value:
    own = ("__main__", m.frames[0].source.name)
    if not isinstance(name, str) or name in own or not is_dotted_name(name):
        return MISSING
    return imports.module_named(m, name, import_effects.roots_now(m))


@native("importlib.import_module")
def _import_module(m: Machine, name: Value, package: Value = None) -> Value:
    if not isinstance(name, str) or not isinstance(package, str | None):
        return MISSING
    try:
        name = resolve_name(name, package)
    except ImportError:
        return MISSING
    if not is_dotted_name(name):
        return MISSING
    roots = import_effects.roots_now(m)
    if not m.is_importing:
        import_effects.load(m, name, roots)
    return imports.module_named(m, name, roots)
