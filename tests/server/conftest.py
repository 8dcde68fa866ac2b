"""One server for all the tests, and a new folder of its workspace for each."""

import pytest_asyncio
import pytest_lsp
from lsp_editor import CAPABILITIES, SERVER, Editor, make_client
from lsprotocol import types as lsp


@pytest_lsp.fixture(
    config=pytest_lsp.ClientServerConfig(SERVER, client_factory=make_client), scope="session"
)
async def client(lsp_client: pytest_lsp.LanguageClient):
    await lsp_client.initialize_session(lsp.InitializeParams(CAPABILITIES))
    yield
    await lsp_client.shutdown_session()


@pytest_asyncio.fixture
async def editor(client, tmp_path):
    folder = tmp_path.resolve() / "my prøject (1)"
    (folder / ".git").mkdir(parents=True)

    def change_folders(added, removed):
        event = lsp.WorkspaceFoldersChangeEvent(added, removed)
        client.workspace_did_change_workspace_folders(lsp.DidChangeWorkspaceFoldersParams(event))

    folders = [lsp.WorkspaceFolder(folder.as_uri(), folder.name)]
    change_folders(folders, [])
    for received in (client.log_messages, client.messages, client.applied, client.published):
        received.clear()
    yield (editor := Editor(client, folder))
    for name in list(editor.versions):
        editor.close(name)
    change_folders([], folders)
    assert [logged.message for logged in client.log_messages] == []
    assert lsp.MessageType.Error not in [shown.type for shown in client.messages]
