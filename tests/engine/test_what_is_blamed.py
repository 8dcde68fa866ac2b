"""A message and its notes name what is at fault, and nothing that only looks like it."""

from marks import check


def said(body):
    (finding,) = check(body)
    return finding.message, [note.partition(" (")[0] for note in finding.notes]


def test_a_wrong_dtype_is_traced_to_the_operand_that_has_it():
    _, notes = said("""
        table, picks = np.ones((4, 2)), np.zeros(3)
        table[picks]  # E: shape-dtype
    """)
    assert notes == ["float64 comes from zeros"]


def test_a_position_is_not_traced_as_a_size():
    _, notes = said("np.ones((2, 5))[5]  # E: shape-mismatch")
    assert notes == ["2 comes from ones"]


def test_a_mode_that_does_not_fit_the_sizes_is_not_blamed_on_the_input():
    message, _ = said("""
        def grow(x):
            F.interpolate(x[None], size=(8, 8), mode="trilinear")  # E: shape-mismatch
    """)
    assert message == 'interpolate resizes 3 axes in mode "trilinear", got (8, 8)'


def test_a_scrambled_axis_may_keep_its_number():
    message, _ = said("""
        heads = nn.Linear(4, 16)(torch.randn(6, 5, 4))
        heads.view(2, heads.shape[1], 48)  # E: shape-scramble
    """)
    assert message.startswith(
        "view cannot move other axes past axis 1 of Tensor[float32, 6, 5, 16]"
    )


def test_a_size_without_a_name_is_told_by_its_bound():
    _, notes = said("""
        def fill(table):
            row = np.zeros(18)
            row[: table.count()] = np.ones(20)  # E: shape-mismatch
    """)
    assert notes[-1] == "the size that is not known is at most 18"


def test_a_dtype_without_a_name_is_told_by_its_members():
    _, notes = said("""
        def pick(table):
            np.ones(4)[np.sqrt(np.ones(2) * table)[:, None]]  # E: shape-dtype
    """)
    assert notes[-1].startswith("its dtype is one of ") and "int" not in notes[-1]
