"""Adds the plugin to a mypy configuration, and leaves the rest of the file as it is."""

from __future__ import annotations

import configparser
import os
import tomllib
from collections.abc import MutableMapping
from contextlib import suppress
from typing import Any

import tomlkit

from shapecheck._settings import config_files, parse_ini

PLUGIN = "shapecheck.mypy_plugin"
_SHARED_WITH_OTHER_TOOLS = ("pyproject.toml", "setup.cfg")


def find() -> str:
    """The file that mypy reads when run in the working folder, or else the one to put it in."""
    for path in config_files(os.getcwd()):
        if os.path.basename(path) not in _SHARED_WITH_OTHER_TOOLS or _has_section(path):
            return path
    return "pyproject.toml" if os.path.isfile("pyproject.toml") else "mypy.ini"


def _has_section(path: str) -> bool:
    """One that cannot be read may have, and editing it will then say what is wrong."""
    try:
        with open(path, encoding="utf-8-sig") as file:
            if path.endswith(".toml"):
                return "mypy" in tomlkit.load(file).get("tool", ())
            return _parsed_ini(file.read()).has_section("mypy")
    except (OSError, ValueError, TypeError):
        return True


def with_plugin(text: str, is_toml: bool) -> str:
    """Raises `ValueError` if `text` is malformed."""
    new = _in_toml(text) if is_toml else _in_ini(text)
    if "\r\n" in text and text.count("\r\n") == text.count("\n"):
        return new.replace("\r\n", "\n").replace("\n", "\r\n")
    return new


def _lists_plugin(plugins: list[str]) -> bool:
    # An entry may name the function to call after a colon.
    return PLUGIN in [name.strip().partition(":")[0] for name in plugins]


def _in_toml(text: str) -> str:
    document: Any = tomlkit.parse(text)
    tools = document.get("tool", {})
    section = tools.get("mypy", {}) if isinstance(tools, MutableMapping) else None
    if not isinstance(section, MutableMapping):
        raise ValueError("tool.mypy is not a table")
    plugins = section.get("plugins", [])
    if not isinstance(plugins, (str, list)):
        raise ValueError("tool.mypy.plugins is neither a list nor a string")
    if _lists_plugin(plugins.split(",") if isinstance(plugins, str) else list(map(str, plugins))):
        return text
    if isinstance(plugins, str):
        section["plugins"] = _extended(plugins)
    elif "plugins" in section:
        plugins.append(PLUGIN)
    elif _is_toml(appended := _appended(text, f'[tool.mypy]\nplugins = ["{PLUGIN}"]\n')):
        return appended
    elif "mypy" in tools:
        section["plugins"] = [PLUGIN]
    else:
        tools["mypy"] = tomlkit.inline_table().append("plugins", [PLUGIN])
    return tomlkit.dumps(document)


def _in_ini(text: str) -> str:
    parser = _parsed_ini(text)
    if not parser.has_section("mypy"):
        return _appended(text, f"[mypy]\nplugins = {PLUGIN}\n")
    plugins = parser["mypy"].get("plugins", "").split(",")
    if _lists_plugin(plugins):
        return text
    # No parser keeps an INI file's layout. So each line is tried, and the parser is the judge.
    wanted = _contents(parser, [*plugins, PLUGIN])
    lines = text.splitlines(keepends=True)
    for index, line in enumerate(lines):
        content = line.rstrip()
        end = line[len(content) :]
        after = next((later for later in lines[index + 1 :] if later.strip()), "")
        indent = after.removesuffix(after.lstrip())
        below = line.removesuffix("\n") + f"\n{indent}plugins = {PLUGIN}\n"
        edited = _extended(content) + end if parser.has_option("mypy", "plugins") else below
        new = "".join([*lines[:index], edited, *lines[index + 1 :]])
        with suppress(ValueError):
            changed = _parsed_ini(new)
            if _contents(changed, changed["mypy"].get("plugins", "").split(",")) == wanted:
                return new
    raise ValueError(f"its plugins are laid out in an unusual way; add {PLUGIN} to them by hand")


def _contents(parser: configparser.RawConfigParser, plugins: list[str]) -> object:
    """All that a file sets, with `plugins` for those under `[mypy]`."""
    found: dict[str, dict[str, object]] = {name: {**parser[name]} for name in parser}
    found["mypy"]["plugins"] = list(filter(None, map(str.strip, plugins)))
    return found


def _parsed_ini(text: str) -> configparser.RawConfigParser:
    return parse_ini(text, "the file")


def _is_toml(text: str) -> bool:
    try:
        tomllib.loads(text)
    except ValueError:
        return False
    return True


def _extended(plugins: str) -> str:
    """A list of names between commas, with the plugin at its end."""
    if not plugins.strip():
        return PLUGIN
    return plugins + (" " if plugins.rstrip().endswith((",", "=", ":")) else ", ") + PLUGIN


def _appended(text: str, section: str) -> str:
    if not text.strip():
        return text + section
    return text + "\n" * (1 if text.endswith("\n") else 2) + section
