"""One test for each undocumented behaviour of mypy that the plugin relies on.

When a new mypy breaks one, the matching part of mypy_plugin/_internals.py needs a look.
"""

import pytest
from projects import MISMATCH

# A plugin that uses only that module, so a failure here is not the shape pass's.
PROBE = """
from mypy.errorcodes import MISC
from mypy.nodes import IntExpr
from mypy.plugin import Plugin
from shapecheck._findings import Span
from shapecheck.mypy_plugin._internals import *

class Probe(Plugin):
    tokens = {{}}

    def get_type_analyze_hook(self, name):
        return self.start if name == "builtins.str" else None

    def get_function_hook(self, name):
        return self.check if name == MARKER else None

    def start(self, ctx):
        if (module := ModuleStart.detect(ctx)) and module.is_reported():
            with open(module.tree.path) as source:
                module.define_hidden("hidden", source.read())
            module.insert_marker()
        return analyse_str(ctx)

    def check(self, ctx):
        module = ModuleCheck(ctx)
        {}
        return ctx.default_return_type

def plugin(version):
    return Probe
"""


@pytest.fixture
def probe(project):
    def install(statements):
        project.write("probe.py", PROBE.format(statements))
        project.write("mypy.ini", "[mypy]\nplugins = probe.py\n[mypy-quiet]\nfollow_imports=silent")

    return install


def test_the_marker_fires_once_in_each_reported_module_with_bodies_at_hand(project, probe):
    probe(
        "print(module.tree.fullname, "
        "[e.value for e in expressions_in(module.tree) if isinstance(e, IntExpr)])"
    )
    # The cycle makes mypy analyse both top levels more than once.
    project.write("a.py", "import b, quiet, ignored\nclass A(b.B):\n    def f(self): return 1\n")
    project.write("b.py", "import a\nclass B: ...\nclass C(a.A): ...\n")
    project.write("quiet.py", "")
    project.write("ignored.py", "# type: ignore\nx = 2\n")
    run = project.mypy("--no-error-summary", "a.py")
    assert sorted(run.out.splitlines()) == ["a [1]", "b []"]


def test_an_ignore_on_any_line_of_the_span_silences_an_error_and_its_notes(project, probe):
    probe(
        "[module.error(Span(n, 2, n + 1, 3), 'bad', MISC, ['why'], range(n, n + 2))"
        " for n in (1, 3)]"
    )
    project.write("a.py", "w = 1\nx = 2  # type: ignore[misc]\ny = 3\nz = 4\n")
    assert project.mypy("--show-error-end", "a.py").messages == [
        "a.py:3:3:4:3: error: bad  [misc]",
        "a.py:3:3:4:3: note: why",
    ]


def test_a_watcher_rewords_and_drops_later_messages(project, probe):
    probe("module.edit_messages(lambda info: 'reworded' if info.severity == 'note' else None)")
    project.write("a.py", "def f() -> int:\n    reveal_type(1)\n    return ''\n")
    assert project.mypy("a.py").messages == ["a.py:2: note: reworded"]


def test_the_daemon_follows_references_in_the_marker_and_replaces_the_token(project, probe):
    probe(
        "module.recheck_on([any_global_of('b')]); "
        "token = module.update_token(); "
        "is_new = self.tokens.setdefault(module.tree.fullname, token) is not token; "
        "is_new and module.tree.fullname == 'a' and module.note('again')"
    )
    project.write("a.py", "x = 1\n")
    project.write("b.py", "def f(): return 1\n")
    with project.daemon() as daemon:
        assert daemon("a.py", "b.py").messages == []
        project.write("b.py", "def f(): return 2\n")
        assert daemon("a.py", "b.py").messages == ["a.py: note: again"]


def test_the_daemon_rechecks_a_call_when_forward_changes(project):
    project.configure_mypy("[shapecheck]\ninfer_module_calls = true\n")
    net = "class Net(torch.nn.Module):\n    def forward(self) -> {0}:\n        return {0}()\n"
    project.write_module("net.py", net.format("int"))
    project.write("user.py", "from net import Net\ndef f(net: Net) -> int:\n    return net()\n")
    with project.daemon() as daemon:
        assert daemon(".").errors == []
        project.write_module("net.py", net.format("str"))
        assert daemon(".").errors == [("user.py", 3, "return-value")]


def test_the_hook_on_str_changes_nothing_about_str(project):
    project.write("a.py", "x: str = 1\ny: str[int]\nz: 'str | None' = None\n")
    assert project.mypy("a.py").errors == [("a.py", 1, "assignment"), ("a.py", 2, "type-arg")]


def test_imports_are_found_where_mypy_finds_them(project):
    project.configure_mypy("mypy_path = lib\n")
    project.write_module("lib/near.py", "from far import make as make")
    project.write_module("lib/far.py", "def make() -> torch.Tensor:\n    return torch.zeros(3, 4)")
    project.write("src/pkg/__init__.py", "from near import make as make\n")
    project.write("scripts/train.py", "from pkg import make\nx = make()\nx @ x\n")
    assert project.mypy("src", "scripts").errors == [("scripts/train.py", 3, "shape-mismatch")]


def test_the_interpreter_is_loaded_only_for_reported_modules_that_reach_tensors(project):
    project.write("plain.py", "import dataclasses, cycle\n")
    project.write("cycle.py", "import plain\n")
    project.write("net.py", MISMATCH)
    script = (
        "import sys, mypy.api; mypy.api.run(sys.argv[1:]); "
        "print('shapecheck._engine' in sys.modules, 'shapecheck._engine.state' in sys.modules); "
        "print('shapecheck._findings' in sys.modules, file=sys.stderr)"
    )
    plain = project.python("-c", script, "plain.py")
    assert (plain.out, plain.err) == ("False False\n", "False\n")
    assert project.python("-c", script, "net.py").out == "True True\n"
    # From mypy's cache, only the dependencies are looked at.
    assert project.python("-c", script, "net.py").out == "True False\n"
