"""A softmax over clusters of classes."""

from typing import Any, NamedTuple

from torch.nn._containers import Module, ModuleList, Sequential
from torch.nn.modules.linear import Linear

from shapecheck import Floating, Tensor, int64

class _Output(NamedTuple):
    output: Tensor
    loss: Tensor

class AdaptiveLogSoftmaxWithLoss(Module):
    def __init__(
        self,
        in_features: int,
        n_classes: int,
        cutoffs: Any,
        div_value: Any = 4.0,
        head_bias: object = False,
        device: object = None,
        dtype: object = None,
    ) -> None:
        super().__init__()
        self.in_features, self.n_classes = in_features, n_classes
        ends = [*cutoffs, n_classes]
        self.cutoffs, self.div_value, self.head_bias = ends, div_value, head_bias
        self.shortlist_size, self.n_clusters = ends[0], len(ends) - 1
        self.head_size = self.shortlist_size + self.n_clusters
        options = {"device": device, "dtype": dtype}
        self.head = Linear(in_features, self.head_size, bias=head_bias, **options)
        self.tail = ModuleList()
        for i in range(self.n_clusters):
            width = int(in_features // div_value ** (i + 1))
            project = Linear(in_features, width, bias=False, **options)
            score = Linear(width, ends[i + 1] - ends[i], bias=False, **options)
            self.tail.append(Sequential(project, score))
    def forward(self, input_: Tensor, target_: Tensor) -> Any:
        assert input_.shape[-1] == self.in_features, "expects in_features as the last size"
        return _Output(input_.new_empty(target_.shape), input_.new_empty(()))
    def reset_parameters(self) -> None: ...
    def log_prob(
        self, input: Tensor[Any, "N", "{self.in_features}"]
    ) -> Tensor[Floating, "N", "{self.n_classes}"]: ...
    def predict(self, input: Tensor[Any, "N", "{self.in_features}"]) -> Tensor[int64, "N"]: ...
