"""`Module`, `Parameter`, and the modules that hold others."""

from random import shuffle
from typing import Any, Self

import torch
from _helpers import is_known as _is_known
from _helpers import overrides as _overrides
from _helpers import unknown
from _markers import complete, layer, native
from torch._gradients import add_backward_hook as _add_backward_hook

@native("torch.with_role")
def _with_role(value: Any, role: str) -> Any: ...
@native("torch.parameter")
def _parameter(data: Any, requires_grad: Any) -> Any: ...
@native("torch.module.own_hooks")
def _own_hooks(owner: Any, kind: str) -> Any: ...
@native("torch.module.list")
def _list(module: Any, what: str, named: bool, recurse: Any, once: Any = True) -> Any: ...
@native("torch.module.reserve")
def _reserve(module: Any, name: Any, value: Any, kind: str) -> None: ...
@native("torch.module.unset")
def _unset(module: Any, name: Any) -> None: ...
@native("torch.module.cast_floats")
def _cast_floats(module: Any, dtype: Any) -> Any: ...
@native("torch.module.convert")
def _convert(module: Any, function: Any, recurse: bool) -> Any: ...
@native("torch.is_plain_tensor")
def _is_plain_tensor(value: Any) -> bool: ...
@native("torch.module.load")
def _load(module: Any) -> None: ...
@native("torch.module.check_state")
def _check_state(module: Any, state_dict: Any) -> None: ...

class Parameter:
    def __new__(cls, data: Any = None, requires_grad: object = True) -> Any:
        return _parameter(torch.empty(0) if data is None else data, requires_grad)

def Buffer(data: Any = None, *, persistent: object = True) -> Any:
    return _with_role(torch.empty(0) if data is None else data.detach(), "buffer")

def _as_parameter(value: Any) -> Any:
    return _with_role(value, "parameter") if _is_plain_tensor(value) else value

def _hook(hook: Any, options: Any) -> Any:
    """One that takes keywords may change them in place, so it is not followed."""
    return unknown()(hook) if options.get("with_kwargs") else hook

class _Handle:
    """A hook is kept as a pair with its handle, so that code given the handle reaches no more."""

    def __init__(self) -> None:
        self.is_active = True
    def remove(self) -> None:
        self.is_active = False
    def __enter__(self) -> Self:
        return self
    def __exit__(self, *details: object) -> None:
        self.is_active = False

def _add_hook(owner: Any, kind: str, hook: Any) -> Any:
    handle = _Handle()
    setattr(owner, kind, (*_own_hooks(owner, kind), (hook, handle)))
    return handle

class _Members:
    """`_modules`, `_parameters` or `_buffers`."""

    def __init__(self, module: Any, kind: str) -> None:
        self.module, self.kind = module, kind
    def listed(self) -> Any:
        return _list(self.module, self.kind, True, False, None)
    def __getitem__(self, name: Any) -> Any:
        return getattr(self.module, name)
    def __setitem__(self, name: Any, value: Any) -> None:
        is_state = self.kind != "module" and value is not None
        setattr(self.module, name, _with_role(value, self.kind) if is_state else value)
    def update(self, entries: Any = (), **more: Any) -> None:
        for name, value in dict(entries, **more).items():
            self[name] = value
    def clear(self) -> None:
        for name in self.keys():
            delattr(self.module, name)
    def items(self) -> Any:
        return list(self.listed())
    def keys(self) -> Any:
        return [name for name, _ in self.listed()]
    def values(self) -> Any:
        return [value for _, value in self.listed()]
    def __iter__(self) -> Any:
        return iter(self.keys())
    def __len__(self) -> Any:
        return len(self.keys())
    def pop(self, name: Any, default: Any = None) -> Any:
        setattr(self.module, name, unknown())
        return unknown()
    __delitem__ = pop
    def popitem(self, last: object = True) -> Any:
        for name in self.keys():
            self.pop(name)
        return unknown()

