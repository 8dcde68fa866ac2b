"""MNIST and its relatives: grey images of 28 by 28, held as one tensor."""

from typing import Any

from _given import some_count
from _helpers import is_known, unknown
from PIL import Image
from torchvision.datasets._shared import any_of, look_up, names, overrides
from torchvision.datasets.vision import VisionDataset, _Images

from shapecheck import Tensor, int64, uint8

_SOURCES = ("resources", "urls", "url", "download", "_load_data", "raw_folder", "processed_folder")
# How many images there are for training and for testing, and how many classes.
_EMNIST = {
    "byclass": (697932, 116323, 62),
    "bymerge": (697932, 116323, 47),
    "balanced": (112800, 18800, 47),
    "letters": (124800, 20800, 27),
    "digits": (240000, 40000, 10),
    "mnist": (60000, 10000, 10),
}

class MNIST(_Images):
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
        if not overrides(self, "classes", *_SOURCES):
            self._hold(60000 if train else 10000, 10)
    def __images__(self, count: int) -> Tensor[uint8, "{count}", 28, 28]: ...
    def __labels__(self, count: int) -> Tensor[int64, "{count}"]: ...
    def _hold(self, count: Any, classes: Any) -> None:
        self.data = self.__images__(count)
        self.targets, self.classes = self.__labels__(len(self.data)), names(classes)
    def __getitem__(self, index: object) -> Any:
        return self._transformed(Image.fromarray(any_of(self.data).numpy(), "L"), some_count())
    @property
    def train_data(self) -> Any:
        return self.data
    @property
    def train_labels(self) -> Any:
        return self.targets
    test_data, test_labels = train_data, train_labels

class FashionMNIST(MNIST): ...
class KMNIST(MNIST): ...

class EMNIST(MNIST):
    def __init__(self, root: Any, split: Any, **kwargs: Any) -> None:
        MNIST.__init__(self, root, **kwargs)
        self.split = split
        if overrides(self, "classes", *_SOURCES):
            return
        train, test, classes = _EMNIST[split] if is_known(split) and split in _EMNIST else unknown()
        self._hold(train if self.train else test, classes)

class QMNIST(MNIST):
    def __init__(
        self, root: Any, what: Any = None, compat: Any = True, train: Any = True, **kwargs: Any
    ) -> None:
        MNIST.__init__(self, root, train, **kwargs)
        self.compat = compat
        if not overrides(self, "classes", *_SOURCES):
            counts = {
                "train": 60000,
                "test": 60000,
                "test10k": 10000,
                "test50k": 50000,
                "nist": 402953,
            }
            self._hold(60000 if what is None else look_up(counts, what), 10)
    def __labels__(self, count: int) -> Tensor[int64, "{count}", 8]: ...
    def __getitem__(self, index: object) -> Any:
        image = Image.fromarray(any_of(self.data).numpy(), "L")
        if self.transform is not None:
            image = self.transform(image)
        target = any_of(self.targets)
        if self.target_transform is not None:
            target = self.target_transform(target)
        return image, some_count() if self.compat else target
