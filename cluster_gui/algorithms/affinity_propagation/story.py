"""How the replay shows affinity propagation. `firsts` are the points that stand for their equals."""

import math
from dataclasses import replace

import numpy as np

from cluster_gui.algorithms.affinity_propagation.kernels import Messages
from cluster_gui.core.arrays import NOISE, UNREAD, Flags, Floats, Ints
from cluster_gui.core.marks import Links, Mark
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import DETAILED_ROWS, TABLE_ROWS, Dataset
from cluster_gui.kernels.distances import TOLERANCE
from cluster_gui.kernels.distinct import Distinct
from cluster_gui.methods.captions import join, listing, round_phase
from cluster_gui.methods.center_scenes import center_marks, nearest_caption, spokes
from cluster_gui.methods.measuring import distances_table
from cluster_gui.methods.steps import Objective, Scene, StepTable, unread

_SIMILARITY, _RESPONSIBILITY, _AVAILABILITY, _REPEAT, _ASSIGN = range(5)
_TILT_BOUND = 2e-7  # Of the largest similarity: what the tilt that breaks ties may add to a message.


def _table(title: Text, data: Dataset, firsts: Ints, values: Floats, lit: Ints) -> StepTable:
    names = [*map(data.name, firsts)]
    return StepTable(title, names, names, values, list(enumerate(lit.tolist())))


def _untilted(values: Floats, similarity: Floats) -> Floats:
    """As worked out by hand: a figure that only the tilt keeps from being round is made so."""
    reach = _TILT_BOUND * (np.abs(similarity).max() or 1.0)
    rounded = values.round(-math.ceil(math.log10(reach)) - 1)
    return np.where(np.abs(values - rounded) <= reach, rounded, values)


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


def _choices(data: Dataset, distinct: Distinct, is_exemplar: Flags, chosen: Ints) -> tuple[Ints, list[Mark]]:
    """Each point is linked to its choice, and has its color if that is an exemplar."""
    firsts, groups, _ = distinct
    labels = np.where(is_exemplar, is_exemplar.cumsum() - 1, UNREAD)[chosen[groups]]
    links = Links(data.points, data.points[firsts[chosen[groups]]], labels.clip(NOISE))
    return labels, [links, *center_marks(data.points[firsts[is_exemplar]])]


def responsibility_scene(data: Dataset, distinct: Distinct, messages: Messages, was_exemplar: Flags) -> Scene:
    sentences = [
        Text("r(i, k) says how much better k would serve i than i's best other candidate."),
        _damping_rule(messages),
    ]
    if messages.rounds == 1:
        sentences.insert(0, Text("Messages start at 0."))
    sent = _untilted(messages.responsibility, messages.similarity)
    chosen = sent.argmax(axis=1)
    labels, marks = _choices(data, distinct, was_exemplar, chosen)
    return Scene(
        Text("Round {round}: responsibilities", round=messages.rounds),
        join(sentences),
        labels,
        _RESPONSIBILITY,
        marks,
        _table(Text("Responsibilities r"), data, distinct.firsts, sent, chosen),
        phase=round_phase(messages.rounds),
    )


def _damping_rule(messages: Messages) -> Text:
    return Text(
        "Each message is {kept} × its last value + {fresh} × the formula's.",
        kept=messages.damping,
        fresh=1 - messages.damping,
    )


def _availability_table(data: Dataset, firsts: Ints, messages: Messages, chosen: Ints) -> StepTable:
    own = messages.responsibility.diagonal() + messages.availability.diagonal()
    values = _untilted(np.column_stack([messages.availability, own]), messages.similarity)
    table = _table(Text("Availabilities a, lit where r + a is greatest"), data, firsts, values, chosen)
    return replace(table, column_names=[*table.column_names, Text("Own r + a")])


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
        labels, marks = _choices(data, distinct, is_exemplar, chosen)
        if len(data) <= TABLE_ROWS:
            table = _availability_table(data, firsts, messages, chosen)
    elif len(exemplars):
        labels = messages.similarity[:, is_exemplar].argmax(axis=1)[groups]
    sentences = []
    if table:
        sentences.append(Text("a(i, k) says how much the other points support k."))
    elif messages.rounds == 1:
        sentences += [Text("Messages start at 0."), _damping_rule(messages)]
    if len(exemplars):
        names = listing(exemplars, data.name)
        sentences.append(Text("The exemplars, with r(k, k) + a(k, k) > 0, are: {names}.", names=names))
    else:
        sentences.append(Text("No point has r(k, k) + a(k, k) > 0, so none is an exemplar."))
    if len(exemplars) and messages.steady_rounds > 1:
        sentences.append(Text("That has held for {count} rounds.", count=messages.steady_rounds))
    line = _AVAILABILITY if messages.steady_rounds == 1 or not len(exemplars) else _REPEAT
    return Scene(
        Text("Round {round}: availabilities", round=messages.rounds)
        if table
        else Text("Round {round}: pass messages", round=messages.rounds),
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
