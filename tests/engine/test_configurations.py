"""Configured sizes, stated configurations, and what a constructor built."""

from textwrap import dedent

import pytest
from marks import HEADER, check

from shapecheck._engine.driver.session import Session, Unit

RESIDUAL = """
class Block(nn.Module):
    def __init__(self, before, after):
        super().__init__()
        self.mix = nn.Linear(before, after)
    def forward(self, x: Tensor[float32, B, C]):
        return x + self.mix(x)
"""


def errors_in(session, folder):
    report = session.check(Unit(str(folder / "block.py"), "block", (str(folder),)))
    return [found for found in report.findings if found.code == "shape-mismatch"]


@pytest.fixture
def project(tmp_path):
    (tmp_path / "block.py").write_text(HEADER + RESIDUAL)
    return tmp_path


def test_the_message_offers_the_assert(project):
    (error,) = errors_in(Session(), project)
    assert error.notes[-1].endswith("add: assert after == before")


@pytest.mark.parametrize(
    "user",
    [
        "from block import Block\nBlock(8, 8)",
        "from block import (\n    Block as Layer,\n)\ndef make(n):\n    return Layer(n, n)",
        "import block\ndef make(args):\n    return block.Block(args.width, after=args.width)",
        "from block import Block\nBlock(8, 1)",
    ],
)
def test_a_construction_in_another_file_is_evidence(project, user):
    (project / "user.py").write_text(user)
    assert not errors_in(Session(), project)


@pytest.mark.parametrize(
    ("change", "is_mended"),
    [("block.mix = nn.Linear(8, 8)", True), ("options.mix = nn.Linear(8, 8)", False)],
)
def test_a_part_that_another_file_replaces_is_not_blamed(project, change, is_mended):
    imports = "from torch import nn\nfrom block import Block\nimport options\n"
    (project / "user.py").write_text(f"{imports}block = Block(8, 6)\n{change}\n")
    assert bool(errors_in(Session(), project)) is not is_mended


@pytest.mark.parametrize(
    ("call", "is_mended"),
    [("block.fit(8)", True), ("if input(): block.fit(8)", False), ("block.mix.eval()", False)],
)
def test_nor_is_one_that_it_has_a_method_replace(project, call, is_mended):
    method = "    def fit(self, width):\n        self.mix = nn.Linear(width, width)\n"
    (project / "block.py").write_text(HEADER + RESIDUAL + method)
    (project / "user.py").write_text(f"from block import Block\nblock = Block(8, 6)\n{call}\n")
    assert bool(errors_in(Session(), project)) is not is_mended


def test_a_method_may_be_meant_for_a_remodelled_model():
    check("""
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.stem = nn.Linear(4, 8)
            def widen(self):
                self.stem = nn.Linear(9, 8)
            def inpaint(self, x: Tensor[float32, B, 9]):
                return self.stem(x)
    """)


def test_a_construction_is_followed_through_other_files(project):
    (project / "net.py").write_text(
        "from block import Block\nclass Net:\n    def __init__(self, a, b):\n"
        "        self.block = Block(a, b)"
    )
    assert errors_in(Session(), project)
    (project / "train.py").write_text("from net import Net\nNet(4, 4)")
    assert not errors_in(Session(), project)


def test_a_construction_that_fails_is_named_on_the_models_line(project):
    (project / "user.py").write_text("from block import Block\nBlock(8, 8)\nBlock(8, 6)")
    (error,) = errors_in(Session(), project)
    assert error.notes[-1].endswith("user.py:3): before=8, after=6")


def test_a_new_user_makes_a_cached_report_stale(project):
    cache = str(project / ".cache")
    assert errors_in(Session(cache_folder=cache), project)
    (project / "user.py").write_text("from block import Block\nBlock(8, 8)")
    assert not errors_in(Session(cache_folder=cache), project)


def test_a_construction_that_is_meant_to_fail_is_not_checked(project):
    tests = """
        import pytest
        from block import Block
        Block(8, 8)
        with pytest.raises(RuntimeError):
            Block(8, 6)
    """
    (project / "user.py").write_text(dedent(tests))
    assert not errors_in(Session(), project)


def test_configured_sizes_print_by_name():
    check("""
        class Heads(nn.Module):
            def __init__(self, config, scale):
                super().__init__()
                self.table = torch.empty(size=(config.n_head, 2 * scale))
            def forward(self, x):
                reveal_type(self.table)  # R: Tensor[Floating, config.n_head, 2 * scale]
    """)


def test_a_branch_makes_sizes_equal():
    check("""
        class Block(nn.Module):
            def __init__(self, before, after):
                super().__init__()
                self.mix = nn.Linear(before, after)
                self.skip = nn.Identity() if before == after else nn.Linear(before, after)
                self.is_residual = before == after
            def forward(self, x: Tensor[float32, B, C]):
                y = self.skip(x) + self.mix(x)
                return x + self.mix(x) if self.is_residual else y
    """)


def test_a_size_is_not_taken_for_zero():
    check("""
        class Wide(nn.Module):
            def __init__(self, width):
                super().__init__()
                self.up, self.down = nn.Linear(width, 4 * width), nn.Linear(width, width)
            def forward(self, x: Tensor[float32, B, C]):
                return self.down(self.up(x))  # E: shape-mismatch
    """)


def test_a_name_may_be_worked_out_from_configured_sizes():
    check("""
        class Up(nn.Module):
            def __init__(self, width):
                super().__init__()
                self.half, self.mix = nn.Linear(width, width // 2), nn.Linear(width, 3)
            def forward(self, x: Tensor[float32, B, C], skip: Tensor[float32, B, N]):
                return self.mix(torch.cat([skip, self.half(x)], 1))
    """)


