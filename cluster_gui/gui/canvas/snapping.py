"""The grid that drawn points can snap to: the finest power of ten that a hand can still hit."""

import math

import numpy as np

from cluster_gui.core.arrays import Floats, as_floats

_FINEST_PIXELS = 14


def on_lattice(value: float, zoom: float) -> float:
    return round(float(value), _decimals(zoom)) + 0.0


def lattice(low: float, high: float, zoom: float) -> Floats:
    step = 10.0 ** -_decimals(zoom)
    return as_floats(np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step)


def _decimals(zoom: float) -> int:
    return math.floor(math.log10(zoom / _FINEST_PIXELS))
