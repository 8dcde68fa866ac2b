"""Clustering."""

from typing import Any

import _given
from sklearn._estimators import Clusterer, Transformer, floating

fit = _given.array

class KMeans(Clusterer, Transformer):
    def __init__(self, n_clusters: Any = 8, **options: object) -> None:
        self.n_clusters = n_clusters
    def _learn(self, X: Any, y: Any, rows: Any, features: Any) -> None:
        self.labels_ = fit((rows,), "int32")
        self.cluster_centers_ = fit((self.n_clusters, features), floating(X))
    def _columns(self) -> Any:
        return len(self.cluster_centers_)

class MiniBatchKMeans(KMeans): ...
class DBSCAN(Clusterer): ...
class AgglomerativeClustering(Clusterer): ...
class SpectralClustering(Clusterer): ...
class MeanShift(Clusterer): ...
