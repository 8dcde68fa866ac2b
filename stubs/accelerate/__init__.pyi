"""Accelerate."""

from accelerate.accelerator import Accelerator