@pytest.mark.parametrize(
    ("guard", "mark"), [("pass", "# E: shape-mismatch"), ("assert not deep", "")]
)
def test_a_flag_is_tried_both_ways_unless_the_class_refuses(guard, mark):
    check(f"""
        class Net(nn.Module):
            def __init__(self, width=8, deep=False):
                super().__init__()
                {guard}
                self.body = nn.Linear(width, 5) if deep else nn.Identity()
                self.head = nn.Linear(width, 2)
            def forward(self, x: Tensor[float32, B, C]):
                return self.head(self.body(x))  {mark}
    """)


@pytest.mark.parametrize(("last", "mark"), [(-2, "# E: shape-mismatch"), (-1, "")])
def test_a_list_is_tried_at_small_lengths(last, mark):
    check(f"""
        class Stack(nn.Module):
            def __init__(self, first, widths):
                super().__init__()
                layers = []
                for i in range(len(widths)):
                    a, b = first if i == 0 else widths[i - 1], widths[i]
                    layers.append(nn.Linear(a, b))
                self.layers = nn.Sequential(*layers, nn.Linear(widths[{last}], 1))
            def forward(self, x: Tensor[float32, B, C]):
                return self.layers(x)  {mark}
    """)


def test_lists_may_differ_in_length():
    check("""
        class Stack(nn.Module):
            def __init__(self, widths, biases):
                super().__init__()
                layers = [nn.Linear(a, b, c) for a, b, c in zip(widths, widths[1:], biases)]
                self.layers = nn.Sequential(*layers, nn.Linear(widths[-1], 1))
            def forward(self, x: Tensor[float32, B, C]):
                return self.layers(x)
    """)


@pytest.mark.parametrize(("use", "mark"), [("pass", "# E: shape-mismatch"), ("Net().fit(4)", "")])
def test_a_layer_stays_known_unless_what_replaces_it_is_called(use, mark):
    check(f"""
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self._register_load_state_dict_pre_hook(self.forward)
                self.body, self.head = nn.Linear(3, 4), nn.Linear(1, 2)
            def fit(self, width):
                self.head = nn.Linear(width, 2)
            def forward(self, x: Tensor[float32, B, 3]):
                return self.head(self.body(x))  {mark}
        {use}
    """)


def test_an_attribute_is_known_from_the_method_that_sets_it():
    check("""
        class Scaler:
            def __init__(self):
                self.mean = None
            def fit(self, x: Array[float32, N, C]):
                self.mean = x.mean(axis=0)
            def right(self, x: Array[float32, B, C]):
                return x - self.mean
            def wrong(self, x: Array[float32, B, C]):
                return self.mean.sum(axis=1)  # E: shape-mismatch
    """)


def test_a_part_may_be_completed_from_outside():
    check("""
        class Inner(nn.Module):
            def __init__(self):
                super().__init__()
                self.extra = None
            def forward(self, x):
                return x if self.extra is None else self.extra(x)
        class Outer(nn.Module):
            def __init__(self):
                super().__init__()
                self.inner, self.head = Inner(), nn.Linear(8, 2)
            def forward(self, x: Tensor[float32, B, 4]):
                return self.head(self.inner(x))
        def prepare(model):
            model.inner.extra = nn.Linear(4, 8)
    """)


@pytest.mark.parametrize(
    ("use", "mark"),
    [
        ("Net(8, 8, True)", ""),
        ("def build(width: int): return Net(width, width, True)", ""),
        ("def build(a: int, b: int, flag): return Net(a, b, flag)", "# E: shape-mismatch"),
        ("Net()", "# E: shape-mismatch"),
    ],
)
def test_a_flag_is_tried_with_the_sizes_of_whoever_sets_it(use, mark):
    check(f"""
        class Net(nn.Module):
            def __init__(self, before=8, after=16, is_residual=False):
                super().__init__()
                self.mix, self.is_residual = nn.Linear(before, after), is_residual
            def forward(self, x: Tensor[float32, B, C]):
                return x + self.mix(x) if self.is_residual else self.mix(x)  {mark}
        {use}
    """)


@pytest.mark.parametrize(("features", "mark"), [("width", ""), ("5", "# E: shape-mismatch")])
def test_a_default_may_be_a_placeholder(features, mark):
    check(f"""
        class Net(nn.Module):
            def __init__(self, words=-1, width=8):
                super().__init__()
                self.table, self.head = nn.Embedding(words, width), nn.Linear({features}, 2)
            def forward(self, x: Tensor[torch.int64, B]):
                return self.head(self.table(x))  {mark}
    """)


@pytest.mark.parametrize(("use", "mark"), [("Net(2)", ""), ("", "# E: shape-mismatch")])
def test_a_count_is_tried_as_it_is_built(use, mark):
    check(f"""
        class Net(nn.Module):
            def __init__(self, depth):
                super().__init__()
                self.body = nn.Sequential(*[nn.MaxPool1d(2) for _ in range(depth)])
                self.head = nn.Linear(8, 2)
            def forward(self, x: Tensor[float32, B, 32]):
                return self.head(self.body(x))  {mark}
        {use}
    """)


def test_a_list_that_is_unpacked_as_a_shape_may_have_two_sizes():
    check("""
        class Image(nn.Module):
            def __init__(self, width: int, grid: list[int]):
                super().__init__()
                self.grid, self.pixels = grid, nn.Linear(width, grid[0] * grid[1])
            def forward(self, x: Tensor[float32, B, C]) -> Tensor[float32, B, Any, Any]:
                return self.pixels(x).view(len(x), *self.grid)
    """)
