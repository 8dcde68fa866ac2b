"""The generated calls of MLX. `python tests/support/mlx_calls.py SEED COUNT [TEXT]` surveys them.

It draws COUNT calls for each template that holds TEXT, and prints those that are not exact.
"""

# ruff: noqa: E501
import sys

from generated_calls import Backend, survey


class _Mlx(Backend):
    """MLX spells one dtype its own way."""

    def source(self, operand):
        return super().source(operand).replace("mx.bool)", "mx.bool_)")

    def annotation(self, operand):
        return super().annotation(operand).replace("mx.bool)", "mx.bool_)")


_OTHER_DTYPES = "int32 int32 bool bfloat16 float16 int8 uint8 uint32 int64 float64 complex64"
MLX = _Mlx(
    imports="import einops, mlx.core as mx, mlx.nn as nn, numpy as np",
    module="mx",
    array_class="mx.array",
    dtypes=(*["float32"] * 5, *_OTHER_DTYPES.split()),
    # Arrays are lazy, so this computes only shapes.
    evaluate=lambda function: function(),
)

_NUMBER = "<2|2.5|True|1j|-1|mx.array(2)|mx.array(2.5)|np.float32(2)|np.ones(1)|np.arange(1)>"
_DTYPE = "<mx.float32|mx.bfloat16|mx.int8|mx.uint32|mx.bool_|x.dtype>"
_FLOATS = "<mx.float32|mx.float32|mx.float16|mx.bfloat16>"
_AXES = "<|, $axis|, axis=$axis, keepdims=True|, (0, $axis)|, None, True|, stream=mx.cpu>"
_WIDTH = "<4|4|4|4|4|3>"
_SEQUENCE = f"mx.ones((2, <3|5|8>, {_WIDTH}), {_FLOATS})"
_IMAGE = f"mx.ones((2, <3|6|9>, <4|7>, {_WIDTH}), {_FLOATS})"
_VOLUME = f"mx.ones((1, 4, 5, <4|7>, {_WIDTH}))"
_ANY_RANK = "<x|mx.ones((3, 4))|mx.ones((2, 3, 4), x.dtype)|mx.ones((2, 3, 5, 4))>"
_REDUCTION = "<|, reduction='none'|, reduction='mean'|, reduction='sum'>"
_KEYS = "mx.ones((<2|2|2|2|1>, <2|2|4|1|3>, 5, 8), <mx.float32|mx.float16>)"
_FORMAT = "<|, group_size=32|, bits=8|, mode='mxfp4'>"