class _Hooks:
    """`_forward_hooks` or `_forward_pre_hooks`. A hook that is put there is not followed."""

    def __init__(self, module: Any, kind: str) -> None:
        self.module, self.kind = module, kind
    def __setitem__(self, key: Any, hook: Any) -> None:
        _add_hook(self.module, self.kind, unknown()(hook))
    def clear(self) -> None:
        setattr(self.module, self.kind, ())
    def replace(self, hooks: Any) -> None:
        if _is_known(count := len(hooks)) and count == 0:
            self.clear()
        else:
            self.pop(None)
            self[None] = hooks
    def pop(self, key: Any = None, default: Any = None) -> Any:
        for _, handle in _own_hooks(self.module, self.kind):
            handle.is_active = unknown()
        return unknown()
    __delitem__ = popitem = pop
    def __len__(self) -> int: ...
    def __iter__(self) -> Any: ...

@complete
@layer("forward")
class Module:
    training: bool = True
    _not_kept = ("device", "dtype")
    _output_hooks = _input_hooks = _load_hooks = _save_hooks = _registration_hooks = ()

    def __init__(self) -> None:
        return
    @native("torch.module.call")
    def __call__(self, *args: Any, **kwargs: Any) -> Any: ...
    @native("torch.module.call_impl")
    def _call_impl(self, *args: Any, **kwargs: Any) -> Any: ...
    @native("torch.module.setattr")
    def __setattr__(self, name: str, value: Any) -> None: ...
    def __setstate__(self, state: Any) -> None:
        self.__dict__ = state
    def add_module(self, name: str, module: Any) -> None:
        setattr(self, name, module)
        if module is None:
            _reserve(self, name, module, "module")
    def register_module(self, name: str, module: Any) -> None:
        self.add_module(name, module)
    def register_parameter(self, name: str, param: Any) -> None:
        setattr(self, name, param)
        _reserve(self, name, param, "parameter")
    def register_buffer(self, name: str, tensor: Any, persistent: object = True) -> None:
        buffer = _with_role(tensor, "buffer")
        setattr(self, name, buffer)
        _reserve(self, name, buffer, "buffer")
    def register_forward_hook(self, hook: Any, **options: object) -> Any:
        return _add_hook(self, "_output_hooks", _hook(hook, options))
    def register_forward_pre_hook(self, hook: Any, **options: object) -> Any:
        return _add_hook(self, "_input_hooks", _hook(hook, options))
    def get_submodule(self, target: str) -> Any:
        found = self
        for name in target.split(".") if target != "" else ():
            found = getattr(found, name)
        return found
    get_parameter = get_buffer = get_submodule
    def set_submodule(self, target: str, module: Any, strict: object = False) -> None:
        path, _, name = target.rpartition(".")
        setattr(self.get_submodule(path) if path else self, name, module)
    @property
    def _modules(self) -> Any:
        return _Members(self, "module")
    def _set_modules(self, modules: Any) -> None:
        entries = dict(modules.items())
        self._modules.clear()
        self._modules.update(entries)
    @property
    def _forward_hooks(self) -> Any:
        return _Hooks(self, "_output_hooks")
    @_forward_hooks.setter
    def _forward_hooks(self, hooks: Any) -> None:
        self._forward_hooks.replace(hooks)
    @property
    def _forward_pre_hooks(self) -> Any:
        return _Hooks(self, "_input_hooks")
    @_forward_pre_hooks.setter
    def _forward_pre_hooks(self, hooks: Any) -> None:
        self._forward_pre_hooks.replace(hooks)
    @property
    def _parameters(self) -> Any:
        return _Members(self, "parameter")
    @property
    def _buffers(self) -> Any:
        return _Members(self, "buffer")
    def _apply(self, fn: Any, recurse: object = True) -> Self:
        return _convert(self, fn, True) if recurse else _convert(self, fn, False)
    @native("torch.module.state_dict")
    def state_dict(self, *args: Any, **options: Any) -> Any: ...
    def load_state_dict(self, state_dict: Any, strict: Any = True, assign: Any = False) -> Any:
        if strict is True:
            _check_state(self, state_dict)
        _load(self)
        if assign is not False:
            Module.to(self, dtype=unknown())
        return unknown()
    def modules(self, remove_duplicate: object = True) -> Any:
        return _list(self, "module", False, True, remove_duplicate)
    def named_modules(
        self, memo: Any = None, prefix: str = "", remove_duplicate: Any = True
    ) -> Any:
        if memo is not None or prefix != "":
            return unknown()
        return _list(self, "module", True, True, remove_duplicate)
    def children(self) -> Any:
        if _overrides(self, "named_children"):
            return (child for _, child in self.named_children())
        return _list(self, "module", False, False)
    def named_children(self) -> Any:
        return _list(self, "module", True, False)
    def parameters(self, recurse: Any = True) -> Any:
        if _overrides(self, "named_parameters"):
            return (tensor for _, tensor in self.named_parameters(recurse=recurse))
        return _list(self, "parameter", False, recurse)
    def named_parameters(
        self, prefix: str = "", recurse: Any = True, remove_duplicate: Any = True
    ) -> Any:
        if prefix != "":
            return unknown()
        return _list(self, "parameter", True, recurse, remove_duplicate)
    def buffers(self, recurse: Any = True) -> Any:
        if _overrides(self, "named_buffers"):
            return (tensor for _, tensor in self.named_buffers(recurse=recurse))
        return _list(self, "buffer", False, recurse)
    def named_buffers(
        self, prefix: str = "", recurse: Any = True, remove_duplicate: Any = True
    ) -> Any:
        if prefix != "":
            return unknown()
        return _list(self, "buffer", True, recurse, remove_duplicate)
    @native("torch.module.apply")
    def apply(self, fn: Any) -> Self: ...
    @native("torch.module.train")
    def train(self, mode: Any = True) -> Self: ...
    def eval(self) -> Self:
        self.train(False)
        return self
    @native("torch.module.to")
    def to(self, *args: object, **options: object) -> Self: ...
    @native("torch.module.type")
    def type(self, dst_type: Any) -> Self: ...
    def half(self) -> Self:
        return _cast_floats(self, torch.float16)
    def bfloat16(self) -> Self:
        return _cast_floats(self, torch.bfloat16)
    def float(self) -> Self:
        return _cast_floats(self, torch.float32)
    def double(self) -> Self:
        return _cast_floats(self, torch.float64)
    def _get_name(self) -> Any:
        return self.__class__.__name__
    def _any_method(self) -> None:
        """What a method of unknown name may do if it is given nothing, as `double` is."""
        Module.to(self, dtype=unknown())
    def _unchanged(self, *args: object, **options: object) -> Self: ...
    cpu = cuda = xpu = to_empty = share_memory = requires_grad_ = _unchanged
    def _inspects(self, *args: object, **options: object) -> Any: ...
    zero_grad = compile = extra_repr = _inspects
    def recompile(self) -> Any:
        """A traced module stands for its original, until an edited graph becomes its code."""
        self.forward = unknown()
        return unknown()
    def register_backward_hook(self, hook: Any, prepend: object = False) -> Any:
        return _add_backward_hook(hook)
    register_full_backward_hook = register_full_backward_pre_hook = register_backward_hook
    def _register_state_dict_hook(self, hook: Any) -> Any:
        self._save_hooks += (hook,)
        return unknown()
    register_state_dict_pre_hook = register_state_dict_post_hook = _register_state_dict_hook
    def _register_load_state_dict_pre_hook(self, hook: Any, with_module: object = False) -> Any:
        self._load_hooks += (hook,)
        return unknown()
    def register_load_state_dict_pre_hook(self, hook: Any) -> Any:
        return self._register_load_state_dict_pre_hook(hook)
    register_load_state_dict_post_hook = register_load_state_dict_pre_hook

