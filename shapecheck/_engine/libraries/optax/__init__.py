"""Optax's updates of a tree of parameters, which Flax and Equinox use too."""

from __future__ import annotations

from shapecheck._algebra.dtypes import OTHER
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.libraries.transforms.pytrees import is_number, unlike
from shapecheck._engine.libraries.transforms.transform import Transform
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import Value
from shapecheck._rules.axes import broadcast
from shapecheck._rules.elements import promote
from shapecheck._rules.libraries import JAX
from shapecheck._rules.op import ShapeError


@native("_optax.apply_updates")
def _apply_updates(m: Machine, params: Value, updates: Value, promotes: Value = False) -> Value:
    """An update that is not known is taken to leave its parameter's shape and dtype as they are.

    Unless it `promotes`, each sum is cast back to the dtype of the parameter.
    """
    transform = Transform(m, JAX, "apply_updates", only_arrays=True)

    def updated(_: str, leaf: Value, update: Value) -> Value:
        array, update = transform.array(leaf), m.settle(update)
        if update is None:
            return leaf
        if array is None:
            return transform.unknown(leaf) if is_number(leaf) or type(leaf) is Unknown else leaf
        if type(update) is not TensorValue or update.has_run:
            return transform.like(array)
        with transform.requiring(array, update) as op:
            is_own = update.library is JAX and OTHER not in update.dtype.members
            dtype = promote(op, array, update) if promotes and is_own else None
            return transform.like(array, broadcast(op, array, update), dtype)

    def run() -> Value:
        ours, theirs = (transform.node(m.settle(tree)) for tree in (params, updates))
        if (
            ours
            and theirs
            and {ours.kind, theirs.kind} <= {dict, tuple}
            and ours.children.keys() != theirs.children.keys()
        ):
            raise unlike(ours, theirs, "")
        try:
            return transform.walk(updated, params, updates)
        except ShapeError as error:
            if error.sizes:
                raise
            # Equinox takes None for the update of a whole subtree.
            return transform.unknown(updates)

    return transform.run(run)
