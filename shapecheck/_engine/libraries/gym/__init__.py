"""Gym, whose `reset` and `step` return other things since version 0.26."""

from __future__ import annotations

import ast

from shapecheck._engine.source import syntax
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native


@native("gym_versions.interface")
def _interface(m: Machine) -> str:
    """Which versions the calling file is written for. The one installed here may be another."""
    return _written_for(m.caller.source.tree)


@native("gym_versions.is_gym")
def _is_gym(m: Machine) -> bool:
    """Whether the calling file uses Gym itself, which shares its stubs with Gymnasium."""
    return "gym" in m.caller.source.imported_packages


@syntax.remembered
def _written_for(module: ast.Module) -> str:
    steps, resets = set(), set()
    for node in ast.walk(module):
        value = node.value if isinstance(node, (ast.Assign, ast.Subscript)) else None
        if not (isinstance(value, ast.Call) and isinstance(value.func, ast.Attribute)):
            continue
        target = node.targets[0] if isinstance(node, ast.Assign) else node
        parts = target.elts if isinstance(target, (ast.Tuple, ast.List)) else []
        if value.func.attr == "reset":
            resets.add("split" if parts or target is node else "whole")
        elif value.func.attr == "step" and parts and ast.Starred not in map(type, parts):
            steps.add(len(parts))
    steps &= {4, 5}
    # Version 0.25 can step in the new way and still reset in the old.
    if steps == {5} and resets == {"split"}:
        return "new"
    return "old" if steps == {4} and resets == {"whole"} else "unclear"
