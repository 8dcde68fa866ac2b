"""A folder of its own in the workspace of a running server, used as an editor would."""

import asyncio
import sys
import textwrap

from lsprotocol import types as lsp
from pytest_lsp import make_test_lsp_client

SERVER = [sys.executable, "-m", "shapecheck", "server"]
HEADER = "import torch\nfrom torch import nn\nfrom shapecheck import Dim, Tensor, float32\n"
EVERYWHERE = lsp.Range(lsp.Position(0, 0), lsp.Position(10_000, 0))
CAPABILITIES = lsp.ClientCapabilities(
    workspace=lsp.WorkspaceClientCapabilities(
        apply_edit=True,
        workspace_edit=lsp.WorkspaceEditClientCapabilities(document_changes=True),
        inlay_hint=lsp.InlayHintWorkspaceClientCapabilities(refresh_support=True),
    ),
    text_document=lsp.TextDocumentClientCapabilities(
        publish_diagnostics=lsp.PublishDiagnosticsClientCapabilities(related_information=True),
        hover=lsp.HoverClientCapabilities(content_format=[lsp.MarkupKind.Markdown]),
    ),
    notebook_document=lsp.NotebookDocumentClientCapabilities(
        lsp.NotebookDocumentSyncClientCapabilities()
    ),
)


def make_client():
    client = make_test_lsp_client()
    client.applied, client.refreshes, client.published = [], [], []
    client.protocol.fm.features.pop(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)

    @client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    def publish(params):
        client.diagnostics[params.uri] = list(params.diagnostics)
        client.published.append(params)

    @client.feature(lsp.WORKSPACE_APPLY_EDIT)
    def apply(params):
        client.applied.append(params.edit)
        return lsp.ApplyWorkspaceEditResult(True)

    @client.feature(lsp.WORKSPACE_INLAY_HINT_REFRESH)
    def refresh(params):
        client.refreshes.append(params)

    return client


def code(text):
    """`text` starts on line 4, counted from 0."""
    return HEADER + textwrap.dedent(text)


def width(text):
    return len(text.encode("utf-16-le")) // 2


def offset(text, position):
    lines = text.split("\n")
    before = lines[position.line].encode("utf-16-le")[: 2 * position.character].decode("utf-16-le")
    return sum(len(line) + 1 for line in lines[: position.line]) + len(before)


def applied(text, edits):
    for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
        start, end = offset(text, edit.range.start), offset(text, edit.range.end)
        text = text[:start] + edit.new_text + text[end:]
    return text


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.005)


class Editor:
    """Texts are known by their names in the folder, or else by their URIs."""

    def __init__(self, client, folder):
        self.client, self.folder = client, folder
        self.texts, self.versions = {}, {}

    def uri(self, name):
        return name if ":" in name else (self.folder / name).as_uri()

    def _id(self, name):
        return lsp.TextDocumentIdentifier(self.uri(name))

    def write(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_bytes(text.encode())

    def look_at_disk(self):
        """Spares the wait for the server's own next look."""
        self.client.workspace_did_change_watched_files(lsp.DidChangeWatchedFilesParams([]))

    def open(self, name, text, language="python"):
        self.texts[name], self.versions[name] = text, 1
        item = lsp.TextDocumentItem(self.uri(name), language, 1, text)
        self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))

    def close(self, name):
        del self.versions[name]
        self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(self._id(name)))

    def range_of(self, name, part):
        text = self.texts[name]
        ends = [text[: text.index(part) + extra] for extra in (0, len(part))]
        return lsp.Range(*[lsp.Position(e.count("\n"), width(e.split("\n")[-1])) for e in ends])

    def replace(self, name, old, new):
        change = lsp.TextDocumentContentChangePartial(self.range_of(name, old), new)
        self.texts[name] = self.texts[name].replace(old, new, 1)
        self.versions[name] += 1
        version = lsp.VersionedTextDocumentIdentifier(self.versions[name], self.uri(name))
        self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(version, [change]))

    def text_at(self, name, place):
        text = self.texts[name]
        return text[offset(text, place.start) : offset(text, place.end)]

    def shown(self, name):
        return self.client.diagnostics.get(self.uri(name), [])

    async def inlay_hints(self, name):
        params = lsp.InlayHintParams(self._id(name), EVERYWHERE)
        return await self.client.text_document_inlay_hint_async(params)

    async def diagnostics(self, name):
        """Hints come last, so by then every open file has been checked."""
        await self.inlay_hints(name)
        return self.shown(name)

    async def errors(self, name):
        return [self.text_at(name, found.range) for found in await self.diagnostics(name)]

    async def hinted(self, name):
        """The lines that have hints, as they would look."""
        hints = await self.inlay_hints(name)
        edits = [
            lsp.TextEdit(lsp.Range(hint.position, hint.position), hint.label) for hint in hints
        ]
        lines = applied(self.texts[name], edits).split("\n")
        return [lines[line].strip() for line in sorted({hint.position.line for hint in hints})]

    async def hover(self, name, part):
        params = lsp.HoverParams(self._id(name), self.range_of(name, part).start)
        found = await self.client.text_document_hover_async(params)
        return found and found.contents.value

    async def actions(self, name, part, only=None):
        start = self.range_of(name, part).start
        context = lsp.CodeActionContext(await self.diagnostics(name), only)
        params = lsp.CodeActionParams(self._id(name), lsp.Range(start, start), context)
        found = await self.client.text_document_code_action_async(params)
        return {action.title: action for action in found}

    def after(self, name, edit):
        (change,) = edit.document_changes
        assert change.text_document.uri == self.uri(name)
        return applied(self.texts[name], change.edits)
