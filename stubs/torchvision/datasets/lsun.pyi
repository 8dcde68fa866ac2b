"""LSUN: colour images of many sizes."""

from typing import Any

from _given import some_count
from PIL import Image
from torchvision.datasets.vision import VisionDataset, _Images

class LSUN(_Images):
    def __init__(
        self,
        root: Any,
        classes: object = "train",
        transform: Any = None,
        target_transform: Any = None,
    ) -> None:
        VisionDataset.__init__(self, root, None, transform, target_transform)
        self.length = some_count()
    def __getitem__(self, index: object) -> Any:
        return self._transformed(Image.new("RGB", None), some_count())
    def __len__(self) -> int:
        return self.length

class LSUNClass(LSUN):
    def __init__(self, root: Any, transform: Any = None, target_transform: Any = None) -> None:
        LSUN.__init__(self, root, None, transform, target_transform)
    def __getitem__(self, index: object) -> Any:
        return self._transformed(Image.new("RGB", None), None)
