"""What a user does in the window. Each scenario yields readings."""

import math
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from PySide6.QtCore import QPointF

from benchmarks.data import blobs, flat_clusters, photo
from cluster_gui.algorithms import all_algorithms, find_algorithm
from cluster_gui.charts.handles import grip_position
from cluster_gui.data.projection import EmbeddedAxis
from cluster_gui.files.memory import as_table
from cluster_gui.gui.pages.charts import TreePage
from cluster_gui.workspace.document import Document
from cluster_gui.workspace.examples import example_groups
from cluster_gui.workspace.workspace import Tool

_FRAME = 1 / 60
_AT_ONCE = 0.1
_CHOOSING_A_FILE = 1.0


def launch(driver, rows):
    yield driver.reading("Launch to a usable window", driver.since_launch(), 1.0, None)


def first_launch(driver, rows):
    examples = [example for group in example_groups().values() for example in group]
    driver.window.opener.load(next(each for each in examples if "k-means wins" in str(each.name)).load)
    driver.wait(driver.is_colored)
    yield driver.reading("First launch ever, to a colored example", driver.since_launch(), 5.0, 0.3)


def pan(driver, rows):
    _open(driver, _document(rows, "kmeans", k=16, n_init=1, max_iter=5))
    yield driver.reading("Pan frame", _pan(driver, driver.canvas), _FRAME)


