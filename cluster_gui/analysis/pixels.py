"""The colors of a picture's pixels: their own, their cluster's in the palette, or their cluster's mean."""

from collections.abc import Callable

import numpy as np

from cluster_gui.analysis.colors import NOISE_COLOR, PALETTE_SIZE, UNREAD_COLOR, palette
from cluster_gui.core.arrays import UNREAD, Floats, Ints, as_floats
from cluster_gui.core.progress import checkpoint
from cluster_gui.core.table import ABSENT, Table
from cluster_gui.kernels.drawing.raster import Pixels

Paint = Callable[[Ints], Pixels]  # The ARGB color of each of these table rows.

OPAQUE = 0xFF000000
_SAMPLED_PIXELS = 20_000
_STRETCH = (2, 98)  # The percentiles of a sensor's band that become black and white.


def band_range(table: Table, band: int) -> tuple[float, float]:
    """The values that are shown as black and as white."""
    assert table.picture
    step = 1 + 2 * (len(table) // (2 * _SAMPLED_PIXELS))
    sample = np.array([column.values[::step] for column in table.columns[: min(3, table.picture.bands)]])
    known = sample[np.isfinite(sample)]
    if table.picture.bands in (1, 3) and known.min(initial=0) >= 0 and known.max(initial=0) <= 255:
        return 0.0, 1.0 if known.max(initial=0) <= 1 and (known % 1).any() else 255.0
    values = as_floats(table.columns[band].values[::step])
    low, high = np.percentile(values[np.isfinite(values)], _STRETCH) if np.isfinite(values).any() else (0, 1)
    return float(low), float(high if high > low else low + 1)


def own_colors(table: Table) -> Paint:
    """Of more than three bands, three from across the spectrum stand for red, green and blue."""
    bands, to_colors = _shown_bands(table)
    return lambda rows: to_colors([values[rows] for values in bands])


def cluster_colors(labels: Ints, slots: Ints) -> Paint:
    """`labels` are by table row."""
    colors = (
        np.append(palette()[slots % PALETTE_SIZE], [UNREAD_COLOR, NOISE_COLOR]).astype(np.uint32) | OPAQUE
    )
    return lambda rows: np.asarray(colors[labels[rows]], np.uint32)


def mean_colors(table: Table, labels: Ints) -> Paint:
    """Each pixel takes the mean color of its cluster, or of the noise or the pixels without a cluster."""
    bands, to_colors = _shown_bands(table)
    groups = labels - UNREAD
    sizes, means = np.maximum(np.bincount(groups), 1), []
    for values in bands:
        checkpoint()
        means.append(np.bincount(groups, np.nan_to_num(values)) / sizes)
    colors = to_colors(means)
    return lambda rows: colors[groups[rows]]


def paint_pixels(table: Table, paint: Paint, across: Ints, down: Ints) -> Pixels:
    """An image of the pixels in these columns and lines. One without values is transparent."""
    assert table.picture
    rows = table.locate((down[:, None] * table.picture.width + across).ravel())
    shown = rows != ABSENT
    shown[shown] = ~np.isnan(table.columns[0].values[rows[shown]])
    image = np.zeros(len(rows), np.uint32)
    image[shown] = paint(rows[shown])
    return image.reshape(len(down), len(across))


def _shown_bands(table: Table) -> tuple[list[Floats], Callable[[list[Floats]], Pixels]]:
    assert table.picture
    count = table.picture.bands
    shown = [0, 1, 2] if count == 3 else [int(share * count) for share in (0.7, 0.45, 0.2)]
    ranges = [band_range(table, band) for band in shown]

    def to_colors(channels: list[Floats]) -> Pixels:
        colors = np.full(len(channels[0]), OPAQUE, np.uint32)
        for values, (low, high), shift in zip(channels, ranges, (16, 8, 0), strict=True):
            levels = np.clip(np.nan_to_num((values - low) * (255 / (high - low))), 0, 255)
            colors |= np.rint(levels).astype(np.uint32) << shift
        return colors

    return [as_floats(table.columns[band].values) for band in shown], to_colors
