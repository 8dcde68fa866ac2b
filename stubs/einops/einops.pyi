"""Where einops defines its operators; some code imports them from here."""

from einops import asnumpy, einsum, parse_shape, rearrange, reduce, repeat
