"""`shapecheck annotate`: writes the shapes that the checker infers into the source.

A check of the files shows how each function is called (`evidence`). Each is then run on tensors of
our own making (`probes`), to learn what its body requires (`parameters`) and what it gives
(`proposals`). The signatures are written in memory, checked, and loosened if they add an error
(`signatures`).
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from shapecheck._tools.extras import load_extra

if TYPE_CHECKING:
    from shapecheck._engine.driver.session import Session, Unit


def edits_for(session: Session, unit: Unit, line: int) -> str | None:
    """The text of `unit` with the innermost function around `line` (from 1) annotated.

    None if there is nothing to add, or if the file does not compile. It draws on the callers in
    this file alone, and changes neither the disk nor the session's buffers. Raises `ToolError`
    without the extra "libcst".
    """
    load_extra("libcst", "annotate")
    from shapecheck._engine.source.files import UNREADABLE
    from shapecheck._tools.annotate import editing, linting, signatures
    from shapecheck._tools.annotate.workspace import Buffer, require_compiles

    try:
        workspace = Buffer(unit, session)
        require_compiles(workspace.data, unit.path)
    except UNREADABLE:
        return None
    path = workspace.path
    start = workspace.inspect({path: workspace.data})
    around = start.outlines[path].around_line(line)
    if not (around and editing.can_edit(workspace.data)):
        return None
    sound = signatures.sound_functions(start, [path])
    outcome = signatures.annotate(workspace, start, sound & {(path, around[0])}, callers=sound)
    new = linting.with_noqa(workspace.data, outcome.inspection.contents[path])
    return None if new == workspace.data else workspace.text_of(new)
