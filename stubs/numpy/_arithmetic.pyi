"""Ufuncs, other elementwise functions, and Python's operators.

Operands are typed `object`, since numbers and nested sequences are converted.
`shapecheck._rules.operands` has the values of `accepts=` and `gives=`. A `signature=` picks
the dtypes by hand, so a call with one fits no stub and its result is unknown.
"""

from typing import Any, overload

from _markers import Ints, rule, shares, writes

from shapecheck import Array

class _Unary:
    def __init__(self, accepts: str = "any", gives: str = "same", fold: str = "") -> None: ...
    @rule("elementwise.unary")
    def __call__(
        self,
        x: object,
        /,
        *,
        dtype: object = None,
        where: object = None,
        signature: None = None,
        **options: object,
    ) -> Array: ...

class _Binary:
    def __init__(self, accepts: str = "any", gives: str = "same", fold: str = "") -> None: ...
    @rule("elementwise.binary", {"other": "x2"})
    def __call__(
        self,
        x1: object,
        x2: object,
        /,
        *,
        dtype: object = None,
        where: object = None,
        signature: None = None,
        **options: object,
    ) -> Array: ...
    @rule("ufuncs.reduce")
    def reduce(
        self,
        array: object,
        axis: Ints | None = 0,
        dtype: object = None,
        *,
        keepdims: bool = False,
        initial: object = None,
        where: object = None,
    ) -> Array: ...
    @rule("ufuncs.accumulate")
    def accumulate(self, array: object, axis: int = 0, dtype: object = None) -> Array: ...
    @rule("ufuncs.reduce_slices")
    def reduceat(
        self, array: object, indices: object, axis: int = 0, dtype: object = None
    ) -> Array: ...
    @rule("ufuncs.outer", {"other": "B"})
    def outer(
        self,
        A: object,
        B: object,
        /,
        *,
        dtype: object = None,
        signature: None = None,
        **options: object,
    ) -> Array: ...
    @writes
    def at(self, a: object, indices: object, b: object = None, /) -> None: ...

@rule("elementwise.unary", gives="inexact")
def _inexact(
    x: object,
    /,
    *,
    dtype: object = None,
    where: object = None,
    signature: None = None,
    **options: object,
) -> Array: ...
@rule("elementwise.unary", accepts="real", gives="inexact")
def _floating(
    x: object,
    /,
    *,
    dtype: object = None,
    where: object = None,
    signature: None = None,
    **options: object,
) -> Array: ...
@rule("elementwise.unary", gives="bool")
def _test(
    x: object, /, *, where: object = None, signature: None = None, **options: object
) -> Array: ...

sin = cos = tan = asin = acos = atan = arcsin = arccos = arctan = _inexact
sinh = cosh = tanh = asinh = acosh = atanh = arcsinh = arccosh = arctanh = _inexact
exp = exp2 = expm1 = log = log10 = log1p = _inexact
cbrt = fabs = deg2rad = rad2deg = degrees = radians = spacing = _floating
isnan = isinf = isfinite = signbit = isposinf = isneginf = isreal = iscomplex = _test
logical_not = _Unary(gives="logical")
sqrt = _Unary(gives="inexact", fold="sqrt")
log2 = _Unary(gives="inexact", fold="log2")
rint = _Unary(gives="inexact", fold="round")
ceil = _Unary("real", "whole", "ceil")
floor = _Unary("real", "whole", "floor")
trunc = _Unary("real", "whole")
fix = _Unary("real", "whole")
absolute = abs = _Unary(gives="real", fold="abs")
negative = _Unary("number", fold="neg")
positive = _Unary("number")
sign = _Unary("number")
square = _Unary(gives="bool as int8")
reciprocal = _Unary(gives="bool as int8")
conjugate = conj = _Unary(gives="bool as int8")
invert = bitwise_not = bitwise_invert = _Unary("bits")
bitwise_count = _Unary("bits", "uint8")

add = _Binary(fold="+")
subtract = _Binary("number", fold="-")
multiply = _Binary(fold="*")
divide = true_divide = _Binary(gives="quotient", fold="/")
floor_divide = _Binary("real", "bool as int8", "//")
remainder = mod = _Binary("real", "bool as int8", "%")
fmod = _Binary("real", "bool as int8")
power = pow = _Binary(gives="bool as int8", fold="**")
float_power = _Binary(gives="double")
maximum = _Binary(fold="max")
minimum = _Binary(fold="min")
fmax = _Binary(fold="max")
fmin = _Binary(fold="min")
arctan2 = atan2 = _Binary("real", "inexact")
copysign = _Binary("real", "inexact")
heaviside = _Binary("real", "inexact")
hypot = _Binary("real", "inexact")
logaddexp = _Binary("real", "inexact")
logaddexp2 = _Binary("real", "inexact")
nextafter = _Binary("real", "inexact")
equal = _Binary(gives="bool")
not_equal = _Binary(gives="bool")
less = _Binary(gives="bool")
less_equal = _Binary(gives="bool")
greater = _Binary(gives="bool")
greater_equal = _Binary(gives="bool")
logical_and = _Binary(gives="logical")
logical_or = _Binary(gives="logical")
logical_xor = _Binary(gives="logical")
bitwise_and = _Binary("bits")
bitwise_or = _Binary("bits")
bitwise_xor = _Binary("bits")
left_shift = bitwise_left_shift = _Binary("bits", "bool as int8")
right_shift = bitwise_right_shift = _Binary("bits", "bool as int8")
gcd = _Binary("integer")
lcm = _Binary("integer")

