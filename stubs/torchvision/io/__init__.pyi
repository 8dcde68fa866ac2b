"""Image files."""

from torchvision.io.image import *
