"""Changes source with libcst, which keeps the formatting, the encoding and the line ends."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

import libcst as cst
from libcst import matchers
from libcst.metadata import MetadataWrapper, PositionProvider

from shapecheck._tools.annotate.evidence import RESULT
from shapecheck._tools.annotate.prelude import with_prelude
from shapecheck._tools.annotate.wrapping import wrapped

_ONE_SHAPE = r"([\w.]+: )?(Tensor|Array)\[[^\]#]*\]"
_OWN_COMMENT = re.compile(rf"\s*# shape: {_ONE_SHAPE}(, {_ONE_SHAPE})*(?=\s*(#|$))")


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
    return with_prelude(module, imports, dims).bytes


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
        return wrapped(new, self._module, self._depth) if texts else new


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
