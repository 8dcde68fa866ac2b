"""Random images of a given size."""

from typing import Any

import torch
from torchvision.datasets.vision import VisionDataset, _Images
from torchvision.transforms.functional import to_pil_image

class FakeData(_Images):
    def __init__(
        self,
        size: Any = 1000,
        image_size: Any = (3, 224, 224),
        num_classes: Any = 10,
        transform: Any = None,
        target_transform: Any = None,
        random_offset: object = 0,
    ) -> None:
        VisionDataset.__init__(self, None, None, transform, target_transform)
        self.size, self.image_size, self.num_classes = size, image_size, num_classes
    def __getitem__(self, index: object) -> Any:
        image = to_pil_image(torch.randn(*self.image_size))
        image, target = self._transformed(image, torch.randint(self.num_classes, ()))
        return image, target.item()
    def __len__(self) -> int:
        return self.size
