"""pandas' frames and series."""

import inspect

import pytest
from real_runs import agrees

pd = pytest.importorskip("pandas")

_FRAME = """
        import pandas as pd
        frame = pd.DataFrame(np.ones((6, 4)), columns=["a", "b", "c", "d"])
"""
_READ = """
        import io
        import pandas as pd
        frame = pd.read_csv(io.StringIO("a,b,c\\n1,2,3\\n4,5,6\\n7,8,\\n1,1,1\\n"))
"""


def test_selection():
    agrees(f"""{_FRAME}
        reveal_type(frame.values)
        reveal_type(np.asarray(frame["a"]))
        reveal_type(frame[["a", "c"]].to_numpy(dtype=np.float32))
        reveal_type(frame[1:3].values)
        reveal_type(frame.iloc[:, :-1].values)
        reveal_type(frame.iloc[:, -1].values)
        reveal_type(frame.iloc[2].values)
        reveal_type(frame.iloc[[0, 1, 2], [0, 1]].values)
        reveal_type(frame.loc[:, ["a", "b"]].values)
        reveal_type(frame.loc[:, "a"].values)
        reveal_type(frame.loc[1:3, "a":"c"].values)  # R: Array[float64, Any, Any]
        kept = frame[(frame["a"] > 0) & ~frame["b"].isna()]
        reveal_type(kept.values)  # R: Array[float64, Any, 4]
        reveal_type(frame.drop("a", axis=1).values)
        reveal_type(frame.drop(columns=["a", "b"]).head().values)
        reveal_type(frame.drop([0]).values)  # R: Array[float64, Any, 4]
        reveal_type(frame.sample(frac=1).reset_index(drop=True).tail(2).T.values)
        reveal_type((frame / 2).astype("float32").values)
        reveal_type((frame - frame.values.mean()).astype("float32").values)
        reveal_type(frame["a"].to_frame().values)
        reveal_type(np.zeros((len(frame), frame.shape[1], frame["a"].size)))
        reveal_type(torch.tensor(frame.values))
        frame.iloc[:, 4]  # E: shape-mismatch
        frame["a"].values[:, 0]  # E: shape-mismatch
    """)


def test_construction():
    agrees("""
        import pandas as pd
        frame = pd.DataFrame({"a": [1, 2, 3], "b": np.zeros(3)})
        reveal_type(frame.values)  # R: Array[Any, 3, 2]
        reveal_type(pd.DataFrame([[1, 2], [3, 4], [5, 6]]).values)  # R: Array[Any, 3, 2]
        reveal_type(pd.DataFrame(np.zeros(3)).values)
        reveal_type(pd.Series([1, 2]).values)  # R: Array[Any, 2]
        reveal_type(pd.concat([frame, frame]).values)  # R: Array[Any, 6, Any]
        reveal_type(pd.concat([frame, frame], axis=1).values)  # R: Array[Any, Any, 4]
        reveal_type(pd.get_dummies(frame["a"]).values)  # R: Array[Any, 3, Any]
        pd.DataFrame({"a": [1, 2, 3], "b": [1, 2]})  # E: shape-mismatch
        pd.DataFrame(np.zeros((2, 3)), columns=["a", "b"])  # E: shape-mismatch
        frame["c"] = np.zeros(4)  # E: shape-mismatch
        empty = pd.DataFrame(columns=["a"])
        empty["a"] = [1, 2]
        empty.loc[2] = [3]
        empty.values.T @ np.ones(3)
    """)


def test_a_frame_of_unknown_size_agrees_with_itself():
    agrees(f"""{_READ}
        X, y = frame[["a", "b"]].values, frame["c"].values
        reveal_type(X)  # R: Array[Any, Any, 2]
        X.T @ y
        X @ np.ones(3)  # E: shape-mismatch
        X.T @ np.append(y, 0)  # E: shape-mismatch
        frame.values @ np.ones(frame.shape[1] + 1)  # E: shape-mismatch
        frame.dropna().values.T @ np.ones(len(frame) - 1)
    """)


