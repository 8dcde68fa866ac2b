"""The default run reads configuration files as the real libraries do."""

import pytest
from marks import check
from projects import Project
from real_runs import agrees
from scripts import assert_shows, errors_of, shown, write

from shapecheck._engine.driver.scripts import Script

FILES = {
    "conf/a.yaml": "# width: 1\nmodel:\n  name: net\n  width: 12\n",
    "conf/a.json": '{"model": {"name": "net",\n\n\n "width": 12}}',
    "conf/a.toml": '# sizes\n[model]\nname = "net"\nwidth = 12\n',
}
LOAD = "import yaml\ndata = yaml.safe_load(open('conf/a.yaml'))\n"
READERS = {
    "yaml": LOAD + "show(data['model']['width'])",
    "json": """
        import json, types
        from pathlib import Path
        text = (Path(__file__).resolve().parent / "conf" / "a.json").read_text()
        show(json.loads(text, object_hook=lambda d: types.SimpleNamespace(**d)).model.width)
    """,
    "toml": """
        import tomllib
        with open("conf/a.toml", "rb") as file:
            show(tomllib.load(file)["model"]["width"])
    """,
    "easydict": LOAD + "from easydict import EasyDict\nshow(EasyDict(data).model.width)",
    "munch": LOAD + "from munch import munchify\nshow(munchify(data).model.width)",
    "addict": LOAD + "from addict import Dict\nshow(Dict(data).model.width)",
    "own class": LOAD
    + """
class Config(dict):
    def __init__(self, data):
        super().__init__({k: Config(v) if isinstance(v, dict) else v for k, v in data.items()})
    __getattr__ = dict.__getitem__
show(Config(data).model.width)
""",
    "own function": LOAD
    + """
import argparse
def as_namespace(data):
    made = argparse.Namespace()
    for key, value in data.items():
        setattr(made, key, as_namespace(value) if isinstance(value, dict) else value)
    return made
show(as_namespace(data).model.width)
""",
    "own view": LOAD
    + """
class Attributes(dict):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.__dict__ = self
show(Attributes(data["model"]).width)
""",
    "yacs": """
        from yacs.config import CfgNode
        cfg = CfgNode()
        cfg.model = CfgNode()
        cfg.model.name, cfg.model.width = "", 3
        cfg = cfg.clone()
        cfg.merge_from_file("conf/a.yaml")
        cfg.merge_from_list([])
        cfg.freeze()
        show(cfg.model.width)
    """,
    "omegaconf": """
        from omegaconf import OmegaConf
        usual = {"model": {"width": 3, "inner": "${.width}"}, "sizes": [1, "${model.inner}"]}
        cfg = OmegaConf.merge(usual, OmegaConf.load("conf/a.yaml"), OmegaConf.from_cli())
        show(0 if isinstance(cfg.sizes, list) else cfg.sizes[1])
    """,
}


@pytest.mark.parametrize("reader", READERS)
def test_a_note_points_at_the_line_of_the_file(tmp_path, monkeypatch, reader):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {**FILES, "train.py": READERS[reader]})
    assert_shows(tmp_path, 12)
    suffix = reader if reader in ("json", "toml") else "yaml"
    assert errors_of(tmp_path)[0].notes[-1].endswith(f"model.width = 12 (conf/a.{suffix}:4)")


ALIASES = "a0: &a0 [1, 1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    "rest",
    [
        "  - [",
        "x: !!python/object/apply:os.getcwd []",
        "x: &x [*x]",
        ALIASES,
        "#" * 300_000,
        "x: \0",
    ],
    ids=["malformed", "tag", "cycle", "aliases", "large", "binary"],
)
def test_a_bad_file_is_unknown(tmp_path, rest):
    write(tmp_path, {"conf/a.yaml": FILES["conf/a.yaml"] + rest, "train.py": READERS["yaml"]})
    assert errors_of(tmp_path) == []


def test_a_file_as_users_save_it(tmp_path):
    text = "\ufeff# caf\u00e9\r\nmodel:\r\n  width: 12\r\n"
    write(tmp_path / "a b", {"conf/a.yaml": text, "train.py": READERS["yaml"]})
    assert shown(tmp_path / "a b") == [12]


def test_a_file_that_the_script_writes_is_unknown(tmp_path):
    program = "open('conf/a.yaml', 'w').write('model: {width: 9973}')\n" + READERS["yaml"]
    write(tmp_path, {**FILES, "train.py": program})
    assert errors_of(tmp_path) == []


@pytest.mark.parametrize("tool", ["check", "mypy"])
def test_an_edit_to_a_file_is_seen_through_the_cache(tmp_path, tool):
    project = Project(tmp_path)
    project.configure_mypy("follow_imports = skip\nignore_missing_imports = true\n")
    write(tmp_path, {"train.py": READERS["yaml"]})
    assert getattr(project, tool)("train.py").errors == []
    project.write("conf/a.yaml", "model: {width: 1200}")
    assert getattr(project, tool)("train.py").errors == [("train.py", 6, "shape-mismatch")]
    project.write("conf/a.yaml", "model: {width: 9973}")
    assert getattr(project, tool)("train.py").errors == []