class _Replicated(Module):
    def __init__(self, module: Any, *args: object, **options: object) -> None:
        self.module = module
    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        return self.module(*inputs, **kwargs)

class DataParallel(_Replicated): ...

class _Listing(Module):
    """`_items` are in order, and `_positions` says where those with a name are."""

    def __init__(self, items: Any = None) -> None:
        object.__setattr__(self, "_items", [] if items is None else list(items))
        object.__setattr__(self, "_positions", {})
    def __setattr__(self, name: str, value: Any) -> None:
        if not _is_known(name):
            Module.__setattr__(self, name, value)
            object.__setattr__(self, "_items", list(unknown()))
        elif isinstance(value, Module) or (value is None and name in self._positions):
            self.add_module(name, value)
        else:
            Module.__setattr__(self, name, value)
    def add_module(self, name: str, module: Any) -> None:
        if not _is_known(name):
            self._items.append(module)
            return
        is_unnamed = name.isdigit() and int(name) not in self._positions.values()
        if is_unnamed and name not in self._positions and int(name) < len(self._items):
            self._items[int(name)] = module
            return
        if name in self._positions:
            self._items[self._positions[name]] = module
        else:
            self._positions[name] = len(self._items)
            self._items.append(module)
        object.__setattr__(self, name, module)
    def __getattr__(self, name: str) -> Any:
        if not name.isdigit():
            raise AttributeError
        return self._items[int(name)]
    def _names(self) -> Any:
        named = {position: name for name, position in self._positions.items()}
        return [named.get(position, str(position)) for position in range(len(self._items))]
    def _rename(self, names: Any) -> None:
        for name in self._positions:
            _unset(self, name)
        object.__setattr__(self, "_positions", {})
        for position, name in enumerate(names):
            if name != str(position):
                self._positions[name] = position
                object.__setattr__(self, name, self._items[position])
    def __delattr__(self, name: str) -> None:
        if name in self._positions or name.isdigit():
            names = self._names()
            del self._items[self._positions[name] if name in self._positions else int(name)]
            self._rename([other for other in names if other != name])
    def __getitem__(self, idx: Any) -> Any:
        return self._part(idx) if isinstance(idx, slice) else self._items[idx]
    def _part(self, idx: Any) -> Any:
        return self._like(self._items[idx])
    def __setitem__(self, idx: Any, module: Any) -> None:
        self._items[idx] = module
        for name, position in self._positions.items():
            object.__setattr__(self, name, self._items[position])
    def __delitem__(self, idx: Any) -> None:
        del self._items[idx]
        self._rename(())
    def __len__(self) -> int:
        return len(self._items)
    def __iter__(self) -> Any:
        return iter(self._items)
    def __add__(self, other: Any) -> Any:
        return self._like([*self._items, *other])
    def __iadd__(self, other: Any) -> Self:
        return self.extend(other)
    def append(self, module: Any) -> Self:
        if self._positions:
            _Listing.add_module(self, str(len(self._items)), module)
        else:
            self._items.append(module)
        return self
    def extend(self, modules: Any) -> Self:
        if self._positions:
            for module in list(modules):
                _Listing.append(self, module)
        else:
            self._items.extend(modules)
        return self
    def insert(self, index: Any, module: Any) -> Self:
        """It moves layers by their numbers, whichever other names there are."""
        self._items.insert(index, module)
        if self._positions:
            self._items[:] = unknown()
        return self
    def pop(self, key: Any) -> Any:
        found = self[key]
        del self[key]
        return found
    def _like(self, items: Any) -> Any:
        return ModuleList(items)

