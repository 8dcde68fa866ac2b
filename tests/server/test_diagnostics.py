"""Errors in the editor follow the buffers and the disk."""

import pytest
from lsp_editor import code, until
from lsprotocol import types as lsp

MODEL = code("""
    class Net(nn.Module):
        def __init__(self):
            super().__init__()
            self.head = nn.Linear(8, 2)

        def forward(self, x):
            return self.head(x)
""")
CALLER = code("""
    from model import Net
    batch = torch.zeros(4, 8)
    out = Net()(batch)
""")
BAD = "torch.zeros(2, 3) @ torch.zeros(4, 5)"


async def test_an_error_comes_and_goes_with_a_link_to_each_origin(editor):
    editor.write("model.py", MODEL)
    editor.open("main.py", CALLER)
    assert await editor.errors("main.py") == []
    editor.replace("main.py", "4, 8", "4, 9")
    (error,) = await editor.diagnostics("main.py")
    assert editor.text_at("main.py", error.range) == "Net()(batch)"
    assert (error.code, error.source, error.severity) == ("shape-mismatch", "shapecheck", 1)
    links = [
        (r.location.uri, r.location.range.start.line, r.message) for r in error.related_information
    ]
    assert links == [
        (editor.uri("model.py"), 10, "in Net.forward (model.py:11)"),
        (editor.uri("model.py"), 7, "8 is in_features of self.head (model.py:8)"),
        (editor.uri("main.py"), 5, "9 comes from zeros (line 6)"),
    ]
    assert editor.client.published[-1].version == 2
    editor.replace("main.py", "4, 9", "4, 8")
    assert await editor.errors("main.py") == []


async def test_an_imported_buffer_counts_until_it_is_closed(editor):
    editor.write("model.py", MODEL)
    editor.open("main.py", CALLER)
    editor.open("model.py", MODEL)
    assert await editor.errors("main.py") == []
    editor.client.refreshes.clear()
    editor.replace("model.py", "8, 2", "7, 2")
    assert await editor.errors("main.py") == ["Net()(batch)"]
    assert editor.client.refreshes
    editor.close("model.py")
    assert await editor.errors("main.py") == []


async def test_changes_on_disk_are_noticed_without_being_told(editor):
    editor.open("main.py", CALLER)
    assert await editor.errors("main.py") == []
    editor.write("model.py", MODEL.replace("8, 2", "7, 2"))
    await until(lambda: editor.shown("main.py"))
    (editor.folder / "model.py").unlink()
    editor.look_at_disk()
    assert await editor.errors("main.py") == []


async def test_a_configuration_file_counts_on_disk_and_in_a_buffer(editor):
    script = """
        import yaml
        config = yaml.safe_load(open("config.yaml"))
        nn.Linear(8, 2)(torch.zeros(4, config["width"]))
    """
    editor.write("config.yaml", "width: 8\n")
    editor.open("train.py", code(script))
    assert await editor.errors("train.py") == []
    editor.write("config.yaml", "depth: 1\nwidth: 9\n")
    editor.look_at_disk()
    (error,) = await editor.diagnostics("train.py")
    place = error.related_information[-1].location
    assert (place.uri, place.range.start.line) == (editor.uri("config.yaml"), 1)
    editor.open("config.yaml", "width: 8\n", "yaml")
    assert await editor.errors("train.py") == []


async def test_settings_and_stubs_are_read_again(editor):
    editor.open("main.py", code("import kernels\nkernels.make() @ torch.zeros(4, 5)\n"))
    assert await editor.errors("main.py") == []
    stub = "from shapecheck import Tensor, float32\ndef make() -> Tensor[float32, 2, 3]: ...\n"
    steps = [
        ({"stubs/kernels.pyi": stub, "mypy.ini": "[shapecheck]\nstub_paths = stubs\n"}, 1),
        ({"mypy.ini": "[shapecheck]\nstub_path = stubs\n"}, 1),
        ({"stubs/kernels.pyi": stub.replace("2, 3", "2, 4")}, 0),
        ({"stubs/kernels.pyi": stub}, 1),
        ({"mypy.ini": "[shapecheck]\nstub_paths = stubs\nexclude = main\n"}, 0),
    ]
    for files, count in steps:
        for name, text in files.items():
            editor.write(name, text)
        editor.look_at_disk()
        assert len(await editor.errors("main.py")) == count, files
    (warning,) = editor.client.messages
    assert 'mypy.ini:2: error: Unknown shapecheck setting "stub_path"' in warning.message


