"""One call or more of each layer and function, compared with torch."""

import pytest
import torch
from conformance import agrees, really, tensor

OPERANDS = {
    "row": tensor(4),
    "rows": tensor(3, 4),
    "doubles": tensor(3, 4, dtype="float64"),
    "seq": tensor(3, 4, 6),
    "image": tensor(3, 4, 6, 8),
    "volume": tensor(3, 4, 6, 8, 5),
    "labels": tensor(3, dtype="int64"),
    "ids": tensor(3, 4, dtype="int64"),
}
SHAPE_KEEPING = """ReLU ReLU6 Hardtanh SELU Mish Hardsigmoid Hardswish ELU CELU LeakyReLU RReLU GELU
Softplus Hardshrink Softshrink LogSigmoid SiLU Sigmoid Tanh Softsign Tanhshrink Softmax Softmin
LogSoftmax Softmax2d PReLU Identity Dropout Dropout1d Dropout2d Dropout3d AlphaDropout
FeatureAlphaDropout LazyBatchNorm1d LazyInstanceNorm1d"""
PAIR_LOSSES = """L1 MSE SmoothL1 Huber KLDiv PoissonNLL HingeEmbedding SoftMargin BCE BCEWithLogits
CrossEntropy MultiLabelSoftMargin"""

WORKING = [
    *[f"nn.{name}()(seq)" for name in SHAPE_KEEPING.split()],
    *[f"nn.{name}Loss(reduction='none')(rows, rows)" for name in PAIR_LOSSES.split()],
    *"""
    nn.Linear(6, 2)(seq)
    F.linear(rows, row)
    nn.Bilinear(4, 4, 2)(rows, rows)
    m = nn.LazyLinear(2); m(seq); m.weight
    m = nn.LazyConv2d(6, 3, groups=2); (m(image), m.weight)
    nn.LazyConvTranspose1d(2, 3, 2)(seq)
    m = nn.Conv2d(4, 2, 3); m.weight = nn.Parameter(torch.zeros(2, 4, 1, 1)); m(image)
    m = nn.Conv1d(4, 2, 3); m._conv_forward(seq, m.weight[:1], None)
    nn.Conv2d(4, 2, (2, 3), padding="same")(image)
    nn.Conv3d(4, 2, 3, padding="valid", dtype=torch.float64)(volume.double())
    torch.conv_transpose2d(image, torch.zeros(4, 3, 2, 2), stride=2, groups=2)
    nn.Linear(4, 2).double()(doubles)
    nn.LPPool1d(2, 2)(seq)
    nn.AdaptiveAvgPool2d((None, 3))(image)
    nn.AdaptiveAvgPool2d(1)(volume)
    nn.AdaptiveMaxPool3d(2, return_indices=True)(volume)
    nn.FractionalMaxPool2d(2, output_ratio=0.5)(image)
    y, where = F.max_pool2d(image, 2, return_indices=True); nn.MaxUnpool2d(2)(y, where)
    y, where = F.max_pool1d(seq, 4, return_indices=True); F.max_unpool1d(y, where, 4, 4, 0, [6])
    nn.ZeroPad2d(1)(image)
    nn.ConstantPad1d((1, -2), 0.0)(rows)
    nn.ReflectionPad3d(2)(volume)
    nn.BatchNorm2d(4)(image)
    nn.BatchNorm1d(9, affine=False, track_running_stats=False)(rows)
    nn.BatchNorm1d(4).eval()(rows[:1])
    nn.InstanceNorm2d(3, affine=True)(seq)
    nn.GroupNorm(2, 4)(image)
    nn.LayerNorm([4, 6])(seq.half())
    nn.RMSNorm(4)(doubles)
    nn.LocalResponseNorm(2)(seq)
    F.normalize(rows)
    nn.GLU(1)(seq)
    F.softmax(ids, 1, dtype=torch.float64)
    nn.Embedding(9, 5, padding_idx=-1)(ids)
    nn.Embedding.from_pretrained(doubles)(ids)
    nn.EmbeddingBag(9, 5)(ids)
    nn.EmbeddingBag(9, 5, include_last_offset=True)(ids.flatten(), labels)
    F.one_hot(ids, 7)
    nn.Upsample((5, 7), mode="bicubic")(image)
    nn.UpsamplingBilinear2d(scale_factor=2)(image)
    F.interpolate(image, size=seq.shape[1:])
    F.grid_sample(image, F.affine_grid(torch.zeros(3, 2, 3), (3, 4, 5, 7), False))
    nn.PixelShuffle(2)(image)
    nn.PixelUnshuffle(2)(image)
    nn.ChannelShuffle(2)(image)
    nn.Fold((6, 8), 3, stride=2)(nn.Unfold(3, stride=2)(image))
    nn.Unflatten(1, (2, -1))(nn.Flatten()(image))
    nn.CosineSimilarity()(seq, seq[:1])
    nn.PairwiseDistance(keepdim=True)(rows, row)
    F.pdist(rows)
    nn.NLLLoss(row)(rows, labels)
    nn.CrossEntropyLoss(row, reduce=False).double()(doubles, labels)
    nn.LinearCrossEntropyLoss(4, 7, reduction="none")(rows, labels)
    nn.MultiMarginLoss(reduction="none")(rows, labels)
    nn.MultiLabelMarginLoss(reduction="none")(rows, ids)
    nn.MarginRankingLoss(reduction="none")(rows, doubles, rows)
    nn.CosineEmbeddingLoss(reduction="none")(rows, rows, labels)
    nn.TripletMarginLoss(reduction="none")(rows, rows, rows)
    nn.TripletMarginWithDistanceLoss()(rows, rows, rows)
    nn.GaussianNLLLoss(reduction="none")(seq, seq, rows)
    nn.CTCLoss(reduction="none")(seq.transpose(0, 1), ids, (4, 4, 4), (2, 2, 2))
    F.scaled_dot_product_attention(image, image[:, :2], image[:, :2, :, :5], enable_gqa=True)
    nn.MultiheadAttention(6, 2, 0, True, True, True, kdim=2)(seq, seq[..., :2], seq)
    nn.TransformerEncoder(nn.TransformerEncoderLayer(6, 2, 8, activation="gelu"), 2)(seq)
    nn.Transformer(6, 2, 1, 1, 8, batch_first=True)(seq, seq[:, :2])
    nn.Transformer.generate_square_subsequent_mask(5)
    nn.LSTM(6, 5, 2, bidirectional=True, proj_size=3)(seq)
    nn.LSTMCell(4, 5)(rows)
    nn.GRUCell(4, 4)(row, row)
    nn.RNNCell(4, 5)(rows)
    nn.utils.rnn.pad_sequence([rows, rows[:2]], batch_first=True)
    m = nn.utils.weight_norm(nn.Conv1d(4, 2, 3)); (m(seq), m.weight_g)
    nn.utils.parametrizations.spectral_norm(nn.Linear(4, 2))(rows)
    """.strip().split("\n    "),
]

