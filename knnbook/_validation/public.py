"""The functions that ``knnbook`` exports. Each checks its input once, then calls the algorithm."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import distances, neighbors, predict, voting
from .cells import Cells
from .metrics import as_measurable, as_metric, check_text, is_text
from .options import as_class_weight, as_votes, as_weights, check_k, check_options, refuse
from .parameters import documented
from .rows import SparseRows
from .tables import as_table
from .targets import as_given, as_targets, encode


def _public(algorithm: Callable) -> Callable[[Callable], Callable[..., Any]]:
    """Give a check the name, arguments and source of the function that it guards."""

    def decorate(check: Callable) -> Callable[..., Any]:
        @wraps(algorithm, assigned=("__name__", "__qualname__", "__doc__"))
        def function(*args: Any, **kwargs: Any) -> Any:
            arguments = signature(algorithm).bind(*args, **kwargs)
            arguments.apply_defaults()
            with np.errstate(all="ignore"):  # the algorithm sees to overflow and to 1 / 0
                return check(**arguments.arguments)

        function.__module__ = "knnbook"  # where pickle will look for it
        return documented(function)

    return decorate


def _distance(formula: Callable) -> Callable[..., Any]:
    @_public(formula)
    def check(a: Any, b: Any, p: Any = 2) -> Any:
        metric, function = as_metric(formula, p)
        if metric == "hamming":  # a word is a row of letters
            a, b = (list(x) if isinstance(x, str | bytes) else x for x in (a, b))
        first = Cells(a, "a", row=True)
        second = Cells(b, "b", row=True).in_order(first.columns)
        lengths = first.array.shape[-1], second.array.shape[-1]
        if lengths[0] != lengths[1] or 0 in lengths:
            raise ValueError(
                f"a has length {lengths[0]} and b has length {lengths[1]}. "
                "A distance needs two rows of the same length, and at least 1."
            )
        if metric == "hamming":
            rows = [first.labels(), second.labels()]
            check_text(second, is_text(first.array))
        else:
            rows = [as_measurable(first, metric), as_measurable(second, metric)]
        result = np.asarray(function(*rows))
        return result.item() if result.ndim == 0 else result

    return check


euclidean_distance = _distance(distances.euclidean_distance)
manhattan_distance = _distance(distances.manhattan_distance)
chebyshev_distance = _distance(distances.chebyshev_distance)
minkowski_distance = _distance(distances.minkowski_distance)
hamming_distance = _distance(distances.hamming_distance)
jaccard_distance = _distance(distances.jaccard_distance)
cosine_distance = _distance(distances.cosine_distance)
haversine_distance = _distance(distances.haversine_distance)


@_public(neighbors.compute_distances)
def compute_distances(X_train: Any, x_test: Any, distance_func: Any) -> NDArray:
    table = as_table(X_train, distance_func)
    rows, query, distance = table.rows, table.read_one(x_test, "x_test"), table.distance
    if isinstance(table.rows, SparseRows):  # a search for all of them can skip the zeros
        found, order = neighbors.nearest_neighbors(rows, query, len(rows), distance_func=distance)
        return found[0, np.argsort(order[0])]
    return neighbors.compute_distances(rows, next(iter(query)), distance)


def _checked(X_train: Any, X_test: Any, k: Any, distance_func: Any, **options: Any) -> dict:
    """The arguments of a search, as the algorithm takes them."""
    check_options(options)
    table = as_table(X_train, distance_func)
    queries, k = table.read(X_test), check_k(k, len(table.rows))
    return dict(X_train=table.rows, X_test=queries, k=k, distance_func=table.distance, **options)


@_public(neighbors.nearest_neighbors)
def nearest_neighbors(**given: Any) -> tuple[NDArray, NDArray]:
    return neighbors.nearest_neighbors(**_checked(**given))


@_public(voting.majority_vote)
def majority_vote(labels: Any, weights: Any) -> Any:
    cells = Cells(labels, "labels")
    if cells.array.ndim not in (1, 2) or cells.array.size == 0:
        refuse("labels", "a list of at least one label", labels)
    classes, codes = encode(as_given(cells.labels(), labels))
    votes = None if weights is None else np.atleast_2d(as_votes(weights, codes.shape, "weights"))
    winners = classes[voting.majority_vote(np.atleast_2d(codes), votes)]
    return winners.item() if codes.ndim == 1 else winners


@_public(predict.k_nearest_neighbor_predict)
def k_nearest_neighbor_predict(y_train: Any, class_weight: Any, **given: Any) -> NDArray:
    job: Any = _checked(**given) | {"weights": as_weights(given["weights"])}
    targets = as_targets(y_train, len(job["X_train"]), "y_train", regression=job["regression"])
    if job["regression"]:
        if class_weight is not None:
            raise ValueError("class_weight weighs classes, and regression has none.")
        return predict.k_nearest_neighbor_predict(y_train=targets, **job)
    classes, codes = encode(targets.ravel())
    factors = as_class_weight(class_weight, classes, codes)
    return classes[predict.k_nearest_neighbor_predict(y_train=codes, class_weight=factors, **job)]


@documented
def k_nearest_neighbor_classification(
    X_train: Any, y_train: Any, X_test: Any, k: int = 3, **options: Any
) -> NDArray:
    """The label that wins the vote of each query's k nearest training rows.

    {parameters}
    {distance_func}
    {weights}
    {ties}
    {class_weight}
    {n_jobs}
    {verbose}

    Examples
    --------
    >>> k_nearest_neighbor_classification([1, 5], ["yak", "bee"], [0], k=2).tolist()
    ['yak']
    """
    return k_nearest_neighbor_predict(X_train, y_train, X_test, k, regression=False, **options)


@documented
def k_nearest_neighbor_regression(
    X_train: Any, y_train: Any, X_test: Any, k: int = 3, **options: Any
) -> NDArray:
    """The average target of each query's k nearest training rows.

    {parameters}
    {distance_func}
    {weights}
    {aggregate}
    {ties}
    {n_jobs}
    {verbose}

    Examples
    --------
    >>> k_nearest_neighbor_regression([1, 2, 9], [10, 20, 90], [0], k=2)
    array([15.])
    """
    return k_nearest_neighbor_predict(X_train, y_train, X_test, k, regression=True, **options)
