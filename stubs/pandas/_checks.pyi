"""Requirements, under the names that messages give them."""

from _markers import rule

@rule("samples.same_count")
def DataFrame(expected: object, got: object, what: str) -> None: ...

Assignment = DataFrame
