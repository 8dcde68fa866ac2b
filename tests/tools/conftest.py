"""Runs the commands in this process, so that torch is imported only once."""

import json
import sys
import textwrap

import pytest
from projects import Run

from shapecheck._cli.main import main

HEADER = """\
from dataclasses import dataclass
from typing import Any, NamedTuple
import numpy as np
import torch
from torch import nn
from shapecheck import Array, Dim, Floating, Tensor, float32, float64, int64
B, N = Dim("B"), Dim("N")
"""


class Commands:
    def __init__(self, folder, capsys):
        self.folder, self._capsys = folder, capsys

    def model(self, body):
        (self.folder / "net.py").write_text(HEADER + textwrap.dedent(body), encoding="utf-8")

    def schema(self, text, name="in.yaml"):
        (self.folder / name).write_text(textwrap.dedent(text), encoding="utf-8")
        return f"--schema={name}"

    def __call__(self, *arguments):
        try:
            status = main(arguments)
        except SystemExit as stop:
            status = stop.code
        return Run(status, *self._capsys.readouterr())

    def json(self, *arguments):
        run = self(*arguments, "--format=json")
        assert run.status == 0, run.err
        return json.loads(run.out)


@pytest.fixture
def cli(tmp_path, capsys, monkeypatch):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)
    # `verify` changes these for the code that it runs.
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setattr(sys, "argv", [*sys.argv])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield Commands(tmp_path, capsys)
    for name, module in list(sys.modules.items()):
        if str(getattr(module, "__dict__", {}).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]
