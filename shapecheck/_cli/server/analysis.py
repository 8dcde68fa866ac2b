"""The open documents, their projects, and the answers about them. It runs on the worker's thread.

After an edit, the definitions that it touched are checked first, and their diagnostics published.
The check of the whole file follows, then those of the other open files, and last those of closed
files that call into an open one, which only hints and hovers need.
"""

from __future__ import annotations

import os
import time
from collections.abc import Sequence
from concurrent.futures import Future
from functools import partial

from shapecheck._cli.server.documents import Document, matching_lines
from shapecheck._cli.server.hints import Hints
from shapecheck._cli.server.project import Check, Options, Project
from shapecheck._cli.server.publishing import Editor, Publisher
from shapecheck._cli.server.worker import AGAIN, Again, Priority, Worker
from shapecheck._findings import Span
from shapecheck._tools.sightings import Seen

# A file that is checked faster than this needs no preview.
_QUICK_SECONDS = 0.05
# Nor does one whose preview takes more than this share of its check, as when a script runs a model.
_PREVIEW_SHARE = 0.75


class OpenFile:
    """A document of code, and what is kept from one version of it to the next."""

    def __init__(self, document: Document, root: str) -> None:
        self.document, self.root = document, root
        self.hints = Hints((), ())
        # The last version that was checked whole, and the lines of it that had messages.
        self.checked: Document | None = None
        self.flagged: set[int] = set()
        self.previewed: Document | None = None
        # How long the last whole check took, and the last preview.
        self.seconds = self.preview_seconds = 0.0
        self.job: Future[None] | None = None

    def focus(self) -> set[int] | None:
        """The lines to preview, if that is worth it: those edited, and those that had messages."""
        is_slow = self.seconds > max(_QUICK_SECONDS, self.preview_seconds / _PREVIEW_SHARE)
        if not (self.checked and is_slow) or self.document in (self.checked, self.previewed):
            return None
        old, new = self.checked.lines, self.document.lines
        moved = matching_lines(old, new)
        # Where lines were taken out, the one before stands for them.
        gaps = {moved[line] for line in moved if line + 1 not in moved and line < len(old)}
        edited = set(range(1, len(new) + 1)).difference(moved.values())
        return edited | gaps | {moved[line] for line in self.flagged & moved.keys()}


