"""A softmax over clusters of classes."""

from typing import Any, NamedTuple

from torch.nn._containers import Module

from shapecheck import Floating, Tensor, int64

class _Output(NamedTuple):
    output: Tensor
    loss: Tensor

class AdaptiveLogSoftmaxWithLoss(Module):
    def __init__(
        self,
        in_features: int,
        n_classes: int,
        cutoffs: object,
        div_value: object = 4.0,
        head_bias: object = False,
        device: object = None,
        dtype: object = None,
    ) -> None: ...
    def forward(self, input_: Tensor, target_: Tensor) -> Any:
        assert input_.shape[-1] == self.in_features, "expects in_features as the last size"
        return _Output(input_.new_empty(target_.shape), input_.new_empty(()))
    def log_prob(
        self, input: Tensor[Any, "N", "{self.in_features}"]
    ) -> Tensor[Floating, "N", "{self.n_classes}"]: ...
    def predict(self, input: Tensor[Any, "N", "{self.in_features}"]) -> Tensor[int64, "N"]: ...
