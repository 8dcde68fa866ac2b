"""The values that a command line gives its options, for `stubs/_command_line.pyi`.

Each library's stub describes its options in argparse's words, and argparse itself splits the
arguments. What converts a string is the checked program's code, and is only interpreted.
"""

from __future__ import annotations

import argparse
import ast
from typing import Any, NamedTuple, NoReturn

from shapecheck._engine.objects import mappings, sequences
from shapecheck._engine.source import syntax
from shapecheck._engine.state import reporting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.default_run import Setting
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Dict,
    External,
    Instance,
    List,
    Site,
    Value,
    is_constant,
    is_open,
)

_CONSTANT_ACTIONS: dict[Value, Value] = {"store_true": True, "store_false": False}
_TAKE_NO_VALUE = (*_CONSTANT_ACTIONS, "store_const", "append_const", "count", "help", "version")
# Each has further flags, its `denials`.
_SWITCHES = ("switch", External("argparse.BooleanOptionalAction"))
_SUPPRESS = External("argparse.SUPPRESS")


class _Option(NamedTuple):
    flags: list[str]
    settings: dict[Any, Value]
    site: Site

    @property
    def is_positional(self) -> bool:
        return not self.flags[0].startswith("-")

    @property
    def flag(self) -> str:
        return next((flag for flag in self.flags if flag.startswith("--")), self.flags[0])

    @property
    def dest(self) -> Value:
        name = self.flag if self.is_positional else self.flag.lstrip("-").replace("-", "_")
        return self.settings.get("dest") or name

    @property
    def is_needed(self) -> bool:
        usual = self.is_positional and self.settings.get("nargs") not in ("?", "*")
        return self.settings.get("required", usual) is not False

    @property
    def has_own_action(self) -> bool:
        """Such an action may set any option, as one that loads a file does."""
        action = self.settings.get("action", "store")
        return not (action is None or isinstance(action, str) or action in _SWITCHES)

    @property
    def has_unknown_count(self) -> bool:
        return not isinstance(self.settings.get("nargs"), int | str | None)

    @property
    def is_vague(self) -> bool:
        """Whether it may take other words than argparse would give it."""
        return self.has_own_action or self.has_unknown_count or "is_vague" in self.settings


native("command_line.is_followed")(lambda m: m.default_run is not None)


@native("command_line.any_setting")
def _any_setting(m: Machine) -> Unknown:
    return m.unknown(Cause.SETTING, "it comes from the command line")


@native("command_line.kept")
def _kept(m: Machine, name: str) -> Value:
    return m.default_run.kept.setdefault(name, Dict()) if m.default_run else _any_setting(m)


@native("command_line.words")
def _words(m: Machine, given: Value) -> Value:
    if given is None:
        return List(sequences.items_of(m, m.member(External("sys"), "argv"))[1:])
    return List(sequences.items_of(m, given))


@native("command_line.command")
def _command(m: Machine, names: Value, words: Value) -> Value:
    known = sequences.items_of(m, names)
    commands = [name for name in known if isinstance(name, str)]
    if not (m.default_run and isinstance(words, List) and commands and len(commands) == len(known)):
        return _any_setting(m)
    for index, word in enumerate(items := words.items):
        if word in commands:
            m.heap.write(words, "items", (*items[:index], *items[index + 1 :]))
            return word
    return m.default_run.choose(commands)


@native("command_line.inherit")
def _inherit(m: Machine, options: Value, inherited: Value) -> None:
    for entry in inherited.items if isinstance(inherited, List) else ():
        if isinstance(entry, Instance):
            holders = sequences.items_of(m, entry.slots.get("holders", (inherited,)))
            m.heap.write(entry, "holders", (*holders, options))


@native("command_line.share_defaults")
def _share_defaults(m: Machine, options: Value, defaults: Value) -> None:
    given = mappings.as_dict(m, defaults)
    for entry in options.items if isinstance(options, List) else ():
        if not (isinstance(entry, Instance) and "holders" in entry.slots):
            continue
        option = _option(m, entry)
        if option is None or not (option.dest in given.slots or is_open(given)):
            continue
        value = given.slots.get(option.dest, _any_setting(m))
        for holder in sequences.items_of(m, entry.slots["holders"]):
            if isinstance(holder, List) and holder is not options:
                m.heap.write(holder, "items", (*holder.items, Dict({option.dest: value})))