class Analysis:
    def __init__(self, options: Options, editor: Editor) -> None:
        self._options, self._editor = options, editor
        self.worker = Worker(self.poll, editor.report_failure)
        self.files: dict[str, OpenFile] = {}
        # It counts the changes to anything, so that an answer can tell whether it is still good.
        self.revision = 0
        self._documents: dict[str, Document] = {}
        self._buffers: dict[str, str] = {}
        self._folders: Sequence[str] = ()
        self._projects: dict[str, Project] = {}
        self._problems: dict[str, str] = {}
        self.publisher = Publisher(editor, self._documents)

    def set_folders(self, folders: Sequence[str]) -> None:
        self._folders = folders
        for path, file in self.files.items():
            file.root = self._root_of(path)
        self._changed()

    def put(self, document: Document) -> None:
        """A document was opened or edited."""
        path = document.path
        self._documents[path], self._buffers[path] = document, document.content
        if document.is_code:
            self.files.setdefault(path, OpenFile(document, self._root_of(path))).document = document
        self._buffer_changed(path)

    def close(self, path: str) -> None:
        self._documents.pop(path, None)
        self._buffers.pop(path, None)
        if (file := self.files.pop(path, None)) and file.job:
            file.job.cancel()
        self._buffer_changed(path)
        self.publisher.withdraw(path)
        for project in self._live_projects():
            project.enter()
            opened = [path for path, file in self.files.items() if file.root == project.root]
            project.keep_only({*opened, *[c for path in opened for c in project.callers(path)]})

    def poll(self) -> None:
        has_changed = False
        for project in self._live_projects():
            project.enter()
            has_changed |= project.poll()
            self._show_problem(project)
        if has_changed:
            self._changed()

    def project_of(self, file: OpenFile) -> Project:
        if not os.path.isdir(file.root):
            file.root = self._root_of(file.document.path)
        if file.root not in self._projects:
            self._projects[file.root] = Project(file.root, self._options, self._buffers)
            self._show_problem(self._projects[file.root])
        self._projects[file.root].enter()
        return self._projects[file.root]

    def check_of(self, file: OpenFile) -> Check:
        """The check of a file as it is now."""
        project, path = self.project_of(file), file.document.path
        return project.recall(path, path) or project.check(path, self.files, self.worker.stop)

    def shapes(self, file: OpenFile, runs_callers: bool = True) -> dict[Span, Seen] | Again:
        """What a file's own check saw in it, with what those of its callers did."""
        project, path, others = self.project_of(file), file.document.path, []
        own = self.check_of(file)
        for caller in project.callers(path):
            check = project.recall(caller, path)
            if runs_callers and check is None:
                project.check(caller, self.files, self.worker.stop).sightings.settle()
                return AGAIN
            if check := check if check and check.report else project.last_readable(caller):
                others.append(check.sightings)
        return own.sightings.shapes(path, others)

    def _root_of(self, path: str) -> str:
        """The innermost folder of the workspace around a file, or else the file's own."""
        inside = [top for top in self._folders if path.startswith(os.path.join(top, ""))]
        folder = max(inside, key=len, default=os.path.dirname(path))
        while not os.path.isdir(folder) and folder != os.path.dirname(folder):
            folder = os.path.dirname(folder)
        return folder

    def _live_projects(self) -> list[Project]:
        """It drops those that have no file open any more."""
        used = {file.root for file in self.files.values()}
        for root in [root for root in self._projects if not (root in used and os.path.isdir(root))]:
            del self._projects[root]
            self._problems.pop(root, None)
            self.publisher.withdraw(root)
        return list(self._projects.values())

    def _buffer_changed(self, path: str) -> None:
        for project in self._live_projects():
            project.enter()
            project.update(path)
        self._changed(path)

    def _changed(self, edited: str = "") -> None:
        """Any open file may be affected. Finding that one is not costs little."""
        self.revision += 1
        for path, file in self.files.items():
            if file.job:
                file.job.cancel()
            priority = Priority.EDITED_FILE if path == edited else Priority.OTHER_FILES
            file.job = self.worker.submit(priority, partial(self._diagnose, file))
            file.job.add_done_callback(self._note_failure)
        # An editor asks again by itself only for the hints of the text that was edited.
        if any(path != edited or f.document.is_notebook for path, f in self.files.items()):
            self._editor.refresh_hints()

    def _diagnose(self, file: OpenFile) -> Again | None:
        project, document = self.project_of(file), file.document
        start = time.thread_time()
        check = project.recall(document.path, document.path)
        if check is None and (lines := file.focus()) is not None:
            messages = project.preview(document.path, lines, self.worker.stop)
            file.previewed = document
            if not any(message.is_fatal for message in messages):
                file.preview_seconds = time.thread_time() - start
                self.publisher.publish(project, document, messages, is_partial=True)
            return AGAIN
        if check is None:
            check = self.check_of(file)
            if check.report:
                file.seconds = time.thread_time() - start
                # One slow preview, as after a large paste, must not be the last.
                file.preview_seconds *= 1 if file.previewed is document else 0.9
        self.publisher.publish(project, document, check.messages)
        check.sightings.settle()
        if check.report:
            own = [message for message in check.messages if message.path == document.path]
            file.checked = document
            file.flagged = {document.line_of(m.cell, m.span.line) for m in own if m.span}
        return None

    def _note_failure(self, job: Future[None]) -> None:
        if not job.cancelled() and isinstance(error := job.exception(), Exception):
            self._editor.report_failure(error)

    def _show_problem(self, project: Project) -> None:
        if project.problem and project.problem != self._problems.get(project.root):
            self._editor.warn(project.problem)
        self._problems[project.root] = project.problem
