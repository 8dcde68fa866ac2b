"""Changes source with libcst, which keeps the formatting, the encoding and the line ends."""

from __future__ import annotations

import re
import sys
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import Any

import libcst as cst
from libcst import matchers
from libcst.helpers import get_full_name_for_node
from libcst.metadata import MetadataWrapper, PositionProvider

from shapecheck._rules.libraries import ARRAY_LIBRARIES
from shapecheck._tools.annotate.evidence import RESULT

_WIDTH = 100
_ONE_SHAPE = r"([\w.]+: )?(Tensor|Array)\[[^\]#]*\]"
_OWN_COMMENT = re.compile(rf"\s*# shape: {_ONE_SHAPE}(, {_ONE_SHAPE})*(?=\s*(#|$))")
_DIM = matchers.Call(matchers.Name("Dim") | matchers.Attribute(attr=matchers.Name("Dim")))
_Statement = cst.SimpleStatementLine | cst.BaseCompoundStatement


@lru_cache(maxsize=256)
def _parsed(data: bytes) -> cst.Module:
    return cst.parse_module(data)


def can_edit(data: bytes) -> bool:
    """Whether libcst reads the source, and gives the same bytes back."""
    try:
        return _parsed(data).bytes == data
    except (cst.ParserSyntaxError, cst.CSTValidationError, UnicodeError, RecursionError):
        return False


def write_signatures(
    data: bytes,
    signatures: Mapping[int, Mapping[str, str]],
    imports: Collection[tuple[str, str, str]],
    dims: Sequence[str],
) -> bytes:
    """Set annotations, given by function number and parameter, and add what they need."""
    module = _parsed(data).visit(_Signatures(signatures, _parsed(data)))
    body = list(module.body)
    for name in (
        "builtins",
        "typing",
        *sorted(lib.module for lib in ARRAY_LIBRARIES.values()),
        "jaxtyping",
        "shapecheck",
    ):
        wanted = sorted(found[1:] for found in imports if found[0] == name)
        for alias in [alias for member, alias in wanted if not member]:
            _add_import(body, name, f"import {name}" + f" as {alias}" * bool(alias))
        if members := [member for member, _ in wanted if member]:
            _import_members(body, name, members)
    if dims:
        prelude = _prelude(body)
        defined = [i for i, line in enumerate(prelude) if _defines_dim(line)]
        after = max([*defined, *_imports(prelude), -1])
        _insert(body, after + 1, dims, apart=after not in defined)
    return module.with_changes(body=body).bytes


def write_comments(data: bytes, texts: Mapping[int, str]) -> bytes:
    """Put each text beside the assignment that ends on its line, in place of an earlier one."""
    return MetadataWrapper(_parsed(data), unsafe_skip_copy=True).visit(_Comments(texts)).bytes


class _Signatures(cst.CSTTransformer):
    def __init__(self, signatures: Mapping[int, Mapping[str, str]], module: cst.Module) -> None:
        self._signatures, self._module, self._count, self._depth = signatures, module, 0, 0
        self._open: list[int] = []

    def visit_IndentedBlock(self, node: cst.IndentedBlock) -> None:
        self._depth += 1

    def leave_IndentedBlock(
        self, original_node: cst.IndentedBlock, updated_node: cst.IndentedBlock
    ) -> cst.IndentedBlock:
        self._depth -= 1
        return updated_node

    def visit_SimpleStatementLine(self, node: cst.SimpleStatementLine) -> bool:
        return False

    def visit_FunctionDef(self, node: cst.FunctionDef) -> None:
        self._open.append(self._count)
        self._count += 1

    def leave_FunctionDef(
        self, original_node: cst.FunctionDef, updated_node: cst.FunctionDef
    ) -> cst.FunctionDef:
        texts, params = self._signatures.get(self._open.pop(), {}), updated_node.params
        groups = {
            group: [_annotated(param, texts) for param in getattr(params, group)]
            for group in ("posonly_params", "params", "kwonly_params")
        }
        returns = updated_node.returns
        new = updated_node.with_changes(
            params=params.with_changes(**groups),
            returns=_annotation(returns, texts[RESULT]) if RESULT in texts else returns,
        )
        return _wrapped(new, self._module, self._depth) if texts else new


