"""Modules, and taking them apart. A `State` is taken for a nest of plain dicts."""

from typing import Any

from _helpers import unknown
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
    def _unknown(self, *args: Any, **options: Any) -> Any: ...
    iter_modules = iter_children = perturb = _unknown
    def sow(self, variable_type: Any, name: Any, *values: Any, **functions: Any) -> Any:
        setattr(self, name, unknown())
        return unknown()

@native("_nnx.set_attributes")
def _set_attributes(module: Any, **attributes: Any) -> None: ...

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