@native("command_line.parse")
def _parse(
    m: Machine, options: Value, words: Value, is_strict: Value, abbreviates: Value = True
) -> Value:
    """Among `options`, a dict sets defaults, and a string starts the options of that command."""
    entries, given = sequences.items_of(m, options), sequences.items_of(m, words)
    declared = [_option(m, entry) if isinstance(entry, Instance) else entry for entry in entries]
    texts = [word for word in given if isinstance(word, str)]
    is_known = all(isinstance(entry, (Dict, _Option, str)) for entry in declared)
    if not (m.default_run and is_known and len(texts) == len(given)):
        return _unparsed(m)
    m.default_run.is_particular = True
    known = [option for option in declared if isinstance(option, _Option)]
    if not isinstance(abbreviates, bool) and _has_abbreviation(known, texts):
        return _unparsed(m)
    found, rest = _split(m, known, texts, is_strict is True, abbreviates is not False)
    if found is None:
        return _unparsed(m)
    used = [option for option, _ in found]
    if any(option.has_own_action for option in used + [o for o in known if o.is_needed]):
        return _unparsed(m)
    values = _defaults(m, declared)
    for option, text in found:
        values.slots[option.dest] = _given(m, option, text, values.slots.get(option.dest))
    for option in known:
        # A vague option may have taken the words of a positional one, or left it some of its own.
        if option.is_positional and any(o.is_vague and o is not option for o in used):
            values.slots[option.dest] = _any_setting(m)
    return values, List(tuple(rest))


def _unparsed(m: Machine) -> Value:
    return _any_setting(m), _any_setting(m)


def _option(m: Machine, declared: Instance) -> _Option | None:
    flags = sequences.items_of(m, declared.slots.get("flags"))
    settings = mappings.as_dict(m, declared.slots.get("settings"))
    names = [flag for flag in flags or [settings.slots.get("dest")] if isinstance(flag, str)]
    if not names or len(names) < len(flags) or is_open(settings) or declared.site is None:
        return None
    option = _Option(names, {k: m.settle(v) for k, v in settings.slots.items()}, declared.site)
    return option if isinstance(option.dest, str) else None


def _has_abbreviation(options: list[_Option], words: list[str]) -> bool:
    flags = {flag for option in options for flag in option.flags}
    starts = {word.partition("=")[0] for word in words if word.startswith("-")} - flags
    return any(flag.startswith(start) for flag in flags for start in starts)


def _split(
    m: Machine, options: list[_Option], words: list[str], is_strict: bool, abbreviates: bool
) -> tuple[list[tuple[_Option, Any]] | None, list[str]]:
    """Each option that is given, with its strings, and the words that are left."""
    if not words:
        return [], []
    found: list[tuple[_Option, Any]] = []
    declared: dict[argparse.Action, _Option] = {}

    class Keep(argparse.Action):
        def __call__(self, parser: object, _: object, values: Any, flag: str | None = None) -> None:
            if flag or values not in (None, []):
                found.append((declared[self], flag if self.nargs == 0 else values))

    class Parser(argparse.ArgumentParser):
        def error(self, message: str) -> NoReturn:
            raise ValueError(message)

    parser = Parser(add_help=False, conflict_handler="resolve", allow_abbrev=abbreviates)
    is_sure = not any(option.is_vague for option in options)
    try:
        for option in options:
            action, flags = option.settings.get("action"), option.flags
            count: Any = "*" if option.has_unknown_count else option.settings.get("nargs")
            if action in _SWITCHES:
                flags = [*flags, *_denials(m, option)]
            if action in _SWITCHES or action in _TAKE_NO_VALUE:
                count = 0
            added = parser.add_argument(*dict.fromkeys(flags), action=Keep, nargs=count)
            declared[added] = option
            # One that is left out stays unknown.
            added.required = False
        rest = parser.parse_known_args(words)[1]
    except (ValueError, TypeError) as error:
        complaint = str(error) if is_sure else ""
    else:
        if not (rest and is_strict):
            return found, rest
        complaint = _complaint(m, rest, is_sure)
    if complaint and m.modules.command_line:
        text = f"The command line does not fit: {complaint}"
        reporting.remark(m, "shape-options", text, raises=())
    return None, []


def _denials(m: Machine, option: _Option) -> list[str]:
    """The flags that turn a switch off."""
    if "denials" in option.settings:
        return [f for f in sequences.items_of(m, option.settings["denials"]) if isinstance(f, str)]
    return [f"--no-{flag[2:]}" for flag in option.flags if flag.startswith("--")]


def _complaint(m: Machine, rest: list[str], is_sure: bool) -> str:
    """Why words are left over. If the run had to choose a command, the first was meant as one.

    Unless the split `is_sure`, any word but a long flag may belong to a vague option.
    """
    if not (m.default_run and m.default_run.choices) or rest[0].startswith("-"):
        is_refused = is_sure or rest[0].startswith("--")
        return f"unrecognized arguments: {' '.join(rest)}" if is_refused else ""
    names = ", ".join(map(repr, m.default_run.choices[0]))
    # The script runs none of them.
    m.default_run.choices.clear()
    return f"invalid choice: {rest[0]!r} (choose from {names})"


