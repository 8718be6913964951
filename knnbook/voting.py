"""From neighbors to a label or a number.

Each array has a row for each query and a column for each of its neighbors, nearest
first. Labels arrive numbered 0, 1, 2 and so on.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ._validation.options import check_votes
from .medians import median

VOTES_AT_ONCE = 2**15  # these stay in the processor's cache


def vote(
    y_train: NDArray,
    distances: NDArray,
    indices: NDArray,
    outcome: str,
    weights: str | Callable,
    class_weight: NDArray | None = None,
    places: NDArray | int = 1,  # how many of the k places each neighbor fills
) -> NDArray:
    """Each query's "majority", "shares", "mean" or "median", from neighbors already found."""
    if indices.size > VOTES_AT_ONCE and len(indices) > 1 and np.ndim(places) == 0:
        halves = zip(np.array_split(distances, 2), np.array_split(indices, 2))
        return np.concatenate(
            [vote(y_train, d, i, outcome, weights, class_weight) for d, i in halves]
        )
    targets = y_train.T[..., indices]  # the .T and the ... allow for several target columns
    votes = weigh(distances, weights)
    if class_weight is not None:
        votes = check_votes(votes * class_weight[targets], "The votes times class_weight")
    if outcome == "majority":
        return majority_vote(targets, votes * places)
    if outcome == "shares":
        return shares(targets, votes * places, n_classes=y_train.max() + 1)
    if outcome == "mean":
        return mean(targets, votes * places).T
    return median(targets, votes, places, distances if weights == "distance" else None).T


def weigh(distances: NDArray, weights: str | Callable) -> NDArray:
    """How much each neighbor's vote counts."""
    if callable(weights):
        return weights(distances)
    if weights == "uniform":
        return np.ones(distances.shape)
    nearest = distances[:, :1]
    # 1 / distance, times a power of two that keeps it in range and changes no share.
    votes = np.ldexp(0.5, np.frexp(nearest)[1]) / distances
    # When some neighbors are at distance 0, they alone count.
    return np.where((nearest == 0) | (nearest == np.inf), distances == nearest, votes)


def majority_vote(labels: NDArray, weights: NDArray | None = None) -> NDArray:
    """The label with the most votes. Of tied labels, the one met first wins.

    Parameters
    ----------
    labels : array-like of shape (k,) or (n_queries, k)
        The neighbors' labels, nearest first. Each row of a table is a separate vote.
    weights : array-like of the same shape, optional
        How much each vote counts. By default, each counts 1.

    Examples
    --------
    >>> majority_vote(["yak", "bee", "bee"])
    'bee'
    >>> majority_vote(["yak", "bee"])
    'yak'
    >>> majority_vote(["yak", "bee", "bee"], weights=[3, 1, 1])
    'yak'
    """
    totals = support(labels, weights)  # for each neighbor, the total for its label
    winners = totals.argmax(axis=1)  # of equal totals, argmax takes the first
    return labels[np.arange(len(labels)), winners]


def support(labels: NDArray, weights: NDArray | None) -> NDArray:
    """For each neighbor, the votes that its label gets from all of that query's neighbors."""
    # Each vote goes into the ballot box for its query and its class.
    n_classes = labels.max() + 1
    boxes = np.arange(len(labels))[:, None] * n_classes + labels
    if n_classes > 10 * labels.shape[1]:  # most boxes are empty, so drop those
        _, boxes = np.unique(boxes, return_inverse=True)
    votes = None if weights is None else weights.ravel()
    return np.bincount(boxes.ravel(), votes)[boxes]


def shares(labels: NDArray, weights: NDArray, n_classes: int) -> NDArray:
    """Each class's share of the vote. The winner's is always the largest."""
    queries = np.arange(len(labels))
    result = np.zeros((len(labels), n_classes))
    np.add.at(result, (queries[:, None], labels), weights)
    result /= result.sum(axis=1, keepdims=True)
    # After a tie, raise the winner by the smallest possible step, so that argmax finds it.
    winners = majority_vote(labels, weights)
    tied = queries[result.argmax(axis=1) != winners]
    result[tied, winners[tied]] = np.nextafter(result[tied, winners[tied]], 1)
    return result


def mean(values: NDArray, weights: NDArray) -> NDArray:
    """The weighted mean of the neighbors' values."""
    return np.sum(values * weights, axis=-1) / np.sum(weights, axis=-1)
