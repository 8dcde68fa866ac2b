"""`Module`, `Parameter`, and the modules that hold others."""

from random import shuffle
from typing import Any, Self

import torch
from _markers import complete, layer, native

@native("torch.with_role")
def _with_role(value: Any, role: str) -> Any: ...
@native("torch.module.list")
def _list(module: Any, what: str, named: bool, recurse: Any, once: Any = True) -> Any: ...
@native("torch.module.reserve")
def _reserve(module: Any, name: Any, value: Any, kind: str) -> None: ...
@native("torch.module.cast_floats")
def _cast_floats(module: Any, dtype: Any) -> Any: ...
@native("torch.is_plain_tensor")
def _is_plain_tensor(value: Any) -> bool: ...
@native("torch.module.load")
def _load(module: Any) -> None: ...
@native("torch.is_known")
def _is_known(value: Any) -> bool: ...
def _anything() -> Any: ...

class Parameter:
    def __new__(cls, data: Any = None, requires_grad: object = True) -> Any:
        return _with_role(torch.empty(0) if data is None else data, "parameter")

def Buffer(data: Any = None, *, persistent: object = True) -> Any:
    return _with_role(torch.empty(0) if data is None else data, "buffer")

def _as_parameter(value: Any) -> Any:
    return _with_role(value, "parameter") if _is_plain_tensor(value) else value

def _hook(hook: Any, options: Any) -> Any:
    """One that takes keywords may change them in place, so it is not followed."""
    return _anything()(hook) if options.get("with_kwargs") else hook

class _Members:
    """`_modules`, `_parameters` or `_buffers`."""

    def __init__(self, module: Any, kind: str) -> None:
        self.module, self.kind = module, kind
    def listed(self) -> Any:
        return _list(self.module, self.kind, True, False, None)
    def __getitem__(self, name: Any) -> Any:
        return getattr(self.module, name)
    def __setitem__(self, name: Any, value: Any) -> None:
        setattr(self.module, name, _with_role(value, "buffer") if self.kind == "buffer" else value)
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
        setattr(self.module, name, _anything())
        return _anything()
    __delitem__ = pop

@complete
@layer("forward")
class Module:
    training: bool = True
    _output_hooks = _input_hooks = ()

    def __init__(self) -> None:
        return
    @native("torch.module.call")
    def __call__(self, *args: Any, **kwargs: Any) -> Any: ...
    @native("torch.module.setattr")
    def __setattr__(self, name: str, value: Any) -> None: ...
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
        self._output_hooks += (_hook(hook, options),)
        return _anything()
    def register_forward_pre_hook(self, hook: Any, **options: object) -> Any:
        self._input_hooks += (_hook(hook, options),)
        return _anything()
    def get_submodule(self, target: str) -> Any:
        found = self
        for name in target.split("."):
            found = getattr(found, name)
        return found
    get_parameter = get_buffer = get_submodule
    def set_submodule(self, target: str, module: Any, strict: object = False) -> None:
        path, _, name = target.rpartition(".")
        setattr(self.get_submodule(path) if path else self, name, module)
    @property
    def _modules(self) -> Any:
        return _Members(self, "module")
    @property
    def _parameters(self) -> Any:
        return _Members(self, "parameter")
    @property
    def _buffers(self) -> Any:
        return _Members(self, "buffer")
    def _apply(self, fn: Any, recurse: object = True) -> Self:
        return Module.to(self, dtype=_anything())
    def load_state_dict(self, state_dict: Any, strict: object = True, assign: Any = False) -> Any:
        _load(self)
        if assign is not False:
            Module.to(self, dtype=_anything())
        return _anything()
    def modules(self, remove_duplicate: object = True) -> Any:
        return _list(self, "module", False, True, remove_duplicate)
    def named_modules(
        self, memo: Any = None, prefix: str = "", remove_duplicate: Any = True
    ) -> Any:
        if memo is not None or prefix != "":
            return _anything()
        return _list(self, "module", True, True, remove_duplicate)
    def children(self) -> Any:
        return _list(self, "module", False, False)
    def named_children(self) -> Any:
        return _list(self, "module", True, False)
    def parameters(self, recurse: Any = True) -> Any:
        return _list(self, "parameter", False, recurse)
    def named_parameters(
        self, prefix: str = "", recurse: Any = True, remove_duplicate: Any = True
    ) -> Any:
        return (
            _list(self, "parameter", True, recurse, remove_duplicate)
            if prefix == ""
            else _anything()
        )
    def buffers(self, recurse: Any = True) -> Any:
        return _list(self, "buffer", False, recurse)
    def named_buffers(
        self, prefix: str = "", recurse: Any = True, remove_duplicate: Any = True
    ) -> Any:
        return (
            _list(self, "buffer", True, recurse, remove_duplicate) if prefix == "" else _anything()
        )
    @native("torch.module.apply")
    def apply(self, fn: Any) -> Self: ...
    @native("torch.module.train")
    def train(self, mode: Any = True) -> Self: ...
    def eval(self) -> Self:
        self.train(False)
        return self
    @native("torch.module.to")
    def to(self, *args: object, **options: object) -> Self: ...
    def type(self, dst_type: Any) -> Self:
        return Module.to(self, dtype=dst_type)
    def half(self) -> Self:
        return _cast_floats(self, torch.float16)
    def bfloat16(self) -> Self:
        return _cast_floats(self, torch.bfloat16)
    def float(self) -> Self:
        return _cast_floats(self, torch.float32)
    def double(self) -> Self:
        return _cast_floats(self, torch.float64)
    def _unchanged(self, *args: object, **options: object) -> Self: ...
    cpu = cuda = xpu = to_empty = share_memory = requires_grad_ = _unchanged
    def _inspects(self, *args: object, **options: object) -> Any: ...
    state_dict = zero_grad = compile = extra_repr = _inspects
    def register_backward_hook(self, hook: Any, prepend: object = False) -> Any:
        # The hook may run at any time, as if code that is not followed had it.
        return _anything()(hook)
    register_full_backward_hook = register_full_backward_pre_hook = register_backward_hook
    register_state_dict_pre_hook = register_load_state_dict_pre_hook = _inspects
    register_load_state_dict_post_hook = register_state_dict_post_hook = _inspects
    _register_state_dict_hook = _register_load_state_dict_pre_hook = _inspects

