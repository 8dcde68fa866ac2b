"""Checkpointing changes no shape."""

from torch.nn import Module

class GradientCheckpointingLayer(Module):
    gradient_checkpointing = False
