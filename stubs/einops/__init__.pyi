"""einops. It serves many libraries, so the result for an unknown input is not even a tensor."""

from typing import Any

from _markers import any_array, rule, shares

@any_array
@shares
@rule("einops.transform", kind="rearrange")
def rearrange(tensor: object, pattern: str, **axes_lengths: object) -> Any: ...
@any_array
@shares
@rule("einops.transform", kind="reduce")
def reduce(tensor: object, pattern: str, reduction: object, **axes_lengths: object) -> Any: ...
@any_array
@shares
@rule("einops.transform", kind="repeat")
def repeat(tensor: object, pattern: str, **axes_lengths: object) -> Any: ...
@shares
@rule("einops.einsum")
def einsum(*tensors_and_pattern: object) -> Any: ...
@rule("einops.pack")
def pack(tensors: object, pattern: str) -> tuple[Any, Any]: ...
@shares
@rule("einops.unpack")
def unpack(tensor: object, packed_shapes: object, pattern: str) -> Any: ...
@rule("einops.parse_shape")
def parse_shape(x: object, pattern: str) -> Any: ...
@shares
@rule("einops.asnumpy")
def asnumpy(tensor: object) -> Any: ...
