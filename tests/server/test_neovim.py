"""The manual's lines for Neovim, in a real one."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from manual import DOCS

SOURCE = """\
import torch
x = torch.zeros(2, 3)
é = "😀"; y = x @ torch.ones(4, 5)
def double(z):
    return torch.cat([z, z])
double(torch.zeros(7, 6))
"""


@pytest.mark.skipif(not shutil.which("nvim"), reason="needs Neovim 0.11 or later as `nvim`")
def test_errors_hints_hover_and_actions(tmp_path):
    (set_up,) = re.findall(r"```lua\n(.*?)```", (DOCS / "editors.md").read_text(), re.S)
    (tmp_path / "init.lua").write_text(set_up)
    (tmp_path / "pyproject.toml").touch()
    (tmp_path / "a model.py").write_text(SOURCE, encoding="utf-8")
    shutil.copy(Path(__file__).with_name("neovim.lua"), tmp_path)
    folders = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    done = subprocess.run(
        ["nvim", "--headless", "-n", "-u", "init.lua", "a model.py", "-c", "luafile neovim.lua"],
        cwd=tmp_path,
        env={**os.environ, **folders, "PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=120,
    )
    seen = json.loads(done.stdout)
    assert "failure" not in seen, (seen, done.stderr)
    assert (seen["error"], seen["origins"]) == ("x @ torch.ones(4, 5)", 2)
    assert seen["ignored"].endswith("(4, 5)  # type: ignore[shape-mismatch]")
    assert seen["hint"] == ['é = "😀"; y', ": f32[2, 5]"]
    assert {"f32[2, 3]", "- 3 comes from zeros (line 2)"} <= set(seen["hover"])
    assert seen["annotated"].startswith("def double(z: ")