HYDRA = {
    "conf/main.yaml": """
        defaults:
          - _self_
          - model: small
          - optional local: mine
          - experiment: null
          - override hydra/job_logging: disabled
        scale: 2
        hydra: {output_subdir: null, run: {dir: .}}
    """,
    "conf/model/base.yaml": "_target_: nets.Net\nscale: ${scale}\nwidth: 1\n",
    "conf/model/small.yaml": "defaults: [base, /head@head: linear]\nwidth: 5\n",
    "conf/model/large.yaml": "defaults: [small]\nwidth: 50\n",
    "conf/head/linear.yaml": "_target_: builtins.max\n_partial_: true\n_args_: [1]\n",
    "conf/experiment/big.yaml": """
        # @package _global_
        defaults:
          - override /model: large
        scale: 3
    """,
    "nets.py": """
        class Net:
            def __init__(self, scale, width, head):
                self.size = scale * width + head(0)
    """,
    "train.py": """
        import hydra
        @hydra.main(config_path="conf", config_name="main", version_base="1.3")
        def main(cfg):
            show(hydra.utils.instantiate(cfg.model).size)
        if __name__ == "__main__":
            main()
    """,
}


@pytest.mark.parametrize(
    ("size", "arguments"),
    [(11, ""), (101, "model=large"), (151, "experiment=big"), (29, "scale=4 model.width=7")],
)
def test_hydra_composes_and_builds(tmp_path, size, arguments):
    write(tmp_path, HYDRA)
    assert_shows(tmp_path, size, *arguments.split())


@pytest.mark.parametrize(
    "call", ["rich.print(cfg.model)", "import absent; absent.use(cfg.model.head)", "report(cfg)"]
)
def test_a_configuration_outlasts_being_shown(tmp_path, call):
    program = f"""
        import hydra, rich
        from lightning_utilities.core.rank_zero import rank_zero_only
        @rank_zero_only
        def report(cfg):
            rich.print(cfg)
        @hydra.main(config_path="conf", config_name="main", version_base="1.3")
        def main(cfg):
            {call}
            show(cfg.model.width)
        main()
    """
    write(tmp_path, {**HYDRA, "train.py": program})
    assert shown(tmp_path) == [5]


def test_finding_the_setting_does_not_repeat_what_follows_the_error(tmp_path, monkeypatch):
    totals, run_once = [], Script._run_once

    def counted(script, *arguments):
        result = run_once(script, *arguments)
        totals.append(script.m.budget.total)
        return result

    monkeypatch.setattr(Script, "_run_once", counted)
    write(tmp_path, {**FILES, "train.py": READERS["yaml"] + f"\n[{'abs(1), ' * 20}]" * 500})
    (error,) = errors_of(tmp_path)
    assert "model.width = 12" in error.notes[-1] + error.notes[-2]
    assert totals[-1] < totals[0] / 2


@pytest.mark.parametrize(
    "change",
    [
        "section._set_item_impl('width', 5)",
        "cfg._get_node('model')._set_value({'width': 5})",
        "section._get_root().model.width = 5",
        "section._content['width']._set_value(5)",
        "section.__dict__['_content']['width']._set_value(5)",
        "cfg.sizes._set_item_impl(0, 5)",
        "sizes += [5]",
        "section.popitem(); section.setdefault('width', 5)",
    ],
)
def test_a_change_that_is_not_modelled_leaves_no_old_value(change):
    agrees(f"""
        from omegaconf import OmegaConf
        cfg = OmegaConf.create({{"model": {{"width": 3}}, "sizes": [3]}})
        section, sizes = cfg.model, cfg.sizes
        hasattr(section, "_target_"), sizes.count(3)
        reveal_type(np.zeros((section.width, cfg.sizes[-1])))
        {change}
        np.zeros(section.width + cfg.sizes[-1]) @ np.zeros(8)
    """)


def test_a_method_that_the_stub_lacks_may_change_anything():
    check("""
        from easydict import EasyDict
        cfg = EasyDict(model={"width": 3})
        section = cfg.model
        cfg.copy()
        reveal_type(np.zeros((section.width, 2)))  # R: Array[float64, 3, 2]
        cfg.from_a_later_version()
        reveal_type(np.zeros((section.width, 2)))  # R: Array[float64, Any, 2]
    """)


def test_a_yaml_alias_is_its_anchor(tmp_path):
    script = LOAD + "data['base']['width'] = 7\nshow(data['model']['width'])"
    write(tmp_path, {"conf/a.yaml": "base: &base {width: 12}\nmodel: *base\n", "train.py": script})
    assert_shows(tmp_path, 7)


@pytest.mark.parametrize(("folder", "sizes"), [("'runs'", []), ("os.path.dirname(__file__)", [12])])
def test_a_relative_path_is_unknown_in_another_folder(tmp_path, folder, sizes):
    write(tmp_path, {**FILES, "train.py": f"import os\nos.chdir({folder})\n" + READERS["yaml"]})
    assert shown(tmp_path) == sizes


def test_a_loader_that_converts_numbers_is_not_followed(tmp_path):
    script = "import json\nshow(json.load(open('conf/a.json'), parse_int=len)['model']['width'])"
    write(tmp_path, {**FILES, "train.py": script})
    assert not shown(tmp_path)


def test_arguments_of_the_wrong_kind_are_left_to_mypy(tmp_path):
    program = """
        import json, torch
        def parse(count: int):
            json.loads(count)
        def build():
            torch.nn.Linear.__init__()
    """
    write(tmp_path, {"train.py": program})
    assert errors_of(tmp_path) == []


@pytest.mark.parametrize(
    "lines",
    [
        "from pathlib import Path\nname = Path('a.yaml').resolve().parent.name",
        "from yacs.config import CfgNode\nnode = CfgNode({'name': 'net'})\n"
        "node.merge_from_list(['name', '[a,b]'])\nname = node.name",
        "from addict import Dict\nname = Dict(a=1)\nname.missing",
    ],
)
def test_a_name_that_cannot_be_worked_out_is_unknown(tmp_path, lines):
    write(tmp_path, {"train.py": f"{lines}\nshow(len(name))\n"})
    assert shown(tmp_path) == []
