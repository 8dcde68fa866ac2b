"""Pillow's images against the real ones."""

from textwrap import dedent

import real_runs


def agrees(body):
    start = 'from PIL import Image, ImageFilter, ImageOps\nimage = Image.new("RGB", (30, 20))\n'
    return real_runs.agrees(start + dedent(body))


def test_modes():
    modes = ("1", "L", "P", "I", "F", "LA", "RGB", "YCbCr", "HSV", "RGBA", "CMYK")
    agrees("\n".join(f"reveal_type(np.array(image.convert({mode!r})))" for mode in modes))


def test_sizes_are_width_then_height():
    agrees("""
        reveal_type(torch.zeros(image.size))
        reveal_type(torch.zeros(image.width, image.height))
        reveal_type(np.asarray(image.resize((8, 9), Image.BILINEAR)))
        reveal_type(np.asarray(image.resize([image.width // 2, 5])))
        reveal_type(np.asarray(image.crop((1, 2, 40, 7))))
        reveal_type(np.asarray(image.crop((0.4, 2, 4.6, 7))))  # R: Array[uint8, 5, Any, 3]
        reveal_type(np.asarray(image.rotate(30).filter(ImageFilter.BLUR)))
        reveal_type(np.asarray(image.rotate(30, expand=True)))  # R: Array[uint8, Any, Any, 3]
        reveal_type(np.asarray(image.transpose(Image.FLIP_LEFT_RIGHT)))
        reveal_type(np.asarray(image.transpose(Image.Transpose.ROTATE_90)))
        from PIL import ImageDraw, ImageEnhance
        ImageDraw.Draw(image).line((0, 0, 1, 1))
        reveal_type(np.asarray(ImageEnhance.Color(image).enhance(2)))
        red, green, blue = image.split()
        reveal_type(np.asarray(red))
        reveal_type(np.asarray(Image.merge("LA", (red, blue))))
        reveal_type(np.asarray(ImageOps.fit(ImageOps.mirror(ImageOps.grayscale(image)), (4, 5))))
        image.resize((8, 8, 3))  # E: shape-mismatch
        width, height, bands = image.size  # E: shape-mismatch
    """)


def test_arrays_as_images():
    agrees("""
        pixels = np.zeros((20, 30, 3), np.uint8)
        reveal_type(np.array(Image.fromarray(pixels)))
        reveal_type(np.array(Image.fromarray(pixels[..., 0], "L")))
        reveal_type(np.array(Image.fromarray(np.zeros((4, 5)))))
        Image.fromarray(pixels.transpose(2, 0, 1))  # E: shape-mismatch
        Image.fromarray(pixels[..., :1])  # E: shape-mismatch
        Image.fromarray(pixels[None])  # E: shape-mismatch
        Image.fromarray(pixels / 255)  # E: shape-dtype
    """)


def test_files_and_changes_in_place(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    agrees("""
        image.save("a.png")
        reveal_type(np.array(image))
        with Image.open("a.png") as opened:
            reveal_type(np.array(opened))  # R: Array[Any, Any, Any, ...]
            reveal_type(np.array(opened.convert("RGB")))  # R: Array[uint8, Any, Any, 3]
            reveal_type(np.array(opened.resize((8, 9)).convert("L")))
        image.thumbnail((9, 9))
        reveal_type(np.array(image))  # R: Array[uint8, Any, Any, 3]
        image.putalpha(9)
        reveal_type(np.array(image))  # R: Array[Any, Any, Any, ...]
    """)
