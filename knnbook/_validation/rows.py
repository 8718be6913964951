"""The two forms that checked rows take besides a plain array, and what works on all three."""

from collections.abc import Iterator
from itertools import count, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray


class OwnRows(np.ndarray):
    """Rows that no caller can edit, so the engine may keep an index of them in their attributes.

    Copies and pickles leave the attributes behind.
    """

    def __getitem__(self, which: Any) -> Any:
        return self.view(np.ndarray)[which]


class SparseRows:
    """A sparse table that hands out dense rows, so that the same formulas measure it."""

    def __init__(self, matrix: Any) -> None:
        self.matrix, self.shape = matrix, matrix.shape

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, which: Any) -> NDArray:
        if np.ndim(which) > 1:
            return self[which.ravel()].reshape(*which.shape, -1)
        return self.matrix[which].toarray()

    def __iter__(self) -> Iterator[NDArray]:
        return (self[i : i + 1][0] for i in range(len(self)))

    def __reduce__(self) -> Any:
        return SparseRows, (self.matrix,)  # without the engine's index


def subset(rows: Any, which: NDArray) -> Any:
    """A copy of some rows, sparse if they are."""
    if isinstance(rows, SparseRows):
        return SparseRows(rows.matrix[which])
    return rows[which].view(OwnRows)


def first_copies(rows: Any) -> NDArray:
    """For each row, the position of the first row that is identical to it."""
    if isinstance(rows, SparseRows):
        stored = np.column_stack([rows.matrix.indices, rows.matrix.data]).tobytes()
        keys: Any = (stored[16 * a : 16 * b] for a, b in pairwise(rows.matrix.indptr.tolist()))
    else:
        keys = np.asarray(rows).view(f"V{rows[0].nbytes}").ravel().tolist()
    return np.fromiter(map(dict[bytes, int]().setdefault, keys, count()), np.intp, len(rows))
