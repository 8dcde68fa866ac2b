"""What the libraries have told the core.

The core names no library. Each folder under `libraries/` adds itself here when it is imported: its
natives by dotted name, and a `Library` for whatever is not a call by name. Names that matter to
syntax alone go to `source/idioms.py`.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import NamedTuple, Protocol, TypeVar

from shapecheck._algebra.conditions import Condition
from shapecheck._algebra.dtypes import AnyDType
from shapecheck._algebra.library import ArrayLibrary
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.path import Modes
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Class,
    ClassStyle,
    Dict,
    Function,
    Instance,
    Value,
)
from shapecheck._rules.op import Op

_Function = TypeVar("_Function", bound=Callable[..., Value])


class Native(NamedTuple):
    """A function that the interpreter carries out itself. Giving MISSING leaves a call unknown."""

    # It takes the machine, and then the call's own arguments.
    run: Callable[..., Value]
    # Or the machine and one `Arguments`, and so accepts `*args` of unknown length.
    is_raw: bool = False


class Operator(Protocol):
    """One call of a stub, about to be worked out."""

    function: Function
    # The arguments by parameter, and the name of the first that is not `self`.
    values: dict[str, Value]
    first: str
    # If set, it stands in for the default float of the library.
    default_float: AnyDType | None

    @property
    def family(self) -> str:
        """The module of its rule in the package of rules, if it has one."""

    def solve(self, recast: Callable[[AnyDType], AnyDType] | None = None) -> tuple[Op, object]:
        """Raises `ShapeError`. `recast` changes the dtype of each operand first."""


class Library:
    """The questions that the core asks. An answer of MISSING leaves one to the next library."""

    # The arrays that it is about, if any.
    arrays: ArrayLibrary | None = None

    def call(self, m: Machine, callee: Value, arguments: Arguments) -> Value:
        """Call something that is neither a function nor a class, nor has a `__call__`."""
        return MISSING

    def instantiate(self, m: Machine, cls: Class, arguments: Arguments) -> Value:
        """Call a class whose `__new__` and `__init__` do not tell the story."""
        return MISSING

    def complete_class(self, m: Machine, cls: Class) -> None:
        """A class's body has run."""

    def name_parts(self, instance: Instance) -> None:
        """`instance` has been given its name, after which messages may call what it holds."""

    def modes_under(self, m: Machine, manager: Value) -> Modes:
        """The modes that change inside `with manager`."""
        return {}

    def modes_left_on(self, m: Machine) -> Modes:
        """The modes that earlier code switched on outside any `with` block."""
        return {}

    def modes_of_callers(self, function: Function, receiver: Value) -> Modes:
        """The modes in which a function that is checked on its own may be called."""
        return {}

    def set_training(self, m: Machine, model: Instance, is_training: Value) -> None:
        """Put a model, and all inside it, in or out of training."""

    def allow_for(self, m: Machine, name: str, model: Instance | None, cause: Unknown) -> None:
        """Code that is not followed may call a switching method of `model`, or a default setter."""

    def run_operator(self, m: Machine, operator: Operator) -> tuple[Op, object]:
        """Work out an operator on its `arrays`, as the present modes have it."""
        return operator.solve()

    def dtype_equals(self, m: Machine, dtype: AnyDType, other: Value) -> Condition | None:
        """Compare a dtype with a string or a class. None leaves that to the next library."""
        return None

    def dtype_derives(self, m: Machine, dtype: AnyDType, cls: Value) -> Condition | None:
        """Whether a dtype, as the class of its scalars, is a subclass of `cls`."""
        return None

    def check_options(self, op: Op, options: Dict, result: object) -> None:
        """Hold the result of one of its operators to the keywords that `**options` took."""

    def bypassed_setattr(self, m: Machine, owner: Instance, name: str, value: Value) -> None:
        """The checked code sets an attribute by `object.__setattr__`, or through `__dict__`."""

    def set_array_attribute(self, m: Machine, array: TensorValue, name: str, value: Value) -> None:
        """Assign to an attribute of one of its `arrays`."""


LIBRARIES: list[Library] = []
BY_ARRAYS: dict[ArrayLibrary, Library] = {}

# All of these go by dotted name.
NATIVES: dict[str, Native] = {}
CONSTANTS: dict[str, Value] = {}
# Names whose values depend on the run.
VARIABLES: dict[str, Callable[[Machine], Value]] = {}
# By first name, the module of ours that adds to the three tables above once that name is used. It
# may add to no other table, or a finding would depend on what was checked before.
ON_DEMAND: dict[str, str] = {}
# The attributes of a dtype.
DTYPE_ATTRIBUTES: dict[str, Callable[[AnyDType], Value]] = {}
# What each library prints before the name of a dtype.
DTYPE_PREFIXES: list[str] = []
# The classes of which every dtype, and every shape, is an instance.
DTYPE_CLASSES: set[str] = set()
SHAPE_CLASSES: set[str] = set()
# Objects that are equal to nothing else.
SENTINELS: set[str] = set()
# Modules that give the same names as another.
SYNONYMS: dict[str, str] = {}
# Whether a star import of a module gives a name that is neither a native nor a constant.
EXPORTS: dict[str, Callable[[str], bool]] = {}
# The stub module and the class in it that stand in for a class as a base.
STAND_INS: dict[str, tuple[str, str]] = {}
# Bases that are fully understood, with the style that they give a class.
BASES: dict[str, ClassStyle | None] = {}
# Prefixes of the names that make a type when they are subscripted.
GENERIC_TYPES: list[str] = []
# By prefix, whether functions that are not modelled leave their arguments as they are. The longest
# prefix decides.
LEAVES_ARGUMENTS: dict[str, bool] = {}
# Prefixes of the functions that are there to raise if their arguments are not as they should be.
ASSERTIONS: list[str] = []


def register(library: Library) -> None:
    LIBRARIES.append(library)
    if library.arrays:
        BY_ARRAYS[library.arrays] = library


def native(*names: str, raw: bool = False) -> Callable[[_Function], _Function]:
    def add(function: _Function) -> _Function:
        NATIVES.update(dict.fromkeys(names, Native(function, raw)))
        return function

    return add


@cache
def leaves_arguments(name: str) -> bool | None:
    """Whether a function that is not modelled changes nothing that it is given; None if unknown."""
    while name and name not in LEAVES_ARGUMENTS:
        name = name.rpartition(".")[0]
    return LEAVES_ARGUMENTS.get(name)


def load_for(name: str) -> None:
    """Register what is known of a dotted name, if that has waited until now."""
    if module := ON_DEMAND.pop(name.partition(".")[0], None):
        import_module(module)
