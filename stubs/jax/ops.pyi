"""Reductions over the rows that share an id."""

from _markers import rule

from shapecheck import Array

@rule("jax.indexing.segments")
def segment_sum(
    data: object,
    segment_ids: object,
    num_segments: object = None,
    *others: object,
    **options: object,
) -> Array: ...

segment_prod = segment_max = segment_min = segment_sum
