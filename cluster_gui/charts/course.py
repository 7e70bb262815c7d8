"""Saving what a course hands out and hands in, with its pictures. All of it is for workers."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cluster_gui.charts.animation import kept_steps, save_animation, step_figures
from cluster_gui.charts.figure import Figure
from cluster_gui.charts.images import small_png
from cluster_gui.charts.paper import ImageSettings, paper_for
from cluster_gui.charts.scatter import scatter_figure
from cluster_gui.core.progress import checkpoint, portion
from cluster_gui.core.text import language, tr
from cluster_gui.files.saving import replacing
from cluster_gui.files.writing import write_report
from cluster_gui.files.writing.report import Paragraph, Picture, Report, Slide, Slides
from cluster_gui.methods.captions import FormulaLine, typeset, unbroken
from cluster_gui.summary.handouts import (
    Worked,
    exercise_report,
    key_report,
    require_workable,
    solution_report,
    statement,
)
from cluster_gui.summary.sheets import step_sheet
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.document import View
from cluster_gui.workspace.exercises import Problem
from cluster_gui.workspace.replay import Replay, record

_ON_PAPER = ImageSettings(size=(1080, 720), dpi=240, font_points=7.5, for_print=True)
_TO_DRAW_ON = ImageSettings(size=(860, 760), dpi=240, font_points=8, legend=False)
# Their text is still some 10 pixels high on a phone. A scatter is lower above a chart.
_ON_SCREEN = {1: [(1000, 780)], 2: [(1000, 680), (1000, 416)]}
_SCREEN_DPI, _SCREEN_POINTS = 216, 9


def save_solution(path: Path, clustering: Clustering, view: View, *, title: str = "") -> None:
    require_workable(clustering.result)
    replay = record(clustering.result)
    figures = step_figures(clustering, replace(view, color=None), replay, len(replay) - 1)
    pictures = [_picture(figures[-1], _ON_PAPER)]  # A method's own chart says more than the scatter.
    write_report(path, solution_report(_worked(replay, pictures), title))


def save_exercises(path: Path, problems: Sequence[Problem], series: int, *, title: str = "") -> None:
    sheets = []
    for clustering, replay in problems:
        checkpoint()
        data, pictures = clustering.result.data, []
        if len(data.features) == 2 and not data.is_matrix:
            pictures.append(_picture(scatter_figure(clustering.document, None, View()), _TO_DRAW_ON))
        sheets.append(_worked(replay, pictures))
    write_report(path, exercise_report(sheets, series, title))


def save_answer_key(path: Path, problems: Sequence[Problem], series: int, *, title: str = "") -> None:
    write_report(path, key_report([_worked(problem.replay) for problem in problems], series, title))


def save_replay(path: Path, clustering: Clustering, view: View, *, title: str = "") -> None:
    """A web page if the name ends in .html, else a GIF."""
    from cluster_gui.files.writing.html import slides_bytes

    if path.suffix.lower() != ".html":
        save_animation(path, clustering, view)
        return
    result, view = clustering.result, replace(view, color=None)
    with portion(0, 0.2):
        replay = record(result)
    steps, slides = kept_steps(replay), []
    for place, step in enumerate(steps):
        checkpoint(0.2 + 0.8 * place / len(steps))
        with portion(0, 0):
            slides.append(_slide(clustering, view, replay, step))
    about, problem = result.algorithm.about, list(statement(result))
    if len(steps) < len(replay):
        problem.append(
            Paragraph(tr("This page shows {kept} of the {count} steps.", kept=len(steps), count=len(replay)))
        )
    usual = " · ".join(filter(None, [str(about.name), result.data.table.title]))
    front = Report(title or usual, "", language().replace("_", "-"), problem)
    code = [
        (str(line), typeset(line.formula) if isinstance(line, FormulaLine) else "")
        for line in result.pseudocode
    ]
    with replacing(path) as temporary:
        temporary.write_bytes(slides_bytes(Slides(front, code, slides)))


def _slide(clustering: Clustering, view: View, replay: Replay, step: int) -> Slide:
    scene, figures = replay[step], step_figures(clustering, view, replay, step)
    pictures = [
        _picture(figure, ImageSettings(size, _SCREEN_DPI, _SCREEN_POINTS))
        for figure, size in zip(figures, _ON_SCREEN[len(figures)], strict=True)
    ]
    sheet = step_sheet(scene.table) if scene.table else None
    return Slide(str(scene.title), unbroken(str(scene.caption)), scene.line, pictures, sheet)


def _worked(replay: Replay, pictures: Sequence[Picture] = ()) -> Worked:
    return Worked(replay.result, [replay[step] for step in range(len(replay))], pictures)


def _picture(figure: Figure, settings: ImageSettings) -> Picture:
    paper = paper_for(figure, settings)
    return Picture(str(figure.name), small_png(figure, paper), paper.inches[0])
