"""Shading the part of the plane that belongs to each center."""

from collections.abc import Callable

import numpy as np

from cluster_gui.analysis.colors import PALETTE_SIZE, palette
from cluster_gui.charts.coloring import mixed
from cluster_gui.core.arrays import NOISE, Floats, Ints, as_floats
from cluster_gui.core.marks import Centers
from cluster_gui.data.projection import Plane
from cluster_gui.kernels.drawing.raster import Pixels, Viewport
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.methods.result import Result
from cluster_gui.methods.steps import Scene

Rule = Callable[[Floats], Ints]  # From scaled points to their clusters.

_OPACITY = 36  # Out of 255.


def has_regions(result: Result) -> bool:
    """Whether the method has centers, and a rule of its own for new points."""
    return result.centers is not None and type(result.algorithm).predict is not Algorithm.predict


def region_rule(result: Result, scene: Scene | None) -> Rule | None:
    """The method's own rule for the result; on the way there, the nearest center."""
    if not has_regions(result):
        return None
    if scene is None:
        return result.place
    centers = next((mark for mark in scene.marks if isinstance(mark, Centers) and len(mark.positions)), None)
    if centers is None:
        return None
    clusters = np.append(centers.clusters, NOISE)
    return lambda points: clusters[result.data.normed.place(points, centers.positions)]


def shade_regions(rule: Rule, plane: Plane, slots: Ints, port: Viewport) -> Pixels:
    x = port.left + (np.arange(port.width) + 0.5) / port.x_zoom
    y = port.top + (np.arange(port.height) + 0.5) / port.y_zoom
    labels = rule(as_floats(plane.locate(np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2))))
    tints = mixed(palette()[slots % PALETTE_SIZE], 0, _OPACITY / 255) | _OPACITY << 24
    known = (labels >= 0) & (labels < len(tints))
    return np.append(tints, 0).astype(np.uint32)[np.where(known, labels, -1)].reshape(port.height, port.width)


def laid_over(upper: Pixels, lower: Pixels) -> Pixels:
    through = np.repeat(255 - (upper >> 24), 4, axis=1)
    return np.asarray(
        (upper.view(np.uint8) + lower.view(np.uint8) * through // 255).astype(np.uint8).view(np.uint32)
    )
