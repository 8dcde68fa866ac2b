"""The generated calls of JAX. `python tests/support/jax_calls.py SEED COUNT [TEXT]` surveys them.

It draws COUNT calls for each template that holds TEXT, and prints those that are not exact.
"""

# ruff: noqa: E501
import sys

import jax
from generated_calls import Backend, survey

JAX = Backend(
    imports="import einops, jax, jax.numpy as jnp, jax.random as jr, jax.scipy as jsp, numpy as np",
    module="jnp",
    array_class="jax.Array",
    dtypes=(
        *["float32"] * 5,
        "int32",
        "int32",
        "bool",
        "bfloat16",
        "float16",
        "int8",
        "uint8",
        "uint32",
        "complex64",
    ),
    evaluate=jax.eval_shape,
    silent_mistake="got index",
)
JAX_X64 = JAX._replace(
    settings="jax.config.update('jax_enable_x64', True)",
    dtypes=(*JAX.dtypes, "float64", "float64", "int64", "int64"),
    evaluate=jax.enable_x64(True)(jax.eval_shape),
)

_KEY = "<jr.key(0)|jr.PRNGKey(0)>"
_NUMBER = "<2|2.5|True|1j|-1|jnp.array(2)|jnp.array(2.5)|np.float32(2)|np.ones(1)|np.arange(1)>"
_DTYPE = "<jnp.float32|jnp.bfloat16|jnp.int8|float|int|bool|'float16'|jnp.float64|x.dtype>"
_WEAK = "<jnp.full(x.shape, 2.5)|jnp.full(x.shape, 2)|(x * 2.5)|(x + 1)|jnp.asarray(1.0)>"
_NARROW = "jnp.ones((), <jnp.float16|jnp.int8>)"

