"""Choosing a search from the data, and letting the formula settle what the search cannot."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._validation.rows import SparseRows, first_copies, subset
from ..distances import direction
from .best import in_order
from .exact import CHEBYSHEV, COSINE, EUCLIDEAN, HAMMING, JACCARD, MANHATTAN, MINKOWSKI, Rule
from .scan import PANEL, Scan
from .sparse import Sparse, as_matrix
from .team import Team
from .tree import Tree

MANY = 200  # building an index costs about as much as scanning for this many queries
KINDS = {
    "euclidean_distance": EUCLIDEAN,
    "manhattan_distance": MANHATTAN,
    "chebyshev_distance": CHEBYSHEV,
    "hamming_distance": HAMMING,
    "cosine_distance": COSINE,
    "jaccard_distance": JACCARD,
    "finite_minkowski": MINKOWSKI,
    "haversine_distance": EUCLIDEAN,  # the nearest along the globe is the nearest through it
}


def find(rows: Any, queries: Any, k: int, formula: Any, team: Team) -> tuple[NDArray, NDArray]:
    """The neighbors. A fitted model's rows keep their index among their attributes."""
    kept, name = getattr(rows, "__dict__", {}), getattr(formula, "func", formula).__name__
    if "index" not in kept:
        points = _on_sphere(rows) if name == "haversine_distance" else rows
        kept["index"] = Index(points, KINDS[name], getattr(formula, "keywords", {}).get("p"))
    if name in ("haversine_distance", "finite_minkowski"):
        points = _on_sphere(queries) if name == "haversine_distance" else queries
        return _settle(kept["index"], rows, queries, points, k, formula, team)
    distances, indices = kept["index"].search(queries, k, team)
    if formula(rows[indices[:1, -1]], queries[:1]) != distances[0, -1]:
        raise ArithmeticError("this NumPy adds in an order that the compiled search does not know")
    return distances, indices


def rule_for(kind: int, p: float, width: int, sparse: bool) -> Rule:
    """Pick a norm that is quick to score, and bound it by the distance."""
    norm, power = (MANHATTAN, 1.0) if p < 2 else (EUCLIDEAN, 2.0)
    if p > 6 and not sparse:
        norm, power = CHEBYSHEV, p
    rounding = (width + 16) * 2.0**-48 / min(p, 1)
    stretch = (1 + rounding) * width ** max(0, 1 / power - 1 / p)
    slack = 2.0**-22 + rounding if kind == COSINE else width * 1e-320
    return Rule(kind, HAMMING if kind in (HAMMING, JACCARD) else norm, float(p), stretch, slack)


