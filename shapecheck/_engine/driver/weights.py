"""What becomes of a model's parameters and buffers between its constructor and its methods."""

from __future__ import annotations

from shapecheck._algebra.dtypes import FLOAT32, FLOAT64, FLOATING, DTypeVar
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.driver.configurations import Stated
from shapecheck._engine.objects import tensors
from shapecheck._engine.state import forgetting
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.values import Instance, Many, Value, is_layer, parts_of


def load_and_cast(m: Machine, model: Instance, stated: Stated) -> None:
    """A checkpoint may give them any values, and a cast those made as float32 any precision.

    One made as float64 is more often a slip than the start of a cast, so it stays unless the
    project is seen to cast the model.
    """
    precision = DTypeVar(FLOATING)
    pending: list[Value] = [model] if is_layer(model) else []
    seen: set[int] = set()
    while pending:
        value = pending.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        if type(value) is TensorValue and value.role:
            forgetting.forget_values(value)
            now = m.current(value)
            if now.dtype is FLOAT32 or (now.dtype is FLOAT64 and any(c.is_cast for c in stated())):
                cast = now.like(dtype=precision)
                cast.source = now.source
                tensors.become(m, value, cast)
        elif type(value) is Many:
            pending.append(value.item)
        elif is_layer(value):
            pending += value.slots.values()
        elif not isinstance(value, Instance):
            pending += parts_of(value) or ()