FAILING = """
    nn.Linear(5, 2)(rows)
    nn.Linear(4, 2)(doubles)
    nn.Linear(-1, 2)
    m = nn.LazyLinear(2); m(seq); m(rows)
    m = nn.LazyBatchNorm1d(); m(seq); m(seq[:, :2])
    nn.Bilinear(4, 4, 2)(rows, rows[:2])
    nn.Conv2d(4, 6, 3, groups=4)
    nn.Conv2d(4, 6, 3, stride=2, padding="same")
    F.conv1d(seq, seq, row)
    nn.AdaptiveAvgPool2d(2)(volume)
    nn.FractionalMaxPool2d(3, 5)(image)
    F.max_unpool1d(rows, ids, 2, output_size=[12])
    nn.BatchNorm2d(3)(image)
    nn.BatchNorm2d(4)(seq)
    nn.BatchNorm1d(4)(doubles)
    F.batch_norm(rows[:1], None, None, training=True)
    nn.InstanceNorm2d(4)(image[..., :1, :1])
    nn.GroupNorm(3, 4)
    nn.LayerNorm(4)(seq)
    nn.GLU(0)(seq)
    nn.PReLU(3)(rows)
    nn.GELU()(ids)
    F.dropout(ids)
    nn.Softmax(2)(rows)
    nn.Embedding(9, 5)(rows)
    nn.Embedding(9, 5, padding_idx=9)
    nn.EmbeddingBag(9, 5)(labels)
    F.one_hot(rows, 3)
    F.interpolate(image)
    F.interpolate(image, size=(2, 3, 4))
    F.grid_sample(image, image)
    nn.PixelShuffle(3)(image)
    nn.Fold((6, 7), 3)(nn.Unfold(3)(image))
    nn.NLLLoss(row[:3])(rows, labels)
    nn.BCELoss()(rows, ids)
    nn.MultiMarginLoss()(rows, labels[:2])
    F.ctc_loss(seq, ids, labels, labels)
    F.scaled_dot_product_attention(seq, seq[..., :2], seq)
    nn.MultiheadAttention(6, 4)
    nn.TransformerEncoderLayer(8, 2)(seq)
    nn.Transformer(6, 2, 1, 1, 8)(seq, seq[:, :2])
    nn.LSTM(4, 5)(seq)
    nn.LSTM(4, 5, proj_size=5)
    nn.GRUCell(4, 5)(rows, rows)
    nn.utils.rnn.pad_sequence([rows, rows[:, :2]])
    """.strip().split("\n    ")


