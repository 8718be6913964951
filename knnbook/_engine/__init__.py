"""Speed only: delete this folder and every answer stays the same. docs/engine.md has the proofs."""

import logging
import sys
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..neighbors import count_steps
from .team import Team

BRIEF = 100_000_000  # steps, which are over before threads would be of use


def search(
    X_train: Any, X_test: Any, k: int, distance_func: Callable, n_jobs: int | None, verbose: bool
) -> tuple[NDArray, NDArray] | None:
    """What the plain search returns, or None to leave the job to it."""
    name = getattr(distance_func, "func", distance_func).__name__
    if name == "look_up":
        return _smallest(X_test, k)
    if name == "pair_by_pair" or find_spec("numba") is None:
        return None
    # Listing and measuring one neighbor takes as long as thousands of the plain loop's steps.
    steps = count_steps(X_train, X_test) + 3000 * k * len(X_test)
    is_brief = steps < BRIEF and name != "finite_minkowski"  # powers are slow
    team = Team(1 if is_brief else n_jobs, verbose)

    def work() -> tuple[NDArray, NDArray]:
        from .choose import find  # loads Numba

        return find(X_train, X_test, k, distance_func, team)

    try:
        is_loaded = f"{__name__}.choose" in sys.modules  # Ctrl-C would break an import half done
        return work() if is_brief and is_loaded else team.lead(work)
    except (MemoryError, ValueError):
        raise
    except Exception as error:  # whatever is wrong with compiled code must not cost an answer
        logging.getLogger("knnbook").warning(
            "knnbook cannot use Numba (%s: %s), so this search is slow. The answer is the same. "
            "To repair it, try: pip install --upgrade numba",
            type(error).__name__,
            error,
        )
        return None


def _smallest(distances: NDArray, k: int) -> tuple[NDArray, NDArray]:
    """Of precomputed distances, sort only those up to the k-th."""
    indices = np.empty((len(distances), k), np.intp)
    for i, row in enumerate(distances):
        near = np.flatnonzero(row <= np.partition(row, k - 1)[k - 1])
        indices[i] = near[np.argsort(row[near], kind="stable")[:k]]
    return np.take_along_axis(distances, indices, axis=1), indices


def warm_up() -> None:
    """Compile every search now, so that no later job has to wait for that."""
    from scipy.sparse import csr_array

    from .. import nearest_neighbors

    rows = np.random.default_rng(0).normal(size=(1000, 30)).round()
    for table in rows, rows.astype(np.float32):
        nearest_neighbors(table, table)
        nearest_neighbors(table[:, :2], table[:, :2])
    nearest_neighbors(csr_array(rows), rows)
    nearest_neighbors(rows, rows, distance_func="jaccard")
