"""What layers say of named sizes, unknown ranks and unknown arguments, and how they complain."""

import pytest
from conformance import IMPORTS, statically

from shapecheck._engine.driver.session import Session, Unit

PARAMETERS = {
    "image": 'Tensor[float32, "B", 4, "H", "W"]',
    "seq": 'Tensor[float32, "B", "T", 8]',
    "rows": 'Tensor[float32, "B", 864]',
    "ids": 'Tensor[int64, "B", "T"]',
    "plain": "torch.Tensor",
    "other": "torch.Tensor",
    "unknown": "Any",
    "n": "int",
    "on": "bool",
}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("nn.Conv2d(4, 6, 3, 2, 1)(image)", "float32, B, 6, (H + 1) // 2, (W + 1) // 2"),
        ("nn.MaxPool2d(3, 2, ceil_mode=True)(image)", "float32, B, 4, H // 2, W // 2"),
        ("F.interpolate(image, scale_factor=0.5)", "float32, B, 4, H // 2, W // 2"),
        ("F.interpolate(image, scale_factor=0.29)", "float32, B, 4, Any, Any"),
        ("F.interpolate(torch.zeros(1, 2, 3), scale_factor=1e308)", "float32, 1, 2, Any"),
        ("torch.zeros(2 if hasattr(nn.MultiheadAttention(8, 2), 'bias') else 3)", "float32, Any"),
        ("F.pad(image, (1, 2))", "float32, B, 4, H, W + 3"),
        ("nn.Conv2d(4, 4, 2 * n + 1, padding=n, groups=4)(image)", "float32, B, 4, H, W"),
        ("nn.Conv2d(n, n, 1, groups=n)(image)", "float32, B, 4, H, W"),
        ("nn.Conv2d(4, 6, unknown, unknown, unknown)(image)", "float32, B, 6, Any, Any"),
        ("nn.Conv2d(4, 6, 1, groups=unknown, bias=unknown)(image)", "float32, B, 6, H, W"),
        ("nn.Conv2d(4, 6, 3)(plain)", "float32, ..., 6, Any, Any"),
        ("nn.BatchNorm2d(6)(plain)", "Floating, Any, 6, Any, Any"),
        ("nn.AdaptiveAvgPool2d(1)(plain)", "Floating, ..., 1, 1"),
        ("nn.MaxPool2d(2, ceil_mode=on)(image)", "float32, B, 4, Any, Any"),
        ("F.interpolate(image, unknown, mode=unknown)", "float32, B, 4, Any, Any"),
        ("F.pad(image, (unknown, 0), unknown)", "float32, B, 4, H, Any"),
        ("nn.Linear(8, 2, bias=on)(unknown)", "float32, ..., 2"),
        ("F.linear(seq, unknown)", "float32, B, T, ..."),
        ("nn.LayerNorm(unknown, unknown, unknown)(seq)", "float32, B, T, 8"),
        ("nn.Embedding(n, 5)(plain)", "float32, ..., 5"),
        ("F.one_hot(ids)", "int64, B, T, Any"),
        ("F.cross_entropy(plain, other)", "Floating"),
        ("F.cross_entropy(rows, unknown, reduction='none')", "Floating, B"),
        ("F.mse_loss(seq, seq, reduction=unknown)", "float32, ..."),
        ("nn.GRU(8, 5, n, batch_first=on)(seq)[0]", "float32, B, T, 5"),
        ("nn.GRU(8, 5, bidirectional=on)(seq)[0]", "float32, B, T, Any"),
        ("nn.LSTM(8, 5, 2)(unknown)[1][0]", "float32, 2, ..., 5"),
        ("nn.MultiheadAttention(8, n, batch_first=True)(seq, seq, seq)[1]", "float32, B, T, T"),
        ("nn.MultiheadAttention(n, 2, batch_first=on)(seq, plain, other)[0]", "float32, B, T, 8"),
        ("nn.TransformerEncoderLayer(8, 2, activation=unknown)(seq)", "float32, B, T, 8"),
    ],
)
def test_revealed(code, expected):
    assert statically(code, **PARAMETERS) == ([], f"Tensor[{expected}]")


def test_packed_sequences_raise_no_alarm():
    steps = [
        "packed = nn.utils.rnn.pack_padded_sequence(seq, unknown, batch_first=True)",
        "out, (h, c) = nn.LSTM(8, 5, batch_first=True)(packed)",
        "padded, lengths = nn.utils.rnn.pad_packed_sequence(out, batch_first=True)",
        "nn.Linear(5, 2)(out.data)",
        "nn.Linear(5, 2)(padded)",
        "lengths",
    ]
    errors, revealed = statically("; ".join(steps), **PARAMETERS)
    assert not errors
    assert revealed.startswith("Tensor[int64, ")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (
            "nn.Linear(1176, 10)(rows)",
            "Linear expects 1176 input features, got 864 in Tensor[float32, B, 864]",
        ),
        (
            "nn.Conv2d(3, 8, 3)(image)",
            "Conv2d expects 3 input channels, got 4 in Tensor[float32, B, 4, H, W]",
        ),
        ("nn.BatchNorm2d(8)(seq)", "BatchNorm2d expects a 4-d input, got Tensor[float32, B, T, 8]"),
        ("nn.Conv2d(4, 6, 3, groups=4)", "Conv2d cannot split 6 output channels into 4 groups"),
        ("nn.MultiheadAttention(8, 3)", "MultiheadAttention cannot split 8 features into 3 heads"),
        (
            "nn.Embedding(9, 5)(rows)",
            "Embedding expects int64 or int32 indices, got Tensor[float32, B, 864]",
        ),
    ],
)
def test_message(code, message):
    errors, _ = statically(code, **PARAMETERS)
    assert [error.message for error in errors] == [message]


@pytest.mark.parametrize(
    ("call", "warns"),
    [
        ("F.mse_loss(torch.zeros(5, 1), torch.zeros(5))", True),
        ("nn.L1Loss(reduction='none')(torch.zeros(n), torch.zeros(n, 1))", True),
        ("F.mse_loss(torch.zeros(5, 3), torch.zeros(3))", False),
        ("F.mse_loss(torch.zeros(1, 1), torch.zeros(5))", False),
        ("F.mse_loss(torch.zeros(5, 1), torch.zeros(n))", False),
        ("F.l1_loss(torch.zeros(5, 1), torch.zeros(1, 3), reduction='none')", False),
    ],
)
def test_loss_that_stretches_both_arguments(call, warns):
    report = Session().check(
        Unit("case.py", "case", text=f"{IMPORTS}def case(n: int):\n    {call}\n")
    )
    assert any(finding.code == "shape-broadcast" for finding in report.findings) == warns
