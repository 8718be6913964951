"""The k nearest rows: measure, sort, keep k."""

from collections.abc import Callable, Iterable
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .distances import euclidean_distance

BLOCK = 2**17  # this many numbers fit in a processor's cache


def compute_distances(
    X_train: NDArray, x_test: NDArray, distance_func: Callable = euclidean_distance
) -> NDArray:
    """The distance from one query to every training row.

    Parameters
    ----------
    {X_train}
    x_test : array-like of shape (n_features,)
        The query.
    {distance_func}

    Returns
    -------
    ndarray of shape (n_rows,)

    Examples
    --------
    >>> compute_distances([[3, 4], [0, 1], [6, 8]], [0, 0])
    array([ 5.,  1., 10.])
    """
    distances = np.empty(len(X_train))
    step = 1 + BLOCK // X_train.shape[1]  # measure a large table in blocks
    for start in range(0, len(X_train), step):
        rows = X_train[start : start + step]
        distances[start : start + step] = distance_func(rows, x_test)
    return distances


def nearest_neighbors(
    X_train: NDArray,
    X_test: NDArray,
    k: int = 3,
    *,
    distance_func: Callable = euclidean_distance,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> tuple[NDArray, NDArray]:
    """The k training rows nearest to each query. Of equally near rows, the earlier comes first.

    {parameters}

    Returns
    -------
    distances, indices : ndarrays of shape (n_queries, k)
        Nearest first. Indices are positions in ``X_train``.

    Examples
    --------
    >>> nearest_neighbors([[3, 4], [0, 1], [6, 8]], [[0, 0]], k=2)
    (array([[1., 5.]]), array([[1, 0]]))
    """
    if is_large(X_train, X_test):
        from ._engine import search  # the same answer as the loop below, sooner

        if found := search(X_train, X_test, k, distance_func, n_jobs, verbose):
            return found

    distances = np.empty((len(X_test), k))
    indices = np.empty((len(X_test), k), dtype=np.intp)
    for i, x_test in enumerate(with_progress_bar(X_test) if verbose else X_test):
        measured = compute_distances(X_train, x_test, distance_func)
        nearest = np.argsort(measured, kind="stable")[:k]  # ties stay in order
        distances[i], indices[i] = measured[nearest], nearest
    return distances, indices


def is_large(X_train: NDArray, X_test: NDArray) -> bool:
    """Whether there is an engine, and enough work to be worth waking it for."""
    return count_steps(X_train, X_test) > 5_000_000 and bool(find_spec("._engine", __package__))


def count_steps(X_train: NDArray, X_test: NDArray) -> int:
    """Roughly how much work the plain loop has. Sorting and looping count too."""
    n_rows, n_features = X_train.shape
    return len(X_test) * (n_rows + 100) * (n_features + 30)


def with_progress_bar(work: Any, total: int | None = None) -> Iterable:
    """The same items, with a bar that appears if they take over a second."""
    from tqdm import tqdm

    return tqdm(work, total=total, desc="Finding neighbors", delay=1)
