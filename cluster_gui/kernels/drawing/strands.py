"""Drawing more curves than a painter could, as one veil of their mixed colors."""

import math

import numpy as np

from cluster_gui.core.arrays import Floats
from cluster_gui.kernels.drawing.raster import Pixels, Viewport
from cluster_gui.kernels.jit import kernel
from cluster_gui.kernels.parallel import in_parts

_STEPS_IN_A_PART = 10_000_000  # One step takes a curve across a column of pixels.
_FAINTEST, _DENSEST = 0.25, 0.75  # The opacity of a lone curve, and of the thickest bundle.


def paint_strands(places: Floats, values: Floats, inks: Floats, thickness: float, port: Viewport) -> Pixels:
    """`values` has a row for each of the rising `places`; `inks`, each curve's RGB and weight."""
    across = (places - port.left) * port.x_zoom
    weighted = inks * inks[:, 3:]
    weighted[:, 3] = inks[:, 3]
    sums = np.empty((port.height, port.width, 4), np.float32)

    def add(start: int, stop: int) -> None:
        edges = np.zeros((stop - start, port.height + 1, 4))
        _add_edges(across, values, weighted, float(thickness), port, start, edges)
        sums[:, start:stop] = edges.cumsum(axis=1)[:, :-1].transpose(1, 0, 2)

    steps = values.shape[1] * (1 + len(places) // port.width)
    in_parts(add, port.width, 1 + _STEPS_IN_A_PART // (steps + 16 * port.height))
    weight = np.where(sums[..., 3] > 1e-6, sums[..., 3], 0.0)
    crowding = np.log(weight.clip(1)) / math.log(max(weight.max(), 2))
    opacity = _FAINTEST * weight.clip(max=1) + (_DENSEST - _FAINTEST) * crowding
    pixels: Pixels = (opacity * 255).astype(np.uint32) << 24
    for channel, shift in enumerate((16, 8, 0)):
        pixels |= (sums[..., channel].clip(0) / weight.clip(1e-6) * opacity).astype(np.uint32) << shift
    return pixels


@kernel
def _add_edges(
    across: Floats, values: Floats, inks: Floats, thickness: float, port: Viewport, first: int, edges: Floats
) -> None:
    """In each column of pixels, a curve's ink is added where it enters and taken away where it leaves.

    So the time does not depend on how steep the curves are.
    """
    for column in range(len(edges)):
        left = max(first + column + 0.5 - thickness / 2, across[0])
        right = min(first + column + 0.5 + thickness / 2, across[-1])
        if left >= right:
            continue
        start = np.searchsorted(across, left, side="right") - 1
        end = np.searchsorted(across, right) - 1
        entry = (left - across[start]) / (across[start + 1] - across[start])
        leaving = (right - across[end]) / (across[end + 1] - across[end])
        for curve in range(values.shape[1]):
            one = values[start, curve] + entry * (values[start + 1, curve] - values[start, curve])
            other = values[end, curve] + leaving * (values[end + 1, curve] - values[end, curve])
            low, high = min(one, other), max(one, other)
            for place in range(start + 1, end + 1):
                low, high = min(low, values[place, curve]), max(high, values[place, curve])
            top, bottom = (high - port.top) * port.y_zoom, (low - port.top) * port.y_zoom
            margin = max(thickness - (bottom - top), 0.0) / 2
            if bottom + margin >= 0 and top - margin < port.height:
                upper = np.uint64(max(top - margin + 0.5, 0.0))
                lower = np.uint64(min(bottom + margin + 0.5, port.height))
                for channel in range(4):
                    edges[column, upper, channel] += inks[curve, channel]
                    edges[column, lower, channel] -= inks[curve, channel]
