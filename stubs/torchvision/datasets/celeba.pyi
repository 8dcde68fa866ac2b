"""CelebA: aligned faces, 218 high and 178 wide."""

from typing import Any

from PIL import Image
from torchvision.datasets._shared import any_of, look_up, overrides, some_text
from torchvision.datasets.vision import VisionDataset, _Images

from shapecheck import Tensor, int64

class CelebA(_Images):
    def __init__(
        self,
        root: Any,
        split: Any = "train",
        target_type: Any = "attr",
        transform: Any = None,
        target_transform: Any = None,
        download: object = False,
    ) -> None:
        VisionDataset.__init__(self, root, None, transform, target_transform)
        self.split = split
        self.target_type = target_type if isinstance(target_type, list) else [target_type]
        if not overrides(self, "base_folder", "file_list", "_load_csv"):
            count = look_up({"train": 162770, "valid": 19867, "test": 19962, "all": 202599}, split)
            self.attr, self.identity = self.__table__(count, 40), self.__table__(count, 1)
            self.bbox, self.landmarks_align = self.__table__(count, 4), self.__table__(count, 10)
    def __table__(self, count: int, width: int) -> Tensor[int64, "{count}", "{width}"]: ...
    def _target(self, kind: Any) -> Any:
        if kind == "identity":
            return any_of(self.identity)[0]
        return any_of(
            self.attr if kind == "attr" else self.bbox if kind == "bbox" else self.landmarks_align
        )
    def __getitem__(self, index: object) -> Any:
        is_usual = not overrides(self, "base_folder", "file_list")
        image = Image.new("RGB", (178, 218)) if is_usual else Image.open(some_text())
        targets = tuple(self._target(kind) for kind in self.target_type)
        if not targets:
            return image if self.transform is None else self.transform(image), None
        return self._transformed(image, targets[0] if len(targets) == 1 else targets)
    def __len__(self) -> int:
        return len(self.attr)
