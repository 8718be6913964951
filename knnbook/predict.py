"""The steps joined: find the neighbors, then let them vote."""

from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from .distances import euclidean_distance
from .neighbors import nearest_neighbors
from .ties import SharedTies
from .voting import vote


def k_nearest_neighbor_predict(
    X_train: NDArray,
    y_train: NDArray,
    X_test: NDArray,
    k: int = 3,
    *,
    distance_func: Callable = euclidean_distance,
    regression: bool = False,
    weights: str | Callable = "uniform",
    aggregate: str = "mean",
    ties: str = "first",
    class_weight: Any = None,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> NDArray:
    """Predict a label or a number for each query from its k nearest training rows.

    {parameters}

    Returns
    -------
    ndarray of shape (n_queries,) or (n_queries, n_targets)

    Examples
    --------
    >>> k_nearest_neighbor_predict([1, 2, 8, 9], [0, 0, 1, 1], [3, 7])
    array([0, 1])
    """
    outcome = aggregate if regression else "majority"
    search: Any = dict(distance_func=distance_func, n_jobs=n_jobs, verbose=verbose)
    rules = outcome, weights, class_weight
    if ties == "share":
        shared = SharedTies(X_train, y_train, average=outcome == "mean")
        return shared.vote(X_test, [k], rules, search)[0]

    distances, indices = nearest_neighbors(X_train, X_test, k, **search)
    return vote(y_train, distances, indices, *rules)
