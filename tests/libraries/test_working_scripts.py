"""Scripts that work, though the plain reading of their options would find fault with them."""

import pytest
from scripts import assert_shows, errors_of, shown, write

_PARSER = """
import argparse, sys
parser = argparse.ArgumentParser(conflict_handler="resolve")
option = parser.add_argument("--width", type=int, default=5)
"""
_SHOW = "\nshow(parser.parse_args().width)\n"

# Each leaves the width at 7.
OTHER_DEFAULTS = {
    "declared again": 'parser.add_argument("--width", type=int, default=7)',
    "set as text": 'parser.set_defaults(width="7")',
    "set on the action": "option.default = 7",
    "arguments replaced": 'sys.argv = ["train.py", "--width", "7"]',
    "arguments added": 'sys.argv += ["--width", "7"]',
    "declared after it was set": (
        "parser = argparse.ArgumentParser()\n"
        "parser.set_defaults(width=3)\n"
        'parser.add_argument("--width", type=int, default=7)'
    ),
    "declared by a command": (
        'parser.add_subparsers().add_parser("fit").add_argument("--width", default=7)\n'
        'sys.argv.append("fit")'
    ),
    "parsed by a subclass": (
        "class Parser(argparse.ArgumentParser):\n"
        "    def parse_known_args(self, args=None, namespace=None):\n"
        "        return argparse.Namespace(width=7), []\n"
        "parser = Parser()"
    ),
}


@pytest.mark.parametrize("case", OTHER_DEFAULTS)
def test_a_default_that_is_replaced(tmp_path, case):
    write(tmp_path, {"train.py": _PARSER + OTHER_DEFAULTS[case] + _SHOW})
    assert_shows(tmp_path, 7)


NO_PROMISE = {
    "actions edited": "for action in parser._actions:\n    action.default = 7",
    "an action of its own": (
        "class Load(argparse.Action):\n"
        "    def __call__(self, parser, namespace, values, flag=None):\n"
        "        namespace.width = 7\n"
        'parser.add_argument("config", action=Load)'
    ),
    "one of a group is needed": (
        "group = parser.add_mutually_exclusive_group(required=True)\n"
        'group.add_argument("--depth", type=int, default=0)\n'
        "show(parser.parse_args().depth)\n"
        "sys.exit()"
    ),
    "chosen by a needed option": (
        'parser.add_argument("--data", required=True)\n'
        'if parser.parse_args().data == "grey":\n'
        "    show(parser.parse_args().width)\n"
        "sys.exit()"
    ),
    "refused by the parser": (
        'parser.add_argument("--weights")\n'
        "if parser.parse_args().weights is None:\n"
        '    parser.error("give the weights")'
    ),
    "refused by an assert": "assert parser.parse_args().width > 5",
    "refused by counting": "if len(sys.argv) < 2:\n    sys.exit(1)",
}


@pytest.mark.parametrize("case", NO_PROMISE)
def test_a_default_that_no_run_need_have(tmp_path, case):
    write(tmp_path, {"train.py": _PARSER + NO_PROMISE[case] + _SHOW})
    assert shown(tmp_path) == []


def test_defaults_that_another_module_refuses(tmp_path):
    options = _PARSER + "args = parser.parse_args()\nif args.width < 6:\n    sys.exit(1)\n"
    program = "from options import args\nshow(args.width)\n"
    write(tmp_path, {"options.py": options, "train.py": program})
    assert shown(tmp_path) == []
    assert_shows(tmp_path, 7, "--width", "7")


@pytest.mark.parametrize(
    ("settings", "body"),
    [
        ('context_settings={"default_map": {"fit": {"width": 7}}}', "pass"),
        ("", 'context.default_map = {"fit": {"width": 7}}'),
    ],
)
def test_a_map_of_defaults(tmp_path, settings, body):
    program = f"""
        import click
        @click.group({settings})
        @click.pass_context
        def main(context):
            {body}
        @main.command()
        @click.option("--width", default=5)
        def fit(width):
            show(width)
        main()
    """
    write(tmp_path, {"train.py": program})
    assert shown(tmp_path) == []


