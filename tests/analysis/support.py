"""Results with given labels, so that an analysis is tested apart from any algorithm."""

import numpy as np

from cluster_gui.algorithms import find_algorithm
from cluster_gui.analysis.naming import NamedResult, labels_by_row
from cluster_gui.core.table import Column, Measure, Role, Table
from cluster_gui.data.preparation import prepare
from cluster_gui.data.settings import Preparation
from cluster_gui.files.memory import as_table
from cluster_gui.methods.model import Model, TreeModel
from cluster_gui.methods.reading import Reading
from cluster_gui.methods.result import Result


def labeled(points, labels, *, classes=None, scale="none", tree=None):
    return result_on(as_table(points, None, classes), labels, Preparation(scale), tree)


def result_on(table, labels, preparation, tree=None):
    data, labels = prepare(table, preparation), np.asarray(labels)
    model = Model(labels=labels) if tree is None else TreeModel(labels=labels, tree=tree)
    return Result(find_algorithm("dbscan")(), data, Reading(data), model, model)


def with_names(result, *names):
    return NamedResult(result, np.arange(result.cluster_count), dict(enumerate(names)), labels_by_row(result))


def customers():
    """Three clusters and some noise, found on Income and Age, and columns of every other kind."""
    random, labels = np.random.default_rng(0), np.arange(300) % 3
    income = np.array([76_000, 30_000, 50_000])[labels] + random.normal(0, 9000, 300).round()
    income[:6] = np.nan

    def texts(name, values, role=Role.IGNORED, **measure):
        return Column(name, role, texts=np.array(values, object), **measure)

    sizes = np.array(["S", "M", "L"])[np.minimum(labels + random.integers(0, 2, 300), 2)].tolist()
    columns = (
        Column("Customer ID", Role.IGNORED, np.arange(1001.0, 1301)),
        texts("Name", [f"客户{row}" for row in range(300)], Role.NAME),
        Column("Income", Role.FEATURE, income),
        Column("Age", Role.FEATURE, random.normal(45 + 3 * (labels == 2), 10).round()),
        Column("Wine", Role.IGNORED, random.lognormal(labels / 4, 1.5)),
        texts("Sex", np.where(random.random(300) < np.where(labels, 0.3, 0.9), "women", "men").tolist()),
        texts("Size", sizes, declared=Measure.ORDINAL, order=("S", "M", "L")),
        Column("Response", Role.IGNORED, 1.0 * (random.random(300) < np.where(labels == 1, 0.6, 0.1))),
        texts("Member", np.where(random.random(300) < 0.5, "Yes", "No").tolist()),
        texts("Joined", [f"{1 + row % 28}/6/{2012 + row % 3}" for row in range(300)]),
        texts("Remark", [f"called on day {row}" for row in range(300)]),
        texts("Country", ["China"] * 300),
        Column("cluster", Role.IGNORED, labels + 1.0),
    )
    labels[-9:] = -1
    return result_on(Table(columns), labels, Preparation("zscore", "mean", transform={"Income": "log"}))
