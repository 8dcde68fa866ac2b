"""Shapes are shown where they are known, and are never those of only some passes or callers."""

from lsp_editor import code

MODEL = code("""
    class Net(nn.Module):
        def __init__(self, width):
            super().__init__()
            self.up = nn.Linear(width, 4 * width)

        def forward(self, x):
            hidden = self.up(x).relu()
            return hidden.mean(1), None
""")
CALLER = code("from model import Net\nNet(8)(torch.zeros(2, 5, 8))\n")
ANNOTATED = code("""
    B, T = Dim("B"), Dim("T")
    class Head(nn.Module):
        def __init__(self, width: int = 768):
            super().__init__()
            self.out_proj = nn.Linear(16, width)

        def forward(self, x: Tensor[float32, B, T, 16], other):
            y = self.out_proj(x)
            lost = y.reshape(other.shape)
            n = len(y)
            return y.argmax(-1)
    Head(32)(torch.zeros(2, 3, 16), None)
""")


async def test_declared_names_come_before_what_callers_give(editor):
    editor.open("head.py", ANNOTATED)
    assert await editor.hinted("head.py") == [
        "y: f32[B, T, width] = self.out_proj(x)",
        "return y.argmax(-1): i64[B, T]",
    ]


async def test_unannotated_code_takes_its_shapes_from_callers_in_other_files(editor):
    editor.write("train.py", CALLER)
    editor.open("model.py", MODEL)
    assert await editor.hinted("model.py") == [
        "hidden: f32[2, 5, 32] = self.up(x).relu()",
        "return hidden.mean(1), None: (f32[2, 32], None)",
    ]
    assert (await editor.inlay_hints("model.py"))[0].tooltip == "called from train.py:5"
    editor.open("train.py", CALLER + "Net(8)(torch.zeros(3, 5, 8))\n")
    assert (await editor.hinted("model.py"))[0].startswith("hidden: f32[?, 5, 32]")
    editor.replace("train.py", "Net(8)", "Net(8")
    assert (await editor.hinted("model.py"))[0].startswith("hidden: f32[?, 5, 32]")


async def test_a_file_that_does_not_parse_keeps_its_hints(editor):
    editor.open("a.py", code("a = torch.zeros(2)\nb = a[None]\nc = b.T\nd = c.T\n"))
    assert len(await editor.hinted("a.py")) == 4
    editor.replace("a.py", "a = torch", "def (\n\na = torch")
    editor.replace("a.py", "a[None]", "a[None, ")
    editor.replace("a.py", "c = b.T", "cc = b.T")
    assert await editor.hinted("a.py") == [
        "a: f32[2] = torch.zeros(2)",
        "b: f32[1, 2] = a[None,",
        "d: f32[1, 2] = c.T",
    ]


async def test_hover_says_where_each_size_came_from(editor):
    editor.open("head.py", ANNOTATED)
    assert await editor.hover("head.py", "out_proj(x)") == (
        "```python\nf32[B, T, width]\n```\n\n"
        '- B comes from the annotation of "x" (line 11)\n'
        '- T comes from the annotation of "x" (line 11)\n'
        "- width is out\\_features of self.out\\_proj (line 9)\n"
        "- f32\\[B, T, 768\\] with its defaults: width=768\n"
        "- f32\\[B, T, 32\\] with the arguments it is built with (line 16): width=32\n"
        "- f32\\[2, 3, 32\\] called from line 16"
    )
    assert "f32[B, T, 16]" in await editor.hover("head.py", "x: Tensor")
    assert "int = B" in await editor.hover("head.py", "n = len")
    assert await editor.hover("head.py", "super") is None
    assert await editor.hover("head.py", "class") is None


async def test_hover_says_why_a_shape_is_not_known(editor):
    editor.open("head.py", ANNOTATED)
    assert '"other" has no shape annotation' in await editor.hover("head.py", "lost")
    editor.open("plain.py", "def join(parts):\n    return parts\n")
    assert await editor.hover("plain.py", "parts") is None


async def test_hover_follows_a_caller_in_another_file(editor):
    editor.write("train.py", CALLER)
    editor.open("model.py", MODEL)
    assert await editor.hover("model.py", "hidden") == (
        "```python\nf32[2, 5, 32]\n```\n\nCalled from train.py:5\n\n"
        "- 2 comes from zeros (train.py:5)\n"
        "- 5 comes from zeros (train.py:5)\n"
        "- 32 is out\\_features of self.up (line 8)\n"
        "- float\\[..., 4 \\* width\\] for any arguments"
    )


async def test_names_in_a_hover_stay_text(editor):
    editor.write("[a](b) <i>.py", CALLER)
    editor.open("model.py", MODEL)
    assert "Called from \\[a\\](b) \\<i\\>.py:5" in await editor.hover("model.py", "hidden")
