"""Decision trees."""

from sklearn._estimators import (
    Classifier,
    Regressor,
)

class DecisionTreeClassifier(Classifier): ...
class DecisionTreeRegressor(Regressor): ...