@rule("elementwise.split_float")
def modf(x: object, /) -> tuple[Array, Array]: ...
@rule("elementwise.split_float", exponent=True)
def frexp(x: object, /) -> tuple[Array, Array]: ...
@rule("elementwise.scale_by_power", {"other": "x2"})
def ldexp(x1: object, x2: object, /) -> Array: ...
@rule("elementwise.quotient_and_remainder", {"other": "x2"})
def divmod(x1: object, x2: object, /) -> tuple[Array, Array]: ...
@rule("elementwise.scaled", gives="quotient")
def sinc(x: object) -> Array: ...
@shares
@rule("elementwise.complex_part")
def real(val: object) -> Array: ...
@rule("elementwise.scaled", gives="angle")
def angle(z: object, deg: object = False) -> Array: ...
@rule("elementwise.rounded")
def round(a: object, decimals: int = 0) -> Array: ...

i0 = sinc
imag = real
around = round

@overload
@rule("elementwise.unary")
def nan_to_num(
    x: object, *, nan: object = 0.0, posinf: object = None, neginf: object = None
) -> Array: ...
@overload
@writes
@rule("elementwise.unary")
def nan_to_num(
    x: object, copy: object, nan: object = 0.0, posinf: object = None, neginf: object = None
) -> Array: ...
@rule("elementwise.clamp")
def clip(
    a: object, a_min: object = None, a_max: object = None, *, min: object = None, max: object = None
) -> Array: ...
@overload
@rule("filtering.nonzero", as_tuple=True)
def where(condition: object, /) -> tuple[Array, ...]: ...
@overload
@rule("elementwise.choose", {"input": "x", "other": "y"})
def where(condition: object, x: object, y: object, /) -> Array: ...
@rule("elementwise.select")
def select(condlist: object, choicelist: object, default: object = 0) -> Array: ...
@rule("elementwise.is_close", {"other": "b"})
def isclose(
    a: object, b: object, rtol: object = 0, atol: object = 0, equal_nan: object = False
) -> Array: ...
@rule("elementwise.all_close", {"other": "b"})
def allclose(
    a: object, b: object, rtol: object = 0, atol: object = 0, equal_nan: object = False
) -> bool: ...
def array_equal(a1: object, a2: object, equal_nan: object = False) -> bool: ...
def array_equiv(a1: object, a2: object) -> bool: ...
@rule("elementwise.membership", {"among": "test_elements"})
def isin(
    element: object,
    test_elements: object,
    assume_unique: object = False,
    invert: object = False,
    *,
    kind: object = None,
) -> Array: ...
@writes
@rule("elementwise.copy_to")
def copyto(dst: Array, src: object, casting: object = None, where: object = True) -> None: ...
@rule("elementwise.common_type", {"values": "arrays_and_dtypes"})
def result_type(*arrays_and_dtypes: object) -> Any: ...
@rule("elementwise.result_type", {"other": "type2"})
def promote_types(type1: object, type2: object, /) -> Any: ...

class ArithmeticMethods:
    @rule("elementwise.array_operator", fold="+")
    def __add__(self, other: object) -> Array: ...
    @rule("elementwise.array_operator", accepts="number", fold="-")
    def __sub__(self, other: object) -> Array: ...
    @rule("elementwise.array_operator", fold="*")
    def __mul__(self, other: object) -> Array: ...
    @rule("elementwise.array_operator", gives="quotient", fold="/")
    def __truediv__(self, other: object) -> Array: ...
    @rule("elementwise.array_operator", accepts="real", gives="bool as int8", fold="//")
    def __floordiv__(self, other: object) -> Array: ...
    @rule("elementwise.array_operator", accepts="real", gives="bool as int8", fold="%")
    def __mod__(self, other: object) -> Array: ...
    @rule("elementwise.array_operator", gives="bool as int8", fold="**")
    def __pow__(self, other: object) -> Array: ...
    @rule("elementwise.array_operator", accepts="bits")
    def __and__(self, other: object) -> Array: ...
    @rule("elementwise.array_operator", accepts="bits", gives="bool as int8")
    def __lshift__(self, other: object) -> Array: ...
    @rule("elementwise.array_operator", gives="bool")
    def __eq__(self, other: object) -> Array: ...
    @rule("elementwise.array_operator", accepts="number", fold="-", reflected=True)
    def __rsub__(self, other: object) -> Array: ...
    @rule("elementwise.array_operator", gives="quotient", fold="/", reflected=True)
    def __rtruediv__(self, other: object) -> Array: ...
    @rule(
        "elementwise.array_operator",
        accepts="real",
        gives="bool as int8",
        fold="//",
        reflected=True,
    )
    def __rfloordiv__(self, other: object) -> Array: ...
    @rule("elementwise.array_operator", accepts="real", gives="bool as int8")
    def __rmod__(self, other: object) -> Array: ...
    @rule("elementwise.array_operator", gives="bool as int8", fold="**", reflected=True)
    def __rpow__(self, other: object) -> Array: ...
    __radd__ = __add__
    __rmul__ = __mul__
    __or__ = __xor__ = __rand__ = __ror__ = __rxor__ = __and__
    __rshift__ = __rlshift__ = __rrshift__ = __lshift__
    __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __eq__
    @rule("elementwise.unary", accepts="number", fold="neg")
    def __neg__(self) -> Array: ...
    @rule("elementwise.unary", accepts="number")
    def __pos__(self) -> Array: ...
    @rule("elementwise.unary", gives="real", fold="abs")
    def __abs__(self) -> Array: ...
    @rule("elementwise.unary", accepts="bits")
    def __invert__(self) -> Array: ...
    @property
    @shares
    @rule("elementwise.unary", gives="real")
    def real(self) -> Array: ...
    imag = real
    @shares
    @rule("elementwise.unary")
    def conj(self) -> Array: ...
    conjugate = conj
    @writes
    def fill(self, value: object) -> None: ...
