"""Questions about code that its syntax alone answers, and that several modules ask.

They read the tree and never the text, so comments and layout cannot change an answer.
"""

from __future__ import annotations

import ast
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, wraps
from typing import Any, NamedTuple, TypeGuard, TypeVar

_Answer = TypeVar("_Answer")
_NOT_ASKED: Any = object()
# The name of a function that `as_function` has made.
WRAPPER = "<statements>"
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
CONSTRUCTORS = ("__init__", "__post_init__")
# More `elif`s or `case`s than this would take too deep a recursion.
LONG_CHAIN = 32
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_SCOPES = (*DEFINITIONS, ast.Lambda)
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
_SIMPLE = frozenset((ast.Assign, ast.AnnAssign, ast.Expr, ast.Return, ast.ImportFrom))
_WITHOUT_TARGETS = frozenset(
    (*DEFINITIONS, ast.Expr, ast.Return, ast.If, ast.Assert, ast.Raise, ast.Import, ast.ImportFrom)
)
_STORES = frozenset((ast.Attribute, ast.Subscript))
# The fields that hold no node worth a visit.
_PLAIN_FIELDS = ("ctx", "op", "ops", "id", "attr", "arg", "kind", "type_comment", "lineno")
_MIXED_FIELDS = frozenset(("names", "keys", "kw_defaults", "kwd_attrs"))
_INNER_FIELDS: dict[type, list[str]] = {
    kind: [field for field in kind._fields if field not in _PLAIN_FIELDS]
    for kind in vars(ast).values()
    if isinstance(kind, type) and issubclass(kind, ast.AST)
} | {ast.Constant: []}


def remembered(question: Callable[[Any], _Answer]) -> Callable[[Any], _Answer]:
    """Cache the answer on the node, so that it is freed with the tree.

    The attribute is named after `question`, so no two remembered functions may share a name.
    """
    key = f"_{question.__name__}"

    @wraps(question)
    def ask(node: Any) -> _Answer:
        answer: _Answer = getattr(node, key, _NOT_ASKED)
        if answer is _NOT_ASKED:
            setattr(node, key, answer := question(node))
        return answer

    return ask


# Walking a tree


def walk(root: ast.AST) -> list[Any]:
    """As `ast.walk`, several times faster, and without operators and contexts."""
    found: list[Any] = [root]
    _add_children(found, found)
    return found


@remembered
def nodes_of(function: Any) -> list[Any]:
    """`walk`, for a function that several questions go through."""
    return walk(function)


def children(node: ast.AST) -> list[Any]:
    found: list[Any] = []
    _add_children([node], found)
    return found


def _add_children(nodes: list[Any], found: list[Any]) -> None:
    for node in nodes:
        for field in _INNER_FIELDS[type(node)]:
            inner = getattr(node, field, None)
            if type(inner) is list:
                # Some lists hold names, or None for a gap.
                found += (
                    [item for item in inner if type(item) in _INNER_FIELDS]
                    if field in _MIXED_FIELDS
                    else inner
                )
            elif type(inner) in _INNER_FIELDS:
                found.append(inner)


def walk_near(
    word: str, root: ast.AST, text: str, skips: Callable[[Any], bool] | None = None
) -> Iterator[Any]:
    """The nodes inside `root` that may hold `word`, other than those that `skips` tells.

    `text` is the whole source. It only tells which lines are not worth a visit.
    """
    lines: list[int] = []
    line, seen = 1, 0
    while (found := text.find(word, seen + bool(lines))) >= 0:
        line, seen = line + text.count("\n", seen, found), found
        lines.append(line)
    pending = children(root)
    while pending:
        node: Any = pending.pop()
        if last := getattr(node, "end_lineno", None):
            first = (getattr(node, "decorator_list", None) or [node])[0].lineno
            index = bisect_left(lines, first)
            if index == len(lines) or lines[index] > last:
                continue
        if not (skips and skips(node)):
            yield node
            pending += children(node)


def nested_statements(statement: Any) -> list[Any]:
    """The statements, handlers and cases directly inside `statement`."""
    found: list[Any] = []
    for block in _blocks_of(statement.__class__):
        found += getattr(statement, block)
    return found


@cache
def _blocks_of(kind: type[ast.AST]) -> list[str]:
    return [block for block in _BLOCKS if block in kind._fields]


