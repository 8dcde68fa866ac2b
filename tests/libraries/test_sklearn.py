"""scikit-learn's data sets, splits, estimators and scores."""

import pytest
from marks import check
from real_runs import agrees

pytest.importorskip("sklearn")

_DATA = """
        from sklearn import datasets
        X, y = datasets.make_classification(40, 6, random_state=0)
"""


def test_data_sets():
    agrees("""
        from sklearn import datasets
        iris = datasets.load_iris()
        reveal_type(iris.data)
        reveal_type(iris["target"])
        len(iris.feature_names)
        reveal_type(datasets.load_wine(return_X_y=True)[0])
        reveal_type(datasets.load_breast_cancer().data)
        reveal_type(datasets.load_diabetes().target)
        reveal_type(datasets.load_linnerud().target)
        reveal_type(datasets.load_digits().images)
        reveal_type(datasets.load_digits(n_class=2).data)  # R: Array[float64, Any, 64]
        reveal_type(datasets.load_iris(as_frame=True).data.values)
        reveal_type(datasets.make_classification()[0])
        reveal_type(datasets.make_regression(n_samples=9, n_features=1, noise=2)[1])
        reveal_type(datasets.make_regression(9, 3, n_targets=2)[1])
        reveal_type(datasets.make_blobs([3, 4], 5)[0])
        reveal_type(datasets.make_blobs(centers=[[0, 0, 0], [1, 1, 1]])[0])
        reveal_type(datasets.make_moons((3, 4))[1])
        reveal_type(datasets.make_circles(8)[0])
        reveal_type(datasets.make_swiss_roll(8)[0])
        reveal_type(datasets.make_s_curve(8)[1])
    """)


def test_splits():
    agrees(f"""{_DATA}
        from sklearn.model_selection import KFold, ShuffleSplit, StratifiedKFold, train_test_split
        X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.33, stratify=y)
        reveal_type(X_train)
        reveal_type(y_test)
        reveal_type(train_test_split(X)[1])
        reveal_type(train_test_split(X, train_size=0.71)[1])
        reveal_type(train_test_split(X, train_size=5, test_size=0.5)[0])
        reveal_type(train_test_split(torch.zeros(10, 2), test_size=3)[0])
        reveal_type(np.array(train_test_split(list(range(20)))[0]))
        train_test_split(X, y[1:])  # E: shape-mismatch
        for train, test in KFold(4, shuffle=True).split(X):
            reveal_type(X[train])
        for train, test in StratifiedKFold(3).split(X, y):
            X[train].T @ y[train]
        for train, test in KFold(3).split(X):
            X[train].T @ y[test]  # E: shape-mismatch
        from sklearn.utils import shuffle
        reveal_type(shuffle(X, y, random_state=0)[1])
        reveal_type(shuffle(X, n_samples=5))
        shuffle(X, y[1:])  # E: shape-mismatch
        reveal_type(next(ShuffleSplit().split(X))[1])
    """)


def test_transformers():
    agrees(f"""{_DATA}
        from sklearn import decomposition, preprocessing as pre
        scaler = pre.StandardScaler()
        reveal_type(scaler.fit_transform(X))
        reveal_type(scaler.transform(X[:3].astype(np.float32)))
        reveal_type(scaler.inverse_transform(X[:3]))
        scaler.transform(X[:, :5])  # E: shape-mismatch
        scaler.transform(X[0])  # E: shape-mismatch
        reveal_type(scaler.fit(X[:, :2]).transform([[1, 2]]))
        reveal_type(pre.MinMaxScaler((0, 1)).fit_transform(y[:, None]))
        pre.MinMaxScaler().fit_transform(y)  # E: shape-mismatch
        reveal_type(pre.PolynomialFeatures(3, include_bias=False).fit_transform(X))
        reveal_type(pre.normalize(X))
        reveal_type(pre.scale(y))
        reveal_type(pre.LabelEncoder().fit_transform(["a", "b", "a"]))
        pre.LabelEncoder().fit(X)  # E: shape-mismatch
        hot = pre.OneHotEncoder(sparse_output=False).fit_transform(y[:, None])
        reveal_type(hot)  # R: Array[float64, 40, Any]
        pre.OneHotEncoder().fit_transform(y[:, None]) * np.ones((2, 7))
        reveal_type(pre.OrdinalEncoder().fit_transform(X))
        pca = decomposition.PCA(2)
        reveal_type(pca.fit_transform(X))
        reveal_type(pca.components_)
        pca.inverse_transform(X)  # E: shape-mismatch
        reveal_type(pca.set_params(n_components=3).fit(X).transform(X))
        reveal_type(decomposition.PCA().fit_transform(X))
        reveal_type(decomposition.PCA(0.9).fit_transform(X))  # R: Array[float64, 40, Any]
        reveal_type(decomposition.TruncatedSVD().fit_transform(X))
        decomposition.PCA(7).fit(X)  # E: shape-mismatch
    """)


