"""PyTorch, and the names that the training frameworks on it share."""

from __future__ import annotations

from shapecheck._algebra.conditions import among
from shapecheck._algebra.dtypes import COMPLEX, FLOATING
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.libraries.torch import (
    functions,
    gradients,
    hooks,
    layers,
    modes,
    registering,
)
from shapecheck._engine.objects import attributes, tensors
from shapecheck._engine.source import idioms
from shapecheck._engine.state import forgetting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.path import Modes
from shapecheck._engine.state.registry import (
    ASSERTIONS,
    DTYPE_ATTRIBUTES,
    DTYPE_CLASSES,
    DTYPE_PREFIXES,
    LEAVES_ARGUMENTS,
    SHAPE_CLASSES,
    Library,
    Operator,
    register,
)
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Class,
    Dict,
    Function,
    Instance,
    List,
    Value,
    is_layer,
)
from shapecheck._rules.elements import require_differentiable
from shapecheck._rules.libraries import TORCH
from shapecheck._rules.op import Op


class Torch(Library):
    arrays = TORCH

    def call(self, m: Machine, callee: Value, arguments: Arguments) -> Value:
        if isinstance(callee, Instance) and callee.cls.has_foreign_base:
            # A class with `forward` is a module, though the framework between is not installed.
            forward = attributes.special_method(m, callee, "forward")
            return MISSING if forward is MISSING else m.call(forward, arguments)
        if isinstance(callee, Unknown) and callee.last_name == "backward":
            gradients.run_hooks(m)
        return tensors.call_on_unknown(m, callee, arguments, TORCH, "view")

    def instantiate(self, m: Machine, cls: Class, arguments: Arguments) -> Value:
        if cls.layer_method and hooks.may_change_members(m, cls):
            cause = m.unknown(Cause.MAY_HAVE_CHANGED, "a hook may replace its members")
            return forgetting.give_up(m, arguments, cause)
        if cls.is_array_subclass and any("__torch_function__" in base.slots for base in cls.mro):
            made = m.unknown(Cause.NOT_MODELLED, f"{cls.name} may redefine any operator")
            made.overrides = True
            return forgetting.give_up(m, arguments, made)
        return MISSING

    def check_options(self, op: Op, options: Dict, result: object) -> None:
        if options.slots.get("requires_grad") is True and isinstance(result, TensorValue):
            require_differentiable(op, result)
            forgetting.forget_values(result)

    def bypassed_setattr(self, m: Machine, owner: Instance, name: str, value: Value) -> None:
        if is_layer(owner):
            registering.leave_out(m, owner, name, value)

    def name_parts(self, instance: Instance) -> None:
        held = instance.slots.get("_items")
        for index, layer in enumerate(held.items if isinstance(held, List) else ()):
            if type(layer) is Instance and layer.born and not layer.name:
                layer.name = f"{instance.name}[{index}]"

    def modes_under(self, m: Machine, manager: Value) -> Modes:
        return modes.under(m, manager)

    def modes_left_on(self, m: Machine) -> Modes:
        return modes.left_on(m)

    def modes_of_callers(self, function: Function, receiver: Value) -> Modes:
        return modes.of_callers(function, receiver)

    def set_training(self, m: Machine, model: Instance, is_training: Value) -> None:
        layers.set_training(m, model, is_training)

    def allow_for(self, m: Machine, name: str, model: Instance | None, cause: Unknown) -> None:
        if model is None:
            m.heap.write(m.world, TORCH, cause.derived())
        elif is_layer(model):
            layers.allow_for(m, model, name, cause)

    def run_operator(self, m: Machine, operator: Operator) -> tuple[Op, object]:
        return modes.run_operator(m, operator)

    def set_array_attribute(self, m: Machine, array: TensorValue, name: str, value: Value) -> None:
        if name == "data":
            tensors.become(m, array, value)
        elif name == "requires_grad":
            functions.require_gradient(m, "The assignment", array, value)


