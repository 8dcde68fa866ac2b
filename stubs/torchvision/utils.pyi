"""A batch of images as one picture."""

from typing import Any

from _markers import rule

@rule("images.grids.make_grid")
def make_grid(
    tensor: object, nrow: object = 8, padding: object = 2, *args: object, **options: object
) -> Any: ...
@rule("images.grids.save_image")
def save_image(tensor: object, fp: object, format: object = None, **options: object) -> None: ...
