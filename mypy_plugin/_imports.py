"""Reads a module's imports before mypy has analysed them."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Mapping
from os.path import abspath, dirname, join

from mypy.nodes import Import, ImportAll, ImportFrom, MypyFile, PlaceholderNode
from mypy.options import Options

Modules = Mapping[str, MypyFile]

# The hidden global of each module that imports a tensor library, directly or not.
USES_TENSORS = "__shapecheck_tensors__"
LIBRARIES = frozenset(
    {"torch", "torchvision", "numpy", "einops", "jaxtyping", "shapecheck"}
    | {"PIL", "cv2", "gym", "gymnasium", "matplotlib", "pandas", "scipy", "sklearn"}
    | {"accelerate", "lightning", "pytorch_lightning", "transformers"}
    | {"jax", "flax", "equinox", "optax", "mlx"}
)
NOTATION = frozenset({"shapecheck._notation.Tensor", "shapecheck._notation.Array"})


def imported_modules(tree: MypyFile, modules: Modules) -> Iterator[str]:
    """The names of the modules that `tree` imports anywhere. A tree from the cache has none."""
    for statement in tree.imports:
        if isinstance(statement, Import):
            for name, _ in statement.ids:
                while name:
                    yield name
                    name = name.rpartition(".")[0]
        elif isinstance(statement, ImportFrom | ImportAll):
            source = _source_of(statement, tree)
            yield source
            if isinstance(statement, ImportFrom):
                members = (f"{source}.{name}" for name, _ in statement.names)
                yield from (member for member in members if member in modules)


def missing_modules(importers: Iterable[str], modules: Modules) -> Iterator[str]:
    """The names that these modules import and that may be modules which mypy has not found."""
    for tree in filter(None, map(modules.get, importers)):
        yield from (name for name in imported_modules(tree, modules) if name not in modules)
        yield from (f"{source}.{name}" for source, name in _missing_members(tree, modules))


def stems_of_missing_members(tree: MypyFile, modules: Modules) -> Iterator[str]:
    """Where a new file would supply a name that `from package import name` does not find now."""
    for source, name in _missing_members(tree, modules):
        package = modules.get(source)
        if package and package.is_package_init_file():
            yield abspath(join(dirname(package.path), name))
        elif package and not package.path.endswith((".py", ".pyi")):
            # A namespace package's path is its folder.
            yield abspath(join(package.path, name))


def _missing_members(tree: MypyFile, modules: Modules) -> Iterator[tuple[str, str]]:
    for statement in tree.imports:
        if isinstance(statement, ImportFrom):
            source = _source_of(statement, tree)
            defined: Container[str] = modules[source].names if source in modules else ()
            for name, _ in statement.names:
                if name not in defined and f"{source}.{name}" not in modules:
                    yield source, name


def _source_of(statement: ImportFrom | ImportAll, tree: MypyFile) -> str:
    if not statement.relative:
        return statement.id
    parts = tree.fullname.split(".")
    package = parts[: len(parts) - statement.relative + tree.is_package_init_file()]
    return ".".join(filter(None, [*package, statement.id]))


class TensorUse:
    """Tells which modules a tensor can reach, so that the others cost nothing."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._free: set[MypyFile] = set()

    def reaches(self, tree: MypyFile, modules: Modules) -> bool:
        """Whether the module imports a tensor library, directly or through other modules."""
        # The search goes deeper than one step only in an import cycle: every other dependency
        # has been analysed, and so is either marked or known to be free.
        seen, pending = {tree}, [tree]
        while pending:
            for name in imported_modules(pending.pop(), modules):
                if name.partition(".")[0] in LIBRARIES:
                    return True
                module = modules.get(name)
                if module is None:
                    if self._options.clone_for_module(name).follow_imports in ("skip", "error"):
                        return True
                elif USES_TENSORS in module.names:
                    return True
                elif module not in seen and module not in self._free:
                    seen.add(module)
                    pending.append(module)
        self._free |= seen
        return False


def origins(
    tree: MypyFile, dotted: str, modules: Modules, seen: frozenset[str] = frozenset()
) -> Iterator[str]:
    """The full names that a dotted name may stand for in `tree`, through imports and re-exports."""
    head, dot, rest = dotted.partition(".")
    key = f"{tree.fullname}.{dotted}"
    if key in seen:
        return
    symbol = tree.names.get(head)
    if symbol and symbol.node and not isinstance(symbol.node, PlaceholderNode):
        if not isinstance(symbol.node, MypyFile):
            yield symbol.node.fullname + dot + rest
            return
        targets = [symbol.node.fullname]
    else:
        targets = list(_bindings(tree, head))
    for target in targets:
        module, _, member = (target + dot + rest).rpartition(".")
        while module and module not in modules:
            module, _, parent = module.rpartition(".")
            member = f"{parent}.{member}"
        if module:
            yield from origins(modules[module], member, modules, seen | {key})


def _bindings(tree: MypyFile, name: str) -> Iterator[str]:
    for statement in tree.imports:
        if isinstance(statement, Import):
            for module, alias in statement.ids:
                if name == (alias or module.partition(".")[0]):
                    yield module if alias else name
        elif isinstance(statement, ImportFrom):
            for member, alias in statement.names:
                if name == (alias or member):
                    yield f"{_source_of(statement, tree)}.{member}"
        elif isinstance(statement, ImportAll):
            yield f"{_source_of(statement, tree)}.{name}"
