"""The shape to write beside each assignment."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator

from shapecheck._algebra.printing import any_name, format_dims
from shapecheck._algebra.tensors import TensorValue
from shapecheck._rules.libraries import TORCH
from shapecheck._tools.annotate.evidence import Evidence, Opaque
from shapecheck._tools.annotate.merging import common_dims, common_dtype, filled_dims, filled_dtype
from shapecheck._tools.annotate.outline import Outline, place
from shapecheck._tools.annotate.workspace import Inspection

_MAX_FORMULA = 40


def shapes_by_line(path: str, original: Outline, annotated: Inspection) -> dict[int, str]:
    """The text for the last line of each assignment in `original`.

    It comes from the annotated version, so that sizes are names and not those of one call.
    """
    lines: dict[int, list[tuple[str, str]]] = {}
    pairs = zip(original.assignments, annotated.outlines[path].assignments, strict=True)
    for old, new in pairs:
        targets = new.targets[:1] if isinstance(new, ast.Assign) else [new.target]
        lines.setdefault(old.end_lineno or 0, []).extend(
            (ast.unparse(target), _described(annotated.evidence, path, target))
            for target in _single_targets(targets)
        )
    return {line: text for line, found in lines.items() if (text := _joined(found))}


def _joined(found: list[tuple[str, str]]) -> str:
    if len({text for _, text in found}) == 1:
        return found[0][1]
    return ", ".join(f"{name}: {text}" for name, text in found if text)


def _single_targets(targets: Iterable[ast.expr]) -> Iterator[ast.expr]:
    for target in targets:
        if isinstance(target, ast.Tuple | ast.List):
            yield from _single_targets(target.elts)
        elif isinstance(target.value if isinstance(target, ast.Attribute) else target, ast.Name):
            yield target


def _described(evidence: Evidence, path: str, target: ast.expr) -> str:
    own, called = (evidence.assigned.get((path, place(target), side), []) for side in (True, False))
    proved = [one for one in own if isinstance(one, TensorValue)]
    seen = [one for one in called if isinstance(one, TensorValue) and not one.has_run]
    libraries = {tensor.library for tensor in proved + seen}
    if len(libraries) != 1 or Opaque.OTHER in own:
        return ""
    dtype, dims = "Any", ["..."]
    if proved and Opaque.UNKNOWN not in own:
        rows = [list(map(_brief, format_dims(tensor.dims, any_name))) for tensor in proved]
        dtype, dims = common_dtype(proved), list(common_dims(rows))
    if seen:
        dtype, dims = filled_dtype(dtype, seen), filled_dims(dims, seen)
        names = evidence.leading[path, place(target)]
        if dims[:1] == ["Any"] and len(names) == 1:
            dims[0] = min(names) or "Any"
    if (dtype, dims) == ("Any", ["..."]):
        return ""
    return f"{'Tensor' if TORCH in libraries else 'Array'}[{', '.join([dtype, *dims])}]"


def _brief(size: str) -> str:
    # A bracket would hide where the comment ends from the next run.
    return "Any" if len(size) > _MAX_FORMULA or set(size) & set("[]#") else size
