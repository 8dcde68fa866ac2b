"""A script that reads data of unknown size is checked against itself. Real runs are the judge."""

from textwrap import dedent

import pytest
from real_runs import agrees

TEXT = """
chars = sorted(set(open("input.txt").read()))
vocab_size = len(chars)
tokens = torch.zeros(4, 8, dtype=torch.long)
hidden = nn.Embedding(vocab_size, 16)(tokens)
"""
TABLE = """
from torch.utils.data import TensorDataset
data = np.loadtxt("data.txt")
X, y = data[:, :-1], data[:, -1]
"""


@pytest.fixture(autouse=True)
def _beside_the_data(tmp_path, monkeypatch):
    (tmp_path / "input.txt").write_text("abcdefgh")
    (tmp_path / "data.txt").write_text("1 2 3 4\n" * 6)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("width", "mark"),
    [("vocab_size", ""), *[(f"vocab_size {s} 1", "# E: shape-mismatch") for s in "+-"]],
)
def test_a_vocabulary_sizes_the_logits_and_their_view(width, mark):
    agrees(f"""{TEXT}
logits = nn.Linear(16, {width})(hidden)
F.cross_entropy(logits.view(-1, vocab_size), tokens.view(-1))  {mark}
""")


def test_a_vocabulary_sizes_a_code_and_its_layer():
    (error,) = agrees(f"""{TEXT}
nn.Linear(vocab_size, 3)(F.one_hot(tokens, vocab_size).float())
nn.Linear(vocab_size + 1, 3)(F.one_hot(tokens, vocab_size).float())  # E: shape-mismatch
""")
    assert "the two sizes are n + 1 and n, for one n that is not known" in error.notes


def test_swapped_sizes_that_no_vocabulary_fits():
    agrees(f"""{TEXT}
weights = torch.zeros(vocab_size, 16)
F.linear(hidden, weights)
nn.Linear(vocab_size, 32)(F.linear(hidden, weights))
nn.Linear(32, vocab_size)(hidden)  # E: shape-mismatch
""")


def test_one_len_used_twice():
    agrees(f"""{TEXT}
torch.cat([torch.zeros(len(chars), 3), torch.zeros(len(chars), 2)], 1)
torch.cat([torch.zeros(len(chars), 3), torch.zeros(len(chars) + 1, 2)], 1)  # E: shape-mismatch
""")


@pytest.mark.parametrize(
    "last",
    [
        "TensorDataset(torch.tensor(X), torch.tensor(y[1:]))",
        "np.concatenate([X[:-1], y[:, None]], 1)",
        "X @ np.zeros(X.shape[1] + 1)",
        "X.T @ np.zeros(len(y) + 1)",
    ],
)
def test_the_rows_and_columns_of_a_table(last):
    working = dedent("""
        TensorDataset(torch.tensor(X[:-1]), torch.tensor(y[1:]))
        X.T @ (X @ np.zeros(X.shape[1]) - y)
    """)
    agrees(f"{TABLE}{working}{last}  # E: shape-mismatch")


def test_a_cut_may_match_where_the_data_is_empty_or_short():
    agrees(f"""{TABLE}
np.concatenate([X[:100], y[:, None]], 1)
if len(X) == 0:
    np.concatenate([X[1:], y[:, None]], 1)
if X.size == 0:
    np.concatenate([X[1:], y[:, None]], 1)
""")