class Sequential(_Listing):
    def __init__(self, *args: Any) -> None:
        is_named = len(args) == 1 and isinstance(args[0], dict)
        if _is_known(is_named) and is_named:
            _Listing.__init__(self)
            for name, module in args[0].items():
                _Listing.add_module(self, name, module)
        elif _is_known(is_named) or not _is_known(len(args)):
            _Listing.__init__(self, args)
        else:
            # It is one layer, or a dict of any number.
            _Listing.__init__(self, [args[0] for _ in unknown()])
    def forward(self, input: Any) -> Any:
        for module in self if _overrides(self, "__iter__") else self._items:
            input = module(input)
        return input
    def extend(self, sequential: Any) -> Self:
        return super().extend(sequential)
    def _like(self, items: Any) -> Any:
        return Sequential(*items)
    def _part(self, idx: Any) -> Any:
        """A slice is of the same class, and its layers keep their names."""
        part = type(self)({})
        object.__setattr__(part, "_items", self._items[idx])
        if _is_known(len(self._items)) and _is_known(len(part._items)):
            part._rename(self._names()[idx])
        return part

class ModuleList(_Listing):
    def __init__(self, modules: Any = None) -> None:
        _Listing.__init__(self, modules)

class ParameterList(_Listing):
    def __init__(self, values: Any = None) -> None:
        _Listing.__init__(self, None if values is None else [_as_parameter(v) for v in values])
    def __setitem__(self, idx: Any, param: Any) -> None:
        self._items[idx] = _as_parameter(param)
    def append(self, value: Any) -> Self:
        return _Listing.append(self, _as_parameter(value))
    def extend(self, values: Any) -> Self:
        return _Listing.extend(self, [_as_parameter(value) for value in values])
    def _like(self, items: Any) -> Any:
        return ParameterList(items)

