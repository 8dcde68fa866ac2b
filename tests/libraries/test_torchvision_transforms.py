"""torchvision's transforms, grids and operators against the real ones."""

from textwrap import dedent

import pytest
import real_runs
from marks import assert_marks
from vision import HAS_EXTENSION, IMPORTS

INPUTS = """
colour, grey = Image.new("RGB", (30, 20)), Image.new("L", (20, 30))
tensor, batch = torch.rand(3, 20, 30), torch.rand(2, 1, 30, 20)
array = np.zeros((20, 30, 3), np.uint8)
"""
CLASSES = """
Resize(10); Resize([7]); Resize((8, 9)); Resize(10, max_size=12); CenterCrop(40); CenterCrop((4, 5))
RandomCrop(16); RandomCrop(24, padding=2); RandomCrop(40, pad_if_needed=True); RandomResizedCrop(7)
Pad(1); Pad((1, 2)); Pad([1, 2, 3, 4]); Grayscale(); Grayscale(3); RandomGrayscale(1)
RandomRotation(9); RandomAffine(9); RandomPerspective(); RandomHorizontalFlip()
RandomVerticalFlip()
ColorJitter(0.1); GaussianBlur(3); RandomInvert(); RandomAutocontrast(); RandomAdjustSharpness(2)
"""
FUNCTIONS = """
resize(x, 10); resize(x, [8, 9]); pad(x, 2); crop(x, 15, 15, 8, 9); center_crop(x, [5]); hflip(x)
resized_crop(x, 0, 0, 10, 5, [4]); five_crop(x, 4)[4]; ten_crop(x, (4, 5))[9]; rotate(x, 30)
rgb_to_grayscale(x, 3); adjust_gamma(x, 2); gaussian_blur(x, [3, 3]); vflip(x)
"""


def agrees(body):
    return real_runs.agrees(IMPORTS + INPUTS + dedent(body))


def on_each_input(calls):
    return "\n".join(
        f"x = {name}\nreveal_type({wrapper}({call}))"
        for call in calls
        for name, wrapper in (
            ("colour", "np.array"),
            ("grey", "np.array"),
            ("tensor", ""),
            ("batch", ""),
        )
    )


def listed(text):
    return text.strip().replace("\n", "; ").split("; ")


@pytest.mark.parametrize("module", ["T", "v2"])
def test_classes(module):
    agrees(on_each_input(f"{module}.{call}(x)" for call in listed(CLASSES)))


@pytest.mark.parametrize("module", ["TF", "v2.functional"])
def test_functions(module):
    agrees(on_each_input(f"{module}.{call}" for call in listed(FUNCTIONS)))


def test_conversions():
    agrees("""
        reveal_type(T.ToTensor()(colour))
        reveal_type(T.ToTensor()(grey))
        reveal_type(T.ToTensor()(array))
        reveal_type(T.ToTensor()(np.zeros((4, 5))))
        reveal_type(TF.to_tensor(grey.convert("F")))
        reveal_type(T.PILToTensor()(grey))
        reveal_type(T.ConvertImageDtype(torch.float64)(TF.pil_to_tensor(colour)))
        reveal_type(np.array(T.ToPILImage()(tensor)))
        reveal_type(np.array(T.ToPILImage()(batch[0])))
        reveal_type(np.array(TF.to_pil_image(array)))
        reveal_type(torch.zeros(TF.get_dimensions(grey)))
        reveal_type(torch.zeros(TF.get_image_size(batch)))
        reveal_type(torch.zeros(v2.functional.get_size(colour)))
        T.ToTensor()(tensor)  # E: shape-dtype
        T.ToTensor()(array[None])  # E: shape-mismatch
        T.Resize(8)(array)  # E: shape-dtype
        T.ToPILImage()(batch)  # E: shape-mismatch
        T.ToPILImage()(tensor.numpy())  # E: shape-mismatch
        T.ToPILImage()(tensor.permute(1, 2, 0))  # E: shape-mismatch
        T.RandomErasing(1)(colour)  # E: shape-dtype
        T.RandomCrop(25)(colour)  # E: shape-mismatch
        TF.resize(tensor, (3, 8, 8))  # E: shape-mismatch
        torch.set_default_dtype(torch.float64)
        reveal_type(T.ToTensor()(colour))
        torch.set_default_dtype(torch.float32)
    """)


