"""USPS: grey images of 16 by 16, held as one array."""

from typing import Any

from _given import some_count
from PIL import Image
from torchvision.datasets._shared import any_of, labels, overrides
from torchvision.datasets.vision import VisionDataset, _Images

from shapecheck import Array, uint8

class USPS(_Images):
    def __init__(
        self,
        root: Any,
        train: Any = True,
        transform: Any = None,
        target_transform: Any = None,
        download: object = False,
    ) -> None:
        VisionDataset.__init__(self, root, None, transform, target_transform)
        if not overrides(self, "split_list"):
            self.data = self.__images__(7291 if train else 2007)
            self.targets = labels(len(self.data), 10)
    def __images__(self, count: int) -> Array[uint8, "{count}", 16, 16]: ...
    def __getitem__(self, index: object) -> Any:
        return self._transformed(Image.fromarray(any_of(self.data), "L"), some_count())
