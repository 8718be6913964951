"""Sparse rows: score them from the columns that they share with a query, then measure the best."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from .best import empty_lists, finish, offer
from .compiler import helper, inlined
from .exact import (
    COSINE,
    EUCLIDEAN,
    HAMMING,
    JACCARD,
    UNIT,
    Rule,
    measure,
    reach,
    scratch,
    to_unit,
)
from .team import Team


def as_matrix(rows: Any) -> Any:
    return csr_array(getattr(rows, "matrix", rows))


def arrays(matrix: Any) -> tuple[NDArray, NDArray, NDArray]:
    """Where each row starts, its columns and its values."""
    types = (matrix.indptr, np.intp), (matrix.indices, np.int32), (matrix.data, None)
    starts, columns, values = (np.require(array, dtype, ["C", "W"]) for array, dtype in types)
    return starts, columns.view(np.uint32), values  # unsigned numbers index faster


class Sparse:
    """The table by rows, and again by columns."""

    def __init__(self, rows: Any, rule: Rule) -> None:
        if isinstance(rows, np.ndarray):  # under Jaccard distance, which needs only marks
            blocks = np.array_split(np.asarray(rows), min(len(rows), 1 + rows.size // 2**20))
            rows = vstack([csr_array(block != 0) for block in blocks])
        matrix = as_matrix(rows)
        self.rule, self.by_row = rule, arrays(matrix)
        scored, self.sizes = self.prepare(matrix)
        self.by_column = arrays(scored.tocsc())
        self.whole = rule.kind == rule.norm and is_whole(matrix, self.sizes)

    def prepare(self, matrix: Any) -> tuple[Any, NDArray]:
        """The values that are scored, and each row's score against a row of zeros."""
        starts, columns, values = arrays(matrix)
        lengths, (kind, norm, *_) = np.diff(starts), self.rule
        if norm == HAMMING:
            return matrix, lengths.astype(np.float64)
        if kind == COSINE:  # no row is empty
            values = values / np.repeat(np.maximum.reduceat(np.abs(values), starts[:-1]), lengths)
            values /= np.repeat(np.sqrt(np.add.reduceat(values**2, starts[:-1])), lengths)
        terms = values**2 if norm == EUCLIDEAN else np.abs(values)
        sizes = np.bincount(np.repeat(np.arange(len(lengths)), lengths), terms, len(lengths))
        sizes = np.where(sizes < 1e300, sizes, np.nan)  # no bound, so always measured
        return csr_array((values, columns, starts), matrix.shape), sizes

    def search(self, queries: Any, k: int, team: Team) -> Any:
        (scored, sizes), (n_queries, width) = self.prepare(queries), queries.shape
        # Counts and small whole numbers add up with no rounding, so the score settles them.
        settled = self.rule.norm == HAMMING or (self.whole and is_whole(queries, sizes))
        longest = int(np.diff(self.by_row[0]).max() + np.diff(queries.indptr).max())
        found = *empty_lists(n_queries, k), *empty_lists(n_queries, k)  # by distance, by score
        table = self.by_row, self.by_column[:2], self.sizes, width, bool(settled)
        tally = np.zeros(len(self.sizes)), np.zeros(len(self.sizes), bool)
        work = *scratch(longest), np.empty((3, longest)), *tally
        asked = *arrays(queries), scored.data, sizes
        team.run(scan_sparse, self.by_column[2], table, asked, self.rule, found, work)
        return finish(*found[:2])


def is_whole(matrix: Any, sizes: NDArray) -> bool:
    return bool(sizes.max() < 2**40 and (matrix.data == np.round(matrix.data)).all())


@inlined
def saving(kind: int, norm: int, a: float, b: float) -> float:
    """How much less a column scores because both rows have a value in it."""
    if norm == HAMMING:
        return 1.0 if kind == JACCARD else 1.0 + (a == b)
    return 2 * a * b if norm == EUCLIDEAN else abs(a) + abs(b) - abs(a - b)


@helper
def measure_row(table: Any, row: int, asked: Any, values: Any, rule: Rule, work: Any) -> float:
    """Line a row and a query up on the columns that either one uses, and measure them."""
    ((starts, columns, data), _, _, width, _), (space, union, pair, _, _) = table, work
    i, j, count = starts[row], 0, 0
    while i < starts[row + 1] or j < len(asked):
        mine = columns[i] if i < starts[row + 1] else width
        theirs = asked[j] if j < len(asked) else width
        union[count] = min(mine, theirs)
        pair[0, count] = data[i] if mine <= theirs else 0.0
        pair[1, count] = values[j] if theirs <= mine else 0.0
        i, j, count = i + (mine <= theirs), j + (theirs <= mine), count + 1
    return measure(pair[0][:count], pair[1][:count], union[:count], width, rule, space)


def scan_sparse(
    held: NDArray, table: Any, queries: Any, rule: Rule, found: Any, work: Any, stop: NDArray
) -> None:
    _, (column_starts, holders), sizes, width, settled = table
    starts, columns, data, scored, query_sizes = queries
    space, union, pair, scores, met = work
    kind, norm, shrink = rule.kind, rule.norm, 1 if settled else 1 - (len(union) + 16) * 2.0**-50
    for q in range(len(query_sizes)):
        if stop[0]:
            return
        first, last, best, best_rows = starts[q], starts[q + 1], found[0][q], found[1][q]
        asked, values = columns[first:last], data[first:last]
        for row in range(len(sizes)):
            scores[row], met[row] = (sizes[row] + query_sizes[q]) * shrink, False
        for j in range(len(asked)):
            span = slice(column_starts[asked[j]], column_starts[asked[j] + 1])
            these, their_values, query_value = holders[span], held[span], scored[first + j]
            for i in range(len(these)):
                scores[np.uintp(these[i])] -= saving(kind, norm, their_values[i], query_value)
                met[np.uintp(these[i])] = True
        if kind == JACCARD:  # so far, the score is the size of the union
            for row in range(len(sizes)):
                scores[row] = (2 * scores[row] - sizes[row] - query_sizes[q]) / max(scores[row], 1)
        held_scores, held_rows, limit = found[2][q], found[3][q], math.inf
        for row in range(len(sizes)):
            if scores[row] < limit:
                offer(held_scores, held_rows, scores[row], row)
                limit = held_scores[0]
        if settled:
            for i in range(len(best)):
                best[i] = math.sqrt(held_scores[i]) if kind == EUCLIDEAN else held_scores[i]
                best_rows[i] = held_rows[i]
            continue

        if kind == COSINE:
            to_unit(values, asked, width, space)
            values = pair[2][: len(asked)]
            for j in range(len(asked)):
                values[j] = space[UNIT, j]
        for row in held_rows:  # no neighbor is farther than all of the k that score best
            if row < len(sizes):
                offer(best, best_rows, measure_row(table, row, asked, values, rule, work), row)
                scores[row] = math.inf
        limit = reach(best[0], rule)
        limit = limit * limit + 1e-300 if norm == EUCLIDEAN else limit
        for row in range(len(sizes)):
            if not scores[row] > limit and scores[row] != math.inf and not stop[0]:
                distance = 1.0  # the cosine distance of rows that share no column
                if kind != COSINE or met[row]:
                    distance = measure_row(table, row, asked, values, rule, work)
                offer(best, best_rows, distance, row)
