"""ImageNet, whose folders often hold only a part of it."""

from typing import Any

from _helpers import unknown
from torchvision.datasets.folder import ImageFolder

class ImageNet(ImageFolder):
    def __init__(self, root: Any, split: Any = "train", **kwargs: Any) -> None:
        ImageFolder.__init__(self, root, **kwargs)
        self.split, self.classes = split, unknown()
