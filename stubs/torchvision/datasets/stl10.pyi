"""STL-10: colour images of 96 by 96, held as one array with its channels first."""

from typing import Any

from _given import some_count
from PIL import Image
from torchvision.datasets._shared import any_of, look_up, names, overrides
from torchvision.datasets.vision import VisionDataset, _Images

from shapecheck import Array, uint8

class STL10(_Images):
    def __init__(
        self,
        root: Any,
        split: Any = "train",
        folds: Any = None,
        transform: Any = None,
        target_transform: Any = None,
        download: object = False,
    ) -> None:
        VisionDataset.__init__(self, root, None, transform, target_transform)
        self.split = split
        if not overrides(self, "base_folder", "train_list", "test_list"):
            counts = {"train": 5000, "test": 8000, "unlabeled": 100000, "train+unlabeled": 105000}
            self.data = self.__images__(look_up(counts, split) if folds is None else some_count())
            self.labels, self.classes = self.__labels__(len(self.data)), names(10)
    def __images__(self, count: int) -> Array[uint8, "{count}", 3, 96, 96]: ...
    def __labels__(self, count: int) -> Array[Any, "{count}"]: ...
    def __getitem__(self, index: object) -> Any:
        image = Image.fromarray(any_of(self.data).transpose(1, 2, 0))
        return self._transformed(image, some_count())
