"""Code that asks whether it has a NumPy scalar or an array before it takes a length."""

import pytest
from real_runs import agrees


@pytest.mark.parametrize(
    "guard",
    [
        "hasattr(x, '__len__')",
        "hasattr(x, '__iter__')",
        "isinstance(x, np.ndarray)",
        "isinstance(x, Iterable)",
        "not isinstance(x, float)",
        "not np.isscalar(x)",
        "np.iterable(x)",
        "type(x) is np.ndarray",
    ],
)
def test_a_scalar_is_kept_from_len(guard):
    agrees(f"""
        from collections.abc import Iterable
        def count(x):
            return len(x) if {guard} else 1
        x = np.radians(45)
        count(x)
        if {guard}:
            len(x)
    """)