def turn(driver, rows):
    canvas = driver.canvas
    _open(driver, _document(rows, "kmeans", columns=3, k=16, n_init=1, max_iter=5))
    driver.workspace.toggle_depth()
    driver.begin()
    start, frames = canvas.frame.area.center(), []
    driver.press(canvas, start)
    for step in range(5, 125):
        move = partial(driver.move, canvas, start + QPointF(step, 0))
        frames.append(driver.timed(move, lambda: canvas.figure.turn == driver.workspace.view.turn))
    driver.release(canvas, start + QPointF(124, 0))
    yield driver.reading("Turn a 3-D view, to the new frame", sorted(frames)[len(frames) * 95 // 100], 1 / 30)


def embed(driver, rows):
    workspace = driver.workspace
    _open(driver, Document(as_table(flat_clusters(rows, 50)), algorithm=find_algorithm("kmeans")(k=16)))
    for method in ("tsne", "umap"):
        choose = partial(workspace.set_axis, 0, EmbeddedAxis(method, 1))
        choose()
        driver.rest(0.3 * rows / 20_000)
        if job := workspace.embedder.worker.job:
            yield driver.reading(
                f"Cancel {method}, to idle cores", driver.timed(workspace.cancel, job.future.done), 0.2
            )
        yield driver.reading(f"Plot on the axes of {method}", driver.timed(choose))


def draw(driver, rows):
    workspace = driver.workspace
    _open(driver, _document(30_000, "kmeans", k=16))
    document, former = _document(rows, "kmeans", k=16), driver.canvas.figure
    driver.begin()
    seconds = driver.timed(
        partial(workspace.open, document),
        lambda: driver.canvas.figure is not former and not driver.canvas._rasterizer.busy,
    )
    yield driver.reading("First draw, while clustering", seconds, _AT_ONCE)
    earlier = workspace.clustering
    workspace.change(document.with_values(k=8))
    driver.begin()
    yield driver.reading(
        "Recolor",
        driver.timed(partial(workspace.adopt, earlier.document, earlier), driver.is_colored),
        _AT_ONCE,
    )


def drag_cut(driver, rows):
    _open(driver, _document(rows, "agglomerative", k=16))
    yield driver.reading(
        "Drag a cut, to new colors", _drag(driver, driver.bench.plot_page.charts.plot), _AT_ONCE
    )


def drag_threshold(driver, rows):
    for algorithm in ("nearest_neighbor", "one_pass", "max_min", "dbscan", "density_peaks"):
        _open(driver, _document(rows, algorithm))
        seconds = _drag(driver, driver.bench.plot_page.charts.plot)
        yield driver.reading(f"Drag the threshold of {algorithm}, to new colors", seconds, _AT_ONCE)


def dendrogram(driver, rows):
    _open(driver, _document(rows, "agglomerative", k=16))
    [page] = [each for each in driver.bench.pages if isinstance(each, TreePage)]
    seconds = driver.timed(
        partial(driver.bench.tabs.setCurrentWidget, page), partial(driver.is_drawn, page.plot)
    )
    yield driver.reading("Dendrogram: show", seconds)
    yield driver.reading("Dendrogram: cut", _drag(driver, page.plot, page.plot))
    yield driver.reading("Dendrogram: pan frame", _pan(driver, page.plot), _FRAME)


def tabs(driver, rows):
    document = _document(rows, "kmeans", columns=4, k=16)
    driver.begin()
    seconds = driver.timed(partial(driver.workspace.open, document))
    yield driver.reading("Open and cluster, with scores and aids", seconds)
    yield from _visit_tabs(driver, "Tab")


def edit(driver, rows):
    workspace, canvas = driver.workspace, driver.canvas
    _open(driver, _document(rows, "kmeans", k=16))
    workspace.set_tool(Tool.POINT)
    driver.begin()

    def click():
        driver.press(canvas, canvas.frame.area.center())
        driver.release(canvas, canvas.frame.area.center())

    for work, act, count in [("Draw a point", click, rows + 1), ("Undo", workspace.undo, rows)]:
        yield driver.reading(f"{work}, to new colors", driver.timed(act, driver.is_colored))
        assert len(workspace.document.table) == count


def select_all(driver, rows):
    _open(driver, _document(rows, "kmeans", k=16, n_init=1, max_iter=5))
    yield driver.reading("Select all", driver.timed(driver.window.commands.by_id["select_all"].trigger))
    assert len(driver.workspace.selection) == rows


def open_wide(driver, rows):
    names = ",".join(f"gene{column}" for column in range(20_000))
    with TemporaryDirectory() as folder:
        path = Path(folder) / "wide.csv"
        np.savetxt(path, flat_clusters(rows, 20_000, 4), "%.4f", ",", header=names, comments="")
        yield _open_file(driver, path, "Open a CSV of 20,000 columns, to colors")
    yield from _visit_tabs(driver, "20,000 columns, tab")


def open_array(driver, rows, columns, target=None):
    with TemporaryDirectory() as folder:
        path = Path(folder) / "points.npy"
        np.save(path, flat_clusters(rows, columns))
        yield _open_file(driver, path, f"Open an array of {columns} columns, to colors", target)


open_table = partial(open_array, columns=10, target=2.0)
open_embeddings = partial(open_array, columns=384)
open_digits = partial(open_array, columns=784)


def open_photo(driver, rows):
    workspace, side = driver.workspace, math.isqrt(rows)

    def is_segmented():
        return workspace.clustering and not driver.bench.picture_page.worker.busy

    with TemporaryDirectory() as folder:
        path = Path(folder) / "photo.jpg"
        Image.fromarray(photo(side**2, 3).reshape(side, side, 3).astype(np.uint8)).save(path, quality=95)
        driver.begin()
        seconds = driver.timed(partial(driver.window.opener.open_file, path), is_segmented)
        yield driver.reading("Open a photo, to its clusters", seconds)
    seconds = driver.timed(partial(workspace.set_values, {"k": 16}), is_segmented)
    yield driver.reading("Segment it again with k=16", seconds)


def cancel(driver, rows):
    """Stops each algorithm that is still at work after a moment, and times its thread's end."""
    workspace = driver.workspace
    _open(driver, document := _document(rows, "kmeans", k=16))
    workspace.set_runs_on_change(False)
    for kind in all_algorithms():
        workspace.change(Document(document.table, algorithm=kind(), lineage=document.lineage))
        driver.begin()
        workspace.run()
        driver.rest(0.4 * rows / 1_000_000)
        if job := workspace.runner.job:
            seconds = driver.timed(workspace.cancel, job.future.done)
            yield driver.reading(f"Cancel {kind.id()}, to idle cores", seconds, 0.2)


def _document(rows, algorithm, columns=2, **parameters):
    return Document(as_table(blobs(rows, columns)), algorithm=find_algorithm(algorithm)(**parameters))


def _open(driver, document):
    driver.workspace.open(document)
    if not driver.workspace.runner.busy:
        driver.workspace.run()
    driver.wait(driver.is_colored)
    driver.begin()


def _open_file(driver, path, work, target=None):
    driver.rest(_CHOOSING_A_FILE)
    driver.begin()
    return driver.reading(
        work, driver.timed(partial(driver.window.opener.open_file, path), driver.is_colored), target
    )


def _visit_tabs(driver, work):
    first = driver.bench.page
    for page in driver.bench.pages:
        if page.applies() and page is not first:
            seconds = driver.timed(partial(driver.bench.tabs.setCurrentWidget, page))
            yield driver.reading(f"{work}: {page.title}", seconds)


def _pan(driver, plot):
    """The time that 95% of frames stay under, from the mouse's move to the end of the painting."""
    start, frames, before = (
        plot.frame.area.center() + QPointF(0, plot.frame.area.height() / 3),
        [],
        plot.limits,
    )
    driver.press(plot, start)
    for step in range(1, 121):
        frames.append(driver.timed(partial(driver.move, plot, start + QPointF(step, 0)), lambda: True))
        driver.rest(_FRAME - frames[-1])
    driver.release(plot, start + QPointF(120, 0))
    assert plot.limits != before, "The plot did not pan."
    return sorted(frames)[len(frames) * 95 // 100]


def _drag(driver, plot, colored=None):
    """The median time from a move of the chart's handle to the new colors."""
    handle, area, times = plot.figure.handle, plot.frame.area, []
    at = grip_position(plot.frame, handle)
    toward = QPointF(1 if at.x() < area.center().x() else -1, 1 if at.y() < area.center().y() else -1)
    driver.press(plot, at)
    driver.settle()
    for _ in range(10):
        before, at = driver.workspace.document, at + toward * 3
        seconds = driver.timed(partial(driver.move, plot, at), partial(driver.is_colored, colored))
        if driver.workspace.document is not before:
            times.append(seconds)
    driver.release(plot, at)
    return median(times)