TEMPLATES = f"""
x <+|-|*|/|//|%|**|&|^|==|!=> $other
x <+|-|*|/|//|%|**|&|==> {_NUMBER}
{_NUMBER} <+|-|*|/|//|%|**> x
x <+|*> $smaller
<-|+|~>x
np.ones(x.shape) <+|*|==|@> $other
jnp.<sin|cos|tan|arcsin|arctan|sinh|tanh|arcsinh|exp|exp2|expm1|log|log2|log10|log1p|sqrt|cbrt>(x)
jnp.<abs|fabs|sign|negative|positive|square|reciprocal|conj|real|imag|angle|sinc|i0|deg2rad>(x)
jnp.<floor|ceil|trunc|rint|round|nan_to_num|invert|bitwise_count|modf|frexp|spacing>(x)
jnp.<isnan|isinf|isfinite|signbit|isreal|iscomplex|isposinf|logical_not>(x)
jnp.<add|subtract|multiply|divide|floor_divide|mod|fmod|power|float_power|divmod>(x, $other)
jnp.<maximum|minimum|fmax|arctan2|hypot|logaddexp|copysign|heaviside|nextafter>(x, $other)
jnp.<maximum|minimum|power|logaddexp|arctan2|multiply|divide>(x, {_NUMBER})
jnp.<equal|less|logical_and|logical_xor|bitwise_or|left_shift|gcd|lcm|ldexp>(x, $other)
jnp.<isclose|allclose|array_equal|array_equiv|isin>(x, $like)
jnp.<add|multiply|maximum|logical_or>.<reduce|accumulate>(x, axis=$axis)
jnp.<add|subtract|maximum>.outer(x, $vector)
jnp.clip(x, <0|0.5|None|$smaller>, <1|1.5|$smaller>)
jnp.where($other, <x|0|1.5>, <$smaller|0|1.5|$other>)
jnp.select([x != 0, x == 0], [x, $other], <0|1.5>)
jnp.round(x, $n)
jnp.<sin|sum|mean|ravel|squeeze|transpose|cumsum|sort|array|asarray|zeros_like|argmax>(<[1, 2]|(1.0, 2.0)>)
jnp.<add|dot|outer|matmul|kron|isclose|isin|append|convolve|cross|vdot>(jnp.ones(3), [1, 2, 3])
jnp.<stack|concatenate|hstack|vstack|column_stack|block|atleast_2d|diag|tril>([[1, 2], [3, 4]])
jnp.<flip|diff|trace|ptp|median|count_nonzero|gradient|trapezoid|unwrap|ediff1d|rot90>([[1, 2], [3, 4]])
jnp.<round|real|imag|angle|sinc|nan_to_num|clip|isreal|fliplr|matrix_transpose>([[1, 2], [3, 4]])
jnp.<reshape|expand_dims|roll|resize|tile|repeat|pad|broadcast_to>([1], 1)
jnp.ones(2) <+|*|==|@|!=> <[1, 2]|(1, 2)>
jnp.<sin|abs|negative|sqrt|floor|square|ravel|transpose|squeeze|flip>({_WEAK}) * {_NARROW}
jnp.<sum|mean|max|std|ptp|median|array|asarray|copy|zeros_like|atleast_1d|real>({_WEAK}) * {_NARROW}
{_WEAK}<[None]|[...]|.T|.reshape(-1)|.astype(float)|.at[...].set(1)|.copy()> * {_NARROW}
(<{_WEAK[1:-1]}|x> <+|/|**|//> <2|2.5|1j|x>) * {_NARROW}
jnp.<stack|concatenate|array|hstack>([{_WEAK}[None]] * 2) * {_NARROW}
jnp.<dot|outer|kron|append|clip>({_WEAK}, <2|2.5>) * {_NARROW}
jnp.<array([1.0])|array([1])|arange(3)|arange(3.0)|linspace(0, 1, 3)|where(True, 1, 0.0)|eye(2)> * {_NARROW}
jax.nn.<relu|relu6|elu|sigmoid|silu|softplus|tanh|gelu|logsumexp>(<{_WEAK[1:-1]}|2.5>) * {_NARROW}
jnp.<zeros|ones|empty>($shape<|, {_DTYPE[1:-1].replace("|", "|, ")}>)
jnp.full($shape, <1|1.5|True|x>)
jnp.<zeros_like|ones_like|empty_like>(x<|, jnp.int8|, None, $shape|, shape=$shape>)
jnp.full_like(x, <1|1.5|$smaller>)
jnp.<eye|tri>($n<|, $n|, $n, 1|, dtype=int>)
jnp.<identity|hanning|hamming|tril_indices|triu_indices|diag_indices>($n)
jnp.arange(<$n|$int, $int|0, 5, $n|0.0, 2, 0.5|$n, dtype=float>)
jnp.<linspace|logspace|geomspace>(<1|1.0|x>, <2|$smaller>, $n)
jnp.<array|asarray>(<x|[x, $like]|[1, 2.5]|[[1], [2]]|[True]|[]|np.ones(3)|2|x.shape><|, dtype=float>)
<jnp.float32|jnp.int32|jnp.bfloat16>(<x|1>).at[...].set(0)
jnp.<indices($shape)|mgrid[:$n, :$n]|ogrid[:$n, :$n]|r_[$vector, 1]|c_[$matrix, $matrix]>
jnp.meshgrid($vector, $vector<|, indexing='ij'|, sparse=True>)
x.astype({_DTYPE})
x.view(<jnp.int32|jnp.uint8|jnp.float16>)
jnp.zeros((), jnp.<result_type|promote_types>(x.dtype, $other.dtype))
x.<T|mT|real|imag|flatten()|ravel()|copy()|conj()|squeeze()|round()>
x.reshape($regrouped)
jnp.reshape(x, $regrouped)
jnp.<squeeze|expand_dims|flip|sort|argsort|unstack|cumsum|cumprod|diff|cumulative_sum>(x, axis=$axis)
jnp.<sort|argsort>(x, descending=True)
x.<sort|argsort|cumsum|argmax|max|ptp|std|all|prod>(<|axis=$axis>)
jnp.<transpose|permute_dims>(x, $order)
jnp.<swapaxes|moveaxis|rollaxis>(x, $axis, $axis)
jnp.<atleast_1d|atleast_2d|atleast_3d|fliplr|flipud|rot90|matrix_transpose|ravel>(x)
jnp.<diag|diagflat|diagonal|tril|triu|trace|vander>(x)
jnp.roll(x, $int<|, $axis>)
jnp.<broadcast_to|resize>(x, $wider)
jnp.broadcast_arrays(x, $smaller)
jnp.tile(x, <$n|$shape>)
jnp.repeat(x, $n<|, $axis|, axis=$axis, total_repeat_length=5>)
jnp.pad(x, <$n|($n, $n)|[($n, 0)] * x.ndim><|, mode='edge'|, constant_values=1>)
jnp.<concatenate|stack>([x, <$like|$other>], <$axis|axis=$axis>)
jnp.<hstack|vstack|dstack|column_stack|concat|block>([x, $other])
jnp.append(x, $like<|, $axis>)
jnp.<split|array_split>(x, <$n|[1]|[1, 2]>, $axis)
jnp.<hsplit|vsplit|dsplit>(x, $n)
jnp.<delete(x, 0|insert(x, 0, 1>, axis=$axis)
x[$subscript]
x[$subscript]
x.at[$subscript].get(<|mode='clip'|mode='fill', fill_value=0>)
x.at[$subscript].<set|add|multiply|min|max|subtract>(<1|$smaller|$vector>, mode='drop')
x.at[<0|:1|...>].<set|add|divide|power|mul>(<2|2.5|$smaller>)
x.at[0].apply(jnp.negative)
jnp.take(x, <$positions|$column|0><|, $axis|, axis=$axis, mode='clip'>)
jnp.take_along_axis(x, $index, $axis)
jnp.put_along_axis(x, $index, 1, $axis, inplace=False)
jnp.<put(x, 0, 1|place(x, x == 0, 1|fill_diagonal(x, 1>, inplace=False)
jnp.<unravel_index($positions, $shape)|ix_($positions, $positions)|choose($positions, [1, 2], mode='clip')>
jnp.<nonzero|argwhere|flatnonzero|where|unique|unique_counts|unique_all>(x, size=$n)
jnp.unique(x, <True|False>, <True|False>, <True|False>, <None|$axis>, size=$n)
jnp.<union1d|intersect1d|setdiff1d|setxor1d|extract>(x, $like, size=1)
jnp.compress($positions, x, $axis, size=1)
jnp.bincount($positions<|, $vector>, length=$n)
jnp.<sum|prod|mean|std|var|max|min|all|any|median|count_nonzero|ptp|average>(x<|, $axis|, axis=$axis, keepdims=True|, (0, -1)>)
jnp.<nansum|nanmean|nanstd|nanmax|nanmedian|nanargmax|argmax|argmin|nancumsum>(x<|, $axis>)
jnp.<sum|mean|var|prod>(x, <dtype=jnp.float32|where=$mask>)
jnp.average(x, $axis, $like)
jnp.<quantile|percentile>(x, <0.5|jnp.ones(2)><|, $axis|, axis=$axis, keepdims=True>)
jnp.<cov|corrcoef|gradient|trapezoid|ediff1d|unwrap|histogram|histogram_bin_edges>(x)
jnp.<partition|argpartition>(x, 0, $axis)
jnp.<searchsorted($vector, x)|digitize(x, $vector)|interp(x, jnp.ones(3), jnp.ones(3))|lexsort(x)>
x @ <$other|$matrix|$vector|$other.T>
jnp.<matmul|dot|inner|vdot|outer|kron|vecdot|cross|matvec|vecmat>(x, <$other|$matrix|$vector>)
jnp.<matmul|dot|vdot>(x, $like.T, <precision='highest'|preferred_element_type=jnp.float32>)
jnp.tensordot(x, $like.T, <0|1|2|([0], [-1])>)
jnp.einsum('<...i,...i|i...,i...|ij,kj|...,...>', x, $other)
jnp.einsum('...i,...j-\\x3e<...ij|ij|...>', x, $like<|, preferred_element_type=jnp.float32>)
jnp.<convolve|correlate>($vector, $vector<|, 'same'|, 'valid'|, 'full'>)
jnp.linalg.<inv|det|slogdet|cholesky|eig|eigh|eigvals|eigvalsh|svd|svdvals|qr|pinv>(<$square|$square|x>)
jnp.linalg.<matrix_rank|cond|trace|diagonal|matrix_norm|norm|vector_norm>(<$square|x>)
jnp.linalg.norm(x, <None|1|2>, <$axis|(0, 1)><|, True>)
jnp.linalg.<solve|lstsq>($square, <$matrix|$vector|$square>)
jnp.linalg.<matrix_power($square, $int)|multi_dot([$matrix, $matrix, $matrix])|svd(x, False)|qr(x, 'r')>
jnp.fft.<fft|ifft|rfft|irfft|hfft|ihfft>(x<|, $n|, axis=$axis>)
jnp.fft.<fft2|ifftn|rfft2|irfft2|rfftn|fftshift>(x)
jax.nn.<softmax|log_softmax|standardize|logmeanexp>({_WEAK}[None]) * {_NARROW}
jax.nn.<leaky_relu|elu|celu>(x, $other * 1.0)
jnp.fft.<fftfreq|rfftfreq>($n)
jax.nn.<relu|relu6|sigmoid|log_sigmoid|hard_sigmoid|sparse_sigmoid|tanh|hard_tanh|selu|mish|identity>(x)
jax.nn.<silu|hard_swish|softplus|sparse_plus|soft_sign|log1mexp|elu|celu|gelu|leaky_relu|squareplus>(x)
jax.nn.<softmax|log_softmax|standardize|glu|logsumexp|logmeanexp>(x<|, $axis>)
jax.nn.<softmax|log_softmax|logsumexp>(x, where=$smaller == 0)
jax.nn.logsumexp(x, $axis, <b=$smaller|keepdims=True|return_sign=True>)
jax.nn.one_hot($index, $n<|, axis=$axis|, dtype=bool>)
jax.nn.dot_product_attention(x, $like, $like<|, mask=$smaller == 0|, is_causal=True>)
jax.nn.dot_product_attention(jnp.ones((2, 3, 4, 2)), *[jnp.ones((2, 2, $n, 2))] * 2, jnp.ones($shape))
jax.nn.initializers.<zeros|normal()|uniform(1.0, jnp.float16)|constant(1)|he_normal()|orthogonal()>({_KEY}, (2, $n)<|, jnp.bfloat16>)
jax.image.resize(x, $wider, <'nearest'|'bilinear'>)
jr.<split(jr.key(0), $n)|split(jr.PRNGKey(0), $shape)|fold_in(jr.key(0), 1)|key_data(jr.PRNGKey(0))>
jr.<normal|uniform|gumbel|exponential|laplace|logistic|cauchy|maxwell|rademacher|bits>({_KEY}<|, $shape|, $shape, x.dtype>)
jr.normal(jr.split({_KEY}, $n)<|[0]|[:1]>, $shape)
jr.uniform({_KEY}, x.shape, minval=<0|$smaller>, maxval=<1.0|$other>)
jr.randint({_KEY}, x.shape, 0, <5|$index>)
jr.<bernoulli|gamma|loggamma|chisquare|t|pareto|rayleigh|wald|lognormal|poisson|geometric|dirichlet>({_KEY}, <0.5|x.astype(float)><|, $wider>)
jr.<beta|truncated_normal|binomial>({_KEY}, <0.5|x.astype(float)>, <1.0|$smaller.astype(float)><|, $wider>)
jr.categorical({_KEY}, x<|, $axis|, shape=$wider[:-1]>)
jr.choice({_KEY}, <x|5><|, $shape|, ($n,), False|, ($n,), p=$vector|, (2,), axis=$axis>)
jr.permutation({_KEY}, <x|5><|, $axis>)
jr.multivariate_normal({_KEY}, <$vector|$matrix>, $square<|, $shape>)
jsp.special.<erf|erfinv|expit|logit|ndtr|ndtri|log_ndtr|entr|gamma|gammaln|digamma|factorial|i0e|softmax>(x)
jsp.special.<beta|betaln|gammainc|xlogy|xlog1py|rel_entr|kl_div>(x, <$other|2.0>)
jsp.stats.<norm|laplace|cauchy|logistic|expon|uniform>.<logpdf|pdf|cdf>(x<|, $smaller|, 0.0, $other>)
jsp.linalg.<cholesky|inv|expm|det|svd>($square)
jsp.linalg.<solve|solve_triangular>($square, <$matrix|$vector|$square>)
jsp.linalg.cho_solve(jsp.linalg.cho_factor($square), <$matrix|$vector|$square>)
jsp.linalg.block_diag($matrix, <$matrix|$vector|x>)
einops.rearrange(x, 'a ... -\\x3e ... a').at[0].get()
einops.reduce(x, 'a ... -\\x3e ...', <'sum'|'max'|'mean'|'prod'|'any'>)
einops.repeat(x, '... -\\x3e ... r', r=$n)
einops.einsum(x, $other, '... a, ... a -\\x3e ...')
""".strip().splitlines()

if __name__ == "__main__":
    seed, count, *text = sys.argv[1:]
    chosen = [template for template in TEMPLATES if "".join(text) in template]
    shown = "vague", "wrong", "false alarm", "missed"
    for name, backend in {"32 bits": JAX, "64 bits": JAX_X64}.items():
        print(name, survey(backend, chosen, seed, int(count), shown))
