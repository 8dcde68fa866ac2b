"""Requirements, under the names that messages give them."""

from _markers import rule

@rule("samples.same_count", what="coordinates, as the mean has")
def multivariate_normal(expected: object, got: object) -> None: ...