async def test_an_error_in_a_closed_file_is_shown_while_its_caller_is_open(editor):
    editor.write("lib.py", code(f"def make():\n    return {BAD}\n"))
    editor.open("main.py", code("import lib\nlib.make()\n"))
    assert await editor.errors("main.py") == []
    assert len(editor.shown("lib.py")) == 1
    editor.open("lib.py", (editor.folder / "lib.py").read_text())
    assert await editor.errors("lib.py") == [BAD]
    editor.close("lib.py")
    await editor.diagnostics("main.py")
    assert len(editor.shown("lib.py")) == 1
    editor.close("main.py")
    await until(lambda: not editor.shown("lib.py"))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
async def test_positions_after_other_alphabets_and_odd_line_ends(editor, newline):
    text = "\ufeff" + code(f'\f\n# \u2028 \x85\né = "😀 日本"; 変数 = {BAD}\n')
    editor.open("odd.py", text.replace("\n", newline))
    assert await editor.errors("odd.py") == [BAD]
    editor.replace("odd.py", "(4, 5)", "(3, 5)")
    assert await editor.errors("odd.py") == []
    (line,) = await editor.hinted("odd.py")
    assert line.startswith('é = "😀 日本"; 変数: f32[2, 5] = ')
    assert "f32[3, 5]" in await editor.hover("odd.py", "zeros(3, 5)")


async def test_comments_silence_and_a_syntax_error_is_only_mentioned(editor):
    editor.open("untitled:Untitled-1", code(f"{BAD}  # type: ignore[shape-mismatch]\n"))
    assert await editor.errors("untitled:Untitled-1") == []
    editor.replace("untitled:Untitled-1", " @ ", " @ @ ")
    (note,) = await editor.diagnostics("untitled:Untitled-1")
    assert note.severity == lsp.DiagnosticSeverity.Information
    assert note.message.startswith("Shapes are not checked: ")


def long_file():
    function = "def f{0}():\n    x = torch.zeros({0}, 3)\n" + "    x = x.relu() + 1\n" * 15
    return code("".join(map(function.format, range(1, 100))))


async def test_what_an_edit_touches_is_reported_first_and_no_error_flickers(editor):
    last = f"""
def old():
    {BAD}
def width():
    return 3
def near():
    torch.zeros(width()) + torch.ones(3)
DEPTH = 3
def far():
    torch.zeros(DEPTH) + torch.ones(3)
"""
    editor.open("long.py", long_file() + last)
    assert await editor.errors("long.py") == [BAD]
    editor.client.published.clear()
    for old in ("return 3", "DEPTH = 3"):
        editor.replace("long.py", old, old.replace("3", "4"))
        await editor.diagnostics("long.py")
    answers = [(params.version, len(params.diagnostics)) for params in editor.client.published]
    assert answers == [(2, 2), (3, 2), (3, 3)]


async def test_a_new_edit_cancels_a_stale_check(editor):
    editor.open("long.py", long_file())
    for size in range(1, 30):
        editor.replace("long.py", f"zeros({size}, 3)", f"zeros({size}, 4)")
    editor.replace("long.py", "x.relu()", "x.view(7)")
    assert await editor.errors("long.py") == ["x.view(7)"]
    versions = {p.version for p in editor.client.published if p.uri == editor.uri("long.py")}
    assert max(versions) == 31 and len(versions) < 10


async def test_a_folder_behind_a_link(editor):
    editor.write("real/lib.py", code(f"def make():\n    return {BAD}\n"))
    (editor.folder / "link").symlink_to("real")
    editor.open("link/main.py", code("import lib\nlib.make()\n"))
    assert await editor.errors("link/main.py") == []
    assert len(editor.shown("real/lib.py")) == 1
