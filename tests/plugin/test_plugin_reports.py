"""Findings come out of mypy as its own errors do, and obey its options."""

import json

import pytest
from mypy.options import Options
from projects import MISMATCH
from shapecheck.mypy_plugin._answers import _differs_in_tensors

FOUND = [("net.py", 5, "shape-mismatch")]


def test_an_error_has_its_code_and_exact_columns(project):
    project.write("net.py", MISMATCH)
    run = project.mypy("--show-error-end", "net.py")
    assert (run.status, run.errors) == (1, FOUND)
    assert run.out.startswith("net.py:5:5:5:9: error: ")


def test_a_script_that_imports_no_array_library_itself(project):
    project.write(
        "fit.py",
        """
        from sklearn.datasets import load_iris  # type: ignore
        from sklearn.linear_model import Ridge  # type: ignore
        X, y = load_iris(return_X_y=True)
        Ridge().fit(X[:, 0], y)
        """,
    )
    assert [error[2] for error in project.mypy("fit.py").errors] == ["shape-mismatch"]


def test_columns_count_characters(project):
    project.write("net.py", MISMATCH.replace("a @ a", "'é形', a @ a"))
    assert project.mypy("--show-error-end", "net.py").out.startswith("net.py:5:11:5:15: error: ")


def test_messages_are_those_of_the_command_line(project):
    project.write("net.py", MISMATCH + "    reveal_type(a.T)\n")
    arguments = ("--show-column-numbers", "net.py")
    assert project.mypy(*arguments).out == project.check(*arguments).out


def test_json_output_is_that_of_the_command_line(project):
    project.write("net.py", MISMATCH)
    ours = json.loads(project.check("--output=json", "net.py").out)
    mypys = json.loads(project.mypy("--output=json", "net.py").out)
    assert mypys["code"] == "shape-mismatch"
    assert mypys.items() <= ours.items()


def test_ignore_comments_silence_errors_and_count_as_used(project):
    project.write_module(
        "net.py",
        """
        def f(a: Tensor[float32, 3, 4]) -> None:
            a @ a  # type: ignore[shape-mismatch]
        def g(a: Tensor[float32, 3, 4]) -> None:
            (a @
                a)  # type: ignore
        def h(a: Tensor[float32, 3, 4]) -> None:
            a @ a.T  # type: ignore[shape-mismatch]
        def wrapped(a: Tensor[float32, 3, 4]) -> Tensor[float32, 3]:
            return (  # type: ignore[shape-return]
                a
            )
        """,
    )
    run = project.mypy("--warn-unused-ignores", "net.py")
    assert run.errors == [("net.py", 10, "unused-ignore")]
    assert len(run.messages) == 1


def test_each_way_to_silence_one_module(project):
    project.configure_mypy("""
        [mypy-no_code]
        disable_error_code = shape-mismatch
        [mypy-no_errors]
        ignore_errors = True
        [shapecheck]
        exclude = ^excluded
    """)
    for name in ("net", "no_code", "no_errors", "excluded"):
        project.write(f"{name}.py", MISMATCH)
    project.write("inline.py", '# mypy: disable-error-code="shape-mismatch"\n' + MISMATCH)
    project.write("ignored.py", "# type: ignore\n" + MISMATCH)
    assert project.mypy(".").errors == FOUND


def test_an_opt_in_code_is_off_until_enabled(project):
    project.write_module(
        "net.py",
        """
        def f(unknown: Any) -> Tensor[float32, 3]:
            return unknown()
        """,
    )
    assert project.mypy("net.py").status == 0
    run = project.mypy("--enable-error-code=shape-unknown", "net.py")
    assert run.errors == [("net.py", 5, "shape-unknown")]


def test_mypy_keeps_its_own_checks_of_tensors(project):
    project.write("net.py", MISMATCH.replace("a @ a", "a.no_such_method()"))
    assert project.mypy("net.py").errors == [("net.py", 5, "attr-defined")]


