"""CIFAR: colour images of 32 by 32, held as one array with its channels last."""

from typing import Any

from PIL import Image
from torchvision.datasets._shared import any_of, labels, names, overrides
from torchvision.datasets.vision import VisionDataset, _Images

from shapecheck import Array, uint8

class CIFAR10(_Images):
    _class_count = 10

    def __init__(
        self,
        root: Any,
        train: Any = True,
        transform: Any = None,
        target_transform: Any = None,
        download: object = False,
    ) -> None:
        VisionDataset.__init__(self, root, None, transform, target_transform)
        self.train = train
        if not overrides(self, "base_folder", "train_list", "test_list", "meta", "_load_meta"):
            self.data = self.__images__(50000 if train else 10000)
            self.targets = labels(len(self.data), self._class_count)
            self.classes = names(self._class_count)
    def __images__(self, count: int) -> Array[uint8, "{count}", 32, 32, 3]: ...
    def __getitem__(self, index: object) -> Any:
        return self._transformed(Image.fromarray(any_of(self.data)), any_of(self.targets))

class CIFAR100(CIFAR10):
    _class_count = 100
