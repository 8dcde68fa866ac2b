"""SVHN: colour images of 32 by 32, held as one array with its channels first."""

from typing import Any

from _given import some_count
from PIL import Image
from torchvision.datasets._shared import any_of, look_up, overrides
from torchvision.datasets.vision import VisionDataset, _Images

from shapecheck import Array, int64, uint8

class SVHN(_Images):
    def __init__(
        self,
        root: Any,
        split: Any = "train",
        transform: Any = None,
        target_transform: Any = None,
        download: object = False,
    ) -> None:
        VisionDataset.__init__(self, root, None, transform, target_transform)
        self.split = split
        if not overrides(self, "split_list"):
            self.data = self.__images__(
                look_up({"train": 73257, "test": 26032, "extra": 531131}, split)
            )
            self.labels = self.__labels__(len(self.data))
    def __images__(self, count: int) -> Array[uint8, "{count}", 3, 32, 32]: ...
    def __labels__(self, count: int) -> Array[int64, "{count}"]: ...
    def __getitem__(self, index: object) -> Any:
        image = Image.fromarray(any_of(self.data).transpose(1, 2, 0))
        return self._transformed(image, some_count())
