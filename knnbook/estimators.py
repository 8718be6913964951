"""The same steps as scikit-learn estimators."""

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, ClassifierMixin, MultiOutputMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from ._validation.options import as_class_weight, as_weights, check_choice, check_k, check_options
from ._validation.parameters import documented
from ._validation.tables import as_table
from ._validation.targets import as_classes, as_targets
from .neighbors import nearest_neighbors
from .ties import SharedTies
from .voting import vote


class _Cache(dict):
    """Holds what can be worked out again, and so stays out of a saved model."""

    def __reduce__(self) -> Any:
        return _Cache, ()


# A dataclass writes the constructor that scikit-learn asks for: it only stores its arguments.
@dataclass(eq=False, repr=False)
class _Neighbors(BaseEstimator):
    n_neighbors: int = 5
    _: KW_ONLY
    metric: str | Callable = "minkowski"
    p: float = 2
    n_jobs: int | None = None
    verbose: bool = False

    def fit(self, X: Any, y: ArrayLike | None = None) -> Self:
        """Store a copy of the rows ``X`` and, if the model predicts, of their targets ``y``."""
        check_options(vars(self))
        table = as_table(X, self.metric, self.p, for_model=True)
        # Too large a k is an error only when it is used: kneighbors may yet be asked for fewer.
        if type(self.n_neighbors) is not int or self.n_neighbors < 1:
            check_k(self.n_neighbors, len(table.rows), "n_neighbors")
        targets = self._read_targets(y, len(table.rows))
        # The model changes only once everything is checked, so a failed fit loses nothing.
        if table.names:
            validate_data(self, X, skip_check_array=True)
        else:
            self.__dict__.pop("feature_names_in_", None)
            self.n_features_in_ = table.width
        if not table.width:  # items have no features
            del self.n_features_in_
        self.__dict__.update(targets)
        self._table, self.n_samples_fit_, self._merged = table, len(table.rows), _Cache()
        return self

    def _read_targets(self, y: Any, n_rows: int) -> dict[str, Any]:
        """The attributes that the model takes from ``y``."""
        return {}

    def _read_queries(self, X: Any) -> Any:
        # scikit-learn's checks cost more than a small prediction, so they run only when needed.
        if not hasattr(self, "_table"):
            check_is_fitted(self)
        if self._table.names or hasattr(X, "columns"):
            validate_data(self, X, reset=False, skip_check_array=True, ensure_2d=False)
        return self._table.read(X, "X")

    def _search(self) -> dict[str, Any]:
        return dict(distance_func=self._table.distance, n_jobs=self.n_jobs, verbose=self.verbose)

    @np.errstate(all="ignore")
    def kneighbors(
        self, X: Any = None, n_neighbors: int | None = None, return_distance: bool = True
    ) -> Any:
        """The distances and positions of each query's neighbors, nearest first.

        Without ``X``, each training row's neighbors among the other rows. The list
        always has ``n_neighbors`` columns, earlier row first on equal distances,
        whatever ``ties`` is. With ``return_distance=False``, just the positions.
        """
        if X is None:
            check_is_fitted(self)
            queries, extra = self._table.as_queries(self._table.values), 1
        else:
            queries, extra = self._read_queries(X), 0
        wanted = self.n_neighbors if n_neighbors is None else n_neighbors
        k = check_k(wanted, self.n_samples_fit_ - extra, "n_neighbors")
        distances, indices = nearest_neighbors(
            self._table.rows, queries, k + extra, **self._search()
        )
        if X is None:
            keep = indices != np.arange(len(indices))[:, None]
            keep[keep.all(axis=1), -1] = False  # earlier duplicates crowded the row itself out
            distances, indices = distances[keep].reshape(-1, k), indices[keep].reshape(-1, k)
        return (distances, indices) if return_distance else indices

    def kneighbors_graph(
        self, X: Any = None, n_neighbors: int | None = None, mode: str = "connectivity"
    ) -> csr_matrix:
        """The neighbors as a sparse matrix: a row for each query, a column for each training row.

        A neighbor's entry is 1, or its distance with ``mode="distance"``. Without ``X``,
        the queries are the training rows, and none is its own neighbor.
        """
        check_choice(mode, ("connectivity", "distance"), "mode")
        distances, indices = self.kneighbors(X, n_neighbors)
        entries = distances.ravel() if mode == "distance" else np.ones(indices.size)
        starts = np.arange(0, indices.size + 1, indices.shape[1])
        return csr_matrix((entries, indices.ravel(), starts), (len(indices), self.n_samples_fit_))

    def __sklearn_tags__(self) -> Any:
        tags, given = super().__sklearn_tags__(), self.metric == "precomputed"
        tags.input_tags.pairwise = tags.input_tags.positive_only = given
        tags.input_tags.sparse = not given
        return tags


