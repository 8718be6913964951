"""From a distance's name or function to its formula, and to the values that it can measure."""

import reprlib
from collections.abc import Callable
from copy import copy
from decimal import Decimal
from functools import partial
from itertools import repeat
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import distances
from .cells import Cells
from .options import check_choice, refuse
from .rows import SparseRows

FORMULAS = {
    name: getattr(distances, f"{name}_distance")
    for name in "euclidean manhattan chebyshev minkowski hamming jaccard cosine haversine".split()
}
SPELLINGS = {"l1": "manhattan", "cityblock": "manhattan", "l2": "euclidean"}
POWERS: dict[Any, str] = {1: "manhattan", 2: "euclidean", np.inf: "chebyshev"}


def as_metric(distance: Any, p: Any = 2, name: str = "distance_func") -> tuple[str, Callable]:
    """A distance's name, which is "function" for a caller's own, and its formula."""
    if isinstance(distance, partial) and _name_of(distance.func) == "minkowski":
        distance, p = "minkowski", distance.keywords.get("p", p)
    if callable(distance) and _name_of(distance) is None:
        return "function", distance
    known = [*FORMULAS, *SPELLINGS, "precomputed"]
    how = f", or a function of two items, as in {name}=lambda a, b: abs(a - b).sum()"
    distance = _name_of(distance) or check_choice(distance, known, name, how)
    if distance == "minkowski":
        if isinstance(p, bool) or not isinstance(p, Real) or not float(p) > 0:
            refuse("p", "a number above 0 (inf is allowed)", p)
        if p not in POWERS:
            return distance, partial(finite_minkowski, p=float(p))
        distance = POWERS[p]
    distance = SPELLINGS.get(distance, distance)
    return distance, FORMULAS.get(distance, look_up)


def _name_of(function: Any) -> str | None:
    """The name of a formula or of its public form. Someone else's wrapper may do anything."""
    import knnbook

    name = str(getattr(function, "__name__", "")).removesuffix("_distance")
    ours = name in FORMULAS and function in (FORMULAS[name], getattr(knnbook, f"{name}_distance"))
    return name if ours else None


def finite_minkowski(a: NDArray, b: NDArray, p: float) -> NDArray:
    """Refuse distances that overflow, as these do when p is close to 0."""
    result = distances.minkowski_distance(a, b, p)
    if np.isinf(result).any():
        raise ValueError("A distance is too large for a float64. Use a larger p.")
    return result


def look_up(numbers: NDArray, query: NDArray) -> NDArray:
    """The distance "precomputed": a query is a list of distances, and a row is a place in it."""
    return query[numbers[:, 0]]


def pair_by_pair(function: Callable, items: NDArray, numbers: NDArray, query: Any) -> NDArray:
    """A caller's function, between the training items with these numbers and a numbered query."""
    rows, (number, item) = items[numbers[:, 0]], query
    # Each call gets its own copy of an array, in case the function changes its arguments.
    if isinstance(item, np.ndarray):
        rows = rows if rows.ndim > 1 else map(copy, rows)
        found = [function(row, item.copy()) for row in rows]
    else:
        found = [function(row, item) for row in rows]
    if set(map(type, found)) <= {float, int, np.float64} and (np.array(found) >= 0).all():
        return np.array(found, dtype=np.float64)
    found = [v.item() if isinstance(v, np.ndarray) and v.size == 1 else v for v in found]
    for row, value in zip(numbers[:, 0], found):
        if not isinstance(value, Real | Decimal | np.bool_) or not float(value) >= 0:
            raise ValueError(
                "The distance function must return one number that is not negative or NaN, but "
                f"for training row {row}, {reprlib.repr(items[row])}, and query {number}, "
                f"{reprlib.repr(item)}, it returned {value!r:.60}. "
                "If rounding takes it just below 0, return max(0, distance)."
            )
    return np.array(found, dtype=np.float64)


def as_measurable(cells: Cells, metric: str, dtype: Any = np.float64) -> Any:
    """The cells as numbers, if they mean something under this distance."""
    rows, name = cells.numbers(np.float64 if cells.is_sparse else dtype), cells.name
    if metric == "precomputed" and cells.is_sparse:
        raise ValueError(f"{name} is sparse, and a distance left out of it would count as 0.")
    if metric == "precomputed" and rows.min() < 0:
        cells.refuse(rows.argmin(), "Negative values in data cannot be distances.")
    if metric == "haversine":
        advice = "Haversine distance takes two columns, latitude first, in radians: use np.radians."
        if rows.shape[-1] != 2:
            raise ValueError(f"{name} has {rows.shape[-1]} column(s). {advice}")
        # The margin lets through a pole that was rounded to float32.
        for position in np.flatnonzero(np.abs(rows) > np.pi * np.array([0.5, 2]) + 1e-6)[:1]:
            cells.refuse(position, advice)
    if metric == "cosine":
        filled = np.diff(cells.array.indptr) if cells.is_sparse else rows.any(axis=-1)
        for row in np.flatnonzero(filled == 0)[:1]:
            where = f"Row {row} of {name}" if cells.array.ndim > 1 else name
            raise ValueError(
                f"{where} is all zeros, so it has no direction and no cosine distance. "
                "TF-IDF gives such an empty row for a text of unknown words. "
                "Drop it, or use another distance."
            )
    if cells.is_sparse:
        cells.array.data = rows
        return SparseRows(cells.array)
    return rows


def is_text(cells: NDArray) -> NDArray:
    """Which cells hold text."""
    if cells.dtype != object:
        return np.zeros(cells.shape, bool)
    return np.fromiter(map(isinstance, cells.flat, repeat(str)), bool).reshape(cells.shape)


def check_text(cells: Cells, share: NDArray) -> None:
    """Refuse text where the ``share`` of text on the other side is 0, and the reverse."""
    wrong = np.where(is_text(cells.array), share == 0, share == 1)
    if wrong.any():
        problem = "Text is being compared with numbers, and '2' never equals 2. Convert one side."
        cells.array = np.broadcast_to(cells.array, wrong.shape)
        cells.refuse(wrong.argmax(), problem)
