"""The policies, one for each kind of code. docs/limits.md gives their numbers to users."""

from __future__ import annotations

from math import inf

from shapecheck._engine.state.policy import Policy

_STEPS = 150_000

# Decorators, and the conditions at the top of an imported module.
_INCIDENTAL = Policy(
    _STEPS, speculation=80, total_speculation=60, is_exhaustive=False, patience=150, tracing=16
)
# What its author stands behind: a model's program, and annotated code.
EXHAUSTIVE = Policy(
    _STEPS,
    speculation=300,
    total_speculation=10_000,
    is_exhaustive=True,
    patience=20_000,
    incidental=_INCIDENTAL,
)
# A statement of the checked module. One that runs long and touches no layer is a simulation.
TOP_LEVEL = EXHAUSTIVE._replace(steps_without_layers=8000)
# A function that states no shapes, on arguments of which nothing is known.
OPPORTUNISTIC = _INCIDENTAL._replace(steps_without_layers=4000)
# One top-level statement of an imported module.
IMPORT = EXHAUSTIVE._replace(steps=4000)
# Code that is run only to see what it builds.
SURVEY = EXHAUSTIVE._replace(steps=4000, patience=300, total_speculation=1500, only_builds=True)
# One model, of which a tool is to describe every layer.
TARGET = EXHAUSTIVE._replace(steps=3_000_000, patience=inf, unroll=1024, takes_shortcuts=False)
