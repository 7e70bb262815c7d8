"""Drawing a report's pictures, and saving it with them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from cluster_gui.charts.catalog import CHARTS
from cluster_gui.charts.figure import Figure
from cluster_gui.charts.images import png
from cluster_gui.charts.paper import ImageSettings, Paper, paper_for
from cluster_gui.charts.scatter import Scatter, scatter_figure
from cluster_gui.core.progress import checkpoint, portion
from cluster_gui.core.text import tr
from cluster_gui.files.writing import write_report
from cluster_gui.files.writing.report import Picture
from cluster_gui.methods.steps import Scene
from cluster_gui.summary.report import SOLUTION, USUAL_SECTIONS, Material, Section, compose
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.document import View
from cluster_gui.workspace.replay import record

# Of a chart that has several forms, the first that fits a page is used.
_FORMS = {"dendrogram": ["dendrogram", "dendrogram-sideways"]}
_REDUCED = 0.9  # So that two figures share a page.
_DPI = 240
_OWN_SIZE = ImageSettings(dpi=_DPI)
_PAGE_WIDE = ImageSettings(size=(1510, 990), dpi=_DPI, font_points=9)
_STEP = ImageSettings(size=(1080, 640), dpi=_DPI, font_points=7)


def save_report(
    path: Path,
    clustering: Clustering,
    view: View,
    *,
    title: str = "",
    sections: Sequence[Section] = USUAL_SECTIONS,
) -> None:
    """For workers, in the present language."""
    # The report is about the clusters, so they give the colors.
    view = replace(view, color=None)
    with portion(0, 0.8):
        worked = SOLUTION in sections and SOLUTION.applies(clustering.result)
        replay = record(clustering.result) if worked else ()
        steps = [replay[step] for step in range(len(replay))]
        material = Material(
            clustering, partial(_draw, clustering, view), steps, partial(_step, clustering, view)
        )
        report = compose(material, title, sections)
    with portion(0.8, 1):
        write_report(path, report)


def _draw(clustering: Clustering, view: View, chart: str) -> Iterator[Picture]:
    checkpoint()
    with portion(0, 0):
        figures = [
            figure for form in _FORMS.get(chart, [chart]) if (figure := CHARTS[form](clustering, view))
        ]
        if not figures:
            return
        figure, paper = _fitted(figures)
        picture = Picture(_caption(figure), png(figure, paper), paper.inches[0] * _REDUCED)
    yield picture


def _caption(figure: Figure) -> str:
    if not (isinstance(figure, Scatter) and figure.plane.embedded):
        return str(figure.name)
    methods = [each.description for each in figure.plane.embedded]
    return tr("{chart} on the axes of {methods}", chart=figure.name, methods=methods)


def _fitted(forms: list[Figure]) -> tuple[Figure, Paper]:
    """The first form that fits a page with its names; failing that, the first without them."""
    for figure in forms:
        if (paper := paper_for(figure, _OWN_SIZE)).fits_a_page:
            return figure, paper
    return forms[0], paper_for(forms[0], _PAGE_WIDE)


def _step(clustering: Clustering, view: View, scene: Scene) -> Picture:
    figure = scatter_figure(clustering.document, clustering, view, scene)
    paper = paper_for(figure, _STEP)
    return Picture(str(scene.title), png(figure, paper), paper.inches[0])
