"""A decision tree with any number of branches a node: applying, pruning and printing it."""

from dataclasses import dataclass, fields

import numpy as np
import scipy.sparse as sp

OTHERWISE = -1  # the column of a branch that takes the rows which its elder siblings left


@dataclass(frozen=True)
class Tree:
    """Nodes come after their parents. A row enters a node if low < its cell in `column` <= high."""

    parent: np.ndarray  # -1 for the root
    column: np.ndarray
    low: np.ndarray
    high: np.ndarray
    counts: np.ndarray  # (nodes, classes): the training rows' weight

    def predict(self, x: sp.csr_array) -> np.ndarray:
        return self.counts.argmax(axis=1)[self.ends(x)]

    def log_proba(self, x: sp.csr_array) -> np.ndarray:
        with np.errstate(divide="ignore"):
            return np.log(self.counts / self.counts.sum(axis=1, keepdims=True))[self.ends(x)]

    def ends(self, x: sp.csr_array) -> np.ndarray:
        """The node where each row stops: a leaf, or a node with no branch for its value."""
        tested, places = np.unique(np.maximum(self.column, 0), return_inverse=True)
        by_column, cells = x[:, tested[tested < x.shape[1]]].tocsc(), np.zeros(x.shape[0])
        ends, waiting = np.zeros(x.shape[0], np.intp), {0: np.arange(x.shape[0])}
        for node in range(1, len(self.parent)):
            rows = waiting[self.parent[node]]
            enters = np.ones(len(rows), bool)
            if self.column[node] != OTHERWISE and len(rows):
                span = slice(*by_column.indptr[places[node] : places[node] + 2])
                cells[by_column.indices[span]] = by_column.data[span]
                enters = (self.low[node] < cells[rows]) & (cells[rows] <= self.high[node])
                cells[by_column.indices[span]] = 0
            waiting[node], waiting[self.parent[node]] = rows[enters], rows[~enters]
            ends[waiting[node]] = node
        return ends

    def pruned(self, x: sp.csr_array, y: np.ndarray) -> Tree:
        """Make a leaf of each node whose subtree gets no more of these held-out rows right."""
        reached = np.zeros_like(self.counts)
        np.add.at(reached, (self.ends(x), y), 1)
        says = self.counts.argmax(axis=1)
        right, is_leaf = reached[np.arange(len(says)), says], np.zeros(len(says), bool)
        for node in reversed(range(len(says))):
            is_leaf[node] = reached[node, says[node]] >= right[node]
            if node:
                right[self.parent[node]] += max(right[node], reached[node, says[node]])
                reached[self.parent[node]] += reached[node]
        keep = np.ones(len(says), bool)
        for node in range(1, len(says)):
            keep[node] = keep[self.parent[node]] and not is_leaf[self.parent[node]]
        parents = np.append(-1, (np.cumsum(keep) - 1)[self.parent[keep][1:]])
        return Tree(parents, *(getattr(self, each.name)[keep] for each in fields(self)[1:]))

    def text(self, names: list[str], classes: list[str]) -> str:
        """An indented outline; each leaf has its class, and how many rows of how many have it."""
        children: list[list[int]] = [[] for _ in self.parent]
        for node in range(1, len(self.parent)):
            children[self.parent[node]].append(node)
        lines, stack = [], [(node, 0) for node in reversed(children[0] or [0])]
        while stack:
            node, depth = stack.pop()
            counts = self.counts[node]
            verdict = f": {classes[counts.argmax()]} ({counts.max():g}/{counts.sum():g})"
            lines.append(
                "|   " * depth + self._test(node, names) + ("" if children[node] else verdict)
            )
            stack += [(child, depth + 1) for child in reversed(children[node])]
        return "\n".join(lines)

    def _test(self, node: int, names: list[str]) -> str:
        if self.column[node] == OTHERWISE:
            return "otherwise" if node else "always"
        name, low, high = names[self.column[node]], self.low[node], self.high[node]
        above, cut = np.isfinite(low), low if np.isfinite(low) else high
        if cut == 0 and not np.signbit(cut):  # a numeric column's threshold of zero is -0.0
            return name if above else f"not {name}"
        return f"{name} {'>' if above else '<='} {cut + 0:.12g}"
