"""A notebook is checked as one module, and answered cell by cell."""

from lsprotocol import types as lsp

CELLS = [
    ("python", "%matplotlib inline\nimport torch\nx = torch.zeros(2, 3)"),
    ("markdown", "# x = ("),
    ("python", "  !ls\n  y = x @ torch.ones(4, 5)\n"),
]


async def test_cells_are_edited_and_moved(editor):
    client, uri = editor.client, editor.uri("explore.ipynb")
    names = [f"vscode-notebook-cell:/explore.ipynb#{number}" for number in range(3)]
    items = [
        lsp.TextDocumentItem(n, kind, 1, text) for n, (kind, text) in zip(names, CELLS, strict=True)
    ]
    kinds = {"python": lsp.NotebookCellKind.Code, "markdown": lsp.NotebookCellKind.Markup}
    cells = [lsp.NotebookCell(kinds[item.language_id], item.uri) for item in items]
    editor.texts.update({item.uri: item.text for item in items})
    notebook = lsp.NotebookDocument(uri, "jupyter-notebook", 1, cells)
    client.notebook_document_did_open(lsp.DidOpenNotebookDocumentParams(notebook, items))

    def change(**changes):
        event = lsp.NotebookDocumentChangeEvent(cells=lsp.NotebookDocumentCellChanges(**changes))
        version = lsp.VersionedNotebookDocumentIdentifier(2, uri)
        client.notebook_document_did_change(lsp.DidChangeNotebookDocumentParams(version, event))

    first, _, last = names
    (error,) = await editor.diagnostics(last)
    assert editor.text_at(last, error.range) == "x @ torch.ones(4, 5)"
    origins = {editor.text_at(r.location.uri, r.location.range) for r in error.related_information}
    assert origins == {"x = torch.zeros(2, 3)", "y = x @ torch.ones(4, 5)"}
    assert await editor.hinted(first) == ["x: f32[2, 3] = torch.zeros(2, 3)"]
    assert "3 comes from zeros (cell 1, line 3)" in await editor.hover(last, "x @")
    (action,) = (await editor.actions(last, "x @")).values()
    assert editor.after(last, action.edit).endswith("5)  # type: ignore[shape-mismatch]\n")

    edit = lsp.TextDocumentContentChangePartial(editor.range_of(last, "4"), "3")
    version = lsp.VersionedTextDocumentIdentifier(2, last)
    change(text_content=[lsp.NotebookDocumentCellContentChanges(version, [edit])])
    editor.texts[last] = editor.texts[last].replace("4", "3")
    assert await editor.errors(last) == []
    assert await editor.hinted(last) == ["y: f32[2, 5] = x @ torch.ones(3, 5)"]

    turned = lsp.NotebookCellArrayChange(0, 3, cells[::-1])
    change(structure=lsp.NotebookDocumentCellChangeStructure(turned))
    assert await editor.hinted(last) == []
    texts = [lsp.TextDocumentIdentifier(name) for name in names]
    closed = lsp.DidCloseNotebookDocumentParams(lsp.NotebookDocumentIdentifier(uri), texts)
    client.notebook_document_did_close(closed)
