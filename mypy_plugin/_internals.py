"""Everything that reaches past mypy's documented plugin interface.

Each behaviour relied on here is pinned by a test in tests/plugin/test_mypy_internals.py.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, cast

from mypy.errorcodes import ErrorCode
from mypy.errors import CompileError, ErrorInfo, Errors, ErrorWatcher
from mypy.modulefinder import get_search_dirs, mypy_path
from mypy.nodes import (
    GDEF,
    Block,
    CallExpr,
    Expression,
    ExpressionStmt,
    MypyFile,
    NameExpr,
    Node,
    SymbolTableNode,
    TempNode,
    TypeInfo,
    Var,
)
from mypy.options import Options
from mypy.plugin import AnalyzeTypeContext, FunctionContext, MethodContext
from mypy.subtypes import find_member
from mypy.types import CallableType, Instance, LiteralType, NoneType, Type

if TYPE_CHECKING:
    from mypy.checker import TypeChecker
    from mypy.semanal import SemanticAnalyzer
    from mypy.typeanal import TypeAnalyser

    from shapecheck._findings import Span

# The name under which the marker call reaches `get_function_hook`.
MARKER = "shapecheck.check_module"


def analyse_str(ctx: AnalyzeTypeContext) -> Type:
    """What mypy would make of a `str` annotation if no hook were set on it."""
    analyser = cast("TypeAnalyser", ctx.api)
    info = cast(
        TypeInfo, cast("SemanticAnalyzer", analyser.api).modules["builtins"].names["str"].node
    )
    written = ctx.type
    return analyser.analyze_type_with_type_info(
        info, written.args, written, written.empty_tuple_index
    )


class ModuleStart:
    """A module whose semantic analysis is about to begin.

    No hook is called once a module, but mypy begins each one by declaring `__name__` as a `str`.
    """

    def __init__(self, analyser: SemanticAnalyzer) -> None:
        self._analyser = analyser
        self.tree = analyser.cur_mod_node
        self.modules = analyser.modules

    @classmethod
    def detect(cls, ctx: AnalyzeTypeContext) -> ModuleStart | None:
        """The module that this look-up of `str` begins, unless it is one of typeshed's."""
        if ctx.type.name != "__builtins__.str":
            return None
        analyser = cast("SemanticAnalyzer", cast("TypeAnalyser", ctx.api).api)
        if analyser.is_typeshed_stub_file or "__name__" in analyser.cur_mod_node.names:
            return None
        return cls(analyser)

    def is_reported(self) -> bool:
        """Whether mypy shows this module's errors."""
        defs = self.tree.defs
        # A `# type: ignore` above the first statement leaves nothing, or one unreachable block.
        if not defs or (isinstance(defs[-1], Block) and defs[-1].is_unreachable):
            return False
        return self.tree.path not in self._analyser.errors.ignored_files

    def define_hidden(self, name: str, value: str) -> None:
        """Add a global that mypy caches with the module, and whose change the daemon notices."""
        variable = Var(name, LiteralType(value, self._analyser.named_type("builtins.str")))
        variable._fullname = f"{self.tree.fullname}.{name}"
        self.tree.names[name] = SymbolTableNode(
            GDEF, variable, module_public=False, module_hidden=True
        )

    def insert_marker(self) -> None:
        """Put first in the module a call that makes the type checker fire the `MARKER` hook."""
        function = self._analyser.named_type("builtins.function")
        callee = TempNode(CallableType([], [], [], NoneType(), function, name=MARKER))
        marker = ExpressionStmt(CallExpr(callee, [], [], []))
        defs = self.tree.defs
        # The daemon analyses the same tree again.
        if _is_marker(defs[0]):
            del defs[0]
        defs.insert(0, marker)


def _is_marker(node: Node) -> bool:
    return (
        isinstance(node, ExpressionStmt)
        and isinstance(node.expr, CallExpr)
        and isinstance(node.expr.callee, TempNode)
    )


