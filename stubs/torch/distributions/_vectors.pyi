"""Distributions whose parameters are vectors along their last axis."""

from torch.distributions.distribution import _Modelled

from shapecheck import Tensor

class Categorical(_Modelled):
    def __init__(
        self, probs: object = None, logits: object = None, validate_args: object = None
    ) -> None:
        given = self.__joined__(probs, logits)
        self.__dict__.update(probs=given, logits=given)
        super().__init__(given.new_empty(self.__split__(given, 1)[0]))
    def sample(self, sample_shape: object = ()) -> Tensor:
        return super().sample(sample_shape).long()
    def log_prob(self, value: Tensor) -> Tensor:
        return super().log_prob(value.long())
    @property
    def mode(self) -> Tensor:
        return self._model.long()

class OneHotCategorical(_Modelled):
    def __init__(
        self, probs: object = None, logits: object = None, validate_args: object = None
    ) -> None:
        super().__init__(self.__joined__(probs, logits), 1)
        self.probs = self.logits = self._model

class OneHotCategoricalStraightThrough(OneHotCategorical): ...

class RelaxedOneHotCategorical(OneHotCategorical):
    def __init__(
        self,
        temperature: object,
        probs: object = None,
        logits: object = None,
        validate_args: object = None,
    ) -> None:
        super().__init__(probs, logits)

class Multinomial(OneHotCategorical):
    def __init__(
        self,
        total_count: object = 1,
        probs: object = None,
        logits: object = None,
        validate_args: object = None,
    ) -> None:
        super().__init__(probs, logits)

class Dirichlet(_Modelled):
    def __init__(self, concentration: Tensor, validate_args: object = None) -> None:
        super().__init__(self.__joined__(concentration), 1)
        self.concentration = concentration

class MultivariateNormal(_Modelled):
    def __init__(
        self,
        loc: Tensor,
        covariance_matrix: object = None,
        precision_matrix: object = None,
        scale_tril: object = None,
        validate_args: object = None,
    ) -> None:
        super().__init__(
            self.__with_covariance__(loc, covariance_matrix, precision_matrix, scale_tril), 1
        )
        self.loc = self._model
        matrices = self._model.new_empty((*self._model.shape, loc.shape[-1]))
        self.covariance_matrix = self.precision_matrix = self.scale_tril = matrices

class LowRankMultivariateNormal(_Modelled):
    def __init__(
        self, loc: Tensor, cov_factor: Tensor, cov_diag: Tensor, validate_args: object = None
    ) -> None:
        super().__init__(self.__joined__(self.__with_factor__(loc, cov_factor), cov_diag), 1)
        self.loc = self._model
