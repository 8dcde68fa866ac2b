"""Programs that work, though the usual reading of a library would find fault with them."""

import pytest
import vision  # noqa: F401
from real_runs import agrees
from scripts import assert_shows, shown, write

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


def test_numpy_gives_tables_back():
    agrees("""
        import pandas as pd
        frame = pd.DataFrame(np.ones((6, 4)))
        np.asarray((np.ones((6, 4)) * frame)[0]) + np.ones(6)
        np.asarray(np.cumsum(frame))[:, 0]
        reveal_type(np.asarray(frame))
    """)


def test_columns_under_several_levels_of_labels():
    agrees("""
        import pandas as pd
        levels = pd.MultiIndex.from_product([["x", "y"], ["p", "q"]])
        pd.DataFrame(np.ones((6, 4)), columns=levels)["x"].values[:, 1]
        pd.DataFrame(np.ones((6, 2)), columns=[["x", "x"], ["p", "q"]])["x"].values[:, 1]
        pd.DataFrame({("x", "p"): [1, 2], ("x", "q"): [3, 4]})["x"].values[:, 1]
        frame = pd.DataFrame(np.ones((6, 4)))
        frame.columns = levels
        frame["x"].values[:, 1]
        frame.drop(columns="x").values @ np.ones(2)
    """)


def test_estimators_out_of_the_ordinary():
    agrees("""
        from sklearn import datasets, decomposition, svm
        iris = datasets.load_iris()
        kernel = lambda A, B: np.einsum("aij,bij->ab", A, B)
        svm.SVC(kernel=kernel).fit(np.ones((4, 3, 3)), [0, 1, 0, 1])
        svm.SVC(kernel="linear").fit(np.ones((4, 3, 3)), [0, 1, 0, 1])  # E: shape-mismatch
        decomposition.FastICA(2, whiten=False).fit_transform(iris.data) @ np.ones(4)
        pca = decomposition.PCA(3).fit(iris.data)
        pca.components_ = pca.components_[:2]
        reveal_type(pca.transform(iris.data))
        iris.update(data=np.ones((3, 3)))
        reveal_type(iris.data)
    """)


def test_an_action_in_a_list_may_add_an_axis():
    agrees("""
        import gymnasium
        env = gymnasium.make("Pendulum-v1", disable_env_checker=True)
        env.reset()
        reveal_type(env.step([0.5])[0])
        env.step([np.ones(1)])[0][:, 0]
    """)


def test_a_wrapper_for_early_versions_of_gym(tmp_path):
    program = """
        import gym
        class Doubled(gym.Wrapper):
            def _step(self, action):
                state, *rest = self.env.step(action)
                return np.concatenate([state, state]), *rest
        state, reward, done, info = Doubled(gym.make("CartPole-v0")).step(0)
        state @ np.ones(8)
    """
    write(tmp_path, {"train.py": program})
    assert shown(tmp_path) == []


def test_a_crop_keeps_its_size_as_a_pair():
    agrees("""
        from torchvision import transforms as T
        from torchvision.transforms import functional as TF
        class Whole(T.RandomResizedCrop):
            def forward(self, image):
                return TF.resized_crop(image, 0, 0, 6, 12, self.size)
        reveal_type(Whole(4)(torch.ones(3, 6, 12)))
        reveal_type(torch.zeros(T.RandomCrop([4]).size))
    """)


def test_special_functions_have_no_half_precision():
    agrees("""
        from scipy import special
        found = special.expit(np.ones(3, np.uint8))
        torch.from_numpy(found) @ torch.ones(3, dtype=torch.float64)
    """)


def test_a_pooler_that_is_changed_has_a_width_of_its_own(tmp_path):
    program = """
        import torch
        from transformers import BertModel
        model = BertModel.from_pretrained("saved")
        model.pooler.dense = torch.nn.Linear(8, 3)
        output = model(torch.ones(2, 5, dtype=torch.long))
        output.pooler_output @ torch.ones(3)
        output.last_hidden_state @ torch.ones(8)
    """
    write(tmp_path, {"train.py": program})
    assert shown(tmp_path) == []
