"""Omniglot: grey images of 105 by 105."""

from typing import Any

from _given import some_count
from PIL import Image
from torchvision.datasets._shared import some_text
from torchvision.datasets.vision import VisionDataset, _Images

class Omniglot(_Images):
    def __init__(
        self,
        root: Any,
        background: Any = True,
        transform: Any = None,
        target_transform: Any = None,
        download: object = False,
        loader: Any = None,
    ) -> None:
        VisionDataset.__init__(self, root, None, transform, target_transform)
        self.loader, self._count = loader, some_count()
    def __getitem__(self, index: object) -> Any:
        image = Image.new("L", (105, 105)) if self.loader is None else self.loader(some_text())
        return self._transformed(image, some_count())
    def __len__(self) -> int:
        return self._count