class _Mapping(Module):
    def __init__(self, items: Any = None) -> None:
        object.__setattr__(self, "_items", {} if items is None else dict(items))
    def __getattr__(self, name: str) -> Any:
        return self._items[name]
    def __setattr__(self, name: str, value: Any) -> None:
        if isinstance(value, Module) or (value is None and name in self._items):
            self._items[name] = value
        else:
            Module.__setattr__(self, name, value)
    def __delattr__(self, name: str) -> None:
        self._items.pop(name, None)
    def __getitem__(self, key: Any) -> Any:
        return self._items[key]
    def __setitem__(self, key: Any, module: Any) -> None:
        self._items[key] = module
    def __delitem__(self, key: Any) -> None:
        del self._items[key]
    def __contains__(self, key: Any) -> bool:
        return key in self._items
    def __len__(self) -> int:
        return len(self._items)
    def __iter__(self) -> Any:
        return iter(self._items)
    def keys(self) -> Any:
        return self._items.keys()
    def values(self) -> Any:
        return self._items.values()
    def items(self) -> Any:
        return self._items.items()
    def pop(self, key: Any) -> Any:
        return self._items.pop(key)
    def clear(self) -> None:
        self._items.clear()
    def update(self, modules: Any) -> None:
        self._items.update(modules)

class ModuleDict(_Mapping):
    def __init__(self, modules: Any = None) -> None:
        _Mapping.__init__(self, modules)

class ParameterDict(_Mapping):
    def __init__(self, parameters: Any = None) -> None:
        _Mapping.__init__(self)
        self._is_ordered = True
        if parameters is not None:
            self.update(parameters)
    def update(self, parameters: Any) -> None:
        # torch sorts a plain dict and not an OrderedDict, and the two are not told apart here.
        if isinstance(parameters, dict) and list(parameters) != sorted(parameters):
            self._is_ordered = False
        self._items.update({key: _as_parameter(value) for key, value in dict(parameters).items()})
    def __setitem__(self, key: Any, value: Any) -> None:
        self._items[key] = _as_parameter(value)
    def __setattr__(self, name: str, value: Any) -> None:
        if name in self._items:
            self[name] = value
        else:
            Module.__setattr__(self, name, value)
    def setdefault(self, key: Any, default: Any = None) -> Any:
        return self._items.setdefault(key, _as_parameter(default))
    def popitem(self) -> Any:
        key = list(self.keys())[-1]
        return key, self.pop(key)
    def _in_order(self, entries: Any) -> Any:
        if self._is_ordered is True:
            return entries
        entries = list(entries)
        shuffle(entries)
        return entries
    def __iter__(self) -> Any:
        return iter(self.keys())
    def keys(self) -> Any:
        return self._in_order(self._items.keys())
    def values(self) -> Any:
        return self._in_order(self._items.values())
    def items(self) -> Any:
        return self._in_order(self._items.items())