def statements_in(statement: Any, into_definitions: bool = False) -> list[Any]:
    """`statement` and those nested in it, by default only those that run in the same scope."""
    if type(statement) in _SIMPLE:
        return [statement]
    found, pending = [], [statement]
    while pending:
        found.append(node := pending.pop())
        if type(node) not in _SIMPLE and (into_definitions or type(node) not in DEFINITIONS):
            pending += reversed(nested_statements(node))
    return found


@remembered
def own_statements(function: Any) -> list[Any]:
    return [inner for statement in body_of(function) for inner in statements_in(statement)]


def body_of(function: Any) -> list[ast.stmt]:
    return [] if isinstance(function, ast.Lambda) else list(function.body)


def chain_of(node: ast.If) -> list[ast.If]:
    """An `if` and each of its `elif`s."""
    links = [node]
    while len(rest := links[-1].orelse) == 1 and isinstance(rest[0], ast.If):
        links.append(rest[0])
    return links


@remembered
def calls_and_stores(function: Any) -> list[Any]:
    return [
        node
        for node in nodes_of(function)
        if (kind := type(node)) is ast.Call or (kind in _STORES and type(node.ctx) is not ast.Load)
    ]


def as_function(statements: list[ast.stmt], parameters: Iterable[str] = ()) -> ast.FunctionDef:
    """Code of a top level as the body of a function, of which more questions can be asked."""
    wrapper = ast.parse("def _(): pass").body[0]
    assert isinstance(wrapper, ast.FunctionDef)
    wrapper.name = WRAPPER
    wrapper.body += statements
    wrapper.args.args = [ast.arg(name) for name in parameters]
    return wrapper


# The names that code reads


def last_name(node: ast.expr | None) -> str:
    """`c` for `a.b.c` and for `a.b.c(...)`."""
    while type(node) is ast.Call:
        node = node.func
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


def decorator_names(definition: Any) -> list[str]:
    """The `last_name` of each decorator."""
    return [last_name(mark) for mark in getattr(definition, "decorator_list", ())]


@remembered
def text_of(mark: ast.expr) -> str:
    """`text` for a stub's decorator `@name("text")`."""
    return (
        str(getattr(mark.args[0], "value", "")) if isinstance(mark, ast.Call) and mark.args else ""
    )


def names_in(node: ast.AST) -> list[str]:
    return [inner.id for inner in walk(node) if isinstance(inner, ast.Name)]


@remembered
def methods_called(function: Any) -> set[str]:
    called = [node.func for node in calls_and_stores(function) if type(node) is ast.Call]
    return {node.attr for node in called if type(node) is ast.Attribute}


def names_attribute(name: str, module: ast.Module, text: str) -> bool:
    # The text has a private name as it was before it was mangled.
    nodes = walk_near(name.rpartition("__")[2], module, text)
    return any(type(node) is ast.Attribute and node.attr == name for node in nodes)


def reads_variable(name: str, module: ast.Module, text: str) -> bool:
    names = (node for node in walk_near(name, module, text) if type(node) is ast.Name)
    return any(node.id == name and type(node.ctx) is ast.Load for node in names)


# The names that code binds


def targets_of(statement: Any) -> list[ast.expr]:
    """The names, attributes and subscripts that one statement assigns to."""
    if type(statement) in _WITHOUT_TARGETS:
        return []
    if type(statement) is ast.Assign or type(statement) is ast.Delete:
        pending = list(statement.targets)
    elif isinstance(statement, (ast.With, ast.AsyncWith)):
        pending = [item.optional_vars for item in statement.items if item.optional_vars]
    else:
        target = getattr(statement, "target", None) or getattr(statement, "name", None)
        pending = [target] if isinstance(target, ast.expr) else []
    found = []
    while pending:
        target = pending.pop()
        if type(target) is ast.Tuple or type(target) is ast.List:
            pending += target.elts
        elif type(target) is ast.Starred:
            pending.append(target.value)
        else:
            found.append(target)
    return found


def bound_names(statement: ast.stmt) -> list[str]:
    return _bound_by(statements_in(statement))


def local_names(function: Any) -> list[str]:
    return _bound_by(own_statements(function))


def _bound_by(statements: list[Any]) -> list[str]:
    names: list[str] = []
    for statement in statements:
        if type(statement) in DEFINITIONS:
            names.append(statement.name)
        elif type(statement) in IMPORTS:
            names += [alias.asname or alias.name.partition(".")[0] for alias in statement.names]
        elif targets := targets_of(statement):
            names += [target.id for target in targets if type(target) is ast.Name]
    return names


@remembered
def own_imports(function: Any) -> list[ast.stmt]:
    return [statement for statement in own_statements(function) if type(statement) in IMPORTS]


