"""The server treats the arrays of JAX and MLX as it does torch's."""

import pytest


@pytest.mark.parametrize("module", ["jax.numpy", "mlx.core"])
async def test_errors_hints_and_hover(editor, module):
    lines = ["x = xp.ones((2, 3))", "hidden = x @ xp.ones((3, 4))", "hidden @ x"]
    editor.open("model.py", "\n".join([f"import {module} as xp", *lines, ""]))
    assert await editor.errors("model.py") == ["hidden @ x"]
    assert "hidden: f32[2, 4] = x @ xp.ones((3, 4))" in await editor.hinted("model.py")
    assert "4 comes from ones (line 3)" in await editor.hover("model.py", "hidden")
