"""Annotates one function of a file."""

from __future__ import annotations

import os

from shapecheck._engine.driver.session import Session, Unit
from shapecheck._tools.extras import load_extra


def edits_for(session: Session, unit: Unit, line: int) -> str | None:
    """The text of `unit` with the innermost function around `line` annotated, if that adds any."""
    load_extra("libcst", "annotate")
    from shapecheck._tools.annotate import editing, signatures
    from shapecheck._tools.annotate.workspace import File, Workspace

    path, text = os.path.realpath(unit.path), session.source(unit).file.text
    workspace = Workspace([File(path, unit.module, unit.roots, unit.path)], session, list)
    try:
        start = workspace.survey({path: text.encode()})
        outline = start.outlines[path]
        chosen = outline.around_line(line)[:1]
        if not (chosen and editing.can_edit(text.encode())):
            return None
        spared = {(path, n) for n in range(len(outline.functions)) if n not in chosen}
        for error in start.errors[path]:
            spared |= signatures.involved_in(start, path, error)
        new = signatures.annotate(workspace, start, [path], spared).contents[path].decode()
    finally:
        session.update(unit.path, text)
    return None if new == text else new