class DataParallel(Module):
    def __init__(self, module: Any, *args: object, **options: object) -> None:
        self.module = module
    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        return self.module(*inputs, **kwargs)

class _Listing(Module):
    """`_items` are in order, and `_positions` says where those with a name are."""

    def __init__(self, items: Any = None) -> None:
        object.__setattr__(self, "_items", [] if items is None else list(items))
        object.__setattr__(self, "_positions", {})
    def __setattr__(self, name: str, value: Any) -> None:
        if isinstance(value, Module):
            self.add_module(name, value)
        else:
            Module.__setattr__(self, name, value)
    def add_module(self, name: str, module: Any) -> None:
        if not _is_known(name):
            self._items.append(module)
            return
        if name.isdigit() and not self._positions and int(name) < len(self._items):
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
    def __delattr__(self, name: str) -> None:
        del self[self._positions[name] if name in self._positions else int(name)]
    def __getitem__(self, idx: Any) -> Any:
        return self._like(self._items[idx]) if isinstance(idx, slice) else self._items[idx]
    def __setitem__(self, idx: Any, module: Any) -> None:
        self._items[idx] = module
        for name, position in self._positions.items():
            object.__setattr__(self, name, self._items[position])
    def __delitem__(self, idx: Any) -> None:
        del self._items[idx]
        object.__setattr__(self, "_positions", {})
    def __len__(self) -> int:
        return len(self._items)
    def __iter__(self) -> Any:
        return iter(self._items)
    def __add__(self, other: Any) -> Any:
        return self._like([*self._items, *other])
    def __iadd__(self, other: Any) -> Self:
        return self.extend(other)
    def append(self, module: Any) -> Self:
        self._items.append(module)
        return self
    def extend(self, modules: Any) -> Self:
        self._items.extend(modules)
        return self
    def insert(self, index: Any, module: Any) -> Self:
        self._items.insert(index, module)
        object.__setattr__(self, "_positions", {})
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
        else:
            _Listing.__init__(self, args)
    def forward(self, input: Any) -> Any:
        for module in self._items:
            input = module(input)
        return input
    def extend(self, sequential: Any) -> Self:
        return _Listing.extend(self, sequential)
    def _like(self, items: Any) -> Any:
        return Sequential(*items)

class ModuleList(_Listing):
    def __init__(self, modules: Any = None) -> None:
        _Listing.__init__(self, modules)

class ParameterList(_Listing):
    def __init__(self, values: Any = None) -> None:
        _Listing.__init__(self, None if values is None else [_as_parameter(v) for v in values])
    def append(self, value: Any) -> Self:
        return _Listing.append(self, _as_parameter(value))
    def extend(self, values: Any) -> Self:
        return _Listing.extend(self, [_as_parameter(value) for value in values])

class _Mapping(Module):
    def __init__(self, items: Any = None) -> None:
        object.__setattr__(self, "_items", {} if items is None else dict(items))
    def __getattr__(self, name: str) -> Any:
        return self._items[name]
    def __setattr__(self, name: str, value: Any) -> None:
        if isinstance(value, Module):
            self._items[name] = value
        else:
            Module.__setattr__(self, name, value)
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
