"""A few generated calls of each template, against MLX itself."""

import pytest
from generated_calls import calls, judge
from mlx_calls import MLX, TEMPLATES


@pytest.mark.parametrize("template", TEMPLATES, ids=lambda template: template[:40])
def test_nothing_wrong(template):
    for code, operands in calls(MLX, [template], "tests", 6):
        verdict = judge(MLX, code, operands)
        assert verdict.kind not in ("wrong", "false alarm"), verdict.detail
