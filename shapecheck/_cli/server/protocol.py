"""Speaks the protocol. It runs on the main thread, and hands all work to the worker."""

from __future__ import annotations

import asyncio
import logging
import os
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout, suppress
from functools import partial
from typing import Any, TypeVar

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcContentModified
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

import shapecheck
from shapecheck._cli.server.analysis import Analysis
from shapecheck._cli.server.buffers import Buffers
from shapecheck._cli.server.diagnostics import SOURCE
from shapecheck._cli.server.documents import Document, Text, Units
from shapecheck._cli.server.project import Options
from shapecheck._cli.server.questions import Outdated, Questions
from shapecheck._cli.server.worker import Again, Priority
from shapecheck._tools.errors import ToolError

_Result = TypeVar("_Result")
ANNOTATE = "shapecheck.annotate"
_KINDS = [lsp.CodeActionKind.QuickFix, lsp.CodeActionKind.RefactorRewrite]
_NOTEBOOKS = lsp.NotebookDocumentSyncOptions(
    # With no selector of cells, Markdown is sent too, so that cells are numbered as in `check`.
    [lsp.NotebookDocumentFilterWithNotebook(notebook="jupyter-notebook")]
)


class Server:
    def __init__(self, options: Options) -> None:
        self._lsp = LanguageServer(
            SOURCE, shapecheck.__version__, notebook_document_sync=_NOTEBOOKS
        )
        self._analysis = Analysis(options, self)
        self._questions, self._worker = Questions(self._analysis), self._analysis.worker
        self._buffers = Buffers(self._put, self._close)
        self.units, self.has_links = Units(), False
        self._is_shut_down = False
        self._loop: asyncio.AbstractEventLoop
        buffers = self._buffers
        syncing: dict[str, Callable[[Any], Any]] = {
            lsp.TEXT_DOCUMENT_DID_OPEN: buffers.open,
            lsp.TEXT_DOCUMENT_DID_CHANGE: buffers.change,
            lsp.TEXT_DOCUMENT_DID_CLOSE: buffers.close,
            lsp.NOTEBOOK_DOCUMENT_DID_OPEN: buffers.open_notebook,
            lsp.NOTEBOOK_DOCUMENT_DID_CHANGE: buffers.change_notebook,
            lsp.NOTEBOOK_DOCUMENT_DID_CLOSE: buffers.close_notebook,
        }
        # These replace pygls' own, which end a line at a form feed and rewrite ranges to suit.
        for method in syncing:
            del self._lsp.protocol.fm.builtin_features[method]
        handlers: dict[str, Callable[[Any], Any]] = {
            lsp.INITIALIZE: self._initialize,
            lsp.SHUTDOWN: self._shut_down,
            **syncing,
            lsp.TEXT_DOCUMENT_DID_SAVE: self._look_at_disk,
            lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES: self._look_at_disk,
            lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: self._set_folders,
            lsp.TEXT_DOCUMENT_INLAY_HINT: self._hints,
            lsp.TEXT_DOCUMENT_HOVER: self._hover,
        }
        # pygls sets attributes on a handler, which a bound method does not allow.
        for method, handler in handlers.items():
            self._lsp.feature(method)(partial(handler))
        actions = lsp.CodeActionOptions(code_action_kinds=_KINDS)
        self._lsp.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, actions)(partial(self._actions))

        @self._lsp.command(ANNOTATE)
        async def annotate(uri: str, version: int, line: int) -> None:
            await self._annotate(uri, version, line)

    def serve(self) -> int:
        # It logs a traceback for every request that an edit overtakes. Real failures are reported.
        logging.getLogger("pygls").setLevel(logging.CRITICAL)
        channel = sys.stdout.buffer
        self._worker.start()
        # pygls closes its stream on leaving, and nothing else may write to it.
        with open(os.dup(channel.fileno()), "wb") as output, redirect_stdout(sys.stderr):
            self._lsp.start_io(sys.stdin.buffer, output)
        self._worker.stop.set()
        return int(not self._is_shut_down)

    # What the worker's thread asks for.

    def show(self, text: Text, diagnostics: Sequence[lsp.Diagnostic]) -> None:
        params = lsp.PublishDiagnosticsParams(text.uri, diagnostics, text.version)
        self._soon(self._lsp.text_document_publish_diagnostics, params)

    def refresh_hints(self) -> None:
        if self._can("workspace.inlay_hint.refresh_support"):
            self._soon(self._lsp.workspace_inlay_hint_refresh, None)

    def warn(self, message: str) -> None:
        params = lsp.ShowMessageParams(lsp.MessageType.Warning, f"shapecheck: {message}")
        self._soon(self._lsp.window_show_message, params)

    def report_failure(self, error: Exception) -> None:
        text = f"shapecheck failed:\n{''.join(traceback.format_exception(error))}"
        self._soon(self._lsp.window_log_message, lsp.LogMessageParams(lsp.MessageType.Error, text))

    def _soon(self, send: Callable[[Any], object], params: object) -> None:
        # The loop closes when the editor leaves.
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(lambda: self._is_shut_down or send(params))

    # What the editor tells.

    def _initialize(self, params: lsp.InitializeParams) -> None:
        self._loop = asyncio.get_running_loop()
        encoding = self._lsp.workspace.position_encoding or "utf-16"
        self.units = self._buffers.units = Units(getattr(encoding, "value", encoding))
        self.has_links = bool(self._can("text_document.publish_diagnostics.related_information"))
        self._set_folders(None)

    def _shut_down(self, _: None) -> None:
        self._is_shut_down = True

    def _set_folders(self, change: object) -> None:
        workspace = self._lsp.workspace
        uris = [folder.uri for folder in workspace.folders.values()]
        uris = uris or ([workspace.root_uri] if workspace.root_uri and not change else [])
        folders = [os.path.realpath(path) for uri in uris if (path := to_fs_path(uri))]
        self._buffers.home = folders[0] if folders else self._buffers.home
        self._worker.change(partial(self._analysis.set_folders, folders))

    def _look_at_disk(self, _: object) -> None:
        self._worker.change(self._analysis.poll, interrupts=False)

    def _put(self, document: Document) -> None:
        self._worker.change(partial(self._analysis.put, document))

    def _close(self, document: Document) -> None:
        self._worker.change(partial(self._analysis.close, document.path))

    # What the editor asks.

    async def _hints(self, params: lsp.InlayHintParams) -> list[lsp.InlayHint] | None:
        uri = params.text_document.uri
        return await self._ask(Priority.HINTS, self._questions.hints, uri, uri, params.range)

    async def _hover(self, params: lsp.HoverParams) -> lsp.Hover | None:
        uri, question = params.text_document.uri, self._questions.hover
        found = await self._ask(Priority.QUESTION, question, uri, uri, params.position, urgent=True)
        if found is None:
            return None
        answer, place = found
        if lsp.MarkupKind.Markdown in (self._can("text_document.hover.content_format") or ()):
            return lsp.Hover(
                lsp.MarkupContent(lsp.MarkupKind.Markdown, answer.as_markdown()), place
            )
        return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.PlainText, answer.as_text()), place)

    async def _actions(self, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
        uri, context = params.text_document.uri, params.context
        document = self._buffers.document_of(uri)
        offer = await self._ask(Priority.QUESTION, self._questions.offer, uri, uri, params.range)
        if not (offer and document):
            return []
        ours = [found for found in context.diagnostics if found.source == SOURCE]
        actions = [
            lsp.CodeAction(
                fix.title,
                lsp.CodeActionKind.QuickFix,
                [found for found in ours if found.code == code] or None,
                edit=self._edit(fix.text, [fix.edit]),
            )
            for fix, code in offer.fixes
        ]
        if offer.function:
            title, version = "Write the inferred shapes as annotations", document.texts[0].version
            command = lsp.Command(title, command=ANNOTATE, arguments=[uri, version, offer.function])
            actions.append(
                lsp.CodeAction(title, lsp.CodeActionKind.RefactorRewrite, command=command)
            )
        kinds = tuple([f"{getattr(kind, 'value', kind)}." for kind in context.only or ()])
        return [a for a in actions if f"{getattr(a.kind, 'value', '')}.".startswith(kinds or "")]

    async def _annotate(self, uri: str, version: int, line: int) -> None:
        """This is a command, since it takes too long to work out for every move of the cursor."""
        document = self._buffers.document_of(uri)
        try:
            if document is None or document.texts[0].version != version:
                raise JsonRpcContentModified
            edits = await self._ask(
                Priority.QUESTION, self._questions.annotation, uri, line, urgent=True
            )
            if self._buffers.document_of(uri) is not document:
                raise JsonRpcContentModified
        except JsonRpcContentModified:
            return self.warn("the file has changed, so it was not annotated")
        except ToolError as error:
            return self.warn(str(error))
        if not edits:
            return self.warn("there are no shapes to add to this function")
        edit = self._edit(document.texts[0], edits)
        await self._lsp.workspace_apply_edit_async(lsp.ApplyWorkspaceEditParams(edit, "Annotate"))

    async def _ask(
        self,
        priority: Priority,
        question: Callable[..., _Result | Again],
        uri: str,
        *arguments: object,
        urgent: bool = False,
    ) -> _Result | None:
        document = self._buffers.document_of(uri)
        if document is None or not document.is_code:
            return None
        job = self._worker.submit(priority, partial(question, document, *arguments), urgent)
        try:
            return await asyncio.wrap_future(job)
        except Outdated:
            raise JsonRpcContentModified from None
        except ToolError:
            raise
        except Exception as error:
            self.report_failure(error)
            return None

    def _edit(self, text: Text, edits: Sequence[lsp.TextEdit]) -> lsp.WorkspaceEdit:
        if not self._can("workspace.workspace_edit.document_changes"):
            return lsp.WorkspaceEdit(changes={text.uri: edits})
        version = lsp.OptionalVersionedTextDocumentIdentifier(text.uri, text.version)
        return lsp.WorkspaceEdit(document_changes=[lsp.TextDocumentEdit(version, edits)])

    def _can(self, capability: str) -> Any:
        found: Any = self._lsp.client_capabilities
        for name in capability.split("."):
            found = getattr(found, name, None)
        return found
