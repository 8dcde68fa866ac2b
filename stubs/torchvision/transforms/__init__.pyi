"""The transforms of v1."""

from torchvision.transforms.autoaugment import *
from torchvision.transforms.transforms import *
