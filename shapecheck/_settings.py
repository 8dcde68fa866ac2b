"""The project's settings, which the plugin and the command line share."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from configparser import RawConfigParser

# The files that mypy reads, in its order.
FILE_NAMES = ("mypy.ini", ".mypy.ini", "pyproject.toml", "setup.cfg")


class SettingsError(Exception):
    """A settings file is wrong. The text is a whole error line, with the place."""

    def __init__(self, file: str, message: str, line: int | None = None) -> None:
        place = os.path.relpath(file) + (f":{line}" if line else "")
        super().__init__(f"{place}: error: {message}")


class Settings(NamedTuple):
    """Checked settings. `folder` holds the file that they came from."""

    folder: str = os.curdir
    stub_paths: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    infer_module_calls: bool = False
    # What follows `--` in the command. No file sets it.
    command_line: tuple[str, ...] = ()

    def excludes(self, path: str, *, is_folder: bool = False) -> bool:
        """Whether a pattern of `exclude` is found in the path, taken relative to `folder`."""
        if not self.exclude:
            return False
        relative = os.path.relpath(path, self.folder).replace(os.sep, "/") + "/" * is_folder
        return any(re.search(pattern, relative) for pattern in self.exclude)

    def is_in_project(self, path: str) -> bool:
        """Whether the user sees a file's findings, whichever files one run happens to be given."""
        is_installed = not {"site-packages", "dist-packages"}.isdisjoint(
            os.path.normpath(path).split(os.sep)
        )
        return not is_installed and not self.excludes(path)


def load_settings(file: str | None = None) -> Settings:
    """The settings in `file`, or else the nearest ones at or above it or the working folder."""
    candidates = [os.path.abspath(file)] if file else []
    candidates += config_files(os.path.dirname(candidates[0]) if file else os.getcwd())
    for candidate in candidates:
        if (settings := _read(candidate)) is not None:
            return settings
    return Settings()


def config_files(folder: str) -> Iterator[str]:
    """The files in which mypy seeks its settings, from `folder` up to the repository's top."""
    below = ""
    while folder != below:
        yield from filter(os.path.isfile, [os.path.join(folder, name) for name in FILE_NAMES])
        if os.path.exists(os.path.join(folder, ".git")):
            break
        folder, below = os.path.dirname(folder), folder


def _read(file: str) -> Settings | None:
    try:
        with open(file, "rb") as stream:
            data = stream.read()
        # Most projects have no settings, and should not pay for importing a parser.
        if not re.search(rb"shapecheck[ \t\"']*(]|=|\.(?!mypy_plugin))", data):
            return None
        text = data.decode("utf-8-sig")
        section = _toml_section(text) if file.endswith(".toml") else _ini_section(text, file)
    except OSError as error:
        raise SettingsError(file, f"Cannot read settings: {error.strerror}") from error
    except ValueError as error:
        raise SettingsError(file, f"Cannot read settings: {error}") from error
    if section is None:
        return None
    settings = Settings(os.path.dirname(file))
    for name, value in section.items():
        try:
            settings = _apply(settings, name, value)
        except ValueError as error:
            raise SettingsError(file, str(error), _line_of(name, text)) from error
    return settings


def _toml_section(text: str) -> Mapping[str, object] | None:
    import tomllib

    tools = tomllib.loads(text).get("tool")
    section = tools.get("shapecheck") if isinstance(tools, dict) else None
    if section is not None and not isinstance(section, dict):
        raise ValueError("tool.shapecheck must be a table")
    return section


def parse_ini(text: str, name: str) -> RawConfigParser:
    """Raises `ValueError` with one line, which calls the text `name`."""
    import configparser

    parser = configparser.RawConfigParser()
    try:
        parser.read_string(text, name)
    except configparser.Error as error:
        raise ValueError(" ".join(str(error).split())) from error
    return parser


def _ini_section(text: str, file: str) -> Mapping[str, object] | None:
    parser = parse_ini(text, os.path.basename(file))
    if not parser.has_section("shapecheck"):
        return None
    section: dict[str, object] = {}
    for name, value in parser["shapecheck"].items():
        if name == "infer_module_calls":
            section[name] = parser.BOOLEAN_STATES.get(value.lower(), value)
        else:
            # A comma can be part of a regular expression, so only lines separate those.
            items = re.split("\n" if name == "exclude" else "[,\n]", value)
            section[name] = [item.strip() for item in items if item.strip()]
    return section


def _apply(settings: Settings, name: str, value: object) -> Settings:
    if name == "stub_paths":
        folders = [os.path.join(settings.folder, item) for item in _strings(name, value)]
        for folder in folders:
            if not os.path.isdir(folder):
                raise ValueError(f'stub_paths: "{os.path.relpath(folder)}" is not a folder')
        return settings._replace(stub_paths=tuple(map(os.path.normpath, folders)))
    if name == "exclude":
        patterns = _strings(name, value)
        for pattern in patterns:
            try:
                re.compile(pattern)
            except re.error as error:
                message = f'exclude: "{pattern}" is not a regular expression: {error}'
                raise ValueError(message) from error
        return settings._replace(exclude=patterns)
    if name == "infer_module_calls":
        if not isinstance(value, bool):
            raise ValueError(f"{name} must be true or false")
        return settings._replace(infer_module_calls=value)
    known = ", ".join(Settings._fields[1:-1])
    raise ValueError(f'Unknown shapecheck setting "{name}"; the settings are {known}')


def _strings(name: str, value: object) -> tuple[str, ...]:
    items = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in items):
        raise ValueError(f"{name} must be a string or a list of strings")
    return tuple(map(str, items))


def _line_of(name: str, text: str) -> int | None:
    """Neither parser keeps positions, so look for the key below the section's header."""
    key = rf"shapecheck[\"' ]*\].*?^[ \t\"']*({re.escape(name)})[ \t\"']*[=:]"
    match = re.search(key, text, re.DOTALL | re.MULTILINE | re.IGNORECASE)
    return text.count("\n", 0, match.start(1)) + 1 if match else None