@remembered
def own_variables(function: Any) -> frozenset[str]:
    """The parameters and the local variables of a function."""
    outer = [s.names for s in own_statements(function) if type(s) in (ast.Global, ast.Nonlocal)]
    names = [*parameter_names(function), *local_names(function)]
    return frozenset(names).difference(*outer)


@remembered
def all_bound_names(module: Any) -> set[str]:
    """The names that a module binds, in any of its scopes."""
    found: set[str] = set()
    for node in walk(module):
        if type(node) in DEFINITIONS or type(node) in IMPORTS:
            found.update(bound_names(node))
        elif type(node) is ast.Name and type(node.ctx) is ast.Store:
            found.add(node.id)
        elif type(node) is ast.arg:
            found.add(node.arg)
    return found


@remembered
def rebound_names(function: Any) -> list[str]:
    """The variables of a function or module that may hold different values over time."""
    parameters = [] if isinstance(function, ast.Module) else parameters_of(function)
    counts = Counter(parameter.arg for parameter in parameters)
    counts.update(local_names(function))
    for statement in own_statements(function):
        if isinstance(statement, (ast.For, ast.While)):
            counts.update(bound_names(statement))
        elif isinstance(statement, DEFINITIONS):
            inner = statements_in(statement, into_definitions=True)
            counts.update(name for s in inner if type(s) is ast.Nonlocal for name in s.names)
    return [name for name, count in counts.items() if count > 1]


def sets_globals(module: ast.Module) -> bool:
    """Whether a module stores into `globals()`."""
    for node in calls_and_stores(module):
        is_update = type(node) is ast.Call and last_name(node) == "update"
        owner = getattr(node.func if is_update else node, "value", None)
        if isinstance(owner, ast.Call) and last_name(owner) == "globals":
            return True
    return False


# Functions and their parameters


@remembered
def parameters_of(function: Any) -> list[ast.arg]:
    spec = function.args
    starred = [parameter for parameter in (spec.vararg, spec.kwarg) if parameter]
    return [*spec.posonlyargs, *spec.args, *spec.kwonlyargs, *starred]


@remembered
def parameter_names(function: Any) -> list[str]:
    return [parameter.arg for parameter in parameters_of(function)]


@remembered
def defaults_of(function: Any) -> dict[str, ast.expr | None]:
    spec = function.args
    positional = zip(
        reversed([*spec.posonlyargs, *spec.args]), reversed(spec.defaults), strict=False
    )
    pairs = [*positional, *zip(spec.kwonlyargs, spec.kw_defaults, strict=True)]
    return {parameter.arg: default for parameter, default in pairs}


class Layout(NamedTuple):
    """A function's parameters other than the starred ones."""

    by_position: list[str]
    # The index, name and default of each; those that only a keyword can give come last.
    named: list[tuple[int, str, ast.expr | None]]


@remembered
def layout_of(function: Any) -> Layout:
    spec, defaults = function.args, defaults_of(function)
    by_position = [parameter.arg for parameter in (*spec.posonlyargs, *spec.args)]
    names = by_position + [parameter.arg for parameter in spec.kwonlyargs]
    return Layout(by_position, [(i, name, defaults.get(name)) for i, name in enumerate(names)])


@remembered
def has_yield(node: Any) -> bool:
    return any(type(inner) in (ast.Yield, ast.YieldFrom) for inner in walk(node))


@remembered
def is_generator(function: Any) -> bool:
    if not has_yield(function):
        return False
    pending = list(function.body) if isinstance(function.body, list) else []
    while pending:
        node = pending.pop()
        if isinstance(node, (ast.Yield, ast.YieldFrom)):
            return True
        if not isinstance(node, _SCOPES):
            pending += children(node)
    return False


@remembered
def is_placeholder(function: Any) -> bool:
    """Whether the body is only a docstring, `...`, `pass` or a `raise`."""
    return not isinstance(function, ast.Lambda) and all(
        isinstance(statement, (ast.Pass, ast.Raise))
        or (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant))
        for statement in function.body
    )


# Kinds of `if`


def is_main_block(statement: ast.stmt) -> TypeGuard[ast.If]:
    return isinstance(statement, ast.If) and "__name__" in names_in(statement.test)


@remembered
def is_for_type_checkers(node: Any) -> bool:
    """Whether an `if` tests `TYPE_CHECKING` alone."""
    return last_name(node.test) == "TYPE_CHECKING"


@remembered
def is_long_chain(node: Any) -> bool:
    return len(chain_of(node)) > LONG_CHAIN