def _wrapped(function: cst.FunctionDef, module: cst.Module, depth: int) -> cst.FunctionDef:
    """Break a long list of parameters as Black would, unless it holds comments."""
    indent, params = module.default_indent, function.params
    header = function.with_changes(
        body=cst.SimpleStatementSuite([cst.Pass()]),
        decorators=(),
        leading_lines=(),
        lines_after_decorators=(),
    )
    code, margin = (
        module.code_for_node(header).rstrip().removesuffix(" pass"),
        depth * len(indent.expandtabs(4)),
    )
    if margin + max(map(len, code.splitlines())) <= _WIDTH or "#" in code:
        return function

    def broken(extra: str) -> cst.ParenthesizedWhitespace:
        return cst.ParenthesizedWhitespace(indent=True, last_line=cst.SimpleWhitespace(extra))

    fields = ("posonly_params", "posonly_ind", "params", "star_arg", "kwonly_params", "star_kwarg")
    parts = {field: getattr(params, field) for field in fields}
    items = [
        item
        for part in parts.values()
        for item in (part if isinstance(part, Sequence) else [part])
        if isinstance(item, cst.CSTNode)
    ]

    def joined(between: cst.BaseParenthesizableWhitespace, end: cst.Comma | None) -> cst.Parameters:
        def ended(item: Any) -> Any:
            if not isinstance(item, cst.CSTNode):
                return item
            after: Any = {"comma": cst.Comma(whitespace_after=between)}
            if item is items[-1]:
                after = {"comma": end or cst.MaybeSentinel.DEFAULT}
            if isinstance(item, cst.Param):
                is_last = item is items[-1] and end is None
                after["whitespace_after_param"] = (
                    broken("") if is_last else cst.SimpleWhitespace("")
                )
            return item.with_changes(**after)

        return params.with_changes(
            **{
                f: [*map(ended, p)] if isinstance(p, Sequence) else ended(p)
                for f, p in parts.items()
            }
        )

    returns = function.returns
    if returns and margin + len(f"){module.code_for_node(returns.annotation)} -> :") > _WIDTH:
        result = _one_a_line(returns.annotation, broken(indent), broken(""))
        function = function.with_changes(returns=returns.with_changes(annotation=result))
    if not items:
        return function
    new = joined(cst.SimpleWhitespace(" "), None)
    fits = margin + len(indent.expandtabs(4)) + len(module.code_for_node(new).rstrip()) <= _WIDTH
    if not (fits and isinstance(items[-1], cst.Param)):
        new = joined(broken(indent), cst.Comma(whitespace_after=broken("")))
    return function.with_changes(params=new, whitespace_before_params=broken(indent))


def _one_a_line(
    note: cst.BaseExpression, inner: cst.ParenthesizedWhitespace, last: cst.ParenthesizedWhitespace
) -> cst.BaseExpression:
    """A tuple's annotation with each item on a line of its own."""
    if not matchers.matches(
        note, matchers.Subscript(matchers.Name("tuple") | matchers.Name("Tuple"))
    ):
        return note
    items = cst.ensure_type(note, cst.Subscript).slice
    return note.with_changes(
        lbracket=cst.LeftSquareBracket(inner),
        slice=[
            item.with_changes(
                comma=cst.Comma(
                    whitespace_after=inner if item is not items[-1] else cst.SimpleWhitespace("")
                )
            )
            for item in items
        ],
        rbracket=cst.RightSquareBracket(last),
    )


def _annotated(param: cst.Param, texts: Mapping[str, str]) -> cst.Param:
    if param.name.value not in texts:
        return param
    if param.annotation is None and param.default is not None:
        param = param.with_changes(equal=cst.AssignEqual())
    return param.with_changes(annotation=_annotation(param.annotation, texts[param.name.value]))


def _annotation(old: cst.Annotation | None, text: str) -> cst.Annotation:
    new = cst.parse_expression(text)
    if old is None:
        return cst.Annotation(new)
    # An annotation of several lines may hold comments, which are the user's.
    comments = matchers.findall(old.annotation, matchers.Comment())
    if comments:
        lines = [cst.EmptyLine(comment=cst.ensure_type(c, cst.Comment)) for c in comments]
        space = cst.ParenthesizedWhitespace(empty_lines=lines, indent=True)
        new = new.with_changes(lpar=[cst.LeftParen(space)], rpar=[cst.RightParen()])
    return old.with_changes(annotation=new)


def _prelude(body: Sequence[_Statement]) -> Sequence[_Statement]:
    """The statements before the first that defines a function."""
    for index, statement in enumerate(body):
        if _has_function(statement):
            return body[:index]
    return body


