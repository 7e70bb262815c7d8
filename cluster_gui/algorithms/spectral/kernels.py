"""The lowest eigenvectors of a graph's normalized Laplacian, from coarse to fine.

Neighbors are merged until the graph is small enough to solve outright. Each finer graph then starts from
the coarser one's answer and polishes it with Chebyshev filters. Unlike a library's solver, this works in
short calls, and its time does not hinge on the gaps between eigenvalues, which vanish on long thin graphs.
"""

import math
from functools import partial
from typing import Any

import numpy as np

from cluster_gui.core.arrays import Flags, Floats, Ints, as_floats, as_ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.jit import kernel
from cluster_gui.kernels.labels import number_by_first_row
from cluster_gui.kernels.parallel import in_parts

Sparse = Any  # A symmetric `scipy.sparse.csr_array` of weights, in which every node has an edge.

_SOLVED_OUTRIGHT = 64
_SPARE_VECTORS = 6
_MOST_DEGREE = 24
_MOST_GAIN = 1e4  # A filter that favored the lowest vector more than this would drown the others.
_PRODUCTS_IN_A_LEVEL = 4e8  # Multiplications, beyond the first round.
_MOST_ROUNDS = 12
_PRODUCTS_IN_A_PART = 10_000_000


def lowest_eigenvectors(weights: Sparse, count: int) -> tuple[Floats, Floats]:
    """Eigenvalues of I - D^(-1/2) W D^(-1/2) in rising order, and their unit eigenvectors as columns."""
    values, vectors = _solve(weights, min(count + max(_SPARE_VECTORS, count // 4), weights.shape[0]), count)
    return np.maximum(values[:count], 0.0), vectors[:, :count]


def normalized(weights: Sparse) -> Sparse:
    """D^(-1/2) W D^(-1/2)."""
    scales, scaled = 1 / np.sqrt(weights.sum(axis=1)), weights.copy()
    scaled.data *= np.repeat(scales, np.diff(weights.indptr)) * scales[weights.indices]
    return scaled


def _solve(weights: Sparse, width: int, wanted: int) -> tuple[Floats, Floats]:
    from scipy import sparse

    checkpoint()
    nodes, degrees, walk = weights.shape[0], weights.sum(axis=1), normalized(weights)
    if nodes <= max(_SOLVED_OUTRIGHT, 4 * width):
        values, vectors = np.linalg.eigh(np.eye(nodes) - walk.toarray())
        return values[:width], vectors[:, :width]
    matrix = as_ints(walk.indptr), as_ints(walk.indices), walk.data
    # A node that already holds a well-cut cluster stands for an eigenvector, which merging would lose.
    whole = np.zeros(nodes, np.bool_)
    whole[np.argsort(-walk.diagonal(), kind="stable")[:width]] = True
    groups = number_by_first_row(_pair_up(*matrix, whole & (walk.diagonal() > 0)))
    if not width < groups.max() + 1 < nodes:  # A hub drew in all the rest; any pairs will do instead.
        groups = np.arange(nodes) // 2
    merging = sparse.csr_array((np.ones(nodes), groups, np.arange(nodes + 1)))
    coarse = (merging.T @ weights @ merging).tocsr()
    vectors = as_floats(_solve(coarse, width, wanted)[1][groups])
    vectors *= np.sqrt(degrees / coarse.sum(axis=1)[groups])[:, None]
    values, vectors, residuals = _rayleigh_ritz(matrix, vectors)
    rounds = min(_MOST_ROUNDS, 2 + int(_PRODUCTS_IN_A_LEVEL / (walk.nnz * width * _MOST_DEGREE)))
    for _ in range(rounds):
        values, vectors, residuals = _rayleigh_ritz(matrix, _filtered(matrix, vectors, min(values[-1], 1.5)))
        if residuals[:wanted].max() <= 1e-4 * values[-1]:
            break
    return values, vectors


def _rayleigh_ritz(matrix: tuple[Ints, Ints, Floats], basis: Floats) -> tuple[Floats, Floats, Floats]:
    """The best eigenpairs within the span of `basis`, and how far each is from being exact."""
    images = _combine(matrix, -1.0, 1.0, basis, np.zeros_like(basis))
    whitening = np.linalg.inv(np.linalg.cholesky(_inner_products(basis, basis)))
    values, rotation = np.linalg.eigh(whitening @ _inner_products(basis, images) @ whitening.T)
    mixing, vectors = as_floats(whitening.T @ rotation), np.zeros_like(basis)
    squares = (mixing * (_inner_products(images, images) @ mixing)).sum(axis=0) - values**2
    in_parts(
        lambda start, stop: _add_product(basis[start:stop], mixing, vectors[start:stop]),
        len(basis),
        _rows_in_a_part(basis),
    )
    return values, vectors, np.sqrt(np.maximum(squares, 0.0))


def _inner_products(these: Floats, those: Floats) -> Floats:
    """these.T @ those. BLAS would wait on its own threads, for seconds when the cores are busy."""

    def part(start: int, stop: int) -> Floats:
        return _add_product(these[start:stop].T.copy(), those[start:stop], np.zeros((these.shape[1],) * 2))

    return as_floats(sum(in_parts(part, len(these), _rows_in_a_part(these))))


def _rows_in_a_part(vectors: Floats) -> int:
    return int(max(vectors.shape[1], min(4096, _PRODUCTS_IN_A_PART // vectors.shape[1] ** 2)))


@kernel
def _add_product(left: Floats, right: Floats, out: Floats) -> Floats:
    for row in range(len(left)):
        for inner in range(len(right)):
            factor = left[row, inner]
            for column in range(right.shape[1]):
                out[row, column] += factor * right[inner, column]
    return out


def _filtered(matrix: tuple[Ints, Ints, Floats], vectors: Floats, cut: float) -> Floats:
    """A Chebyshev polynomial of the Laplacian: small for eigenvalues from `cut` to 2, large below."""
    # Maps those eigenvalues onto -1 to 1, as scale * walk + shift.
    scale, shift = 2 / (2 - cut), cut / (2 - cut)
    degree = min(_MOST_DEGREE, int(math.acosh(_MOST_GAIN) / math.acosh(max(scale + shift, 1 + 1e-9))))
    previous, current = vectors, _combine(matrix, scale, shift, vectors, np.zeros_like(vectors))
    for _ in range(degree - 1):
        previous, current = current, _combine(matrix, 2 * scale, 2 * shift, current, previous)
    return current


def _combine(
    matrix: tuple[Ints, Ints, Floats], scale: float, shift: float, vectors: Floats, less: Floats
) -> Floats:
    """(scale * walk + shift) @ vectors - less, written over `less`."""
    size = max(1, _PRODUCTS_IN_A_PART * len(vectors) // (len(matrix[1]) * vectors.shape[1]))
    in_parts(partial(_combine_rows, *matrix, scale, shift, as_floats(vectors), less), len(vectors), size)
    return less


@kernel
def _combine_rows(
    starts: Ints,
    columns: Ints,
    entries: Floats,
    scale: float,
    shift: float,
    vectors: Floats,
    less: Floats,
    first: int,
    last: int,
) -> None:
    sums = np.empty(vectors.shape[1])
    for node in range(first, last):
        for vector in range(len(sums)):
            sums[vector] = shift * vectors[node, vector] - less[node, vector]
        for edge in range(starts[node], starts[node + 1]):
            other, weight = np.uint64(columns[edge]), scale * entries[edge]
            for vector in range(len(sums)):
                sums[vector] += weight * vectors[other, vector]
        for vector in range(len(sums)):
            less[node, vector] = sums[vector]


@kernel
def _pair_up(starts: Ints, columns: Ints, entries: Floats, whole: Flags) -> Ints:
    """Each free node pairs with a strongly tied free neighbor, or else joins its strongest neighbor."""
    groups = np.full(len(whole), -1)
    for node in range(len(whole)):
        if groups[node] >= 0:
            continue
        strongest, greatest, free, free_weight = node, 0.0, node, 0.0
        for edge in range(starts[node], starts[node] if whole[node] else starts[node + 1]):
            other = columns[edge]
            if other != node and entries[edge] > greatest:
                strongest, greatest = other, entries[edge]
            if other != node and groups[other] < 0 and not whole[other] and entries[edge] > free_weight:
                free, free_weight = other, entries[edge]
        partner = free if 2 * free_weight >= greatest else strongest
        if groups[partner] < 0:
            groups[partner] = node
        groups[node] = groups[partner]
    return groups
