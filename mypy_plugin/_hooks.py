"""The hooks that mypy calls. Each hands its work to another module.

Those that only tensors need are imported on first use: a run from the cache is over in a fifth of
a second, so each millisecond of importing shows.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from mypy.nodes import MypyFile, TypeAlias
from mypy.options import Options
from mypy.plugin import (
    AnalyzeTypeContext,
    FunctionContext,
    MethodContext,
    Plugin,
    ReportConfigContext,
)
from mypy.types import AnyType, Type, TypeOfAny

from shapecheck._settings import Settings, SettingsError, load_settings

from . import _codes  # noqa: F401
from ._cache import Records
from ._imports import (
    LIBRARIES,
    NOTATION,
    USES_TENSORS,
    TensorUse,
    imported_modules,
    missing_modules,
    stems_of_missing_members,
)
from ._internals import (
    MARKER,
    ModuleCheck,
    ModuleStart,
    analyse_str,
    any_global_of,
    import_folders,
    stop,
)
from ._shadows import Shadows

if TYPE_CHECKING:
    from ._shape_pass import ShapePass


class ShapePlugin(Plugin):
    """Shows mypy plain tensor types, and runs the shape pass once on each reported module."""

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._setup_errors: list[str] = []
        try:
            self._settings = load_settings(options.config_file)
        except SettingsError as error:
            self._settings = Settings()
            self._setup_errors.append(str(error))
        version = ".".join(map(str, options.python_version))
        folder = Path(options.cache_dir, version, "@shapecheck")
        self._shadows = Shadows(options)
        self._records = Records(folder, self._settings, self._shadows, import_folders(options)[1])
        self._tensor_use = TensorUse(options)
        if self._settings.stub_paths:
            self._setup_errors += self._pass.stub_errors()

    @cached_property
    def _pass(self) -> ShapePass:
        from ._shape_pass import ShapePass

        return ShapePass(self.options, self._settings, self._shadows)

    def set_modules(self, modules: dict[str, MypyFile]) -> None:
        super().set_modules(modules)
        # Raised from the constructor, these would come with a line about a broken plugin.
        if self._setup_errors:
            raise stop(self._setup_errors)

    def report_config_data(self, ctx: ReportConfigContext) -> object:
        data = self._records.to_compare(ctx.id) if ctx.is_check else self._records.to_store(ctx.id)
        if self.options.shadow_file and self._shadows.file_for(ctx.path) != ctx.path:
            # mypy judges its cache by the file on disk if the shadow is just as long.
            data = f"{data} {self._shadows.digest_for(ctx.path)}"
        return [data, "infer_module_calls"] if self._settings.infer_module_calls else data

    def get_type_analyze_hook(self, fullname: str) -> Callable[[AnalyzeTypeContext], Type] | None:
        if fullname == "builtins.str":
            return self._analyse_str
        if fullname in NOTATION:
            return lambda ctx: self._plain_type(fullname)
        return None

    def get_function_hook(self, fullname: str) -> Callable[[FunctionContext], Type] | None:
        return self._check_module if fullname == MARKER else None

    def get_method_hook(self, fullname: str) -> Callable[[MethodContext], Type] | None:
        if self._settings.infer_module_calls and fullname.endswith(".__call__"):
            from ._module_calls import module_call_type

            return module_call_type
        return None

    def _plain_type(self, fullname: str) -> Type:
        symbol = self.lookup_fully_qualified(fullname)
        if symbol is not None and isinstance(symbol.node, TypeAlias):
            return symbol.node.target
        return AnyType(TypeOfAny.special_form)

    def _analyse_str(self, ctx: AnalyzeTypeContext) -> Type:
        if module := ModuleStart.detect(ctx):
            self._prepare_module(module)
        return analyse_str(ctx)

    def _prepare_module(self, module: ModuleStart) -> None:
        tree = module.tree
        if tree.fullname.partition(".")[0] in LIBRARIES and not module.is_reported():
            return
        is_daemon = self.options.fine_grained_incremental
        if is_daemon:
            # The daemon compares only interfaces, and shapes depend on function bodies too.
            module.define_hidden("__shapecheck_source__", self._shadows.digest_for(tree.path))
        uses_tensors = self._tensor_use.reaches(tree, module.modules)
        if uses_tensors:
            from ._aliases import mark_aliases
            from ._subscripts import cut_subscripts

            module.define_hidden(USES_TENSORS, "")
            mark_aliases(module)
            cut_subscripts(tree, module.modules)
        if tree.is_stub or not module.is_reported():
            return
        if uses_tensors or is_daemon:
            module.insert_marker()
        if not uses_tensors and (stems := list(stems_of_missing_members(tree, module.modules))):
            # mypy's cache misses such a file, which may be the first to bring tensors here.
            self._records.remember_absent(tree.fullname, stems)

    def _check_module(self, ctx: FunctionContext) -> Type:
        module = ModuleCheck(ctx)
        modules_read: set[str] = set()
        if USES_TENSORS in module.tree.names:
            dependencies, modules_read = self._pass.run(module)
            self._records.remember(module.tree.fullname, dependencies)
        if self.options.fine_grained_incremental or self.options.cache_fine_grained:
            module.recheck_on(_daemon_triggers(module, modules_read))
        return ctx.default_return_type


def _daemon_triggers(module: ModuleCheck, modules_read: Collection[str]) -> Iterator[str]:
    """The names whose change, appearance or removal may change the module's findings."""
    tree, modules = module.tree, module.modules
    yield from map(any_global_of, modules_read)
    yield from missing_modules([tree.fullname, *modules_read], modules)
    if USES_TENSORS not in tree.names:
        yield from (f"{name}.{USES_TENSORS}" for name in imported_modules(tree, modules))