class Index:
    """Rows and the search that suits them."""

    def __init__(self, rows: Any, kind: int, p: float | None) -> None:
        p, sparse = (
            p or {MANHATTAN: 1, CHEBYSHEV: np.inf}.get(kind, 2),
            isinstance(rows, SparseRows),
        )
        self.rule, self.asked = rule_for(kind, p, rows.shape[1], sparse), 0
        self.chosen: tuple[Any, int] = None, 0  # a search, and the largest k that it serves
        if sparse or kind == JACCARD:
            self.chosen = Sparse(rows, self.rule), len(rows)
        else:
            self.rows = np.asarray(rows)

    def search(self, queries: Any, k: int, team: Team) -> tuple[NDArray, NDArray]:
        method, largest_k = self.chosen
        if isinstance(method, Sparse):
            cost = len(method.sizes) // 16
            return _in_blocks(
                lambda b: method.search(b, k, team), as_matrix(queries), k, cost, team
            )
        self.asked += len(queries)
        if k > largest_k and self.asked < MANY:
            method = Scan(self.rows, np.arange(len(self.rows)), self.rule)
        elif k > largest_k:
            trials = self._prepared(queries[:: 1 + len(queries) // 16])
            method, _ = self.chosen = self._choose(trials, k, team)
        scans = isinstance(method, Scan)
        few = min(3 * PANEL * team.size, 2**21 // self.rows.shape[1])
        if scans and len(queries) <= few and self.rows.size > 2**18:
            parts = team.size  # too few queries to go round, so share out the rows
            return method.search(self._prepared(queries[:]), k, team, parts)
        cost = self.rows.shape[1] + (400 if scans else 16)
        return _in_blocks(
            lambda b: method.search(self._prepared(b), k, team), queries, k, cost, team
        )

    def _prepared(self, queries: NDArray) -> NDArray:
        return direction(queries) if self.rule.kind == COSINE else np.array(queries, order="C")

    def _choose(self, trials: NDArray, k: int, team: Team) -> tuple[Any, int]:
        """The tree if trial queries touch few of its rows, and the largest k that it serves."""
        rows, rule = self.rows, self.rule
        members, largest_k = np.arange(len(rows)), len(rows)
        if rule.kind != COSINE and (rows.shape[1] <= 4 or rows.size < 2000):
            return Tree(rows, members, rule, team), largest_k
        if len(rows) < 2000:  # too few leaves to skip many
            return Scan(rows, members, rule), largest_k
        sample = np.ascontiguousarray(rows[:: max(16, rows.size // 2**18)])
        if np.bincount(first_copies(sample[:: 1 + len(sample) // 1000])).max() > 3:
            members, largest_k = _first_k_copies(rows, k), k
        scan, small = Scan(rows, members, rule), Tree(sample, np.arange(len(sample)), rule, team)
        (distances, _), share = small.visit(trials, min(len(sample), 1 + k // 16), team)
        norms = np.sqrt(2 * distances[:, -1]) if rule.kind == COSINE else distances[:, -1]
        blurred = np.median(scan.blur(trials) > norms) and share < 1
        fits = rule.kind != COSINE or rows.nbytes < 2**26  # a tree of directions copies them twice
        if fits and (share < 0.6 or blurred):
            tree = Tree(rows, members, rule, team)
            if blurred or tree.visit(trials, k, team)[1] < 0.08:
                return tree, largest_k
        return scan, largest_k


def _first_k_copies(rows: NDArray, k: int) -> NDArray:
    """The rows that have fewer than k identical ones before them. No other can be a neighbor."""
    first = first_copies(rows)
    order = np.argsort(first, kind="stable")
    return np.sort(np.r_[order[:k], order[k:][first[order[k:]] != first[order[:-k]]]])


def _in_blocks(
    search: Callable, queries: Any, k: int, cost: int, team: Team
) -> tuple[NDArray, NDArray]:
    """Share the queries out, in blocks that are smaller the more each query costs to hold."""
    n_queries = queries.shape[0]
    distances, indices = np.empty((n_queries, k)), np.empty((n_queries, k), np.intp)
    rounds = 1 + n_queries * (cost + 4 * k) // (2**20 * team.size)
    size = -(-n_queries // (rounds * team.size * PANEL)) * PANEL

    def work(start: int) -> None:
        block = slice(start, start + size)
        distances[block], indices[block] = search(queries[block])

    team.map(work, range(0, n_queries, size), bar=True)
    return distances, indices


def _on_sphere(places: Any) -> NDArray:
    latitude, longitude = places[:].T
    across = np.cos(latitude)
    return np.column_stack(
        [across * np.cos(longitude), across * np.sin(longitude), np.sin(latitude)]
    )


def _settle(
    index: Index, rows: Any, queries: Any, points: Any, k: int, formula: Any, team: Team
) -> Any:
    """Rank by the formula, where the search measures only something close to it.

    The list grows until its last row is clearly farther than its k-th.
    """
    distances, indices = np.empty((len(queries), k)), np.empty((len(queries), k), np.intp)
    margin = (rows.shape[1] + 16) * 2.0**-46 / min(index.rule.p, 1)
    floor = 1e-300 if index.rule.kind == MINKOWSKI else 1e-13
    waiting, width = np.arange(len(queries)), k + 1
    while len(waiting):
        if width == 36 * (k + 1) and len(members := _first_k_copies(rows, k)) < len(rows):
            # A long tie among duplicates, most of which cannot be neighbors.
            fewer = find(subset(rows, members), subset(queries, waiting), k, formula, team)
            distances[waiting], indices[waiting] = fewer[0], members[fewer[1]]
            break
        width, unsure = min(width, len(rows)), []
        for which in np.array_split(waiting, min(len(waiting), 1 + len(waiting) * width // 2**20)):
            close, found = index.search(subset(points, which), width, team)
            sure = (close[:, -1] > close[:, k - 1] * (1 + margin) + floor) | (width == len(rows))
            unsure.append(which[~sure])
            which, found = which[sure], found[sure]

            def rank(part: slice, which: NDArray = which, found: NDArray = found) -> None:
                measured = formula(rows[found[part]], queries[which[part]][:, None])
                ranked = in_order(measured, found[part])
                distances[which[part]], indices[which[part]] = (a[:, :k] for a in ranked)

            step = 1 + 2**16 // (width * rows.shape[1])
            team.map(rank, [slice(i, i + step) for i in range(0, len(which), step)])
        waiting, width = np.concatenate(unsure), 6 * width
    return distances, indices
