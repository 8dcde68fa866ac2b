"""Losses."""

from typing import Any

from _helpers import surely, unknown
from _markers import rule
from torch.nn._containers import Module
from torch.nn.functional import linear_cross_entropy
from torch.nn.modules.distance import PairwiseDistance
from torch.nn.modules.linear import Linear

from shapecheck import Tensor

class _Loss(Module):
    _not_kept = ("size_average", "reduce")
    @rule("nn.losses.new_loss")
    def __init__(
        self, size_average: object = None, reduce: object = None, reduction: str = "mean"
    ) -> None: ...

class _WeightedLoss(_Loss):
    @rule("nn.losses.new_loss")
    def __init__(
        self,
        weight: Tensor | None = None,
        size_average: object = None,
        reduce: object = None,
        reduction: str = "mean",
    ) -> None: ...

class L1Loss(_Loss):
    @rule("nn.losses.elementwise", dtypes="difference", weight=None)
    def forward(self, input: Tensor, target: Tensor) -> Tensor: ...

class MSELoss(_Loss):
    @rule("nn.losses.elementwise", dtypes="promoted", weight=None)
    def forward(self, input: Tensor, target: Tensor) -> Tensor: ...

class SmoothL1Loss(_Loss):
    @rule("nn.losses.new_loss")
    def __init__(
        self,
        size_average: object = None,
        reduce: object = None,
        reduction: str = "mean",
        beta: object = 1.0,
    ) -> None: ...
    @rule("nn.losses.elementwise", dtypes="promoted", weight=None)
    def forward(self, input: Tensor, target: Tensor) -> Tensor: ...

class HuberLoss(_Loss):
    @rule("nn.losses.new_loss")
    def __init__(self, reduction: str = "mean", delta: object = 1.0) -> None: ...
    @rule("nn.losses.elementwise", dtypes="floating input", weight=None)
    def forward(self, input: Tensor, target: Tensor) -> Tensor: ...

class KLDivLoss(_Loss):
    @rule("nn.losses.new_loss")
    def __init__(
        self,
        size_average: object = None,
        reduce: object = None,
        reduction: str = "mean",
        log_target: object = False,
    ) -> None: ...
    @rule("nn.losses.elementwise", dtypes="both floating", weight=None)
    def forward(self, input: Tensor, target: Tensor) -> Tensor: ...

class PoissonNLLLoss(_Loss):
    @rule("nn.losses.new_loss")
    def __init__(
        self,
        log_input: object = True,
        full: object = False,
        size_average: object = None,
        eps: object = 1e-8,
        reduce: object = None,
        reduction: str = "mean",
    ) -> None: ...
    @rule("nn.losses.elementwise", dtypes="made floating", weight=None)
    def forward(self, log_input: Tensor, target: Tensor) -> Tensor: ...

class HingeEmbeddingLoss(_Loss):
    @rule("nn.losses.new_loss")
    def __init__(
        self,
        margin: object = 1.0,
        size_average: object = None,
        reduce: object = None,
        reduction: str = "mean",
    ) -> None: ...
    @rule("nn.losses.elementwise", dtypes="input", weight=None)
    def forward(self, input: Tensor, target: Tensor) -> Tensor: ...

class SoftMarginLoss(_Loss):
    @rule("nn.losses.soft_margin")
    def forward(self, input: Tensor, target: Tensor) -> Tensor: ...

class GaussianNLLLoss(_Loss):
    @rule("nn.losses.new_loss")
    def __init__(
        self, *, full: object = False, eps: object = 1e-6, reduction: str = "mean"
    ) -> None: ...
    @rule("nn.losses.gaussian_nll")
    def forward(self, input: Tensor, target: Tensor, var: Tensor | float) -> Tensor: ...

class BCELoss(_WeightedLoss):
    @rule("nn.losses.binary_cross_entropy", pos_weight=None)
    def forward(self, input: Tensor, target: Tensor) -> Tensor: ...

class BCEWithLogitsLoss(_Loss):
    @rule("nn.losses.new_loss")
    def __init__(
        self,
        weight: Tensor | None = None,
        size_average: object = None,
        reduce: object = None,
        reduction: str = "mean",
        pos_weight: Tensor | None = None,
    ) -> None: ...
    @rule("nn.losses.binary_cross_entropy", logits=True)
    def forward(self, input: Tensor, target: Tensor) -> Tensor: ...

class NLLLoss(_WeightedLoss):
    @rule("nn.losses.new_loss")
    def __init__(
        self,
        weight: Tensor | None = None,
        size_average: object = None,
        ignore_index: object = -100,
        reduce: object = None,
        reduction: str = "mean",
    ) -> None: ...
    @rule("nn.losses.nll")
    def forward(self, input: Tensor, target: Tensor) -> Tensor: ...