_BRANCHING = """
import argparse, os, pathlib, random, sys
parser = argparse.ArgumentParser()
parser.add_argument("--data", required=True)
parser.add_argument("--width", type=int, default=5)
args = parser.parse_args()
"""
# Whoever takes the branch passes --width 9973.
USERS_CHOICES = {
    "a variable": 'if os.environ.get("WIDE"):\n    show(args.width)',
    "a number in a variable": 'if int(os.getenv("WIDE", "0")) > 1:\n    show(args.width)',
    "a file": 'if pathlib.Path("wide.npy").exists():\n    show(args.width)',
    "a needed option": 'if args.data.endswith(".npy"):\n    show(args.width)',
    "an expression": 'os.path.isdir("wide") and show(args.width)',
    "a call": 'def main():\n    show(args.width)\nif "WIDE" in os.environ:\n    main()',
    "in a loop": (
        'for name in ("a", "b"):\n'
        "    if not os.path.exists(name):\n"
        "        continue\n"
        "    show(args.width)"
    ),
    "the other way exits": (
        'if "WIDE" not in os.environ:\n'
        "    np.zeros(args.width) @ np.zeros(5)\n"
        "    sys.exit()\n"
        "show(args.width)"
    ),
}


@pytest.mark.parametrize("case", USERS_CHOICES)
def test_a_branch_that_the_user_chooses_may_come_with_other_options(tmp_path, case):
    write(tmp_path, {"train.py": _BRANCHING + USERS_CHOICES[case]})
    assert shown(tmp_path) == []


STILL_REPORTED = {
    "the hardware": "import torch\nif torch.cuda.is_available():\n    show(args.width)",
    "chance": "if random.random() < 0.1:\n    show(args.width)",
    "the pass": "for i in range(1, 9000):\n    if i % 100 == 0:\n        show(args.width)",
    "a count of steps": (
        "for epoch in range(200):\n"
        "    for i, line in enumerate(lines := open(args.data).readlines()):\n"
        "        if (epoch * len(lines) + i + 1) % 400 == 0:\n"
        "            show(args.width)"
    ),
    "either way": 'if os.getenv("A"):\n    show(args.width)\nelse:\n    show(args.width)',
    "after a refusal": (
        'if not os.path.exists(args.data):\n    print("no data")\n    sys.exit(1)\nshow(args.width)'
    ),
    "for any options": 'if os.path.exists("last.pt"):\n    show(5)',
    "for any options, in the last loop": (
        'for _ in range(3):\n    if os.path.exists("last.pt"):\n        show(5)'
    ),
}


@pytest.mark.parametrize("case", STILL_REPORTED)
def test_a_branch_that_no_option_avoids(tmp_path, case):
    write(tmp_path, {"train.py": _BRANCHING + STILL_REPORTED[case]})
    assert shown(tmp_path) == [5]


def test_none_is_a_default_only_where_the_script_looks_for_it(tmp_path):
    start = _PARSER + 'parser.add_argument("--rows", type=int)\nargs = parser.parse_args()\n'
    write(tmp_path, {"train.py": start + "np.ones(7)[: args.rows] @ np.ones(3)"})
    assert shown(tmp_path) == []
    assert shown(tmp_path, "--rows", "4") == [4]
    write(tmp_path, {"train.py": start + "show(7 if args.rows is None else args.rows)"})
    assert_shows(tmp_path, 7)
    merging = "show({'rows': 7, **{k: v for k, v in vars(args).items() if v}}['rows'])"
    write(tmp_path, {"train.py": start + merging})
    assert_shows(tmp_path, 7)


