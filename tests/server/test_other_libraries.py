"""The server treats the arrays of JAX and MLX as it does torch's."""

import ast

import pytest
from lsprotocol import types as lsp


@pytest.mark.parametrize("module", ["jax.numpy", "mlx.core"])
async def test_errors_hints_and_hover(editor, module):
    lines = ["x = xp.ones((2, 3))", "hidden = x @ xp.ones((3, 4))", "hidden @ x"]
    editor.open("model.py", "\n".join([f"import {module} as xp", *lines, ""]))
    assert await editor.errors("model.py") == ["hidden @ x"]
    assert "hidden: f32[2, 4] = x @ xp.ones((3, 4))" in await editor.hinted("model.py")
    assert "4 comes from ones (line 3)" in await editor.hover("model.py", "hidden")


@pytest.mark.parametrize("module", ["jax.numpy", "mlx.core"])
async def test_a_function_is_annotated(editor, module):
    lines = ["def project(x):", "    return x @ xp.ones((3, 4))", "project(xp.ones((2, 3)))"]
    editor.open("model.py", "\n".join([f"import {module} as xp", *lines, ""]))
    (action,) = (await editor.actions("model.py", "project")).values()
    command = ast.literal_eval(action.command)
    run = lsp.ExecuteCommandParams(command["command"], command["arguments"])
    await editor.client.workspace_execute_command_async(run)
    assert "Shape(N, 3, dtype=Floating)" in editor.after("model.py", editor.client.applied.pop())