def test_normalize():
    agrees("""
        three = (0.5, 0.5, 0.5)
        reveal_type(T.Normalize(three, three)(tensor))
        reveal_type(T.Normalize(0.5, 0.5)(tensor))
        reveal_type(T.Normalize([0.5], [0.5])(batch))
        reveal_type(TF.normalize(tensor, torch.ones(3), np.ones(3)))
        reveal_type(v2.Normalize(three, three)(batch))
        T.Normalize(three, three)(batch)  # E: shape-mismatch
        T.Normalize([0.5], three)(batch)  # E: shape-mismatch
        v2.Normalize(three, three, inplace=True)(batch)  # E: shape-mismatch
        v2.Normalize(three, three)(torch.rand(4, 5, 5))  # E: shape-mismatch
        T.Normalize(three, three)(colour)  # E: shape-dtype
        v2.Normalize(three, three)(colour)  # E: shape-dtype
        T.Normalize(three, three)(TF.pil_to_tensor(colour))  # E: shape-dtype
        T.Normalize([0.5], [0.5])(tensor[0])  # E: shape-mismatch
    """)


def test_v2():
    agrees("""
        steps = v2.Compose([v2.ToImage(), v2.Resize(10), v2.ToDtype(torch.float32, scale=True)])
        reveal_type(steps(colour))
        reveal_type(steps(array))
        reveal_type(steps(tensor[0]))
        reveal_type(v2.Resize(10)(array))
        reveal_type(v2.ToTensor()(tensor))
        reveal_type(v2.RGB()(batch))
        reveal_type(v2.Lambda(lambda x: x[0])(tensor))
        reveal_type(v2.RandomChoice([v2.CenterCrop(4), v2.RandomCrop(4)])(tensor))
        reveal_type(v2.RandomOrder([v2.RandomInvert(), v2.GaussianNoise()])(tensor))
        reveal_type(v2.RandomApply([v2.RandomErasing()])(tensor))
        reveal_type(v2.RandomZoomOut()(tensor))  # R: Tensor[float32, 3, Any, Any]
        reveal_type(steps(colour, tensor)[1])  # R: Any
        reveal_type(steps({"image": colour})["image"])  # R: Any
        reveal_type(v2.Resize(10)(colour, tensor)[1])  # R: Any
    """)


def test_containers_and_callables():
    agrees("""
        class TwoViews:
            def __init__(self, transform):
                self.transform = transform
            def __call__(self, image):
                return [self.transform(image), self.transform(image)]
        class Square(T.Resize):
            def forward(self, image):
                return super().forward(TF.center_crop(image, min(image.size)))
        jitter = T.RandomApply([T.ColorJitter(0.1)], p=0.8)
        steps = T.Compose([Square(8), jitter, T.RandAugment(), T.ToTensor(), torch.flatten])
        reveal_type(TwoViews(steps)(colour)[1])
        stack = T.Lambda(lambda crops: torch.stack([T.ToTensor()(crop) for crop in crops]))
        reveal_type(T.Compose([T.TenCrop(6), stack])(grey))
        reveal_type(nn.Sequential(T.CenterCrop(4), T.Normalize(0, 1))(batch))
        reveal_type(T.RandomApply([T.Pad(1)])(tensor))  # R: Tensor[float32, 3, Any, Any]
        either = T.RandomChoice([T.Pad(1), T.Pad((1, 2))])
        reveal_type(either(tensor))  # R: Tensor[float32, 3, Any, 32]
        reveal_type(T.RandomRotation(9, expand=True)(tensor))  # R: Tensor[float32, 3, Any, Any]
        reveal_type(TF.crop(tensor, *T.RandomCrop.get_params(tensor, (5, 6))))
    """)


def test_unknown_inputs_and_options():
    assert_marks(
        IMPORTS
        + dedent("""
        def load(image, size, flag, mean):
            steps = T.Compose([T.Resize((8, 9)), T.ToTensor(), T.Normalize(mean, mean)])
            reveal_type(steps(image))  # R: Tensor[Floating, Any, 8, 9]
            reveal_type(T.Resize((8, 9))(image))  # R: Any
            known = Image.new("RGB", (4, 4))
            reveal_type(TF.to_tensor(T.Resize(size)(known)))  # R: Tensor[float32, 3, Any, Any]
            steps = [T.RandomHorizontalFlip()]
            if flag:
                steps.append(T.ToTensor())
            if flag:
                steps.append(T.Normalize(0, 1))
            T.Compose(steps)(known)
        def maybe(flag):
            steps = []
            if flag:
                steps.append(T.ToTensor())
            T.Compose(steps)(Image.new("RGB", (4, 4)))
        """)
    )


