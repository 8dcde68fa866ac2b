"""The setting `infer_module_calls`: `module(x)` has the type that `forward` declares, not Any."""

from __future__ import annotations

from mypy.plugin import MethodContext
from mypy.types import CallableType, Instance, Type, get_proper_type

from ._internals import method_type


def module_call_type(ctx: MethodContext) -> Type:
    """The return type of `forward`, where a module is called through torch's own `__call__`."""
    if isinstance(ctx.type, Instance):
        owner = ctx.type.type.get_containing_type_info("__call__")
        if owner is not None and owner.fullname == "torch.nn.modules.module.Module":
            forward = get_proper_type(method_type(ctx, ctx.type, "forward"))
            # The result of a generic or overloaded `forward` depends on the arguments.
            if isinstance(forward, CallableType) and not forward.variables:
                return forward.ret_type
    return ctx.default_return_type
