"""matplotlib's plots and arrays of axes against the real ones."""

from textwrap import dedent

import matplotlib
import pytest
import real_runs
from marks import assert_marks

matplotlib.use("agg")


def agrees(body):
    start = "import matplotlib.pyplot as plt\nz = np.zeros\n"
    return real_runs.agrees(f"{start}{dedent(body)}\nplt.close('all')")


@pytest.mark.parametrize("owner", ["plt", "plt.subplots()[1]"])
def test_plots(owner):
    agrees(f"""
        ax = {owner}
        ax.plot(z(4), "r")
        ax.plot(z((4, 1)), z((4, 3)), "r", z(2), torch.zeros(2))
        ax.plot(1.5, z(1))
        ax.plot(range(3), [1, 2.5, 3])
        ax.plot([z(2), z(2)], z((2, 2)))
        ax.plot("a", "b", data=dict(a=z(2), b=z(2)))
        ax.plot(z(4), z(5))  # E: shape-mismatch
        ax.plot(z(4), z((1, 4)), "r")  # E: shape-mismatch
        ax.plot(z(4), z(4), "r", z(2), z(3))  # E: shape-mismatch
        ax.plot(z((4, 2)), z((4, 3)))  # E: shape-mismatch
        ax.plot(z((1, 4, 1)))  # E: shape-mismatch
        ax.semilogy(range(100), [0.5 * i for i in range(99)])  # E: shape-mismatch
        ax.scatter(z((2, 3)), z(6), s=z(1), c=z((6, 1)))
        ax.scatter(z(5), z(5), 3, c=z((1, 3)))
        ax.scatter(z(5), y=z(4))  # E: shape-mismatch
        ax.scatter(z(5), z(5), z(4))  # E: shape-mismatch
        ax.scatter(z(5), z(5), c=z(6))  # E: shape-mismatch
        ax.bar(z(5), z(1))
        ax.bar(range(5), z(4))  # E: shape-mismatch
        ax.barh(z(5), width=z(4))  # E: shape-mismatch
        ax.fill_between(z(5), 0, z(5))
        ax.fill_between(z(5), z(5), z(4))  # E: shape-mismatch
        ax.fill_between(z(5), z((5, 1)))  # E: shape-mismatch
    """)


def test_images(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    errors = agrees("""
        plt.imshow(torch.zeros(3, 8, 8))  # E: shape-mismatch
        plt.imshow(torch.zeros(8, 8, 3))
        plt.imshow(z((8, 8, 1)))
        plt.imshow(z((8, 8)), "gray")
        plt.imshow(z(64))  # E: shape-mismatch
        plt.gca().imshow(X=z((1, 8, 8, 3)))  # E: shape-mismatch
        plt.figure().add_subplot(111).matshow(z((2, 8, 8)))  # E: shape-mismatch
        plt.imsave("a.png", z((8, 8, 3)))
        plt.imsave("a.png", z((8, 8, 1)))  # E: shape-mismatch
    """)
    assert errors[0].message.endswith("got (3, 8, 8), whose channels come first")


def test_arrays_of_axes():
    agrees("""
        figure, grid = plt.subplots(2, 3, figsize=(1, 1))
        reveal_type(grid)  # R: Array[Any, 2, 3]
        reveal_type(plt.subplots(ncols=2)[1])  # R: Array[Any, 2]
        reveal_type(figure.subplots(squeeze=False))  # R: Array[Any, 1, 1]
        grid[2, 0]  # E: shape-mismatch
        grid[0][0, 1]  # E: shape-mismatch
        top, middle, bottom = grid  # E: shape-mismatch
        (first, _, _), _ = grid
        first.twinx().plot(z(2), z(3))  # E: shape-mismatch
        grid[1, 2].imshow(z(5))  # E: shape-mismatch
        grid.ravel()[5].imshow(z(5))  # E: shape-mismatch
        for ax, image in zip(grid.flat, z((6, 1, 5, 5))):
            ax.set_title("")
            ax.imshow(image)  # E: shape-mismatch
        for axes in (first, grid[0]):
            (axes[0] if isinstance(axes, np.ndarray) else axes).plot(z(2))
    """)


def test_axes_in_three_dimensions_broadcast():
    agrees("""
        plt.figure().add_subplot(projection="3d").scatter(0, z(4), z(4))
        plt.plot(z(1), z(4))
        plt.plot(z(3), z(4))  # E: shape-mismatch
    """)


def test_a_plot_teaches_nothing():
    assert_marks(
        dedent("""
        import numpy as np
        from matplotlib import pyplot as plt
        def draw(other):
            count = len(other)
            x = np.zeros(count)
            plt.plot(x, np.zeros(4))
            plt.plot(x, np.zeros(5), other, np.zeros(6), np.zeros(7))
            plt.plot(x, [])
            reveal_type(plt.subplots(1, len(x))[1])  # R: Any
            plt.plot(x, np.zeros(count + 1))  # E: shape-mismatch
        """)
    )
