"""Imports torchvision, and stands in for the files of its data sets."""

import pickle
import struct
from importlib import import_module
from importlib.metadata import version

import numpy as np
import torch

# PyPI's torchvision cannot load its extension beside a CPU-only torch, yet adds rules to these.
if torch.__version__.endswith("+cpu") and "+cpu" not in version("torchvision"):
    for _name in ("nms", "qnms"):
        torch.library.define(
            f"torchvision::{_name}", "(Tensor dets, Tensor scores, float iou_threshold) -> Tensor"
        )
torchvision = import_module("torchvision")

HAS_EXTENSION = torchvision.extension._has_ops()
IMPORTS = """
from PIL import Image, ImageOps
from torch.utils.data import DataLoader, Subset, random_split
import torchvision
from torchvision import datasets, transforms as T
from torchvision.transforms import functional as TF, v2
"""


def write_idx(path, shape, dtype=np.uint8):
    """A file of zeros in MNIST's format."""
    path.parent.mkdir(parents=True, exist_ok=True)
    code = 8 if dtype is np.uint8 else 12
    with path.open("wb") as file:
        file.write(struct.pack(f">{len(shape) + 1}I", code * 256 + len(shape), *shape))
        file.truncate(file.tell() + np.prod(shape) * np.dtype(dtype).itemsize)


def write_pickle(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(pickle.dumps(value))


def zeros(*shape):
    """Bytes that take no memory."""
    return np.broadcast_to(np.uint8(0), shape)
