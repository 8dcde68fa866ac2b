"""Guards on a type or a name that every run answers alike, though the stubs cannot tell how."""

import pytest
from real_runs import agrees


@pytest.mark.parametrize(
    "guard",
    [
        "type(x) == list",
        "type(x) in (list, tuple)",
        "type(x) is not torch.Tensor",
        "hasattr(x, 'toarray')",
        "isinstance(x, torch.LongTensor)",
        "isinstance(x.numpy(), np.matrix)",
        "'Tuple' in str(type(x))",
        "x.is_sparse",
        "x.layout == torch.sparse_coo",
        "x.nbytes > 12 or x.numpy().nbytes > 12",
        "x.is_same_size(torch.ones(3, 3))",
        "np.array_equal(x.shape, (3, 3))",
        "np.allclose(x.shape, [2])",
        "np.any(np.array(x.shape) == 1)",
        "np.all(x.shape == (3, 3))",
    ],
)
def test_a_branch_for_another_type_is_not_blamed(guard):
    agrees(f"""
        x = torch.ones(3)
        if {guard}:
            x[:, 0]
        x[:, 1]  # E: shape-mismatch
    """)


@pytest.mark.parametrize(
    "guard",
    [
        "'Conv' in str(layer)",
        "'conv' in str(type(layer)).lower()",
        "str(layer).startswith('Conv')",
        "str(layer.__class__).find('Conv') != -1",
        "hasattr(layer, 'in_channels')",
        "isinstance(layer, nn.modules.conv._ConvNd)",
        "re.search('^conv', name)",
        "re.match('conv', name, re.I) is not None",
        "fnmatch.fnmatch(name, 'conv*')",
        "layer._get_name() == 'Conv1d'",
        "any(word in name for word in {'conv', 'dense'})",
        "any(name.startswith(word) for word in {'conv', 'dense', 'fc', 'proj', 'head'})",
    ],
)
def test_an_initialiser_is_not_blamed_for_the_layers_that_it_skips(guard):
    agrees(f"""
        import fnmatch, re
        layers = {{"conv": nn.Conv1d(2, 3, 1), "norm": nn.BatchNorm1d(3)}}
        for name, layer in layers.items():
            if {guard}:
                nn.init.xavier_normal_(layer.weight)
    """)


@pytest.mark.parametrize("guard", ["np.array_equal(x, x + 0)", "np.any(x > -1)"])
def test_a_branch_on_data_is_still_blamed(guard):
    agrees(f"""
        x = np.random.rand(3)
        if {guard}: x[:, 0]  # E: shape-mismatch
    """)
