"""What the charts write: names whole, sizes always, and no text on top of another."""

import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF, QImage, QPainter

from cluster_gui.algorithms import find_algorithm
from cluster_gui.charts.catalog import CHARTS
from cluster_gui.charts.curves import criterion_figure
from cluster_gui.charts.dendrogram import branches, dendrogram_figure
from cluster_gui.charts.figure import Axis, Style
from cluster_gui.charts.page import lay_out, render
from cluster_gui.charts.scatter import scatter_figure
from cluster_gui.charts.ticks import ticks
from cluster_gui.core.table import Column, Role, Table
from cluster_gui.core.text import Text
from cluster_gui.files.memory import as_table
from cluster_gui.files.reading import read_text
from cluster_gui.methods.steps import Objective
from cluster_gui.workspace.clustering import cluster_document
from cluster_gui.workspace.document import Document, View
from cluster_gui.workspace.replay import record
from tests.analysis.support import customers, with_names
from tests.support import blobs

NAMES = "Budget young families without a car", "没有孩子的高收入葡萄酒爱好者", "Catalog buyers"
SCREEN = Style(interactive=True)


class Recorder(QPainter):
    """It notes each text with its box on the page and its angle."""

    def __init__(self, device):
        super().__init__(device)
        self.texts = []

    def drawText(self, at, text):
        box = QFontMetricsF(self.font()).tightBoundingRect(text).translated(at)
        box.adjust(0.5, 0.5, -0.5, -0.5)  # Qt rounds it outward to whole pixels.
        self.texts.append((text, self.transform().mapRect(box), self.transform().isRotating()))


def written(figure, style=SCREEN, width=776, height=570):
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    with Recorder(image) as painter:
        render(painter, figure, width, height, style)
    texts = [each for each in painter.texts if each[0]]
    assert [text for text, box, _ in texts if not QRectF(0, 0, width, height).contains(box)] == []
    assert [(a[0], b[0]) for a, b in combinations(texts, 2) if a[1].intersects(b[1])] == []
    return texts


def run_on(texts):
    return "".join(text for text, *_ in texts).replace(" ", "")


def clustering_of(points, algorithm, names=None, **parameters):
    table = as_table(np.array(points, float))
    if names:
        table = Table((Column("name", Role.NAME, texts=np.array(names, object)), *table.columns))
    return cluster_document(Document(table, algorithm=find_algorithm(algorithm)().with_values(**parameters)))


@pytest.mark.parametrize("style", [SCREEN, Style()])
@pytest.mark.parametrize(
    "chart", ["lines", "bars", "radar", "boxes", "profiles", "categories", "clustered-heat-map"]
)
def test_every_profile_chart_has_whole_names_and_sizes(qapp, chart, style):
    figure = CHARTS[chart](with_names(customers(), *NAMES), View(profiled="all"))
    texts = written(figure, style)
    for name in NAMES:
        assert name.replace(" ", "") in run_on(texts)
    assert len(re.findall(r"97rows|\(97\)", run_on(texts))) == 3
    assert not any(turned for *_, turned in texts)


def test_the_heat_map_keeps_its_numbers_under_long_names(qapp):
    texts = [text for text, *_ in written(CHARTS["profiles"](with_names(customers(), *NAMES), View()))]
    assert len([text for text in texts if re.fullmatch(r"\d\dk", text)]) == 4


def test_the_order_and_choice_of_columns(qapp):
    def shown(**view):
        return [each.name for each in CHARTS["bars"](with_names(customers()), View(**view)).listed.first(3)]

    assert shown() == ["Income", "Age"]
    assert shown(profiled="all")[0] == "Income" and shown(profiled="all", order="importance")[0] == "Joined"


def test_a_legend_wraps_and_has_the_numbers_of_the_badges(qapp):
    first = clustering_of(blobs(90)[0], "kmeans", k=3)
    clustering = first.renamed(first.naming(dict(enumerate(NAMES))))
    said = run_on(written(CHARTS["scatter"](clustering, View()), Style(), 605, 400))
    assert "".join(f"{number}{name}" for number, name in enumerate(NAMES, 1)).replace(" ", "") in said


def test_seventy_chinese_leaves_stand_upright(qapp):
    names = [f"{chr(0x4E00 + leaf)}市" for leaf in range(70)]
    texts = written(CHARTS["dendrogram"](clustering_of(blobs(70)[0], "agglomerative", names), View()))
    upright = {text for text, _, turned in texts if not turned}
    assert upright >= set("".join(names))


def test_center_labels_avoid_the_names_of_points(qapp):
    points = [[0, 0], [0.3, 0.3], [0.5, 0.45], [0.9, 0.7], [9, 9], [8.7, 8.7], [9.2, 9.4], [0.15, 0.2]]
    texts = written(CHARTS["scatter"](clustering_of(points, "kmeans", k=2), View()))
    assert {"Z1", "Z2", "x1", "x7"} <= {text for text, *_ in texts}


@pytest.mark.parametrize("sideways", [False, True])
def test_no_branch_crosses_the_label_of_a_cut(qapp, sideways):
    table = as_table(blobs(14, count=4)[0])
    for k in range(2, 9):
        clustering = cluster_document(Document(table, algorithm=find_algorithm("agglomerative")(k=k)))
        figure = dendrogram_figure(clustering, clustering.result.charts[0], sideways=sideways)
        [box] = [box for text, box, _ in written(figure, height=300) if text.startswith("cut at")]
        frame = lay_out(figure, QRectF(0, 0, 776, 300), SCREEN, figure.bounds)
        lines = zip(*branches(figure.layout, figure.merges, sideways=sideways), strict=True)
        spans = [QRectF(frame.point(*line[:2]), frame.point(*line[2:])).normalized() for line in lines]
        assert not any(span.adjusted(-1, -1, 1, 1).intersects(box) for span in spans)


def test_the_note_of_a_scatter_covers_no_point(qapp):
    table = read_text("0\n3 0\n9 7 0\n4 8 6 0\n")
    document = Document(table, algorithm=find_algorithm("agglomerative")())
    figure = scatter_figure(document, cluster_document(document), View())
    [box] = [box for text, box, _ in written(figure) if text.startswith("An MDS map")]
    assert not box.intersects(lay_out(figure, QRectF(0, 0, 776, 570), SCREEN, figure.bounds).area)


@pytest.mark.parametrize("top", [0.45, 0.49, 4.4, 19.0])
def test_a_low_chart_has_two_ticks_at_least(top):
    assert len(ticks(Axis(), 0, top, 60, SCREEN, across=False)) >= 2


@pytest.mark.parametrize(("scale", "is_said"), [("zscore", True), ("none", False)])
def test_a_step_says_if_its_figures_are_not_in_the_units_of_the_axes(qapp, scale, is_said):
    document = Document(as_table(blobs(12)[0]), algorithm=find_algorithm("kmeans")(k=2))
    document = document.prepared_by(replace(document.preparation, scale=scale))
    clustering = cluster_document(document)
    step, whole = (
        run_on(written(scatter_figure(document, clustering, View(), scene)))
        for scene in (record(clustering.result)[1], None)
    )
    assert ("afterscaling" in step, "afterscaling" in whole) == (is_said, False)


def test_a_criterion_whose_figures_read_alike_is_level():
    replay = record(cluster_document(Document(as_table(blobs(12)[0]))).result)
    values = 37.261, 37.263, 37.259, 36.5
    steps = tuple(replace(replay[0], criterion=Objective(Text("Criterion J"), each)) for each in values)
    replay = replace(replay, steps=steps)
    assert [len(set(criterion_figure(replay, step).y)) for step in (2, 3)] == [1, 4]