@documented
class NearestNeighbors(_Neighbors):
    """Find the nearest training rows, where there is nothing to predict.

    {parameters}

    Examples
    --------
    >>> NearestNeighbors(2).fit([[1], [2], [9]]).kneighbors([[8]])
    (array([[1., 6.]]), array([[2, 1]]))
    """


@dataclass(eq=False, repr=False, kw_only=True)
class _Voters(_Neighbors):
    weights: str | Callable = "uniform"
    ties: str = "first"

    @np.errstate(all="ignore")
    def _vote(self, X: Any, ks: Iterable[int], outcome: str) -> list[NDArray]:
        queries, rows = self._read_queries(X), self._table.rows
        ks = [check_k(k, len(rows), "n_neighbors") for k in ks]
        check_options(vars(self))
        rules = outcome, as_weights(self.weights), self._class_weight
        if self.ties == "share":
            if (average := outcome == "mean") not in self._merged:
                self._merged[average] = SharedTies(rows, self._targets, average)
            return self._merged[average].vote(queries, ks, rules, self._search())
        distances, indices = nearest_neighbors(rows, queries, max(ks), **self._search())
        # The nearest 3 are the first 3 of the nearest 50, so one search serves every k.
        return [vote(self._targets, distances[:, :k], indices[:, :k], *rules) for k in ks]


@documented
@dataclass(eq=False, repr=False, kw_only=True)
class KNNClassifier(ClassifierMixin, _Voters):
    """Predict the label that wins the vote of the nearest training rows.

    {parameters}

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, in the order of the columns of ``predict_proba``.

    Examples
    --------
    >>> model = KNNClassifier(3).fit([[1], [2], [8], [9]], ["low", "low", "high", "high"])
    >>> model.predict([[3]]).tolist()
    ['low']
    >>> model.predict_proba([[3]]).round(2)
    array([[0.33, 0.67]])
    """

    class_weight: str | dict | None = None

    def _read_targets(self, y: Any, n_rows: int) -> dict[str, Any]:
        classes, codes = as_classes(y, n_rows)
        codes = column_or_1d(codes, warn=True) if codes.ndim > 1 else codes
        factors = as_class_weight(self.class_weight, classes, codes)
        return {"classes_": classes, "_targets": codes, "_class_weight": factors}

    def predict(self, X: Any) -> NDArray:
        """The winning label for each row. Of tied classes, the one met first wins."""
        return self.predict_each_k(X, [self.n_neighbors])[0]

    def predict_proba(self, X: Any) -> NDArray:
        """Each class's share of the vote. Its argmax agrees with ``predict``, ties included."""
        return self.predict_proba_each_k(X, [self.n_neighbors])[0]

    def predict_each_k(self, X: Any, ks: Iterable[int]) -> list[NDArray]:
        """What ``predict`` would return with each of these ``n_neighbors``, from one search."""
        return [self.classes_[winners] for winners in self._vote(X, ks, "majority")]

    def predict_proba_each_k(self, X: Any, ks: Iterable[int]) -> list[NDArray]:
        """Each class's share of the vote with each of these ``n_neighbors``, from one search."""
        return self._vote(X, ks, "shares")


@documented
@dataclass(eq=False, repr=False, kw_only=True)
class KNNRegressor(MultiOutputMixin, RegressorMixin, _Voters):
    """Predict the average target of the nearest training rows.

    {parameters}

    Examples
    --------
    >>> KNNRegressor(2).fit([[1], [2], [9]], [10, 20, 90]).predict([[0]])
    array([15.])
    """

    aggregate: str = "mean"

    def _read_targets(self, y: Any, n_rows: int) -> dict[str, Any]:
        return {"_targets": as_targets(y, n_rows, "y", regression=True), "_class_weight": None}

    def predict(self, X: Any) -> NDArray:
        """The neighbors' mean or median for each row."""
        return self.predict_each_k(X, [self.n_neighbors])[0]

    def predict_each_k(self, X: Any, ks: Iterable[int]) -> list[NDArray]:
        """What ``predict`` would return with each of these ``n_neighbors``, from one search."""
        return self._vote(X, ks, self.aggregate)