def used_by(code):
    return {name: operand for name, operand in OPERANDS.items() if name in code}


@pytest.mark.parametrize("code", WORKING)
def test_result(code):
    assert really(code, **used_by(code))
    agrees(code, **used_by(code))


@pytest.mark.parametrize("code", FAILING)
def test_rejection(code):
    assert really(code, **used_by(code)) is None
    agrees(code, **used_by(code))


@pytest.mark.parametrize(
    "layer",
    [
        "Linear(4, 5, bias=False)",
        "Bilinear(2, 3, 4)",
        "Conv2d(4, 6, (3, 2), groups=2)",
        "ConvTranspose3d(4, 6, 3, groups=2)",
        "BatchNorm2d(4)",
        "InstanceNorm1d(4, affine=True, track_running_stats=True)",
        "GroupNorm(2, 4)",
        "LayerNorm((2, 3), bias=False)",
        "RMSNorm(3, dtype=torch.float16)",
        "PReLU(3)",
        "EmbeddingBag(9, 4)",
        "MultiheadAttention(8, 2, add_bias_kv=True, vdim=3)",
        "TransformerDecoderLayer(8, 2, 16)",
        "LSTM(3, 5, 2, bidirectional=True, proj_size=4)",
        "RNN(3, 5, 2, 'relu', False)",
        "GRUCell(3, 5)",
    ],
)
def test_state_has_the_names_and_shapes_of_torch(layer):
    names = eval(f"torch.nn.{layer}", {"torch": torch}).state_dict()
    agrees(f"m = nn.{layer}; [{', '.join(f'm.{name}' for name in names)}]")


@pytest.mark.parametrize(
    "layer",
    [
        "TransformerDecoderLayer(8, 2, 16)",
        "Transformer(8, 2, 1, 1, 16, custom_decoder=nn.Linear(7, 9))",
        "Embedding.from_pretrained(nn.Parameter(torch.zeros(3, 4)))",
    ],
)
def test_parameters_are_listed_as_in_torch(layer):
    agrees(f"tuple(nn.{layer}.parameters())")


@pytest.mark.parametrize(
    "sizes",
    [
        "nn.AvgPool1d(2).kernel_size + nn.AvgPool1d(3).stride + nn.AvgPool1d(4, 1, 1).padding",
        "nn.AvgPool2d(2).stride",
        "nn.MaxUnpool2d(2).stride",
        "nn.FractionalMaxPool2d(2, 3).kernel_size + nn.FractionalMaxPool3d(2, 3).output_size",
        "nn.ZeroPad2d(1).padding",
        "2 if isinstance(nn.ZeroPad2d(1), nn.ConstantPad2d) else 3",
        "2 if isinstance(nn.CrossMapLRN2d(1), nn.LocalResponseNorm) else 3",
        "2 if issubclass(nn.parallel.DistributedDataParallel, nn.DataParallel) else 3",
        "list(nn.TransformerEncoderLayer(4, 2, 8).children())[3].weight.shape",
    ],
)
def test_what_a_layer_tells_of_itself(sizes):
    agrees(f"torch.zeros({sizes})")
