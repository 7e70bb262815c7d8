"""Which color each point takes, and the legend that says so."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self, overload
from weakref import WeakKeyDictionary

import numpy as np

from cluster_gui.analysis.colors import NOISE_COLOR, PALETTE_SIZE, UNREAD_COLOR, palette
from cluster_gui.charts.drawing import PRINT_SHAPES
from cluster_gui.charts.figure import LegendEntry, Style
from cluster_gui.core.arrays import NOISE, UNREAD, Flags, Ints
from cluster_gui.core.table import Column, Role
from cluster_gui.core.text import Text, format_number
from cluster_gui.data.lexicons import encode_classes
from cluster_gui.kernels.drawing.raster import BEHIND, Codes

# Codes below PALETTE_SIZE are colors; those from BEHIND on are the same colors faded, and then the grays.
SELECTED_GRAY = PALETTE_SIZE
NOISE_CODE, UNREAD_CODE, FADED_GRAY = 255, 254, BEHIND + SELECTED_GRAY


class Entries(Sequence[LegendEntry]):
    """A legend that is made only as far as it is read, as there may be a million clusters."""

    def __init__(
        self, count: int, entry: Callable[[int], LegendEntry], first: Sequence[LegendEntry] = ()
    ) -> None:
        self._count, self._entry, self._extras = count, entry, first
        # The extras follow a short list, but must not be lost behind a long one.
        self._extras_at = count if count <= 12 else 0

    def __len__(self) -> int:
        return self._count + len(self._extras)

    @overload
    def __getitem__(self, index: int) -> LegendEntry: ...
    @overload
    def __getitem__(self, index: slice) -> list[LegendEntry]: ...
    def __getitem__(self, index: int | slice) -> LegendEntry | list[LegendEntry]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        place = range(len(self))[index]
        if place < self._extras_at:
            return self._entry(place)
        extra = place - self._extras_at
        return self._extras[extra] if extra < len(self._extras) else self._entry(place - len(self._extras))


@dataclass(frozen=True, eq=False)
class Coloring:
    codes: Codes  # For each table row.
    colors: Ints  # PALETTE_SIZE of them.
    legend: Sequence[LegendEntry] = ()
    categorical: bool = True

    def with_selection(self, rows: Ints) -> Self:
        """Fade all but these rows."""
        if not len(rows):
            return self
        faded = np.where(self.codes < BEHIND, self.codes | np.uint8(BEHIND), np.uint8(FADED_GRAY))
        faded[rows] = np.where(self.codes[rows] < BEHIND, self.codes[rows], np.uint8(SELECTED_GRAY))
        return replace(self, codes=faded)

    def color_table(self, style: Style) -> Ints:
        """0xRRGGBB for each of the 256 codes."""
        surface = int(style.theme.surface[1:], 16)
        table = np.full(256, NOISE_COLOR)
        table[:PALETTE_SIZE] = self.colors
        table[BEHIND:NOISE_CODE] = mixed(table[: BEHIND - 1], surface, 0.22)
        table[UNREAD_CODE] = mixed(np.array([NOISE_COLOR]), surface, 0.55)[0]
        return table

    def shape(self, code: int, style: Style) -> str:
        if not (style.for_print and self.categorical) or code % BEHIND >= PALETTE_SIZE:
            return "circle"
        return print_shape(code % BEHIND)


def mixed(colors: Ints, background: int, strength: float) -> Ints:
    shifts = np.array([16, 8, 0])
    channels = (colors[:, None] >> shifts & 255) * strength + (background >> shifts & 255) * (1 - strength)
    return np.asarray((channels.astype(np.int64) << shifts).sum(axis=1))


def print_shape(slot: int) -> str:
    return PRINT_SHAPES[slot % PALETTE_SIZE % len(PRINT_SHAPES)]


def by_labels(
    labels: Ints,
    slots: Ints,
    name_of: Callable[[int], Text | str],
    extras: Sequence[LegendEntry] = (),
    listed: Flags | None = None,
    *,
    numbered: bool = False,
) -> Coloring:
    """`labels` index `slots`, or are NOISE or UNREAD. The legend names those of the `listed` rows."""
    lookup = np.append(slots % PALETTE_SIZE, [UNREAD_CODE, NOISE_CODE]).astype(np.uint8)
    occurs = np.zeros(len(lookup), np.bool_)
    occurs[labels if listed is None else labels[listed]] = True
    present, colors = np.flatnonzero(occurs[:UNREAD]), palette()
    grays = [
        LegendEntry(name_of(label), gray)
        for label, gray in [(NOISE, NOISE_COLOR), (UNREAD, UNREAD_COLOR)]
        if occurs[label]
    ]

    def entry(index: int) -> LegendEntry:
        label = int(present[index])
        slot, badge = int(slots[label]), str(label + 1) if numbered else ""
        return LegendEntry(
            name_of(label), int(colors[slot % PALETTE_SIZE]), "circle", print_shape(slot), badge
        )

    return Coloring(lookup[labels], colors, Entries(len(present), entry, [*grays, *extras]))


def _viridis() -> Ints:
    import pyqtgraph

    channels = pyqtgraph.colormap.get("viridis").getLookupTable(nPts=PALETTE_SIZE, alpha=False)
    return np.asarray(channels @ np.array([2**16, 2**8, 1]))


def uncolored(rows: int) -> Coloring:
    return Coloring(np.full(rows, NOISE_CODE, np.uint8), palette())


_by_column: WeakKeyDictionary[Column, Coloring] = WeakKeyDictionary()


def by_column(column: Column) -> Coloring:
    """Remembered, as each selection asks again and a column of names takes seconds."""
    return _by_column.get(column) or _by_column.setdefault(column, _color_column(column))


def _color_column(column: Column) -> Coloring:
    if column.numbers is None or column.role is Role.CLASS:
        codes, names = encode_classes(column)
        labels = np.where(codes < 0, UNREAD, codes)
        return by_labels(
            labels, np.arange(len(names)), lambda label: names[label] if label >= 0 else Text("Empty")
        )
    known = np.isfinite(column.numbers)
    if not known.any():
        return uncolored(len(known))
    low, high = float(column.numbers[known].min()), float(column.numbers[known].max())
    shares = (column.numbers / 2 - low / 2) / ((high / 2 - low / 2) or 1)  # In halves, nothing overflows.
    steps = np.where(known, shares * (PALETTE_SIZE - 1) + 0.5, UNREAD_CODE)
    colors = _viridis()
    marks = (1, 0.75, 0.5, 0.25, 0) if high > low else (0,)
    inks = {share: int(colors[round(share * (PALETTE_SIZE - 1))]) for share in marks}
    legend = [
        LegendEntry(format_number(low * (1 - at) + high * at), ink, "square") for at, ink in inks.items()
    ]
    return Coloring(steps.astype(np.uint8), colors, legend, categorical=False)
