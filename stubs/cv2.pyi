"""OpenCV's everyday calls. A file that cannot be read gives None, which is left out."""

from typing import Any

from _markers import rule

from shapecheck import Array, float64

IMREAD_UNCHANGED, IMREAD_GRAYSCALE, IMREAD_COLOR = -1, 0, 1
IMREAD_COLOR_BGR, IMREAD_COLOR_RGB = 1, 256
ROTATE_90_CLOCKWISE, ROTATE_180, ROTATE_90_COUNTERCLOCKWISE = 0, 1, 2
CV_8U, CV_8S, CV_16U, CV_16S, CV_32S, CV_32F, CV_64F = 0, 1, 2, 3, 4, 5, 6
COLOR_BGR2BGRA = COLOR_RGB2RGBA = 0
COLOR_BGRA2BGR = COLOR_RGBA2RGB = 1
COLOR_BGR2RGBA = COLOR_RGB2BGRA = 2
COLOR_BGRA2RGB = COLOR_RGBA2BGR = 3
COLOR_BGR2RGB = COLOR_RGB2BGR = 4
COLOR_BGRA2RGBA = COLOR_RGBA2BGRA = 5
COLOR_BGR2GRAY = 6
COLOR_RGB2GRAY = 7
COLOR_GRAY2BGR = COLOR_GRAY2RGB = 8
COLOR_GRAY2BGRA = COLOR_GRAY2RGBA = 9
COLOR_BGRA2GRAY = 10
COLOR_RGBA2GRAY = 11
COLOR_BGR2XYZ = 32
COLOR_RGB2XYZ = 33
COLOR_XYZ2BGR = 34
COLOR_XYZ2RGB = 35
COLOR_BGR2YCR_CB = COLOR_BGR2YCrCb = 36
COLOR_RGB2YCR_CB = COLOR_RGB2YCrCb = 37
COLOR_YCR_CB2BGR = COLOR_YCrCb2BGR = 38
COLOR_YCR_CB2RGB = COLOR_YCrCb2RGB = 39
COLOR_BGR2HSV = 40
COLOR_RGB2HSV = 41
COLOR_BGR2LAB = COLOR_BGR2Lab = 44
COLOR_RGB2LAB = COLOR_RGB2Lab = 45
COLOR_BGR2LUV = COLOR_BGR2Luv = 50
COLOR_RGB2LUV = COLOR_RGB2Luv = 51
COLOR_BGR2HLS = 52
COLOR_RGB2HLS = 53
COLOR_HSV2BGR = 54
COLOR_HSV2RGB = 55
COLOR_LAB2BGR = COLOR_Lab2BGR = 56
COLOR_LAB2RGB = COLOR_Lab2RGB = 57
COLOR_LUV2BGR = COLOR_Luv2BGR = 58
COLOR_LUV2RGB = COLOR_Luv2RGB = 59
COLOR_HLS2BGR = 60
COLOR_HLS2RGB = 61
COLOR_BGR2YUV = 82
COLOR_RGB2YUV = 83
COLOR_YUV2BGR = 84
COLOR_YUV2RGB = 85

@rule("images.opencv.read")
def imread(filename: object, flags: object = 1) -> Array: ...
@rule("images.opencv.read")
def imdecode(buf: object, flags: object) -> Array: ...
@rule("images.opencv.write")
def imwrite(filename: object, img: Array, params: object = None) -> bool: ...
@rule("images.opencv.resize")
def resize(
    src: Array,
    dsize: object,
    dst: object = None,
    fx: object = 0,
    fy: object = 0,
    interpolation: object = 1,
) -> Array: ...
@rule("images.opencv.convert_colour", {"channels": "dstCn"})
def cvtColor(
    src: Array, code: object, dst: object = None, dstCn: object = 0, hint: object = 0
) -> Array: ...
@rule("images.opencv.warp", {"matrix": "M"}, rows=2)
def warpAffine(src: Array, M: object, dsize: object, *args: object, **options: object) -> Array: ...
@rule("images.opencv.warp", {"matrix": "M"}, rows=3)
def warpPerspective(
    src: Array, M: object, dsize: object, *args: object, **options: object
) -> Array: ...
@rule("images.opencv.remap")
def remap(src: Array, map1: Array, *args: object, **options: object) -> Array: ...
@rule("images.opencv.rotate", {"code": "rotateCode"})
def rotate(src: Array, rotateCode: object, dst: object = None) -> Array: ...
@rule("images.opencv.rotate", code=0)
def transpose(src: Array, dst: object = None) -> Array: ...
@rule("images.opencv.add_border")
def copyMakeBorder(
    src: Array, top: int, bottom: int, left: int, right: int, *args: object, **options: object
) -> Array: ...
@rule("images.opencv.split")
def split(m: Array) -> Any: ...
@rule("images.opencv.merge")
def merge(mv: object) -> Any: ...
@rule("images.opencv.threshold")
def threshold(src: Array, *args: object, **options: object) -> tuple[float, Array]: ...
@rule("images.opencv.same")
def _same(src: Array, *args: object, **options: object) -> Array: ...

flip = blur = GaussianBlur = medianBlur = bilateralFilter = _same
erode = dilate = morphologyEx = equalizeHist = adaptiveThreshold = _same

@rule("images.opencv.same")
def _at_depth(src: Array, ddepth: object, *args: object, **options: object) -> Array: ...

filter2D = sepFilter2D = boxFilter = Sobel = Scharr = Laplacian = _at_depth

@rule("images.opencv.same", ddepth=0)
def convertScaleAbs(src: Array, *args: object, **options: object) -> Array: ...
@rule("images.opencv.same", ddepth=0, channels=1)
def Canny(image: Array, *args: object, **options: object) -> Array: ...
@rule("images.opencv.same", ddepth=0, channels=1)
def inRange(src: Array, *args: object, **options: object) -> Array: ...
@rule("images.opencv.same", ddepth=0, channels=3)
def applyColorMap(src: Array, *args: object, **options: object) -> Array: ...
@rule("images.opencv.kernel")
def getStructuringElement(shape: object, ksize: object, anchor: object = None) -> Array: ...
def getRotationMatrix2D(center: object, angle: object, scale: object) -> Array[float64, 2, 3]: ...
def getAffineTransform(src: object, dst: object) -> Array[float64, 2, 3]: ...
def getPerspectiveTransform(
    src: object, dst: object, solveMethod: object = 0
) -> Array[float64, 3, 3]: ...
def _draws(img: Any, *args: object, **options: object) -> Any:
    return img

line = arrowedLine = rectangle = circle = ellipse = polylines = fillPoly = putText = _draws