class ModuleCheck:
    """A module whose marker call the type checker has reached."""

    def __init__(self, ctx: FunctionContext) -> None:
        checker = cast("TypeChecker", ctx.api)
        self._marker = cast(CallExpr, ctx.context)
        self._errors: Errors = checker.errors
        self.tree: MypyFile = checker.tree
        self.modules = checker.modules
        self.options = checker.options

    def update_token(self) -> object:
        """An object that the daemon replaces whenever it takes in a changed file."""
        return self._errors.error_info_map

    def error(
        self,
        span: Span,
        message: str,
        code: ErrorCode,
        notes: Iterable[str],
        ignore_lines: Sequence[int],
    ) -> None:
        """Report an error that an ignore comment on any of `ignore_lines` silences."""
        parent = None
        for text in (message, *notes):
            info = self._errors.report(
                span.line,
                span.column,
                text,
                code,
                severity="note" if parent else "error",
                origin_span=ignore_lines,
                end_line=span.end_line,
                end_column=span.end_column,
                parent_error=parent,
            )
            parent = parent or info

    def coded_note(
        self, span: Span, message: str, code: ErrorCode, ignore_lines: Sequence[int]
    ) -> None:
        """Report a note that is silenced as an error with this code would be."""
        # mypy prints the code of an error, but not of a plugin's note.
        if not (self.options.hide_error_codes or self.options.output):
            message += f"  [{code.code}]"
        self._errors.report(
            span.line, span.column, message, code, severity="note", origin_span=ignore_lines
        )

    def note(self, message: str) -> ErrorInfo:
        """Report a note on the file as a whole."""
        return self._errors.report(-1, None, message, severity="note")

    def edit_messages(self, edit: Callable[[ErrorInfo], str | None]) -> None:
        """Let `edit` reword each of mypy's messages on this file, or drop it by returning None."""
        path = self.tree.path

        def drops(file: str, info: ErrorInfo) -> bool:
            if file != path:
                return False
            message = edit(info)
            info.message = message or info.message
            return message is None

        # At the bottom of the stack, the watcher outlives those that mypy pushes and pops.
        self._errors._watchers.insert(0, ErrorWatcher(self._errors, filter_errors=drops))
        if self.options.fine_grained_incremental:
            # The daemon forgets watchers at each update, and may check a function on its own. It
            # ends by checking again whatever had a message, so leave one to be called back.
            self.note("shapecheck edits messages here").hidden = True
            if earlier := self._errors.error_info_map.get(path):
                earlier[:] = [info for info in earlier if not drops(path, info)]

    def recheck_on(self, names: Iterable[str]) -> None:
        """Have the daemon reach the marker again when one of these full names changes."""
        # `plugin_deps` is not read again after a partial update, but references in the tree are.
        for name in names:
            reference = NameExpr(name)
            reference.fullname = name
            self._marker.args.append(reference)


def any_global_of(module: str) -> str:
    """The name that, to the daemon, changes whenever a global of the module does."""
    return f"{module}[wildcard]"


def method_type(ctx: MethodContext, instance: Instance, name: str) -> Type | None:
    """A bound method's type, with the daemon told that the calling code depends on it."""
    checker = cast("TypeChecker", ctx.api)
    for base in instance.type.mro:
        targets = checker.tree.plugin_deps.setdefault(f"<{base.fullname}.{name}>", set())
        targets.add(checker.tscope.current_target())
    return find_member(name, instance, instance)


def expressions_in(tree: Node) -> list[Expression]:
    """Every expression in a module or a part of one, those in function bodies included."""
    from mypy.server.subexpr import get_subexpressions

    return get_subexpressions(tree)


def import_folders(options: Options) -> tuple[list[str], list[str]]:
    """The folders that mypy searches before the project's own, and those it searches after."""
    interpreter_path, site_packages = get_search_dirs(options.python_executable)
    return [*mypy_path(), *options.mypy_path], [*interpreter_path, *site_packages]


def stop(messages: list[str]) -> Exception:
    """The exception that makes mypy print these lines and exit with status 2."""
    return CompileError(messages, use_stdout=True)
