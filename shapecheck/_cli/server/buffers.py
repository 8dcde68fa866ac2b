"""Follows the editor's texts through its notifications, on the main thread."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from urllib.parse import quote

from lsprotocol import types as lsp
from pygls.uris import to_fs_path

from shapecheck._cli.server.documents import Document, Text, Units


class Buffers:
    """`on_change` gets each new version of a document, and `on_close` the last."""

    def __init__(
        self, on_change: Callable[[Document], None], on_close: Callable[[Document], None]
    ) -> None:
        self._on_change, self._on_close = on_change, on_close
        self.units = Units()
        # The folder in which a document that has no file is taken to be.
        self.home = os.getcwd()
        self._documents: dict[str, Document] = {}
        # The texts of each notebook's cells, which outlive a move of the cell.
        self._cells: dict[str, dict[str, Text]] = {}

    def document_of(self, uri: str) -> Document | None:
        """The file or the notebook that holds a text."""
        notebooks = (owner for owner, cells in self._cells.items() if uri in cells)
        return self._documents.get(next(notebooks, uri))

    def open(self, params: lsp.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        path = self._path_of(item.uri, ".py" if item.language_id == "python" else "")
        is_python = item.language_id == "python" or path.endswith(".py")
        is_code = is_python and not path.lower().endswith((".pyi", ".ipynb"))
        text = Text(item.uri, item.text, item.version)
        self._put(Document(item.uri, path, [text], self.units, is_code))

    def change(self, params: lsp.DidChangeTextDocumentParams) -> None:
        if old := self._documents.get(params.text_document.uri):
            text = self._changed(old.texts[0], params.text_document.version, params.content_changes)
            self._put(Document(old.uri, old.path, [text], self.units, old.is_code))

    def close(self, params: lsp.DidCloseTextDocumentParams) -> None:
        self._drop(params.text_document.uri)

    def open_notebook(self, params: lsp.DidOpenNotebookDocumentParams) -> None:
        notebook = params.notebook_document
        self._cells[notebook.uri] = _texts_of(params.cell_text_documents)
        self._put_notebook(notebook.uri, [cell.document for cell in notebook.cells])

    def change_notebook(self, params: lsp.DidChangeNotebookDocumentParams) -> None:
        uri, changes = params.notebook_document.uri, params.change.cells
        # Running a cell changes only its metadata.
        if uri not in self._cells or not (changes and (changes.structure or changes.text_content)):
            return
        cells, order = self._cells[uri], [text.uri for text in self._documents[uri].texts]
        if structure := changes.structure:
            start, count = structure.array.start, structure.array.delete_count
            order[start : start + count] = [cell.document for cell in structure.array.cells or ()]
            for closed in structure.did_close or ():
                cells.pop(closed.uri, None)
            cells.update(_texts_of(structure.did_open or ()))
        for edit in changes.text_content or ():
            if (old := cells.get(edit.document.uri)) and old.content is not None:
                cells[old.uri] = self._changed(old, edit.document.version, edit.changes)
        self._put_notebook(uri, order)

    def close_notebook(self, params: lsp.DidCloseNotebookDocumentParams) -> None:
        self._cells.pop(params.notebook_document.uri, None)
        self._drop(params.notebook_document.uri)

    def _changed(
        self, text: Text, version: int, changes: Iterable[lsp.TextDocumentContentChangeEvent]
    ) -> Text:
        content = text.content or ""
        for change in changes:
            content = self.units.changed(content, change)
        return Text(text.uri, content, version)

    def _put_notebook(self, uri: str, order: Sequence[str]) -> None:
        texts = [self._cells[uri].get(cell, Text(cell, None)) for cell in order]
        path = self._path_of(uri, "")
        path += "" if path.lower().endswith(".ipynb") else ".ipynb"
        self._put(Document(uri, path, texts, self.units))

    def _put(self, document: Document) -> None:
        self._documents[document.uri] = document
        self._on_change(document)

    def _drop(self, uri: str) -> None:
        if document := self._documents.pop(uri, None):
            self._on_close(document)

    def _path_of(self, uri: str, suffix: str) -> str:
        """For a text that is not saved anywhere, a name that no import can spell."""
        path = to_fs_path(uri) or os.path.join(self.home, quote(uri, safe="") + suffix)
        # Paths are compared with the working folder, which has no links in it.
        folder, name = os.path.split(path)
        return os.path.join(os.path.realpath(folder), name)


def _texts_of(items: Iterable[lsp.TextDocumentItem]) -> dict[str, Text]:
    return {
        item.uri: Text(item.uri, item.text if item.language_id == "python" else None, item.version)
        for item in items
    }