def _defaults(m: Machine, declared: list[Any]) -> Dict:
    """Within one command, the first option for a name gives its default, until it is replaced."""
    values = Dict()
    owners: dict[object, _Option] = {}
    preset: set[object] = set()
    for entry in declared:
        if isinstance(entry, str):
            owners, preset = {}, set()
        elif isinstance(entry, Dict):
            mappings.update(m, values, entry)
            preset.update(entry.slots)
            for name, value in entry.slots.items():
                if name in owners and isinstance(value, str):
                    values.slots[name] = _converted(m, owners[name], value)
        elif entry.dest not in owners or set(owners[entry.dest].flags) <= set(entry.flags):
            if entry.dest in preset and "default" not in entry.settings:
                settings = {**entry.settings, "default": values.slots[entry.dest]}
                entry = entry._replace(settings=settings)
            if (default := _default(m, entry)) is not MISSING:
                owners[entry.dest] = entry
                # Defaults that were not read may have been meant for this option.
                is_unread = is_open(values) and "default" not in entry.settings
                values.slots[entry.dest] = _any_setting(m) if is_unread else default
    return values


def _default(m: Machine, option: _Option) -> Value:
    settings, action = option.settings, option.settings.get("action")
    usual = not _CONSTANT_ACTIONS[action] if action in _CONSTANT_ACTIONS else None
    default, count = settings.get("default", usual), settings.get("nargs")
    if action in ("help", "version") or default == _SUPPRESS:
        return MISSING
    if option.is_positional and count == "*" and default is None:
        default = List(())
    if option.is_needed or (default is None and _is_taken_as_given(m, option)):
        # What it selects may come with other options, so its branches are no part of the promise.
        needed = _any_setting(m)
        needed.is_unread_answer = True
        return needed
    text = _shown(default)
    if isinstance(default, str) and "is_converted" not in settings:
        default = _converted(m, option, default)
    line = getattr(option.site.node, "lineno", 1)
    return _setting(m, Setting(f"{option.flag} {text}", option.site.source.path, line), default)


def _is_taken_as_given(m: Machine, option: _Option) -> bool:
    """Whether the script uses an option, and never asks if it was left out."""
    trees = {m.frames[0].source.tree, option.site.source.tree}
    used, tested = zip(*map(_names_used_and_tested, trees), strict=True)
    return any(option.dest in names for names in used) and not any(
        option.dest in names for names in tested
    )


@syntax.remembered
def _names_used_and_tested(tree: Any) -> tuple[set[str], set[str]]:
    """The variables and attributes that are named, and those that are tested for truth or None."""
    nodes, tested = syntax.walk(tree), []
    for node in nodes:
        if isinstance(node, (ast.If, ast.IfExp, ast.While, ast.Assert)):
            tested.append(node.test)
        elif isinstance(node, ast.BoolOp):
            tested += node.values
        elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            tested.append(node.operand)
        elif isinstance(node, ast.Compare) and getattr(node.comparators[0], "value", 0) is None:
            tested.append(node.left)
    named = [node for node in nodes if isinstance(node, (ast.Name, ast.Attribute))]
    return set(map(syntax.last_name, named)), set(map(syntax.last_name, tested))


def _given(m: Machine, option: _Option, text: Any, old: Value) -> Value:
    action = option.settings.get("action", "store")
    value: Value
    if action in _CONSTANT_ACTIONS or action in _SWITCHES:
        value = _CONSTANT_ACTIONS.get(action, text in option.flags)
    elif action == "store_const" or (action in ("store", "append") and text is None):
        value = option.settings.get("const")
    elif action not in ("store", "append") or option.has_unknown_count:
        return _any_setting(m)
    elif isinstance(text, list):
        value = List(tuple([_converted(m, option, word) for word in text]))
    else:
        value = _converted(m, option, text)
    if action == "append":
        value = List((*(() if old is None else sequences.items_of(m, old)), value))
    shown = " ".join(text) if isinstance(text, list) else text or ""
    shown = shown if shown.startswith("--") else f"{option.flag} {shown}".strip()
    return _setting(m, Setting(shown, option.site.source.path, 0), value)


def _converted(m: Machine, option: _Option, text: str) -> Value:
    convert = option.settings.get("type")
    return text if convert is None else m.call(convert, Arguments((text,)))


def _setting(m: Machine, setting: Setting, value: Value) -> Value:
    assert m.default_run is not None
    return m.default_run.give(setting, value)


def _shown(value: Value) -> str:
    items = value.items if isinstance(value, List) else value
    if isinstance(items, tuple):
        return " ".join(map(_shown, items))
    return str(value) if is_constant(value) else "..."