@pytest.mark.parametrize(
    "program",
    [
        '@click.command()\n@click.option("--width", default=5, envvar="APP_WIDTH")\n'
        "def main(width):\n    show(width)\nmain()",
        '@click.command()\n@click.option("--width", default=5)\n'
        'def main(width):\n    show(width)\nmain(auto_envvar_prefix="APP")',
        'def main(width: int = typer.Option(5, envvar="APP_WIDTH")):\n'
        "    show(width)\ntyper.run(main)",
    ],
)
def test_a_variable_that_the_program_sets_for_an_option(tmp_path, program):
    files = {"site_settings.py": 'import os\nos.environ["APP_WIDTH"] = "9973"'}
    write(tmp_path, {**files, "train.py": "import click, typer, site_settings\n" + program})
    assert shown(tmp_path) == []


def test_a_command_that_does_not_exist(tmp_path):
    commands = (
        "commands = parser.add_subparsers()\n"
        'commands.add_parser("a")\ncommands.add_parser("b", aliases=["bee"])'
    )
    write(tmp_path, {"train.py": _PARSER + commands + _SHOW})
    (error,) = errors_of(tmp_path, "--width", "7", "c")
    assert error.message.endswith("invalid choice: 'c' (choose from 'a', 'b')")
    assert not error.notes
    assert_shows(tmp_path, 5, "bee")


_TREE = "model:\n  width: 5\n  same: ${model.width}\n  sizes: [5, 5]\n"


@pytest.mark.parametrize(
    "change",
    [
        'OmegaConf.update(config, "model.width", 7); show(model.width)',
        'config.merge_with_dotlist(["model.width=7"]); show(model.same)',
        "config.update(depth=1); model.width = 7; show(config.model.width)",
        "OmegaConf.resolve(config); model.width = 7; show(config.model.width)",
        'OmegaConf.select(config, "model").width = 7; show(model.width)',
        'OmegaConf.unsafe_merge(config, {"model": {"width": 7}}); show(model.width)',
        "twin = copy.deepcopy(model); model.width = 7; show(twin.same)",
        "twin = copy.deepcopy(config); twin.model.width = 7; show(twin.model.same)",
        'model.width = "???"; show(5 if "width" in model else model.sizes[0] + 2)',
    ],
)
def test_a_section_stays_part_of_its_configuration(tmp_path, change):
    start = 'import copy\nfrom omegaconf import OmegaConf\nconfig = OmegaConf.load("net.yaml")\n'
    write(tmp_path, {"net.yaml": _TREE, "train.py": f"{start}model = config.model\n{change}"})
    assert_shows(tmp_path, 7)


@pytest.mark.parametrize(
    "program",
    [
        'from omegaconf import OmegaConf\nconfig = OmegaConf.load("net.yaml")\n'
        'OmegaConf.update(config, "model.sizes[0]", 9973)\nshow(config.model.sizes[0])',
        "class Own(yaml.SafeLoader):\n"
        "    def construct_scalar(self, node):\n"
        '        return node.value.replace("5", "9973")\n'
        'show(yaml.load(open("net.yaml"), Own)["model"]["width"])',
        'yaml.SafeLoader.add_constructor("tag:yaml.org,2002:int", lambda *given: 9973)\n'
        'show(yaml.safe_load(open("net.yaml"))["model"]["width"])',
    ],
)
def test_a_value_that_is_not_the_one_in_the_file(tmp_path, program):
    write(tmp_path, {"net.yaml": _TREE, "train.py": "import yaml\n" + program})
    assert shown(tmp_path) == []


@pytest.mark.parametrize("loader", ["yaml.FullLoader", "yaml.loader.SafeLoader"])
def test_the_usual_loaders_are_followed(tmp_path, loader):
    program = f'import yaml\nshow(yaml.load(open("net.yaml"), Loader={loader})["model"]["width"])'
    write(tmp_path, {"net.yaml": _TREE, "train.py": program})
    assert_shows(tmp_path, 5)
