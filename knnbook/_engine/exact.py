"""The formulas of ``distances.py`` for one pair, rounding for rounding."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .compiler import helper, inlined
from .lanes import (
    add_gap,
    add_mismatch,
    add_product,
    add_squared_gap,
    keep_largest_gap,
    load,
    spread,
    store,
    zeros,
)

EUCLIDEAN, MANHATTAN, CHEBYSHEV, HAMMING, COSINE, JACCARD, MINKOWSKI = range(7)
TERMS, UNIT, SUMS, SPLITS, SPARE = range(5)  # the rows of a kernel's scratch space
CHUNK = 8192 if np.lib.NumpyVersion(np.__version__) < "2.3.0" else 2**50


class Rule(NamedTuple):
    """A distance, and a norm that is quick to score and at most distance * stretch + slack."""

    kind: int
    norm: int
    p: float  # Minkowski's
    stretch: float
    slack: float


def scratch(width: int) -> tuple[NDArray, NDArray]:
    """Space to measure in, and a list of columns."""
    return np.empty((5, max(width, 64))), np.arange(width)


@inlined
def reach(distance: float, rule: Rule) -> float:
    """How long the norm can be between a query and a row within this distance of it."""
    chord = math.sqrt(2 * distance) if rule.kind == COSINE else distance
    return chord * rule.stretch + rule.slack


@inlined
def add_column(norm: int, score: Any, a: Any, b: Any) -> Any:
    """One more column of a norm, in lanes. The Euclidean one stays squared."""
    if norm == EUCLIDEAN:
        return add_squared_gap(score, a, b)
    if norm == MANHATTAN:
        return add_gap(score, a, b)
    return keep_largest_gap(score, a, b) if norm == CHEBYSHEV else add_mismatch(score, a, b)


@inlined
def join(norm: int, a: Any, b: Any) -> Any:
    """The score over two sets of columns."""
    if norm == CHEBYSHEV:
        return keep_largest_gap(a, b, spread(0.0, a))
    return add_product(a, b, spread(1.0, a))


@helper
def total(columns: NDArray, width: int, work: NDArray) -> float:
    """``np.sum`` of a row with ``work[TERMS]``, none negative, in these columns and 0 elsewhere.

    NumPy halves a row down to blocks of 128, and adds each block in eight interleaved sums.
    Before 2.3, it did so for each chunk of a long row, and added the chunks one after another.
    Adding 0 changes nothing, so the columns that are left out can be skipped.
    """
    terms, eight, i, depth, last_path = work[TERMS], work[SPARE], 0, 0, 0
    while i < len(columns):
        start, path, turn = columns[i] // CHUNK * CHUNK, 0, 1 << 50
        size, is_new_chunk = min(CHUNK, width - start), i == 0 or columns[i - 1] < start
        while size > 128:
            half, turn = size // 16 * 8, turn >> 1
            if columns[i] < start + half:
                size = half
            else:
                start, size, path = start + half, size - half, path | turn
        end, sums = start + size // 8 * 8, zeros(np.float64, 8)
        while len(columns) == width and i < end:
            sums, i = add_gap(sums, load(terms, i, sums), zeros(np.float64, 8)), i + 8
        store(eight, sums)
        while i < len(columns) and columns[i] < end:
            eight[columns[i] & 7] += terms[i]
            i += 1
        block = (eight[0] + eight[1]) + (eight[2] + eight[3])
        block += (eight[4] + eight[5]) + (eight[6] + eight[7])
        while i < len(columns) and columns[i] < start + size:
            block, i = block + terms[i], i + 1
        if width <= 128:
            return block
        # Halves that were split later are joined first.
        split = 1 << 51 if is_new_chunk else path ^ last_path
        while depth > 1 and work[SPLITS, depth - 1] <= split:
            depth -= 1
            work[SUMS, depth - 1] += work[SUMS, depth]
        work[SUMS, depth], work[SPLITS, depth] = block, split
        depth, last_path = depth + 1, path
    result = 0.0
    for level in range(depth - 1, -1, -1):
        result += work[SUMS, level]
    return result


@helper
def to_unit(a: NDArray, columns: NDArray, width: int, work: NDArray) -> None:
    """``direction(a)``, into ``work[UNIT]``."""
    unit, terms, largest = work[UNIT], work[TERMS], 0.0
    for j in range(len(a)):
        largest = max(largest, abs(a[j]))
    for j in range(len(a)):
        unit[j] = a[j] / largest
        terms[j] = unit[j] * unit[j]
    length = math.sqrt(total(columns, width, work))
    for j in range(len(a)):
        unit[j] /= length


@inlined
def squares(
    a: NDArray, b: NDArray, sign: float, columns: NDArray, width: int, work: NDArray
) -> float:
    terms = work[TERMS]
    for j in range(len(b)):
        gap = a[j] + sign * b[j]
        terms[j] = gap * gap
    return total(columns, width, work)


@helper
def measure(
    a: NDArray, b: NDArray, columns: NDArray, width: int, rule: Rule, work: NDArray
) -> float:
    """The distance between rows with these values in these columns. For cosine, b has length 1."""
    kind, p, terms = rule.kind, rule.p, work[TERMS]
    if kind == COSINE:
        to_unit(a, columns, width, work)
        apart = squares(work[UNIT], b, -1.0, columns, width, work)
        return 2 * apart / (apart + squares(work[UNIT], b, 1.0, columns, width, work))
    if kind == EUCLIDEAN:
        distance = math.sqrt(squares(a, b, -1.0, columns, width, work))
        if 1e-140 <= distance < math.inf:
            return distance
    for j in range(len(b)):
        terms[j] = (a[j] != b[j]) if kind == HAMMING else abs(a[j] - b[j])
    if kind == MANHATTAN or kind == HAMMING:
        return total(columns, width, work)
    largest = 0.0
    for j in range(len(b)):
        largest = max(largest, terms[j])
    if kind == CHEBYSHEV or largest == 0:
        return largest
    if kind == MINKOWSKI:  # close to the formula only, since NumPy has powers of its own
        for j in range(len(b)):
            terms[j] = (terms[j] / largest) ** p
        return largest * total(columns, width, work) ** (1 / p)
    unit = math.frexp(largest)[1]  # as in redo_extremes
    for j in range(len(b)):
        terms[j] = math.ldexp(terms[j], -unit) ** 2
    return math.ldexp(math.sqrt(total(columns, width, work)), unit)
