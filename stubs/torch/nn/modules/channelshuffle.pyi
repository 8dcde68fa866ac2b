"""The layer that interleaves groups of channels."""

from _markers import rule
from torch.nn._containers import Module

from shapecheck import Tensor

class ChannelShuffle(Module):
    def __init__(self, groups: int) -> None: ...
    @rule("nn.resampling.channel_shuffle")
    def forward(self, input: Tensor) -> Tensor: ...