register(Torch())
ASSERTIONS.extend(("torch.testing.", "torch._check", "torch._assert"))
DTYPE_ATTRIBUTES["is_floating_point"] = lambda dtype: among(dtype, FLOATING)
DTYPE_ATTRIBUTES["is_complex"] = lambda dtype: among(dtype, COMPLEX)
DTYPE_PREFIXES.append("torch.")
DTYPE_CLASSES.add("torch.dtype")
SHAPE_CLASSES.add("torch.Size")
LEAVES_ARGUMENTS["torch"] = True
# These write into tensors, or replace the layers of a model.
LEAVES_ARGUMENTS.update(
    dict.fromkeys(
        (
            "torch.distributed",
            "torch.ao",
            "torch.quantization",
            "torch.func.replace_all_batch_norm_modules_",
        ),
        False,
    )
)
# These replace the parameters of a layer.
_REPARAMETRIZING = ("weight_norm", "spectral_norm", "parametrize", "parametrizations", "prune")
LEAVES_ARGUMENTS.update({f"torch.nn.utils.{name}": False for name in _REPARAMETRIZING})
idioms.MODELLED_PACKAGES.add("torch")
idioms.LAYER_PACKAGES.add("torch")
idioms.ARRAY_ATTRIBUTES.update(("data", "weight", "bias"))
idioms.ARRAY_ONLY_ATTRIBUTES.update(
    ("shape", "size", "view", "reshape", "squeeze", "unsqueeze", "permute")
)
idioms.ARRAY_ONLY_METHODS.update(("view", "view_as", "permute", "unsqueeze", "contiguous", "chunk"))
idioms.ARRAY_ONLY_METHODS.update(("expand", "expand_as", "masked_fill", "softmax", "detach"))
idioms.GIVE_NO_ARRAY.update(("dim", "numel", "ndimension", "nelement", "device", "backward"))
idioms.GIVE_NO_ARRAY.update(("stride", "is_contiguous", "is_floating_point", "register_hook"))
idioms.ATTRIBUTE_SETTERS.update(
    ("add_module", "register_buffer", "register_parameter", "register_module")
)
_RESHAPE_IN_PLACE = (
    *("resize_", "resize_as_", "squeeze_", "unsqueeze_", "t_", "transpose_"),
    *("swapaxes_", "swapdims_", "as_strided_", "set_"),
)
idioms.RESHAPE_IN_PLACE.update(_RESHAPE_IN_PLACE)
idioms.CHANGING_METHODS.update(_RESHAPE_IN_PLACE)
idioms.RESHAPE_ARGUMENTS.add("swap_tensors")
idioms.SHAPING_ATTRIBUTES.add("data")
idioms.ATTRIBUTE_TABLES.update(("_modules", "_parameters", "_buffers"))
idioms.CASTING_METHODS.update(("float", "half", "bfloat16"))
idioms.CASTING_IF_ASKED.update(("to", "type"))
idioms.DEFAULT_SETTERS.update(("set_default_dtype", "set_default_tensor_type"))
idioms.SWITCHING_METHODS.update(
    layers.SWITCHING_METHODS, hooks.KINDS, ("_apply", "load_state_dict")
)
idioms.CHANGING_IF_ASKED["load_state_dict"] = "assign"
idioms.ACCESSORS.update(("children", "modules", "parameters", "buffers", "get_submodule"))
idioms.ACCESSORS.update(("named_children", "named_modules", "named_parameters", "named_buffers"))
idioms.COPYING_OPERATORS.update(("clone", "tensor"))
idioms.FACTORY_SUFFIXES.add("_like")
idioms.GIVE_PLAIN_VALUES.update(("tensor", "as_tensor"))
idioms.HOOK_ATTRIBUTES.extend(hooks.KINDS.values())
idioms.INERT_NAMES.add("device")
idioms.LAYER_METHODS.add("forward")
idioms.LAYER_OPTIONS.update(("stride", "padding", "dilation", "kernel_size", "dim"))
idioms.MAY_GIVE_SELF.update(("contiguous", "to", "cpu", "cuda", "float", "as_tensor", "asarray"))
idioms.MAY_GIVE_SELF.update(("type_as", "double", "half", "long", "flatten", "dropout"))
idioms.MAY_GIVE_SELF.update(("_cast", "int", "bool", "bfloat16", "Dropout", "Flatten"))
idioms.OUTPUT_FUNCTIONS.update(("save", "add_scalar"))
idioms.OVERRIDING_HOOKS.add("__torch_function__")
idioms.PRECISION_NAMES.update(("float", "dtype"))
idioms.REDUCTIONS.update(
    ("sum", "mean", "prod", "max", "min", "amax", "amin", "any", "all", "norm")
)
idioms.RESHAPING_METHODS.add("reshape")
idioms.SHAPELESS_ATTRIBUTES.update(("requires_grad", "grad"))
idioms.SIZE_ATTRIBUTES.update(("shape", "size", "ndim", "dim", "numel", "ndimension", "nelement"))
idioms.UNRELATED_EXCEPTIONS.add("OutOfMemoryError")
# Lightning and its like need not be installed, so nothing would load these on demand.
idioms.SETUP_HOOKS.update(("setup", "build", "configure_model", "on_fit_start", "on_train_start"))