def test_reveal_type_shows_shapes_and_leaves_the_rest_to_mypy(project):
    project.write_module(
        "net.py",
        """
        def f(a: Tensor[float32, 3, 4], flag: bool) -> None:
            print("é", reveal_type(a.T))
            reveal_type(flag)
            for _ in range(2):
                reveal_type(a)
        def unannotated():
            reveal_type(torch.zeros(2))
        """,
    )
    run = project.mypy("net.py")
    assert [text.removeprefix("builtins.") for text in run.revealed] == [
        "Tensor[float32, 4, 3]",
        "bool",
        "Tensor[float32, 3, 4]",
        "Tensor[float32, 2]",
    ]
    assert len(run.messages) == 4


def test_assert_type_with_a_shape_is_left_to_the_shape_pass(project):
    project.write_module(
        "net.py",
        """
        def untyped(x):
            return x
        def f(a: Tensor[float32, 3, 4], text: str) -> None:
            assert_type(untyped(a), Tensor[float32, 3, 4])
            assert_type(a.T, Tensor[float32, 3, 4])
            assert_type(untyped(a), torch.Tensor)
            assert_type(text, int)
            assert_type(untyped(a), Annotated[torch.Tensor, Shape(3, 4)])
            assert_type((untyped(a), text), tuple[Tensor[float32, 3, 4], str])
            assert_type((untyped(a), text), tuple[Tensor[float32, 3, 4], int])
            assert_type((untyped(a), text), tuple[torch.Tensor, str])
            assert_type((untyped(a), text), tuple[Tensor[float32, 4, 4], str])
        """,
    )
    assert sorted(error[1:] for error in project.mypy("net.py").errors) == [
        (8, "shape-assign"),
        (9, "assert-type"),
        (10, "assert-type"),
        (13, "assert-type"),
        (14, "assert-type"),
        (15, "shape-assign"),
    ]


@pytest.mark.parametrize("array", ["Array", "mlx.core.array"])
def test_assert_type_on_the_arrays_of_jax_and_mlx(array):
    assert _differs_in_tensors(f'Expression is of type "Any", not "{array}"')


@pytest.mark.skipif(not hasattr(Options(), "num_workers"), reason="this mypy has no workers")
def test_workers_give_the_same_messages(project):
    project.write("net.py", MISMATCH + "    reveal_type(a)\n")
    project.write("other.py", MISMATCH)
    alone = project.mypy(".")
    assert len(alone.errors) == 2
    for _ in ("cold", "cached"):
        parallel = project.mypy("-n2", "--cache-dir=parallel", ".")
        assert sorted(parallel.messages) == sorted(alone.messages)


def test_a_file_saved_on_windows_gives_the_same_error(project):
    project.write("réseau 1/net.py", MISMATCH.replace("\n", "\r\n").encode("utf-8-sig"))
    assert project.mypy("réseau 1").errors == [("réseau 1/net.py", 5, "shape-mismatch")]


def test_a_shadow_file_is_checked_in_place_of_the_original(project):
    project.write("net.py", "")
    project.write("unsaved.py", MISMATCH)
    assert project.mypy("--shadow-file", "net.py", "unsaved.py", "net.py").errors == FOUND


def test_a_program_with_no_file_gets_a_note(project):
    run = project.mypy("-c", MISMATCH)
    assert run.status == 0
    assert "note: Shapes were not checked in this file" in run.out


def test_a_wrong_setting_stops_mypy_with_its_place(project):
    project.configure_mypy("[shapecheck]\nstubs = ops\n")
    project.write("net.py", MISMATCH)
    run = project.mypy("net.py")
    assert run.status == 2
    assert run.out.startswith('mypy.ini:4: error: Unknown shapecheck setting "stubs"')


def test_a_malformed_stub_stops_mypy_with_its_place(project):
    project.configure_mypy("[shapecheck]\nstub_paths = shapes\n")
    project.write("shapes/ops.pyi", "\ndef broken(:\n")
    project.write("net.py", MISMATCH)
    run = project.mypy("net.py")
    assert run.status == 2
    assert run.out.startswith("shapes/ops.pyi:2: error: ")


def test_a_failure_of_the_pass_costs_only_its_file(project):
    project.write_module("bad.py", "x: int = None")
    project.write("net.py", MISMATCH)
    script = """if True:
        import mypy.main
        from shapecheck._engine.driver.module_check import ModuleCheck
        run = ModuleCheck.run_top_level
        ModuleCheck.run_top_level = lambda check, as_script: (
            1 / 0 if check.source.name == "bad" else run(check, as_script)
        )
        mypy.main.main()
    """
    run = project.python("-c", script, "bad.py", "net.py")
    in_bad = [("bad.py", 1, "shape-internal"), ("bad.py", 4, "assignment")]
    assert sorted(run.errors) == in_bad + FOUND
    assert "ZeroDivisionError" in run.out


