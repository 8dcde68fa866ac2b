"""The default run gives options the values that the real libraries do."""

import pytest
from projects import Project
from scripts import assert_shows, errors_of, shown, write

PROGRAMS = {
    "argparse": """
        import argparse
        shared = argparse.ArgumentParser(add_help=False)
        shared.add_argument("-w", "--base-width", type=int, default=1)
        parser = argparse.ArgumentParser(parents=[shared])
        group = parser.add_argument_group("model")
        group.add_argument("--depth", type=int, default="2")
        group.add_argument("--wide", action="store_true")
        parser.set_defaults(base_width=16)
        args = parser.parse_args()
        show(args.base_width * args.depth + args.wide)
    """,
    "click": """
        import click
        @click.command()
        @click.option("--base-width", "-w", default=16)
        @click.option("--depth", "layers", type=click.IntRange(1), default=2)
        @click.option("--wide/--no-wide", default=False)
        @click.pass_context
        def main(context, base_width, layers, wide):
            show(base_width * layers + wide)
        main()
    """,
    "typer": """
        from typing import Annotated
        import typer
        app = typer.Typer(pretty_exceptions_enable=False)
        @app.command()
        def main(
            base_width: int = typer.Option(16, "--base-width", "-w"),
            depth: Annotated[int, typer.Option(help="layers")] = 2,
            wide: bool = False,
        ):
            show(base_width * depth + wide)
        app()
    """,
    "tyro": """
        from dataclasses import dataclass
        import tyro
        @dataclass
        class Args:
            base_width: int = 16
            depth: int | None = 2
            wide: bool = False
        args = tyro.cli(Args)
        show(args.base_width * args.depth + args.wide)
    """,
    "absl": """
        from absl import app, flags
        flags.DEFINE_integer("base-width", 16, "")
        DEPTH = flags.DEFINE_integer("depth", 2, "")
        flags.DEFINE_bool("wide", False, "")
        def main(argv):
            show(getattr(flags.FLAGS, "base-width") * DEPTH.value + flags.FLAGS.wide)
        app.run(main)
    """,
}


@pytest.mark.parametrize("library", PROGRAMS)
def test_defaults_and_given_options(tmp_path, library):
    write(tmp_path, {"train.py": PROGRAMS[library]})
    assert_shows(tmp_path, 32)
    assert_shows(tmp_path, 22, "--base-width", "7", "--depth=3", "--wide")


def with_argparse(size, *arguments):
    declared = "".join(f"parser.add_argument({text})\n" for text in arguments)
    start = "import argparse\nparser = argparse.ArgumentParser()\n"
    return f"{start}{declared}args = parser.parse_args()\nshow({size})\n"


def with_click(size, *parameters, settings=None):
    declared = "".join(f"@click.{text}\n" for text in parameters)
    start = f"import click\n@click.command(context_settings={settings})\n"
    return f"{start}{declared}def main(**args):\n    show({size})\nmain()\n"


def with_types(call, size, parameters):
    library = call.partition(".")[0]
    return f"import {library}\ndef main({parameters}):\n    show({size})\n{call}(main)\n"


ABSL = """
    from absl import app, flags
    WIDE, DEPTH = flags.DEFINE_bool("wide", True, ""), flags.DEFINE_integer("depth", 3, "")
    app.run(lambda argv: show(DEPTH.value + WIDE.value))
"""
LENIENT = {"ignore_unknown_options": True, "allow_extra_args": True}
NUMBER = "argument('{}', type=int)".format


@pytest.mark.parametrize(
    ("program", "line", "size"),
    [
        (with_argparse("args.b", "'a'", "'b', type=int", "'--c'"), "1 --c 2 4", 4),
        (with_argparse("len(args.a)", "'a', nargs=2", "'b', nargs=2"), "1 2 3 4", 2),
        (with_argparse("len(args.a)", "'a', nargs='+'", "'b'"), "1 2 3 4", 3),
        (with_argparse("len(args.a)", "'--a', nargs=argparse.REMAINDER"), "--a abc --d", 2),
        (with_argparse("args.a", "'--b'", "'--a', nargs='?', const=5"), "--a", 5),
        (with_argparse("args.a[-1]", "'--a', nargs='?', const=5, action='append'"), "--a", 5),
        (with_click("args['b']", NUMBER("a"), NUMBER("b"), "option('--c')"), "1 --c 2 4", 4),
        (with_click("3 + args['up']", "option('--up/--down', default=True)"), "--down", 3),
        (with_click("args['a']", "option('--a', default=2)", settings=LENIENT), "--b 4", 2),
        (ABSL, "--nowide -depth 5", 5),
    ],
)
def test_words_are_shared_out_as_the_library_does(tmp_path, program, line, size):
    write(tmp_path, {"train.py": program})
    assert_shows(tmp_path, size, *line.split())


@pytest.mark.parametrize(
    ("program", "line"),
    [
        (with_click("args['a']", "option('--a', default=2)", "option('-v', count=True)"), "-v"),
        (with_click("args['b']", "argument('a', nargs=-1)", NUMBER("b")), "1 3 2"),
        (with_types("tyro.cli", "b", "a: tuple[int, int] = (1, 2), b: int = 2"), "--a 3 4"),
        (with_types("typer.run", "b", "a: list[int], b: int = 2"), "3 4"),
        (ABSL, "--wide=false"),
    ],
)
def test_a_line_in_a_grammar_that_argparse_lacks_is_unknown(tmp_path, program, line):
    write(tmp_path, {"train.py": program})
    assert errors_of(tmp_path, *line.split()) == []