@pytest.mark.parametrize(
    ("module", "names"),
    [
        ("linear_model", "LinearRegression Ridge Lasso LogisticRegression SGDClassifier"),
        ("svm", "SVC LinearSVR"),
        ("tree", "DecisionTreeClassifier DecisionTreeRegressor"),
        ("ensemble", "RandomForestClassifier GradientBoostingRegressor"),
        ("neighbors", "KNeighborsClassifier KNeighborsRegressor"),
        ("naive_bayes", "GaussianNB"),
        ("neural_network", "MLPClassifier"),
    ],
)
def test_predictors(module, names):
    uses = """
        model = {}().fit(X, y)
        model.predict(X[:7]) @ np.ones(7)
        model.predict(X[:7]) @ np.ones(8)  # E: shape-mismatch
        model.predict(X[:, :5])  # E: shape-mismatch
        model.score(X, y[1:])  # E: shape-mismatch
        model.fit(X[:, 0], y)  # E: shape-mismatch
        model.fit(X[:, :2], y[:, None]).predict(X[:, :2]).ravel() @ y
    """
    imports = f"        from sklearn.{module} import {', '.join(names.split())}\n"
    agrees(_DATA + imports + "".join(map(uses.format, names.split())))


def test_what_estimators_learn():
    agrees(f"""{_DATA}
        from sklearn.cluster import DBSCAN, KMeans
        from sklearn.linear_model import LinearRegression, LogisticRegression
        from sklearn.manifold import Isomap
        from sklearn.mixture import GaussianMixture
        from sklearn.neighbors import NearestNeighbors
        LinearRegression().fit(X, X[:, :2]).predict(X) @ np.ones(3)  # E: shape-mismatch
        LinearRegression().fit(X, y).coef_ @ np.ones(3)  # E: shape-mismatch
        LogisticRegression().fit(X, y).predict_proba(X)[:, 1] @ y
        LogisticRegression().fit(X, X > 0)  # E: shape-mismatch
        from sklearn.linear_model import SGDClassifier
        online = SGDClassifier().partial_fit(X, y * 1.0, classes=[0, 1])
        reveal_type(online.predict(X))  # R: Array[Any, 40]
        means = KMeans(3).fit(X)
        reveal_type(means.cluster_centers_)
        reveal_type(means.labels_)
        reveal_type(means.transform(X))
        DBSCAN().fit_predict(X) @ np.ones(3)  # E: shape-mismatch
        Isomap().fit_transform(X) @ np.ones(3)  # E: shape-mismatch
        GaussianMixture(2).fit(X).predict_proba(X) @ np.ones(3)  # E: shape-mismatch
        reveal_type(NearestNeighbors(n_neighbors=4).fit(X).kneighbors(X[:2])[1])
        class Narrow(LinearRegression):
            def fit(self, X, y):
                return super().fit(X[:, :2], y)
            def predict(self, X):
                return super().predict(X[:, :2]) + self.intercept_
        Narrow().fit(X, y).predict(X)
        from sklearn.pipeline import make_pipeline
        make_pipeline(means).fit(X[:, :3])
        means.predict(X[:, :3])
    """)


def test_metrics():
    agrees(f"""{_DATA}
        from sklearn import metrics
        from sklearn.metrics.pairwise import cosine_similarity
        metrics.accuracy_score(y, y[:, None]) + metrics.mean_squared_error(X, X)
        metrics.f1_score(y, y, average=None)[1]
        reveal_type(metrics.confusion_matrix(y, y, labels=[0, 1, 2]))
        metrics.log_loss(y, np.full((40, 2), 0.5))
        metrics.accuracy_score(y, y[1:])  # E: shape-mismatch
        metrics.accuracy_score(y, X > 0)  # E: shape-mismatch
        metrics.r2_score(y, X)  # E: shape-mismatch
        metrics.roc_curve(y, X[:, :2])  # E: shape-mismatch
        metrics.classification_report(list(y), y[:5])  # E: shape-mismatch
        cosine_similarity(X, X[:3]) @ np.ones(4)  # E: shape-mismatch
        cosine_similarity(X[0], X)  # E: shape-mismatch
    """)


