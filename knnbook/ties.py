"""``ties="share"``: all rows at the k-th distance share the places that are left."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._validation.rows import first_copies, subset
from .neighbors import nearest_neighbors
from .voting import vote

LISTED = 2**18  # neighbors held at once, however many rows are tied
Rules = tuple[str, str | Callable, NDArray | None]  # vote's outcome, weights and class_weight


class SharedTies:
    """Training rows, with those merged that are identical and have the same target.

    With ``average``, they merge whatever their targets, since they always get equal
    weight and a mean needs only their mean.
    """

    def __init__(self, rows: NDArray, targets: NDArray, average: bool) -> None:
        first, columns = first_copies(rows), np.atleast_2d(targets.T)
        order = np.lexsort([*columns, first])
        keys = first[None, order] if average else np.vstack([first, columns])[:, order]
        starts = np.flatnonzero(np.r_[True, (keys[:, 1:] != keys[:, :-1]).any(axis=0)])
        counts, kept = np.diff(starts, append=len(rows)), order[starts]
        if len(kept) < len(rows):
            rows = subset(rows, kept)
            if average:
                targets = (np.add.reduceat(targets[order], starts).T / counts).T
            else:
                targets = targets[kept]
        self.rows, self.targets, self.counts = rows, targets, counts
        # An order for tied rows, by target and count, that row order cannot change.
        self.ranks = np.argsort(np.lexsort([counts, *np.atleast_2d(targets.T)]))

    def vote(self, queries: NDArray, ks: list[int], rules: Rules, search: dict) -> list[NDArray]:
        """The outcome for each k and each query. The search widens until every tie has ended."""
        waiting, done, results = np.arange(len(queries)), [], []
        width = max(ks) + 1  # one more shows whether the last place is tied
        while len(waiting):
            width, unfinished = min(width, len(self.rows)), []
            n_blocks = min(len(waiting), 1 + len(waiting) * width // LISTED)
            for which in np.array_split(waiting, n_blocks):
                block = subset(queries, which)
                distances, indices = nearest_neighbors(self.rows, block, width, **search)
                nearer = np.sum(self.counts[indices] * (distances < distances[:, -1:]), axis=1)
                ended = (nearer >= max(ks)) | (width == len(self.rows))
                unfinished.append(which[~ended])
                if ended.any():
                    results.append(self._share(distances[ended], indices[ended], ks, rules))
                    done.append(which[ended])
            waiting, width = np.concatenate(unfinished), 6 * width
        return list(np.concatenate(results, axis=1)[:, np.argsort(np.concatenate(done))])

    def _share(self, distances: NDArray, indices: NDArray, ks: list[int], rules: Rules) -> list:
        outcome, weights, class_weight = rules
        # Rows at the same distance from the same query form one group.
        starts = np.ones(distances.shape, dtype=bool)
        starts[:, 1:] = distances[:, 1:] != distances[:, :-1]
        group = np.cumsum(starts).reshape(distances.shape) - 1
        order = np.argsort(group * len(self.rows) + self.ranks[indices], axis=1)
        indices = np.take_along_axis(indices, order, axis=1)
        counts = self.counts[indices]
        size = np.bincount(group.ravel(), counts.ravel())[group]
        ahead = (np.cumsum(counts, axis=1) - counts)[starts][group]  # the rows in nearer groups
        results = []
        for k in ks:
            taken = np.clip(k - ahead, 0, size)  # the places that each row's group fills
            # Count in fractions of the last group's size, so that three thirds tie exactly with 1.
            last_size = np.where(taken < size, np.sign(taken) * size, 1).max(axis=1, keepdims=True)
            places = counts * np.where(taken < size, taken, last_size)
            votes: Any = weights
            if callable(weights):
                votes = partial(_weigh_by_place, weights, (taken * starts).astype(int), group)
            result = vote(self.targets, distances, indices, outcome, votes, class_weight, places)
            results.append(result)
        return results


def _weigh_by_place(
    weights: Callable, taken: NDArray, group: NDArray, distances: NDArray
) -> NDArray:
    """A caller's function weighs k places. Each row gets the mean weight of its group's places."""
    owner = np.repeat(group, taken.ravel())
    votes = weights(np.repeat(distances, taken.ravel()).reshape(len(distances), -1)).ravel()
    typical = np.zeros(group.size)
    typical[owner] = votes  # averaging the differences from it leaves equal weights as they are
    extra = np.bincount(owner, votes - typical[owner], group.size)
    return (typical + extra / np.maximum(np.bincount(owner, minlength=group.size), 1))[group]
