"""Each code action is applied, and does what it says."""

import ast

import pytest
from lsp_editor import code
from lsprotocol import types as lsp

BAD = "torch.zeros(2, 3) @ torch.zeros(4, 5)"
IGNORE = "Ignore shape-mismatch on this line"
ANNOTATE = "Write the inferred shapes as annotations"
OURS = "# type: ignore[shape-mismatch]"


async def test_ignoring_respects_the_comment_that_is_there(editor):
    cases = {
        f"é = '#😀'; {BAD}  ": f"é = '#😀'; {BAD}  {OURS}",
        f"{BAD}  # noqa: B018": f"{BAD}  {OURS}  # noqa: B018",
        f"{BAD} # type: ignore[misc]  # why": f"{BAD} # type: ignore[misc, shape-mismatch]  # why",
        f"x = {BAD}  # type: object": f"x = {BAD}  # type: object  {OURS}",
        BAD.replace("@", "@ \\\n"): BAD.replace("@", "@ \\\n") + f"  {OURS}",
    }
    for number, (before, after) in enumerate(cases.items()):
        editor.open(name := f"case{number}.py", code(before + "\n"))
        action = (await editor.actions(name, "zeros(2"))[IGNORE]
        assert editor.after(name, action.edit) == code(after + "\n")
        assert list(action.diagnostics) == editor.shown(name)
        editor.replace(name, before, after)
        assert await editor.errors(name) == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
async def test_the_assert_proves_the_assumption(editor, newline):
    source = """
        def halves(x: Tensor[float32, "B", "C"]):
            if len(x):
                y = [
                    x.view(len(x), 2, -1)]
        def inside(xs: list[Tensor[float32, "B", "C"]]):
            return [z.view(len(z), 2, -1) for z in xs]
    """
    editor.open("a.py", code(source).replace("\n", newline))
    ((title, action),) = (await editor.actions("a.py", "x.view")).items()
    assert title == "Add `assert x.shape[1] % 2 == 0`"
    new = f"assert x.shape[1] % 2 == 0{newline}        y = ["
    assert editor.after("a.py", action.edit) == editor.texts["a.py"].replace("y = [", new)
    editor.replace("a.py", "y = [", new)
    assert await editor.actions("a.py", "x.view") == {}
    assert await editor.actions("a.py", "z.view") == {}


async def test_one_function_is_annotated(editor):
    source = """
        def first(x):
            return x @ torch.ones(8, 3)
        def second(x):
            return x.T
        second(first(torch.zeros(5, 8)))"""
    editor.open("a.py", code(source).replace("\n", "\r\n"))
    assert await editor.actions("a.py", "return x @") == {}
    assert await editor.actions("a.py", "first", only=[lsp.CodeActionKind.QuickFix]) == {}
    offered = await editor.actions("a.py", "first", only=[lsp.CodeActionKind.Refactor])
    # lsprotocol takes an action that has a command for a command, and makes a string of its own.
    command = ast.literal_eval(offered[ANNOTATE].command)
    run = lsp.ExecuteCommandParams(command["command"], command["arguments"])
    await editor.client.workspace_execute_command_async(run)
    text = editor.after("a.py", editor.client.applied.pop())
    assert "def first(x: Tensor[" in text and "def second(x):" in text
    assert text.count("\n") == text.count("\r\n")
    compile(text, "a.py", "exec")
    assert (await editor.hinted("a.py"))[0] == "return x @ torch.ones(8, 3): f32[5, 3]"

    editor.replace("a.py", "x.T", "x.mT")
    await editor.client.workspace_execute_command_async(run)
    assert not editor.client.applied and "has changed" in editor.client.messages[-1].message
