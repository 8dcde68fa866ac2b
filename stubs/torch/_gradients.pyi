"""The backward pass, as far as it bears on shapes."""

from typing import Any

from _markers import S, T, native, rule

from shapecheck import Tensor

@rule("attributes.backward")
def backward(input: Tensor, gradient: object) -> None: ...
def grad(input: Tensor[T, *S]) -> Tensor[T, *S]: ...
@native("torch.gradients.exists")
def has_gradient() -> bool: ...
@native("torch.gradients.add_hook")
def add_backward_hook(hook: Any) -> Any: ...
@native("torch.gradients.run_hooks")
def run_backward_hooks() -> None: ...