def _has_function(node: cst.CSTNode) -> bool:
    if isinstance(node, cst.SimpleStatementLine | cst.BaseExpression):
        return False
    return isinstance(node, cst.FunctionDef) or any(map(_has_function, node.children))


def _defines_dim(line: _Statement) -> bool:
    value = _DIM | matchers.Tuple([matchers.Element(_DIM), matchers.ZeroOrMore()])
    return matchers.matches(line, matchers.SimpleStatementLine([matchers.Assign(value=value)]))


def _imports(prelude: Sequence[_Statement]) -> dict[int, str]:
    """The module of each import statement, by position."""
    found = {}
    for index, line in enumerate(prelude):
        for part in line.body if isinstance(line, cst.SimpleStatementLine) else ():
            if isinstance(part, cst.Import):
                found[index] = get_full_name_for_node(part.names[0].name) or ""
            elif isinstance(part, cst.ImportFrom):
                name = part.module and get_full_name_for_node(part.module)
                found[index] = "." * len(part.relative) + (name or "")
    return found


def _import_members(body: list[_Statement], module: str, members: list[str]) -> None:
    for index, name in _imports(_prelude(body)).items():
        line = cst.ensure_type(body[index], cst.SimpleStatementLine)
        old = line.body[0]
        if name != module or len(line.body) > 1 or not isinstance(old, cst.ImportFrom):
            continue
        if not isinstance(old.names, cst.ImportStar) and not old.lpar:
            names = [alias.with_changes(comma=cst.MaybeSentinel.DEFAULT) for alias in old.names]
            names += [cst.ImportAlias(cst.Name(member)) for member in members]
            names.sort(key=lambda alias: alias.evaluated_name)
            body[index] = line.with_changes(body=[old.with_changes(names=names)])
            return
    _add_import(body, module, f"from {module} import {', '.join(members)}")


def _add_import(body: list[_Statement], module: str, text: str) -> None:
    """The standard library goes with the standard library, and the rest last."""
    imports = _imports(_prelude(body))
    standard = [i for i, n in imports.items() if n.partition(".")[0] in sys.stdlib_module_names]
    is_standard = module in sys.stdlib_module_names
    before = standard if is_standard else list(imports)
    if before:
        neighbour = imports[before[-1]]
        is_near = neighbour != "__future__" if is_standard else neighbour == module
        _insert(body, before[-1] + 1, [text], apart=not is_near)
        return
    text_line = matchers.Expr(matchers.SimpleString() | matchers.ConcatenatedString())
    docstring = matchers.SimpleStatementLine([text_line, matchers.ZeroOrMore()])
    has_docstring = matchers.matches(body[0], docstring)
    _insert(body, int(has_docstring), [text], apart=has_docstring)


def _insert(body: list[_Statement], index: int, texts: Sequence[str], apart: bool) -> None:
    lines = [cst.parse_statement(text) for text in texts]
    if apart:
        lines[0] = lines[0].with_changes(leading_lines=[cst.EmptyLine()])
    following = body[index]
    if not following.leading_lines:
        gap = 1 if isinstance(following, cst.SimpleStatementLine) else 2
        body[index] = following.with_changes(leading_lines=[cst.EmptyLine()] * gap)
    body[index:index] = lines


class _Comments(cst.CSTTransformer):
    METADATA_DEPENDENCIES = (PositionProvider,)

    def __init__(self, texts: Mapping[int, str]) -> None:
        self._texts = texts

    def on_leave(self, original_node: cst.CSTNodeT, updated_node: cst.CSTNodeT) -> cst.CSTNodeT:
        if not isinstance(original_node, cst.SimpleStatementLine | cst.SimpleStatementSuite):
            return updated_node
        assignment = matchers.Assign() | matchers.AnnAssign() | matchers.AugAssign()
        if not any(matchers.matches(part, assignment) for part in original_node.body):
            return updated_node
        end = original_node.trailing_whitespace
        text = self._texts.get(self.get_metadata(PositionProvider, end).start.line)
        old = end.comment.value if end.comment else ""
        # Ours goes last, since `# type: ignore` works only at the start of a comment.
        parts = [_OWN_COMMENT.sub("", old).lstrip(), f"# shape: {text}" if text else ""]
        new = "  ".join(filter(None, parts))
        if new == old:
            return updated_node
        space = end.whitespace if old and new else cst.SimpleWhitespace("  " if new else "")
        end = end.with_changes(whitespace=space, comment=cst.Comment(new) if new else None)
        return updated_node.with_changes(trailing_whitespace=end)