def test_data_of_unknown_size_agrees_with_itself():
    body = """
        import pandas as pd
        from sklearn.linear_model import Ridge
        from sklearn.metrics import r2_score
        from sklearn.model_selection import train_test_split
        frame = pd.read_csv("houses.csv")
        X, y = frame.drop(columns="price"), frame["price"]
        X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2)
        model = Ridge().fit(X_train, y_train)
        r2_score(y_test, model.predict(X_test))
        r2_score(y_train, model.predict(X_test))  # E: shape-mismatch
        r2_score(y, model.predict(X_test))  # E: shape-mismatch
        model.predict(frame)  # E: shape-mismatch
        Ridge().fit(X_train, y)  # E: shape-mismatch
    """
    check(body)


def test_estimators_out_of_the_ordinary():
    agrees("""
        from sklearn import datasets, decomposition, svm
        iris = datasets.load_iris()
        kernel = lambda A, B: np.einsum("aij,bij->ab", A, B)
        svm.SVC(kernel=kernel).fit(np.ones((4, 3, 3)), [0, 1, 0, 1])
        svm.SVC(kernel="linear").fit(np.ones((4, 3, 3)), [0, 1, 0, 1])  # E: shape-mismatch
        decomposition.FastICA(2, whiten=False).fit_transform(iris.data) @ np.ones(4)
        pca = decomposition.PCA(3).fit(iris.data)
        pca.components_ = pca.components_[:2]
        reveal_type(pca.transform(iris.data))
        iris.update(data=np.ones((3, 3)))
        reveal_type(iris.data)
    """)


_SCALER = """
        import sklearn
        from sklearn import decomposition, linear_model, manifold, pipeline, preprocessing
        narrow, wide = np.random.rand(6, 3), np.random.rand(6, 5)
        scaler = preprocessing.StandardScaler()
"""


@pytest.mark.parametrize(
    "refit",
    [
        'scaler.fit(narrow); pipeline.Pipeline([("s", scaler)]).fit(wide)',
        'steps = pipeline.Pipeline([("s", scaler)]); scaler.fit(narrow); steps.fit(wide)',
        "steps = pipeline.make_pipeline(scaler); scaler.fit(narrow); steps.fit(wide)",
        "steps = pipeline.make_union(scaler); scaler.fit(narrow); steps.fit(wide)",
        'later = eval("lambda s: s.fit")(scaler); scaler.fit(narrow); later(wide)',
        "scaler.fit(narrow); scaler.n_features_in_ = 5; scaler.mean_ = scaler.scale_ = np.ones(5)",
        "scaler.fit(narrow); vars(scaler).update(vars(sklearn.clone(scaler).fit(wide)))",
    ],
)
def test_an_estimator_that_is_fitted_again(refit):
    agrees(f"""{_SCALER}
        {refit}
        scaler.transform(wide) @ np.ones(5)
    """)


def test_weights_that_are_set_by_hand():
    agrees(f"""{_SCALER}
        model = linear_model.LinearRegression().fit(narrow, np.ones(6))
        model.coef_ = np.ones((2, 3))
        model.predict(narrow)[:, 1]
    """)


@pytest.mark.parametrize(
    "asking",
    [
        'sklearn.set_config(transform_output="pandas")',
        'context = sklearn.config_context(transform_output="pandas"); context.__enter__()',
        'pipeline.make_pipeline(scaler, embedding).set_output(transform="pandas")',
        'scaler.set_output(transform="pandas"), embedding.set_output(transform="pandas")',
    ],
)
def test_transformers_that_give_frames(asking):
    agrees(f"""{_SCALER}
        embedding = manifold.Isomap(n_components=2, n_neighbors=3)
        {asking}
        reveal_type(np.asarray(scaler.fit_transform(narrow)["x0"]))  # R: Array[Any, ...]
        (scaler.fit_transform(narrow).T * 2).mean().values @ np.ones(6)
        embedding.fit_transform(narrow).mean().values @ np.ones(2)
        np.ones(2) @ embedding.fit_transform(narrow).sum()
        sklearn.set_config(transform_output="default")
    """)


def test_encoding_no_labels():
    agrees("""
        from sklearn.preprocessing import LabelEncoder
        reveal_type(LabelEncoder().fit([1, 2]).transform([]))
        reveal_type(LabelEncoder().fit_transform([]))
    """)
