"""The two kinds of message that points pass."""

import math
from functools import partial

import numpy as np

from cluster_gui.core.arrays import Floats
from cluster_gui.kernels.jit import kernel
from cluster_gui.kernels.parallel import in_parts

STEADY_ROUNDS = 15
_CELLS_IN_A_PART = 250_000


class Messages:
    """In each table, a row is a point and a column its candidate. Preferences lie on the diagonal."""

    def __init__(self, similarity: Floats, damping: float) -> None:
        self.similarity, self.damping = similarity, damping
        self.responsibility, self.availability = np.zeros((2, *similarity.shape))
        self.is_exemplar = np.zeros(len(similarity), np.bool_)
        self.rounds = self.steady_rounds = 0

    @property
    def is_settled(self) -> bool:
        is_steady = self.rounds > STEADY_ROUNDS and self.steady_rounds >= STEADY_ROUNDS
        return len(self.similarity) == 1 or (is_steady and bool(self.is_exemplar.any()))

    def exchange(self) -> None:
        count = len(self.similarity)
        tables, part = (
            (self.responsibility, self.availability, self.damping),
            max(1, _CELLS_IN_A_PART // count),
        )
        support = np.sum(
            in_parts(partial(_send_responsibilities, self.similarity, *tables), count, part), axis=0
        )
        in_parts(partial(_send_availabilities, support, *tables), count, part)
        before = self.is_exemplar
        self.is_exemplar = self.responsibility.diagonal() + self.availability.diagonal() > 0
        self.steady_rounds = self.steady_rounds + 1 if (before == self.is_exemplar).all() else 1
        self.rounds += 1


@kernel
def _send_responsibilities(
    similarity: Floats, responsibility: Floats, availability: Floats, damping: float, start: int, stop: int
) -> Floats:
    """Gives these rows' share of each candidate's support."""
    support = np.zeros(len(similarity))
    for row in range(start, stop):
        likeness, sent, offered = similarity[row], responsibility[row], availability[row]
        best, greatest, second = 0, -math.inf, -math.inf
        for other in range(len(likeness)):
            appeal = likeness[other] + offered[other]
            if appeal > second:
                second = min(appeal, greatest)
                if appeal > greatest:
                    best, greatest = other, appeal
        to_best = damping * sent[best] + (1 - damping) * (likeness[best] - second)
        for other in range(len(likeness)):
            sent[other] = damping * sent[other] + (1 - damping) * (likeness[other] - greatest)
        sent[best] = to_best
        for other in range(len(likeness)):
            support[other] += max(sent[other], 0.0)
        support[row] += min(sent[row], 0.0)
    return support


@kernel
def _send_availabilities(
    support: Floats, responsibility: Floats, availability: Floats, damping: float, start: int, stop: int
) -> None:
    for row in range(start, stop):
        sent, offered = responsibility[row], availability[row]
        to_itself = damping * offered[row] + (1 - damping) * (support[row] - sent[row])
        for other in range(len(sent)):
            fresh = min(support[other] - max(sent[other], 0.0), 0.0)
            offered[other] = damping * offered[other] + (1 - damping) * fresh
        offered[row] = to_itself