TEMPLATES = f"""
x <+|-|*|/|//|%|**|&|^|==|!=> $other
x <+|-|*|/|//|%|**|&|==> {_NUMBER}
{_NUMBER} <+|-|*|/|//|%|**> x
x <+|*> $smaller
<-|+|~|abs>(x)
mx.<abs|sign|positive|negative|square|conj|stop_gradient|contiguous|round|real|imag|floor|ceil|trunc|isnan|isinf|logical_not|bitwise_invert>(x)
mx.<sqrt|rsqrt|reciprocal|exp|expm1|log|log1p|log2|sin|arccos|tanh|degrees|erf|erfinv|sigmoid>(<x|x|2|np.ones(2)>)
x.<abs|square|sqrt|rsqrt|exp|log|cos|round|conj|flatten|squeeze|transpose>()
x.<T|mT|real|imag>
mx.<add|subtract|multiply|divide|floor_divide|remainder|power|maximum|minimum|logaddexp|arctan2|divmod>(x, <$other|$smaller|2|0.5>)
mx.<equal|less|logical_and|logical_xor|bitwise_or|left_shift|isclose|allclose|array_equal>(x, <$other|$smaller|2>)
mx.where(<x|$mask>, <$other|1|0.5>, <$smaller|0|-mx.inf>)
mx.clip(x, <0|0.5|None|$smaller>, <1|$other>)
x.astype({_DTYPE})
x.view(<mx.float16|mx.int32|mx.uint8>)
mx.array(<[1, 2]|[[1, 2.5]]|[True]|[]|3|2.5|2**40|[x, x]|[x, $like]|np.ones($shape)|np.arange($n)|x><||, mx.float16|, dtype=x.dtype>)
np.<array|asarray>(x.astype(<mx.float32|mx.int32|mx.bool_>))
mx.<zeros|ones>(<$shape|$n|x.shape><|, mx.int8|, dtype=x.dtype>)
mx.<zeros_like|ones_like>(x)
mx.full(<$shape|$wider>, <1|2.5|True|x><|, mx.float16>)
mx.full_like(x, <1|2.5>)
mx.<eye|tri>($n<|, $n|, $n, 1|, dtype=mx.int32>)
mx.arange(<$n|$int, $int|$int, 9, $n|0.5, 3|0, 1, 0.25><|, dtype=mx.float32>)
mx.linspace(0, 1<|, $n|, num=$n, dtype=mx.float16>)
mx.<hanning|identity|fft.fftfreq|fft.rfftfreq>($n)
x[$subscript]
x[$subscript]
x[<$mask|$index|$int|np.arange(1)>]
x.at[$subscript].<add|multiply|maximum>(<1|2.5|$smaller>)
(x.__setitem__(<$mask|$int|$positions|...>, <1|$smaller>), x)
mx.take(x, <$index|$positions|0><|, $axis>)
mx.take_along_axis(x, $index, <$axis|None>)
mx.put_along_axis(x, $index, <mx.array(1)|$smaller>, $axis)
mx.<nonzero|where|argwhere|unique>(x)
mx.unique(x, $n<|, True|, return_inverse=True, return_counts=True>)
x.reshape(<|*>$regrouped)
mx.reshape(x, $regrouped)
mx.flatten(x<|, $int|, $int, $int|, end_axis=$int>)
mx.unflatten(x, $axis, <(2, -1)|(1, $n)|(-1, 1)>)
mx.<squeeze|expand_dims|flip>(x, <$axis|(0, $axis)>)
x.transpose(<|*>$order)
mx.<swapaxes|moveaxis>(x, $axis, $axis)
mx.<atleast_1d|atleast_2d|atleast_3d|matrix_transpose|tril|triu|diag|diagonal|trace>(x)
mx.broadcast_to(x, $wider)
mx.broadcast_arrays(x, $smaller)
mx.tile(x, <$shape|$n>)
mx.repeat(x, $n<|, $axis>)
mx.roll(x, $int<|, $axis>)
mx.pad(x, <$n|($n, $n)|[(0, $n)] * x.ndim|[(0, 1), (2, 0)]><|, constant_values=1|, 'edge'>)
mx.meshgrid($vector, $positions<|, indexing='ij'|, sparse=True>)
mx.<concatenate|stack>([x, <$like|$other|x>]<|, $axis|, axis=-1>)
mx.split(x, <$n|[1]|[1, $n]><|, $axis>)
mx.unstack(x<|, axis=$axis>)
mx.as_strided(x, (1, $n), (0, 0))
mx.<sum|prod|mean|max|min|all|any|logsumexp|var|std|median|minmax>(x{_AXES})
x.<sum|mean|max|var|argmax|argmin>(<|$axis|$axis, True>)
mx.<count_nonzero|softmax|cumsum|cumprod|cummax|logcumsumexp|sort|argsort>(x<|, $axis|, axis=None>)
mx.<partition|argpartition|topk>(x, $n<|, $axis>)
mx.diff(x<|, $n|, axis=$axis>)
mx.searchsorted($vector, x)
x @ <$like|$other|$matrix|$vector|x.swapaxes(-1, -2)>
mx.addmm(<$vector|mx.ones(1)>, $matrix, $matrix)
mx.<inner|outer|kron|vecdot|matmul>(x, <$like|$other>)
mx.tensordot(x, $like<|, 1|, [[0], [0]]>)
mx.einsum(<'...i,...i'|'...i,...j'|'i...,i...'>, x, $like)
mx.convolve($vector, $vector<|, 'valid'|, 'same'>)
mx.gather_mm(mx.ones((2, 1, $n, 4)), mx.ones((5, {_WIDTH}, 3)), rhs_indices=<$column|$positions>)
mx.linalg.<inv|cholesky|pinv|tri_inv|det|slogdet|qr|svd|eig|eigh|eigvals|eigvalsh|lu|lu_factor>(<$square|$square|$matrix|x>)
mx.linalg.<solve|solve_triangular>($square, <$square|$matrix|$vector>)
mx.linalg.norm(x<|, 1|, axis=$axis|, 2, $axis, True|, 'fro', (0, 1)>)
mx.linalg.cross($matrix, $matrix<|, 0>)
mx.fft.<fft|ifft|rfft|irfft>(x<|, $n|, axis=$axis>)
mx.fft.<fft2|ifft2|rfft2|irfft2|fftn|rfftn|irfftn|fftshift>(x<|, axes=(0, -1)>)
mx.random.<normal|gumbel|laplace>(<|$shape|$shape, mx.float16|shape=x.shape, key=mx.random.key(0)>)
mx.random.normal($wider, loc=<1.0|x.real>)
mx.random.<uniform|randint|truncated_normal>(<0|x.real>, 5<|, $wider|, $shape>)
mx.random.bernoulli(<0.5|x><|, $wider>)
mx.random.categorical(x<|, $axis|, num_samples=$n|, shape=$wider[:-1]>)
mx.random.uniform(shape=$shape, key=mx.random.split(mx.random.key(0), $n)<|[0]>)
mx.random.permutation(<x|5><|, $axis>)
mx.random.multivariate_normal(mx.ones(<2|3>), $square<|, $shape>)
mx.fast.rms_norm(x, <None|$vector|mx.ones(x.shape[-1:])>, 1e-5)
mx.fast.layer_norm(x, <None|mx.ones(x.shape[-1:])>, <None|$vector>, 1e-5)
mx.fast.rope(x, <2|2|4|3>, traditional=False, base=1e4, scale=1.0, offset=<0|3|$positions>)
mx.fast.scaled_dot_product_attention(mx.ones((2, 4, 3, 8), {_FLOATS}), *[{_KEYS}] * 2, scale=1.0<|, mask='causal'|, mask=mx.ones((3, 5))|, mask=mx.ones(($n, 5), mx.bool_)>)
mx.fast.cross_entropy(x, mx.zeros(x.shape<[:-1]|[:-1]|[1:]>, mx.int32))
mx.<conv1d|conv_transpose1d|conv_general>({_SEQUENCE}, mx.ones((6, $n, 4))<|, $n|, $n, 1|, 1, 2, 2>)
mx.<conv2d|conv_transpose2d|conv_general>({_IMAGE}, mx.ones((6, $n, 2, 4))<|, $n|, (1, 2), (2, 0)>)
mx.conv_general({_IMAGE}, mx.ones((6, $n, 2, 2)), padding=([1, 0], [$n, 2]), input_dilation=$n, groups=2)
mx.quantize(mx.ones(($n, <128|128|48>), {_FLOATS}){_FORMAT})
mx.dequantize(*mx.quantize(mx.ones(($n, 128), {_FLOATS}))<|, bits=8>)
mx.quantized_matmul(mx.ones(($n, <128|128|64>), {_FLOATS}), *mx.quantize(mx.ones((64, 128)))<|, transpose=False>)
nn.<relu|relu2|relu6|leaky_relu|elu|celu|selu|silu|mish|gelu|gelu_approx|softplus|softsign|hardswish|tanh|sigmoid|log_softmax|softmax|step|glu>(x)
nn.<ReLU|LeakyReLU|ELU|SiLU|GELU|Tanh|Sigmoid|Softmax|LogSoftmax|GLU|PReLU|Step|HardTanh|Identity|Dropout|Dropout2d|Dropout3d>()<|.eval()>(x)
nn.Linear(<4|2>, $n<|, bias=False>)({_ANY_RANK})
nn.Bilinear(4, 2, $n)({_SEQUENCE}, mx.ones((2, <3|5>, 2)))
nn.Embedding(9, 4)<|.as_linear>({_ANY_RANK})
nn.<LayerNorm|RMSNorm|BatchNorm|InstanceNorm>(<4|4|2>)<|.eval()>({_ANY_RANK})
nn.<LayerNorm|BatchNorm|InstanceNorm>(<4|2>, affine=<True|False>)({_ANY_RANK})
nn.GroupNorm(<2|2|3>, 4<|, pytorch_compatible=True|, affine=False>)({_ANY_RANK})
nn.<Conv1d|ConvTranspose1d>(4, 6, $n<|, $n|, 2, 1|, dilation=2|, bias=False>)({_SEQUENCE})
nn.<Conv2d|ConvTranspose2d>(4, 6, <$n|(3, 1)><|, $n|, (2, 1), 1|, 2, 1, 1, 1>)({_IMAGE})
nn.<Conv3d|ConvTranspose3d>(4, 6, $n<|, 2|, padding=1>)({_VOLUME})
nn.Conv2d(4, <6|8>, 3, groups=<2|4|3>)({_IMAGE})
nn.<Max|Avg>Pool1d($n<|, $n|, 2, 1>)({_SEQUENCE})
nn.<Max|Avg>Pool2d(<$n|(2, 3)><|, $n|, 2, 1>)({_IMAGE})
nn.<Max|Avg>Pool3d($n<|, $n>)({_VOLUME})
nn.Upsample(<2|1.5|0.5|(2, 3)><|, 'linear'>)({_IMAGE})
nn.<RNN|GRU|LSTM>(4, 6)({_SEQUENCE}<|, mx.ones((2, 6))|, mx.ones((2, 4))|, mx.ones((3, 6))>)
nn.<RoPE|SinusoidalPositionalEncoding>(<2|4>)(x)
nn.ALiBi()({_IMAGE})
nn.MultiHeadAttention(4, <2|2|3><|, value_output_dims=6>)({_SEQUENCE}, *[{_SEQUENCE}] * 2<|, mx.ones((3, 3))>)
nn.MultiHeadAttention.create_additive_causal_mask($n<|, mx.float16>)
nn.TransformerEncoder(2, 4, 2<|, 8|, norm_first=False>)({_SEQUENCE}, <None|mx.ones((5, 5))>)
nn.Transformer(4, 2, 1, 1)({_SEQUENCE}, {_SEQUENCE}, None, None, None)
nn.Sequential(nn.Linear(4, 6), nn.relu, nn.Linear(<6|6|4>, $n))({_ANY_RANK})
nn.QuantizedLinear(64, $n{_FORMAT})(mx.ones((2, <64|64|32>), {_FLOATS}))
nn.QuantizedEmbedding(9, 64{_FORMAT})($index)
nn.losses.<l1_loss|mse_loss|smooth_l1_loss|binary_cross_entropy|huber_loss|log_cosh_loss|kl_div_loss|hinge_loss|cosine_similarity_loss>(x.astype({_FLOATS}), <$like|$like|$smaller>{_REDUCTION})
nn.losses.<gaussian_nll_loss|margin_ranking_loss|triplet_loss>(x.astype({_FLOATS}), $like, $like{_REDUCTION})
nn.losses.<cross_entropy|nll_loss>(x.astype({_FLOATS}), <$like|mx.zeros(x.shape[:-1], mx.int32)|mx.zeros(x.shape[1:], mx.int32)><|, axis=0>{_REDUCTION})
mx.vmap(lambda a: <a.sum()|a[None]|(a, a.T)><|, $axis|, 0, -1|, ($axis,)>)(x)
mx.vmap(mx.add<|, (0, None)|, ($axis, 0)|, (None, -1), 1>)(x, <$like|$smaller>)
mx.<grad|value_and_grad>(lambda a, b: <(a * b).sum()|a * b|(a.mean(), b)><|, 1|, (0, 1)|, [1]>)(x.astype(mx.float32), $smaller.astype(mx.float16))
einops.rearrange(x, 'a ... -\\x3e ... a')
einops.reduce(x, 'a ... -\\x3e ...', <'sum'|'max'|'mean'|'prod'|'any'>)
einops.repeat(x, '... -\\x3e ... r', r=$n)
mx.<compile|checkpoint>(lambda a: a[None] * 2.5)(x)
mx.<jvp|vjp>(mx.sin, *[[x.astype(mx.float32)]] * 2)
""".strip().splitlines()

if __name__ == "__main__":
    seed, count, *text = sys.argv[1:]
    chosen = [template for template in TEMPLATES if "".join(text) in template]
    print(survey(MLX, chosen, seed, int(count), ("vague", "wrong", "false alarm", "missed")))
