"""The requirements of `pack_padded_sequence`, under the name that messages should give."""

from _markers import rule

from shapecheck import Tensor

@rule("nn.recurrent.time_major")
def pack_padded_sequence(
    input: Tensor, lengths: object, batch_first: object, enforce_sorted: object
) -> Tensor: ...
