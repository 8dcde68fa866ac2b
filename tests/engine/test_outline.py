"""Our stubs mean the same when they are parsed a definition at a time."""

import ast
from pathlib import Path

from shapecheck._engine.source.outline import Outline, UnparsedMethod
from shapecheck._engine.source.sources import STUB_FOLDER
from shapecheck._engine.source.syntax import DEFINITIONS


def test_the_parts_of_each_stub_add_up_to_it():
    paths = sorted(Path(STUB_FOLDER).rglob("*.pyi"))
    assert len(paths) > 50
    for path in paths:
        text = path.read_text(encoding="utf-8")
        whole, outline = ast.parse(text).body, Outline(text, str(path))
        names = {node.name for node in whole if isinstance(node, DEFINITIONS)}
        parts = outline.rest + [node for name in names for node in outline.definitions(name)]
        for cls in [node for node in parts if isinstance(node, ast.ClassDef)]:
            cls.body = [s.parsed if isinstance(s, UnparsedMethod) else s for s in cls.body]
            cls.end_lineno, cls.end_col_offset = (
                cls.body[-1].end_lineno,
                cls.body[-1].end_col_offset,
            )
        parts.sort(key=lambda node: node.lineno)
        assert [ast.dump(node, include_attributes=True) for node in parts] == [
            ast.dump(node, include_attributes=True) for node in whole
        ], path