def test_grids(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    agrees("""
        from torchvision.utils import make_grid, save_image
        reveal_type(make_grid(batch))
        reveal_type(make_grid(batch[:1]))
        reveal_type(make_grid(tensor[0]))
        reveal_type(make_grid([tensor] * 5, nrow=2, padding=1, normalize=True))
        reveal_type(torchvision.utils.make_grid(torch.rand(10, 4, 5, 6), 4))
        save_image(batch, "grid.png", nrow=5)
        save_image(tensor[0], "grid.png")
        save_image(tensor.permute(1, 2, 0), "grid.png")  # E: shape-mismatch
        make_grid([tensor, batch[0]])  # E: shape-mismatch
    """)


def test_operators():
    agrees("""
        from torchvision import ops
        boxes = torch.tensor([[0.0, 0, 0, 4, 4]] * 6)
        reveal_type(ops.box_iou(boxes[:, 1:], boxes[:2, 1:]))
        reveal_type(ops.box_convert(boxes[:, 1:], "xyxy", "cxcywh"))
        reveal_type(ops.stochastic_depth(batch, 0.5, "row"))
        reveal_type(ops.Conv2dNormActivation(1, 4)(batch))
    """)


def test_what_needs_the_extension(tmp_path, monkeypatch):
    """Without it, the checker's answers are held against the marks alone."""
    monkeypatch.chdir(tmp_path)
    body = """
        import torch
        from torchvision import io, ops
        Image.new("RGB", (3, 4)).save("a.png")
        reveal_type(io.read_image("a.png"))  # R: Tensor[Integer, Any, Any, Any]
        mode = io.ImageReadMode.GRAY
        reveal_type(io.read_image("a.png", mode))  # R: Tensor[Integer, 1, Any, Any]
        reveal_type(io.decode_image("a.png", mode="RGB"))  # R: Tensor[Integer, 3, Any, Any]
        maps, boxes = torch.rand(2, 7, 9, 9), torch.zeros(6, 5)
        reveal_type(ops.nms(boxes[:, 1:], boxes[:, 0], 0.5))  # R: Tensor[int64, Any]
        reveal_type(ops.roi_align(maps, boxes, 3))  # R: Tensor[float32, 6, 7, 3, 3]
        pool = ops.RoIPool((2, 3), 1)
        reveal_type(pool(maps, [boxes[:, 1:]] * 2))  # R: Tensor[float32, 12, 7, 2, 3]
        ops.nms(boxes, boxes[:, 0], 0.5)  # E: shape-mismatch
        ops.roi_align(maps, boxes[:, 1:], 3)  # E: shape-mismatch
    """
    (real_runs.agrees if HAS_EXTENSION else assert_marks)(IMPORTS + dedent(body))


def test_a_note_names_the_function_that_read_an_image():
    text = 'from torchvision import io\nio.read_image("a.png").mean()  # E: shape-dtype\n'
    assert "comes from read_image" in assert_marks(text)[0].notes[0]


def test_a_crop_keeps_its_size_as_a_pair():
    agrees("""
        class Whole(T.RandomResizedCrop):
            def forward(self, image):
                return TF.resized_crop(image, 0, 0, 6, 12, self.size)
        reveal_type(Whole(4)(torch.ones(3, 6, 12)))
        reveal_type(torch.zeros(T.RandomCrop([4]).size))
    """)


def test_equalizing_a_palette_gives_colours():
    agrees("""
        palette = Image.new("P", (3, 2))
        reveal_type(TF.to_tensor(TF.equalize(palette)))  # R: Tensor[Any, Any, 2, 3]
        reveal_type(TF.to_tensor(T.RandomEqualize(1)(palette)))  # R: Tensor[Any, Any, 2, 3]
        reveal_type(TF.to_tensor(v2.RandomEqualize(1)(palette)))  # R: Tensor[Any, Any, 2, 3]
        reveal_type(TF.to_tensor(TF.equalize(grey)))
        reveal_type(TF.to_tensor(T.RandomEqualize(1)(colour)))
        reveal_type(v2.RandomEqualize(1)(array))
    """)
