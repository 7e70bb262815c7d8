"""Results with given labels, so that an analysis is tested apart from any algorithm."""

import numpy as np

from cluster_gui.algorithms import find_algorithm
from cluster_gui.data.preparation import prepare
from cluster_gui.data.settings import Preparation
from cluster_gui.files.memory import as_table
from cluster_gui.methods.model import Model, TreeModel
from cluster_gui.methods.reading import Reading
from cluster_gui.methods.result import Result


def labeled(points, labels, *, classes=None, scale="none", tree=None):
    data = prepare(as_table(points, None, classes), Preparation(scale))
    labels = np.asarray(labels)
    model = Model(labels=labels) if tree is None else TreeModel(labels=labels, tree=tree)
    return Result(find_algorithm("dbscan")(), data, Reading(data), model, model)
