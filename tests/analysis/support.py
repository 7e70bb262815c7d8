"""Results with given labels, so that an analysis is tested apart from any algorithm."""

import numpy as np

from cluster_gui.algorithms import find_algorithm
from cluster_gui.data.preparation import Preparation, prepare
from cluster_gui.files.memory import as_table
from cluster_gui.methods.result import Result
from cluster_gui.methods.steps import Outcome


def labeled(points, labels, *, classes=None, scale="none", tree=None):
    data = prepare(as_table(points, None, classes), Preparation(scale))
    outcome = Outcome(np.asarray(labels), tree=tree)
    return Result(find_algorithm("dbscan")(), data, outcome, outcome)
