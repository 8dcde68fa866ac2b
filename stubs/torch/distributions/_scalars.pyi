"""Distributions of one number, whose parameters broadcast."""

from torch.distributions.distribution import _Modelled

class _Located(_Modelled):
    def __init__(self, loc: object, scale: object, validate_args: object = None) -> None:
        super().__init__(self.__joined__(loc, scale))
        self.loc = self.scale = self._model

class Normal(_Located): ...
class Laplace(_Located): ...
class Cauchy(_Located): ...
class Gumbel(_Located): ...
class LogNormal(_Located): ...

class _Scaled(_Modelled):
    def __init__(self, scale: object, validate_args: object = None) -> None:
        super().__init__(self.__joined__(scale))
        self.scale = self._model

class HalfNormal(_Scaled): ...
class HalfCauchy(_Scaled): ...

class _Rated(_Modelled):
    def __init__(self, rate: object, validate_args: object = None) -> None:
        super().__init__(self.__joined__(rate))
        self.rate = self._model

class Exponential(_Rated): ...
class Poisson(_Rated): ...

class _Odds(_Modelled):
    def __init__(
        self, probs: object = None, logits: object = None, validate_args: object = None
    ) -> None:
        super().__init__(self.__joined__(probs, logits))
        self.probs = self.logits = self._model

class Bernoulli(_Odds): ...
class Geometric(_Odds): ...

class ContinuousBernoulli(_Odds):
    def __init__(
        self,
        probs: object = None,
        logits: object = None,
        lims: object = None,
        validate_args: object = None,
    ) -> None:
        super().__init__(probs, logits)

class _Trials(_Modelled):
    def __init__(
        self,
        total_count: object = 1,
        probs: object = None,
        logits: object = None,
        validate_args: object = None,
    ) -> None:
        super().__init__(self.__joined__(total_count, probs, logits))
        self.total_count = self.probs = self.logits = self._model

class Binomial(_Trials): ...
class NegativeBinomial(_Trials): ...

class _Concentrated(_Modelled):
    def __init__(
        self, concentration1: object, concentration0: object, validate_args: object = None
    ) -> None:
        super().__init__(self.__joined__(concentration1, concentration0))
        self.concentration1 = self.concentration0 = self._model

class Beta(_Concentrated): ...
class Kumaraswamy(_Concentrated): ...

class _Shaped(_Modelled):
    def __init__(self, concentration: object, rate: object, validate_args: object = None) -> None:
        super().__init__(self.__joined__(concentration, rate))
        self.concentration = self.rate = self._model

class Gamma(_Shaped): ...
class InverseGamma(_Shaped): ...

class Uniform(_Modelled):
    def __init__(self, low: object, high: object, validate_args: object = None) -> None:
        super().__init__(self.__joined__(low, high))
        self.low = self.high = self._model

class Chi2(_Modelled):
    def __init__(self, df: object, validate_args: object = None) -> None:
        super().__init__(self.__joined__(df))
        self.df = self._model

class StudentT(_Modelled):
    def __init__(
        self, df: object, loc: object = 0.0, scale: object = 1.0, validate_args: object = None
    ) -> None:
        super().__init__(self.__joined__(df, loc, scale))
        self.df = self.loc = self.scale = self._model

class FisherSnedecor(_Modelled):
    def __init__(self, df1: object, df2: object, validate_args: object = None) -> None:
        super().__init__(self.__joined__(df1, df2))
        self.df1 = self.df2 = self._model

class Pareto(_Modelled):
    def __init__(self, scale: object, alpha: object, validate_args: object = None) -> None:
        super().__init__(self.__joined__(scale, alpha))
        self.scale = self.alpha = self._model

class Weibull(_Modelled):
    def __init__(self, scale: object, concentration: object, validate_args: object = None) -> None:
        super().__init__(self.__joined__(scale, concentration))
        self.scale = self.concentration = self._model

class VonMises(_Modelled):
    def __init__(self, loc: object, concentration: object, validate_args: object = None) -> None:
        super().__init__(self.__joined__(loc, concentration))
        self.loc = self.concentration = self._model

class RelaxedBernoulli(_Modelled):
    def __init__(
        self,
        temperature: object,
        probs: object = None,
        logits: object = None,
        validate_args: object = None,
    ) -> None:
        super().__init__(self.__joined__(probs, logits))
        self.probs = self.logits = self._model
