"""A folder of files for each class."""

from typing import Any

from _given import some_count
from PIL import Image
from torchvision.datasets._shared import any_of, names, overrides, some_text
from torchvision.datasets.vision import VisionDataset, _Images

def pil_loader(path: Any) -> Any:
    return Image.new("RGB", None)

default_loader = pil_loader

class DatasetFolder(_Images):
    def __init__(
        self,
        root: Any,
        loader: Any,
        extensions: object = None,
        transform: Any = None,
        target_transform: Any = None,
        is_valid_file: object = None,
        allow_empty: object = False,
    ) -> None:
        VisionDataset.__init__(self, root, None, transform, target_transform)
        self.loader = loader
        if not overrides(self, "make_dataset", "find_classes"):
            self.classes = names(some_count())
            self.samples = [(some_text(), some_count()) for _ in range(some_count())]
            self.targets = [some_count() for _ in self.samples]
    def __getitem__(self, index: object) -> Any:
        path, target = any_of(self.samples)
        return self._transformed(self.loader(path), target)
    def __len__(self) -> int:
        return len(self.samples)

class ImageFolder(DatasetFolder):
    def __init__(
        self,
        root: Any,
        transform: Any = None,
        target_transform: Any = None,
        loader: Any = default_loader,
        is_valid_file: object = None,
        allow_empty: object = False,
    ) -> None:
        DatasetFolder.__init__(self, root, loader, None, transform, target_transform)
        self.imgs = self.samples
