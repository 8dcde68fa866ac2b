"""The requirements on samples, under the names that messages give them."""

from typing import Any

from _markers import rule

from shapecheck import Array

@rule("samples.matrix")
def _matrix(X: Array, features: object = None, y: object = None, is_single: object = False) -> Any:
    """Gives the rows and columns of `X`."""

fit = predict = predict_proba = decision_function = score = kneighbors = _matrix
transform = inverse_transform = normalize = _matrix

@rule("samples.components")
def PCA(count: int, X: Array) -> None: ...
@rule("samples.column")
def LabelEncoder(y: Array) -> int: ...
@rule("samples.same_count", what="samples in each of its arrays")
def train_test_split(expected: object, got: object) -> None: ...

split = shuffle = train_test_split
