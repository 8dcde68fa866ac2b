"""Generated calls of `jax.numpy`, `jax.nn`, `jax.random` and `jax.scipy`, against JAX itself."""

import pytest
from generated_calls import survey
from jax_calls import JAX, JAX_X64, TEMPLATES


@pytest.mark.parametrize(
    ("backend", "count", "exact"), [(JAX, 3, 0.97), (JAX_X64, 1, 0.93)], ids=["x32", "x64"]
)
def test_generated_calls(backend, count, exact):
    counts = survey(backend, TEMPLATES, seed=0, count=count, shown=("wrong", "false alarm"))
    assert not counts["wrong"] and not counts["false alarm"]
    assert counts["exact"] >= exact * (counts["exact"] + counts["vague"])
    assert counts["caught"] >= 0.75 * (counts["caught"] + counts["missed"])
