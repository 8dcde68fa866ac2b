"""The shapes of samples, densities and entropies, against `torch.distributions`."""

import pytest
from conformance import agrees, statically, tensor
from hypothesis import given, settings
from hypothesis import strategies as st

SHAPES = st.lists(st.sampled_from([1, 2, 3]), max_size=2)
IMPORT = "import torch.distributions as D; "
DISTRIBUTIONS = [
    *[f"D.{name}(a + 1, b + 2)" for name in ("Normal", "Laplace", "Beta", "Gamma", "LogNormal")],
    "D.Uniform(a, b + 2)",
    "D.Normal(0, 1)",
    "D.StudentT(3.0, a)",
    "D.Exponential(a + 1)",
    "D.Bernoulli(logits=a)",
    "D.Binomial(5, logits=a)",
    "D.Categorical(logits=a)",
    "D.OneHotCategorical(a + 1)",
    "D.Dirichlet(a + 1)",
    "D.MultivariateNormal(a[..., None].repeat_interleave(3, -1), torch.eye(3))",
    "D.MultivariateNormal(torch.zeros(3), scale_tril=torch.eye(3))",
    "D.Independent(D.Normal(a, b + 1), 1)",
]
USES = [
    "d.sample()",
    "d.sample((4, 5))",
    "d.log_prob(d.sample([4]))",
    "d.entropy()",
    "d.mean",
    "torch.zeros(d.batch_shape), torch.zeros(d.event_shape)",
    "D.kl_divergence(d, d)",
]


@settings(derandomize=True, database=None, deadline=None, max_examples=250)
@given(st.sampled_from(DISTRIBUTIONS), st.sampled_from(USES), SHAPES, SHAPES)
def test_against_torch(distribution, use, first, second):
    # torch has no divergence for this one.
    exact = not ("StudentT" in distribution and "kl_" in use)
    code = f"{IMPORT}d = {distribution}; ({use})"
    agrees(code, exact=exact, a=tensor(*first), b=tensor(*second))


@pytest.mark.parametrize(
    "code",
    [
        "D.Normal(x, 1.0).rsample(torch.Size([2]))",
        "D.Normal(x.double(), 1.0).log_prob(x[0].double())",
        "D.Normal(x, 1.0).log_prob(x.T)",
        "D.Categorical(logits=x).log_prob(x[:, :1].long())",
        "D.Categorical(logits=x).log_prob(x[0].long())",
        "D.Categorical(logits=x).probs",
        "D.Dirichlet(x + 1).log_prob(torch.ones(2) / 2)",
        "D.MultivariateNormal(x, torch.eye(4)).covariance_matrix",
        "D.MultivariateNormal(x, scale_tril=torch.eye(3)).sample()",
        "D.LowRankMultivariateNormal(x, torch.ones(4, 2), torch.ones(4)).rsample()",
        "D.kl.kl_divergence(D.normal.Normal(x, 1), D.Normal(x.T, 1))",
        "D.utils.broadcast_all(x, 1, x[0].long())",
    ],
)
def test_calls(code):
    agrees(IMPORT + code, x=tensor(3, 4))


def test_batch_axes_keep_their_name():
    code = f"{IMPORT}d = D.Categorical(logits=x); d.log_prob(d.sample())"
    assert statically(code, x='Tensor[float32, "*Batch", "K"]') == ([], "Tensor[float32, *Batch]")


def test_a_mismatch_is_reported_under_a_public_name():
    (error,), _ = statically(f"{IMPORT}D.Normal(x, x.T)", x=tensor(3, 4))
    assert error.message.startswith("Normal cannot broadcast")
