"""shapecheck's error codes as mypy's."""

from mypy.errorcodes import ErrorCode

from shapecheck._codes import CODES

# Making a code registers it with mypy, which then accepts it in its options.
ERROR_CODES = {
    name: ErrorCode(name, code.description, "Shapes", default_enabled=code.on_by_default)
    for name, code in CODES.items()
}