class CrossEntropyLoss(_WeightedLoss):
    @rule("nn.losses.new_loss")
    def __init__(
        self,
        weight: Tensor | None = None,
        size_average: object = None,
        ignore_index: object = -100,
        reduce: object = None,
        reduction: str = "mean",
        label_smoothing: object = 0.0,
    ) -> None: ...
    @rule("nn.losses.cross_entropy")
    def forward(self, input: Tensor, target: Tensor) -> Tensor: ...

class MultiMarginLoss(_WeightedLoss):
    @rule("nn.losses.new_loss")
    def __init__(
        self,
        p: object = 1,
        margin: object = 1.0,
        weight: Tensor | None = None,
        size_average: object = None,
        reduce: object = None,
        reduction: str = "mean",
    ) -> None: ...
    @rule("nn.losses.multi_margin")
    def forward(self, input: Tensor, target: Tensor) -> Tensor: ...

class MultiLabelMarginLoss(_Loss):
    @rule("nn.losses.multilabel_margin")
    def forward(self, input: Tensor, target: Tensor) -> Tensor: ...

class MultiLabelSoftMarginLoss(_WeightedLoss):
    @rule("nn.losses.multilabel_soft_margin")
    def forward(self, input: Tensor, target: Tensor) -> Tensor: ...

class MarginRankingLoss(_Loss):
    @rule("nn.losses.new_loss")
    def __init__(
        self,
        margin: object = 0.0,
        size_average: object = None,
        reduce: object = None,
        reduction: str = "mean",
    ) -> None: ...
    @rule("nn.losses.margin_ranking")
    def forward(self, input1: Tensor, input2: Tensor, target: Tensor) -> Tensor: ...

class CosineEmbeddingLoss(_Loss):
    @rule("nn.losses.new_loss")
    def __init__(
        self,
        margin: object = 0.0,
        size_average: object = None,
        reduce: object = None,
        reduction: str = "mean",
    ) -> None: ...
    @rule("nn.losses.cosine_embedding")
    def forward(self, input1: Tensor, input2: Tensor, target: Tensor) -> Tensor: ...

class TripletMarginLoss(_Loss):
    @rule("nn.losses.new_loss")
    def __init__(
        self,
        margin: object = 1.0,
        p: object = 2.0,
        eps: object = 1e-6,
        swap: object = False,
        size_average: object = None,
        reduce: object = None,
        reduction: str = "mean",
    ) -> None: ...
    @rule("nn.losses.triplet_margin", distance_function=None)
    def forward(self, anchor: Tensor, positive: Tensor, negative: Tensor) -> Tensor: ...

class TripletMarginWithDistanceLoss(_Loss):
    def __init__(
        self,
        *,
        distance_function: object = None,
        margin: object = 1.0,
        swap: object = False,
        reduction: str = "mean",
    ) -> None:
        self.margin, self.swap, self.reduction = margin, swap, reduction
        is_given = distance_function is not None
        self.distance_function = distance_function if is_given else PairwiseDistance()
    @rule("nn.losses.triplet_margin")
    def __run__(
        self, anchor: Tensor, positive: Tensor, negative: Tensor, distance_function: object
    ) -> Tensor: ...
    def forward(self, anchor: Tensor, positive: Tensor, negative: Tensor) -> Tensor:
        distance = self.distance_function
        is_plain = surely(type(distance) is PairwiseDistance) and surely(not distance.keepdim)
        return self.__run__(anchor, positive, negative, None if is_plain else unknown())

class CTCLoss(_Loss):
    @rule("nn.losses.new_loss")
    def __init__(
        self, blank: object = 0, reduction: str = "mean", zero_infinity: object = False
    ) -> None: ...
    @rule("nn.losses.ctc")
    def forward(
        self, log_probs: Tensor, targets: Tensor, input_lengths: object, target_lengths: object
    ) -> Tensor: ...

NLLLoss2d = NLLLoss

class LinearCrossEntropyLoss(_WeightedLoss):
    def __init__(
        self,
        in_features: int,
        num_classes: int,
        *,
        out_features: Any = (),
        bias: object = False,
        device: object = None,
        dtype: object = None,
        reduction: str = "mean",
        weight: Tensor | None = None,
        ignore_index: object = None,
        label_smoothing: object = 0.0,
        options: object = None,
    ) -> None:
        super().__init__(weight, reduction=reduction)
        self.num_classes, self.out_features = num_classes, out_features
        self.ignore_index, self.label_smoothing = ignore_index, label_smoothing
        self.options = options
        outputs = num_classes
        for size in out_features:
            outputs *= size
        self.linear = Linear(in_features, outputs, bias, dtype=dtype)
    def forward(self, input: Tensor, target: Tensor) -> Tensor:
        shape = (self.num_classes, *self.out_features, self.linear.in_features)
        matrix = self.linear.weight.reshape(shape)
        return linear_cross_entropy(
            input, matrix, target, weight=self.weight, reduction=self.reduction
        )
