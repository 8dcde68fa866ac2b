"""The machine, completed with the means to run code."""

from __future__ import annotations

from shapecheck._engine.contracts import members
from shapecheck._engine.evaluation import calls, expressions, imports, names, statements
from shapecheck._engine.state.machine import Machine


class Interpreter(Machine):
    # Each of these functions takes the machine first, and so serves as a method as it is.
    call = calls.call
    evaluate = expressions.evaluate
    execute = statements.execute
    look_up = names.lookup
    resolved = imports.resolved
    member = imports.member
    stub_member = imports.stub_member
    evaluate_apart = imports.evaluate_apart
    declared_attribute = members.declared_attribute
    checked_member = members.checked_member