@pytest.mark.parametrize(
    ("change", "shape"),
    [
        ("frame['e'] = 0", (6, 5)),
        ("frame.insert(0, 'e', 0)", (6, 5)),
        ("frame.loc[:, 'e'] = 0", (6, 5)),
        ("frame.loc[6] = 0", (7, 4)),
        ("frame.at[6, 'a'] = 0", (7, 4)),
        ("frame.pop('a')", (6, 3)),
        ("del frame['a']", (6, 3)),
        ("frame.drop(columns='a', inplace=True)", (6, 3)),
        ("frame.drop(0, inplace=bool(np.ones(1).any()))", (5, 4)),
        ("frame.drop_duplicates(inplace=True)", (1, 4)),
        ("frame.reset_index(inplace=True)", (6, 5)),
        ("frame.set_index('a', inplace=True)", (6, 3)),
        ("frame.eval('e = a + b', inplace=True)", (6, 5)),
        ("frame.query('a > 1', inplace=True)", (0, 4)),
        ("frame.pipe(lambda f: f.pop('a'))", (6, 4 if int(pd.__version__[0]) > 2 else 3)),
        ("eval('lambda f: f.pop(f.columns[0])')(frame)", (6, 3)),
    ],
)
def test_a_change_in_place_leaves_nothing_stale(change, shape):
    agrees(f"""{_FRAME}
        {change}
        np.ones({shape[0]}) @ frame.values @ np.ones({shape[1]})
    """)


def test_every_method_that_works_in_place_is_declared():
    from shapecheck._engine.source.sources import STUB_FOLDER

    with open(f"{STUB_FOLDER}/pandas/_tables.pyi") as file:
        stub = file.read()
    for cls in (pd.DataFrame, pd.Series):
        for name, method in inspect.getmembers(cls, inspect.isfunction):
            if name[0] != "_" and "inplace" in inspect.signature(method).parameters:
                assert f" {name} = " in stub or f"def {name}(" in stub, name


def test_cells_may_hold_arrays():
    agrees(f"""{_READ}
        frame["a"] = frame["a"].apply(lambda n: np.ones(5))
        np.stack(frame["a"].values) @ np.ones((5, 2))
        np.array(frame["a"].tolist())[:, 4]
        np.stack(frame["a"])[:, 4]
        np.array(frame["a"].values.tolist())[:, 4]
        np.array(list(frame["a"].values))[:, 4]
        np.array([cell for cell in frame["a"].values])[:, 4]
        torch.tensor(frame["a"].values.tolist())[:, 4]
        np.concatenate(frame["a"].values).reshape(4, 5)
        np.hstack(frame["a"].values).reshape(len(frame), 5)
        np.column_stack(frame["a"].values).T @ np.ones(5)
        np.stack(frame.values[:, 0])[:, 4]
        frame["a"].values[0][4], frame.values[0, 0][4]
        np.vstack(frame["a"].to_numpy()) @ np.ones((5, 2))
        frame["b"].values @ frame["c"].values
    """)


def test_a_call_that_is_not_followed_may_change_the_frame():
    agrees(f"""{_FRAME}
        def narrow(table):
            if len(table.columns) > 2:
                table.drop(columns=table.columns[0], inplace=True)
                narrow(table)
        narrow(frame)
        frame.values @ np.ones(2)
    """)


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


@pytest.mark.parametrize(
    "twice",
    [
        'pd.DataFrame(np.ones((6, 3)), columns=["a", "a", "b"])',
        'pd.DataFrame(np.ones((6, 3)), columns=list("a a b".title().lower().split()))',
        'pd.concat([frame, frame[["a"]]], axis=1).drop(columns="c")',
        'frame.rename(columns={"c": "a"})',
        'frame.set_axis(["a", "a", "b"], axis=1).copy().dropna().head(6)',
        'frame[["a", "a", "b"]]',
        "frame.iloc[:, [0, 0, 1]]",
        'frame.iloc[:3].set_axis(["a", "a", "b"]).T',
        'frame; frame.columns = ["a", "a", "b"]',
        'frame; frame.rename(columns={"c": "a"}, inplace=True)',
        'frame; frame.insert(0, "a", 1.0, allow_duplicates=True); del frame["c"]',
        'frame; frame.columns = pd.Index([("a", 1), ("a", 2), ("b", 1)])',
    ],
)
def test_a_label_that_names_two_columns(twice):
    agrees(f"""
        import pandas as pd
        frame = pd.DataFrame(np.ones((6, 3)), columns=["a", "b", "c"])
        twice = {twice}
        twice["a"].values[:, 1], twice.loc[:, "a"].values[:, 1]
        twice[["a", "b"]].values @ np.ones(3)
        twice.drop(columns="a").values @ np.ones(1)
        twice.pop("a").values[:, 1]
        twice.values @ np.ones(1)
    """)


def test_the_first_column_of_an_empty_frame_brings_its_rows():
    agrees("""
        import pandas as pd
        frame = pd.DataFrame()
        before = len(frame)
        frame["a"] = [1.0, 2.0, 3.0]
        np.ones(len(frame) - before) @ np.ones(3)
        frame.values.T @ np.ones(before + 3)
    """)
