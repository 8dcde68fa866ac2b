"""Modules, and taking them apart."""

from typing import Any

from _helpers import certainly, surely, unknown
from _markers import layer, native

class Pytree:
    _static_fields = None

    def __init_subclass__(cls, **options: Any) -> None: ...

Object = Pytree

@layer("__call__")
class Module(Pytree):
    def train(self, **attributes: Any) -> None:
        _set_attributes(self, deterministic=False, use_running_average=False, **attributes)
    def eval(self, **attributes: Any) -> None:
        _set_attributes(self, deterministic=True, use_running_average=True, **attributes)
    def set_attributes(self, *filters: Any, raise_if_not_found: Any = True, **named: Any) -> None:
        _set_attributes(self, **({name: unknown() for name in named} if filters else named))
    def _hand_over(self, *args: Any, **options: Any) -> Any:
        return unknown()(self)
    iter_modules = iter_children = perturb = _hand_over
    def sow(self, variable_type: Any, name: Any, *values: Any, **functions: Any) -> Any:
        setattr(self, name, unknown())
        return unknown()

@native("_nnx.set_attributes")
def _set_attributes(module: Any, **attributes: Any) -> None: ...

class State:
    """A view of a nest of dicts, whose leaves are variables."""

    _static_fields = ()

    def __init__(self, mapping: Any, **options: Any) -> None:
        held = mapping.raw_mapping if certainly(mapping, State) else mapping
        object.__setattr__(self, "raw_mapping", held)
    def __getitem__(self, key: Any) -> Any:
        entry = self.raw_mapping[key]
        return State(entry) if certainly(entry, dict) else entry
    def __setitem__(self, key: Any, value: Any) -> None:
        self.raw_mapping[key] = value.raw_mapping if certainly(value, State) else value
    __setattr__ = __setitem__
    def __delitem__(self, key: Any) -> None:
        del self.raw_mapping[key]
    def __getattr__(self, name: Any) -> Any:
        """A method that is not here may change anything."""
        return self[name] if surely(name in self.raw_mapping) else unknown()(self.raw_mapping)
    def __iter__(self) -> Any:
        return iter(self.keys())
    def __len__(self) -> int: ...
    def __contains__(self, key: Any) -> bool: ...
    def __eq__(self, other: Any) -> bool: ...
    def keys(self) -> Any: ...
    def to_pure_dict(self, *options: Any) -> Any: ...

class GraphDef:
    _static_fields = ("_graph",)

    def __init__(self, _graph: Any) -> None: ...

@native("_nnx.clone")
def clone(node: Any) -> Any: ...
@native("_nnx.states")
def _states(node: Any, filters: Any) -> Any:
    """One state for each filter, of the variables that no earlier one took."""

@native("_nnx.load")
def _load(node: Any, states: Any, is_whole: Any) -> Any: ...
def graphdef(node: Any, **options: Any) -> Any:
    return GraphDef(clone(node))

def state(node: Any, *filters: Any, **options: Any) -> Any:
    states = _states(node, filters or (...,))
    return states if len(filters) > 1 else states[0]

variables = state

def split(node: Any, *filters: Any, **options: Any) -> Any:
    return (graphdef(node), *_states(node, filters or (...,)))

def merge(graphdef: Any, *states: Any, **options: Any) -> Any:
    return _load(clone(graphdef._graph), states, True)

def update(node: Any, *states: Any) -> None:
    _load(node, states, False)

def List(items: Any = ()) -> Any:
    return list(items)

def Dict(*args: Any, **kwargs: Any) -> Any:
    return dict(*args, **kwargs)

def data(value: Any = ..., **options: Any) -> Any:
    return unknown() if value is ... else value

static = data

def display(*nodes: Any) -> None: ...

class Optimizer(Pytree):
    """An update changes no shape."""

    def __init__(self, model: Any, tx: Any, **options: Any) -> None:
        self.step, self.opt_state = unknown(), unknown()
    def update(self, *trees: Any, **options: Any) -> Any: ...

class ModelAndOptimizer(Optimizer):
    def __init__(self, model: Any, tx: Any, **options: Any) -> None:
        self.model, self.opt_state = model, unknown()
