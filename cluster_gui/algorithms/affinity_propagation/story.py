"""How the replay shows affinity propagation. `firsts` are the points that stand for their equals."""

import numpy as np

from cluster_gui.algorithms.affinity_propagation.kernels import Messages
from cluster_gui.core.arrays import NOISE, UNREAD, Floats, Ints
from cluster_gui.core.marks import Links
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import DETAILED_ROWS, TABLE_ROWS, Dataset
from cluster_gui.kernels.distances import TOLERANCE
from cluster_gui.kernels.distinct import Distinct
from cluster_gui.methods.captions import join, listing, round_phase
from cluster_gui.methods.center_scenes import center_marks, nearest_caption, spokes
from cluster_gui.methods.measuring import distances_table
from cluster_gui.methods.steps import Objective, Scene, StepTable, unread

_SIMILARITY, _EXCHANGE, _REPEAT, _ASSIGN = range(4)


def _table(title: Text, data: Dataset, firsts: Ints, values: Floats, lit: Ints) -> StepTable:
    names = [*map(data.name, firsts)]
    return StepTable(title, names, names, values, list(enumerate(lit.tolist())))


def similarity_scene(data: Dataset, firsts: Ints, similarity: Floats, preference: float) -> Scene:
    caption = Text(
        "The similarity s(i, k) is minus the squared distance. "
        "On the diagonal stands the preference, {preference}.",
        preference=preference,
    )
    title, table = Text("Similarities"), None
    if len(data) <= TABLE_ROWS:
        # Six digits, which hide the tilt that breaks ties.
        untilted = np.char.mod("%.6g", similarity).astype(np.float64)
        table = _table(title, data, firsts, untilted, np.arange(len(firsts)))
    return Scene(title, caption, unread(data), _SIMILARITY, table=table)


def exchange_scene(data: Dataset, distinct: Distinct, messages: Messages) -> Scene:
    firsts, groups, _ = distinct
    is_exemplar, labels, table = messages.is_exemplar, unread(data), None
    exemplars = firsts[is_exemplar]
    marks = center_marks(data.points[exemplars])
    if len(data) <= DETAILED_ROWS:
        evidence = messages.responsibility + messages.availability
        chosen = (
            evidence >= evidence.max(axis=1, keepdims=True) - TOLERANCE * np.abs(evidence).max()
        ).argmax(axis=1)
        labels = np.where(is_exemplar, is_exemplar.cumsum() - 1, UNREAD)[chosen[groups]]
        marks.insert(0, Links(data.points, data.points[firsts[chosen[groups]]], labels.clip(NOISE)))
        if len(data) <= TABLE_ROWS:
            table = _table(Text("r + a: each row's choice is lit"), data, firsts, evidence, chosen)
    elif len(exemplars):
        labels = messages.similarity[:, is_exemplar].argmax(axis=1)[groups]
    sentences = []
    if messages.rounds == 1:
        sentences.append(Text("Messages start at 0, with a damping of {damping}.", damping=messages.damping))
    if len(exemplars):
        names = listing(exemplars, data.name)
        sentences.append(Text("The exemplars, with r(k, k) + a(k, k) > 0, are: {names}.", names=names))
    else:
        sentences.append(Text("No point has r(k, k) + a(k, k) > 0, so none is an exemplar."))
    if len(exemplars) and messages.steady_rounds > 1:
        sentences.append(Text("That has held for {count} rounds.", count=messages.steady_rounds))
    line = _EXCHANGE if messages.steady_rounds == 1 or not len(exemplars) else _REPEAT
    return Scene(
        Text("Round {round}: pass messages", round=messages.rounds),
        join(sentences),
        labels,
        line,
        marks,
        table,
        phase=round_phase(messages.rounds),
        criterion=Objective(Text("Net similarity"), _net_similarity(messages)),
    )


def _net_similarity(messages: Messages) -> float:
    """The exemplars' preferences, plus every other point's similarity to its nearest exemplar."""
    similarity, is_exemplar = messages.similarity, messages.is_exemplar
    if not is_exemplar.any():
        return np.nan
    return float(np.where(is_exemplar, similarity.diagonal(), similarity[:, is_exemplar].max(axis=1)).sum())


def exemplars_scene(data: Dataset, exemplars: Ints, labels: Ints) -> Scene:
    caption = Text(
        "Each cluster's most central point becomes its exemplar: {names}. {members}",
        names=listing(exemplars, data.name),
        members=nearest_caption(data, labels, len(exemplars)),
    )
    centers = data.points[exemplars]
    marks, table = (
        [*spokes(data, labels, centers), *center_marks(centers)],
        distances_table(data, centers, labels),
    )
    return Scene(Text("Give each point to its nearest exemplar"), caption, labels, _ASSIGN, marks, table)
