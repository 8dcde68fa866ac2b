"""Naive Bayes."""

from sklearn._estimators import (
    Classifier,
    Clusterer,
    Reducer,
    Regressor,
    SingleClassifier,
    SingleRegressor,
)

class GaussianNB(SingleClassifier): ...
class MultinomialNB(SingleClassifier): ...
class BernoulliNB(SingleClassifier): ...
class ComplementNB(SingleClassifier): ...
