from typing import Any

from _helpers import unknown
from flax import struct
from optax import apply_updates

class TrainState(struct.PyTreeNode):
    step: Any
    apply_fn: Any = struct.field(pytree_node=False)
    params: Any
    tx: Any = struct.field(pytree_node=False)
    opt_state: Any

    @classmethod
    def create(cls, *, apply_fn: Any, params: Any, tx: Any, **kwargs: Any) -> Any:
        return cls(
            step=unknown(), apply_fn=apply_fn, params=params, tx=tx, opt_state=unknown(), **kwargs
        )
    def apply_gradients(self, *, grads: Any, **kwargs: Any) -> Any:
        return self.replace(params=apply_updates(self.params, grads), **kwargs)
