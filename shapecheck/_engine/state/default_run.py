"""The run that a script's author promises: no options, and the configuration files as they are.

The rest of a check holds for any options. In this run they have their values, and each value that
is handed out is noted, so that an error can name the ones that it rests on.
"""

from __future__ import annotations

import ast
from collections.abc import Collection, Sequence
from itertools import chain, repeat
from typing import NamedTuple

from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import Module, Scope, Value
from shapecheck._findings import Span


class Setting(NamedTuple):
    """One value of an option or of a configuration file, as a user would write it, and where."""

    text: str
    path: str
    # Zero for one that was given on the command line.
    line: int


class NeedsRealImports(BaseException):
    """The run starts again, and runs the project's modules from top to bottom as Python does."""


class DefaultRun:
    """`picks` say which of several commands to take, at each place where there is a choice."""

    def __init__(
        self,
        picks: tuple[int, ...] = (),
        has_real_imports: bool = False,
        withheld: Collection[Setting] = (),
    ) -> None:
        self.picks, self.has_real_imports, self.withheld = picks, has_real_imports, withheld
        # Whether it has done anything that a run with any options would not.
        self.is_particular = has_real_imports
        self.has_read_files = self.was_refused = False
        # Whether something failed on a path that it need not take. The run with any options
        # decides whether that is an error.
        self.has_left_failures = False
        # For each place of a finding, the steps that it took to get there.
        self.steps_to: dict[Span, int] = {}
        self.settings: dict[Setting, Value] = {}
        # The commands that there were to choose from, at each place.
        self.choices: list[Sequence[str]] = []
        self.scopes: dict[Module, Scope] = {}
        # The statements of the script's own top level that it came to.
        self.reached: set[ast.stmt] = set()
        # The names, without their folders, of the files that it may have written.
        self.written: set[str] = set()
        # What libraries keep for the length of one run.
        self.kept: dict[str, Value] = {}

    def ask_for_real_imports(self) -> None:
        if not self.has_real_imports:
            raise NeedsRealImports

    def give(self, setting: Setting, value: Value) -> Value:
        """`value`, unless this run is to find out what happens without it."""
        self.is_particular, self.settings[setting] = True, value
        return Unknown(Cause.SETTING, "it is a setting") if setting in self.withheld else value

    def choose(self, commands: Sequence[str]) -> str:
        """A script that needs a command promises each of them."""
        self.is_particular = True
        self.choices.append(commands)
        return self.commands[-1]

    @property
    def commands(self) -> list[str]:
        picks = chain(self.picks, repeat(0))
        return [names[pick % len(names)] for names, pick in zip(self.choices, picks, strict=False)]
