"""Settings that one parser, file or dict takes from another."""

import pytest
from scripts import assert_shows, shown, write

PARENT = """
parent = argparse.ArgumentParser()
parent.add_argument("--dim", type=int, default=4)
child = argparse.ArgumentParser(parents=[parent], add_help=False)
"""
PROGRAMS = {
    "a group's default": """
parser = argparse.ArgumentParser()
parser.add_argument_group("model", argument_default=6).add_argument("--dim", type=int)
show(parser.parse_args().dim or 4)
""",
    "no abbreviations": """
parser = argparse.ArgumentParser(allow_abbrev=False)
parser.add_argument("--dim", type=int, default=6)
show(parser.parse_known_args(["--d", "4"])[0].dim)
""",
    "from a parent": PARENT + "parent.set_defaults(dim=6)\nshow(child.parse_args().dim)",
    "from a child": PARENT + "child.set_defaults(dim=6)\nshow(parent.parse_args().dim)",
    "a nested EasyDict": """
from easydict import EasyDict
first = EasyDict({"model": {"dim": 4}})
EasyDict(first).model.dim = 6
show(first.model.dim)
""",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_shared_values(tmp_path, name):
    write(tmp_path, {"train.py": "import argparse" + PROGRAMS[name]})
    assert_shows(tmp_path, 6)


@pytest.mark.parametrize(("target", "sizes"), [("conf/a.json", []), ("conf", []), ("backup", [4])])
def test_a_file_that_is_copied_over_is_not_read(tmp_path, target, sizes):
    script = f"""
        import json, shutil
        shutil.copy("other/a.json", "{target}")
        show(json.load(open("conf/a.json"))["dim"])
    """
    write(tmp_path, {"train.py": script, "conf/a.json": '{"dim": 4}'})
    assert shown(tmp_path) == sizes


@pytest.mark.parametrize("skip", ["file.readline()", "next(file)", "file.read(7)"])
def test_a_file_that_is_partly_read_is_not_known(tmp_path, skip):
    script = f"""
        import yaml
        file = open("a.yaml")
        {skip}
        show(yaml.safe_load(file).get("dim", 6))
    """
    write(tmp_path, {"train.py": script, "a.yaml": "dim: 4\ndepth: 1\n"})
    assert 4 not in shown(tmp_path)