def test_a_misspelt_flag_is_refused_in_any_grammar(tmp_path):
    write(tmp_path, {"train.py": with_types("tyro.cli", "width", "width: int = 2")})
    assert [error.code for error in errors_of(tmp_path, "--widht", "3")] == ["shape-options"]


def test_a_dataclass_inside_another(tmp_path):
    program = """
        from dataclasses import dataclass, field
        import tyro
        @dataclass
        class Model:
            width: int = 4
        def main(model: Model = Model(width=5), depth: int = 2):
            show(model.width * depth)
        tyro.cli(main)
    """
    write(tmp_path, {"train.py": program})
    assert_shows(tmp_path, 10)
    assert_shows(tmp_path, 14, "--model.width", "7")


COMMANDS = {
    "argparse": """
        import argparse
        parser = argparse.ArgumentParser()
        commands = parser.add_subparsers(dest="name", required=True)
        commands.add_parser("fetch").set_defaults(run=print)
        train = commands.add_parser("train")
        train.add_argument("--width", type=int, default=6)
        train.set_defaults(run=lambda args: show(args.width))
        args = parser.parse_args()
        args.run(args)
    """,
    "click": """
        import click
        @click.group()
        def main():
            print("starting")
        @main.command()
        def fetch():
            print("fetching")
        @main.command("train")
        @click.option("--width", default=6)
        def run(width):
            show(width)
        main()
    """,
}


@pytest.mark.parametrize("library", COMMANDS)
def test_each_command_is_run(tmp_path, library):
    write(tmp_path, {"train.py": COMMANDS[library]})
    assert_shows(tmp_path, 8, "train", "--width", "8")
    assert shown(tmp_path, "fetch") == []
    (error,) = errors_of(tmp_path)
    assert "in the default run, with the command train and --width 6 (line" in " ".join(error.notes)


def test_an_option_that_must_be_given_is_unknown(tmp_path):
    program = """
        import argparse
        parser = argparse.ArgumentParser()
        parser.add_argument("depth", type=int)
        parser.add_argument("--width", type=int, default=3, required=True)
        args = parser.parse_args()
        show(args.width)
        show(args.depth)
    """
    write(tmp_path, {"train.py": program})
    assert shown(tmp_path) == []
    assert [error.code for error in errors_of(tmp_path, "--height", "3")] == ["shape-options"]


def test_a_branch_that_the_defaults_pass_by_is_checked_for_any_options(tmp_path):
    program = """
        import argparse
        parser = argparse.ArgumentParser()
        parser.add_argument("--width", type=int, default=3)
        parser.add_argument("--extra", action="store_true")
        args = parser.parse_args()
        for step in range(10):
            if args.extra:
                show(args.width)
                show(5)
    """
    write(tmp_path, {"train.py": program})
    assert shown(tmp_path) == [5]


def test_options_and_registries_of_other_modules(tmp_path):
    files = {
        "options.py": """
            import argparse
            parser = argparse.ArgumentParser()
            parser.add_argument("--width", type=int, default=3)
            args = parser.parse_args()
            def adjust(args):
                args.width *= 2
            adjust(args)
        """,
        "lib/registry.py": """
            class Registry:
                def __init__(self):
                    self.found = {}
                def register(self, name):
                    def add(function):
                        self.found[name] = function
                        return function
                    return add
            SIZES = Registry()
        """,
        "lib/zoo.py": """
            from options import *
            from registry import SIZES
            @SIZES.register("double")
            def double():
                return 2 * args.width
        """,
        "train.py": """
            import importlib, os, sys
            sys.path.insert(0, os.path.join(os.path.dirname(os.path.abspath(__file__)), "lib"))
            from registry import SIZES
            importlib.import_module("zoo")
            show(SIZES.found["double"]())
        """,
    }
    write(tmp_path, files)
    assert_shows(tmp_path, 12)


def test_an_error_is_shown_where_it_fails_if_the_call_only_starts_the_program(tmp_path):
    program = """
        import argparse
        from sizes import use
        def main(args):
            use(args.width)
        parser = argparse.ArgumentParser()
        parser.add_argument("--width", type=int, default=3)
        main(parser.parse_args())
    """
    used = "import numpy as np\ndef use(width):\n    np.ones(width) @ np.ones(4)\n"
    project = Project(tmp_path)
    project.configure_mypy("follow_imports = skip\nignore_missing_imports = true\n")
    write(tmp_path, {"train.py": program, "sizes.py": used})
    run = project.check(".")
    assert run.errors == [("sizes.py", 3, "shape-mismatch")]
    assert (
        "--width 3 (train.py:9)" in run.out
        and "called from train.py:7, from train.py:10" in run.out
    )
    assert project.mypy("train.py").errors == [("train.py", 10, "shape-mismatch")]
    project.write("sizes.py", used.rstrip() + "  # type: ignore[shape-mismatch]\n")
    assert project.check(".").errors == project.mypy("train.py").errors == []
    project.write("sizes.py", "# mypy: ignore-errors\n" + used)
    assert project.check(".").errors == [("train.py", 7, "shape-mismatch")]
    assert project.mypy("train.py").errors == [("train.py", 10, "shape-mismatch")]
    ignoring = program.replace("parse_args())", "parse_args())  # type: ignore")
    write(tmp_path, {"train.py": ignoring, "sizes.py": used})
    assert project.check(".").errors == []


def test_a_namespace_that_is_given_is_filled(tmp_path):
    script = """
        import argparse
        parser, options = argparse.ArgumentParser(), argparse.Namespace(width=3)
        parser.add_argument("--width", type=int)
        parser.parse_args(["--width", "6"], options)
        show(options.width)
    """
    write(tmp_path, {"train.py": script})
    assert_shows(tmp_path, 6)
