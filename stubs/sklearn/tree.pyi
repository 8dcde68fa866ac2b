"""Decision trees."""

from sklearn._estimators import (
    Classifier,
    Clusterer,
    Reducer,
    Regressor,
    SingleClassifier,
    SingleRegressor,
)

class DecisionTreeClassifier(Classifier): ...
class DecisionTreeRegressor(Regressor): ...
