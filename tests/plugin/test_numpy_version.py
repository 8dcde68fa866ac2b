"""mypy's cache and the command's both follow the installed version of NumPy."""

SOURCE = """
    def f(x: Array[float32, 3]) -> Array[float32, 3]:
        return x / numpy.sqrt(2.0)  # type: ignore[attr-defined]
"""


def test_another_environment_and_an_upgrade(project, tmp_path_factory):
    project.write_module("top.py", "\n    import numpy\n    from shapecheck import Array" + SOURCE)
    site = tmp_path_factory.mktemp("site")
    (site / "numpy-1.26.4.dist-info").mkdir()

    def codes():
        runs = project.mypy("top.py"), project.check("top.py")
        return [[code for *_, code in run.errors if code.startswith("shape")] for run in runs]

    assert codes() == [["shape-dtype"]] * 2
    project.environment["PYTHONPATH"] = str(site)
    assert codes() == [[], []]
    (site / "numpy-1.26.4.dist-info").rename(site / "numpy-2.0.2.dist-info")
    assert codes() == [["shape-dtype"]] * 2