def test_an_old_mypy_gets_one_clear_line(project):
    entry = "from shapecheck import mypy_plugin\nplugin = lambda _: mypy_plugin.plugin('1.9.0')\n"
    project.write("old.py", entry)
    project.write("mypy.ini", "[mypy]\nplugins = old.py\n")
    project.write("net.py", MISMATCH)
    line = "shapecheck needs mypy 1.19 or newer; this is mypy 1.9.0\n"
    with project.daemon() as daemon:
        for run in (project.mypy("net.py"), daemon("net.py")):
            assert (run.status, run.out + run.err) == (2, line)


def test_module_calls_take_the_type_of_forward_only_on_request(project):
    project.write_module(
        "net.py",
        """
        class Net(torch.nn.Module):
            def forward(self, x: Tensor[float32, 3]) -> tuple[Tensor[float32, 3], int]:
                return x, 1
        class Child(Net): ...
        def f(net: Child, x: Tensor[float32, 3]) -> str:
            return net(x)
        """,
    )
    assert project.mypy("net.py").status == 0
    project.configure_mypy("[shapecheck]\ninfer_module_calls = true\n")
    run = project.mypy("net.py")
    assert run.errors == [("net.py", 9, "return-value")]
    assert 'got "tuple[Tensor, int]"' in run.out


@pytest.mark.parametrize(
    "plugins", ["shapecheck.mypy_plugin, pydantic.mypy", "pydantic.mypy, shapecheck.mypy_plugin"]
)
def test_beside_the_plugin_of_pydantic(project, plugins):
    pytest.importorskip("pydantic")
    project.write(
        "mypy.ini", f"[mypy]\nplugins = {plugins}\n[pydantic-mypy]\ninit_forbid_extra = 1"
    )
    model = "from pydantic import BaseModel\nclass C(BaseModel, extra='forbid'):\n    n: int\nC()\n"
    project.write("net.py", MISMATCH + model + "C.model_construct(n='one')\n")
    assert project.mypy("net.py").errors == [
        *FOUND,
        ("net.py", 9, "call-arg"),
        ("net.py", 10, "arg-type"),
    ]


def test_a_shadow_file_is_matched_however_its_path_is_spelled(project):
    project.write_module("net.py", "")
    project.write_module("buffer.txt", "torch.zeros(2, 3) @ torch.zeros(4, 5)\n")
    run = project.mypy("--shadow-file", str(project.folder / "net.py"), "buffer.txt", "net.py")
    assert run.errors == [("net.py", 4, "shape-mismatch")]
    assert project.mypy("net.py").errors == []


def test_ignore_comments_work_as_in_the_command(project):
    body = """
        import sys
        if sys.platform == "other":
            torch.zeros(2, 3) @ torch.zeros(4, 5)  # type: ignore[shape-mismatch]
        torch.zeros(2, 3) @ torch.zeros(4, 5)  # noqa: B018  # type: ignore[shape-mismatch]
        torch.zeros(2, 3) @ torch.zeros(4, 5)  # type: ignore[shape-arg]
    """
    project.write_module("net.py", body)
    errors = [("net.py", 8, "shape-mismatch")]
    assert project.mypy("net.py").errors == project.check("net.py").errors == errors


def test_a_limit_gives_a_note_that_is_silenced_as_errors_are(project):
    body = """
        def repeat(x: Any, times: int) -> Any:
            return repeat(x, times - 1) if times else x
        def told(x: Tensor[float32, 8]) -> None:
            repeat(x, 100).T  # type: ignore
        def silenced(x: Tensor[float32, 8]) -> None:  # type: ignore[shape-limit]
            repeat(x, 100).T
    """
    project.write_module("net.py", body)
    note = '"told" was not fully checked at line 7: repeat is called too deeply  [shape-limit]'
    for run in (project.mypy, project.check):
        done = run("net.py")
        assert (done.status, done.messages) == (0, [f"net.py:6: note: {note}"])
        assert run("net.py", "--disable-error-code=shape-limit").messages == []
