"""Cluster colors: a colorblind-safe palette, and slots in it that follow clusters from run to run."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from cluster_gui.core.arrays import Flags, Floats, Ints

PALETTE_SIZE = 60  # Slots beyond it repeat the colors.
NOISE_COLOR = 0x8E949C
UNREAD_COLOR = 0xC4C9D0
# Okabe and Ito's set without black, and with a yellow that shows on white.
FIRST_COLORS = (0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0xD55E00, 0x56B4E9, 0xD9CB2A)
_UNLIKE = 0.075  # A difference that shows between small markers.
_SPARE_SLOTS = 20  # Free slots beyond those needed, so that the last clusters have a choice too.
# Normal vision, protanopia and deuteranopia in linear RGB (Machado, Oliveira and Fernandes 2009).
_VISIONS = np.array(
    [
        np.eye(3),
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    ]
)
# Ottosson's Oklab, in which distance follows perceived difference.
_TO_CONES = np.array([[0.412, 0.536, 0.051], [0.212, 0.681, 0.107], [0.088, 0.282, 0.630]])
_TO_OKLAB = np.array([[0.210, 0.794, -0.004], [1.978, -2.429, 0.451], [0.026, 0.783, -0.809]])
# People tell colors apart by name, and two pinks are both pink. So in normal vision, lightness counts less.
_NAMING = np.array([0.3, 0.55, 0.55])


def color_of(slot: int) -> int:
    """As 0xRRGGBB; a negative slot is noise."""
    if slot < 0:
        return NOISE_COLOR
    return FIRST_COLORS[slot] if slot < len(FIRST_COLORS) else int(palette()[slot % PALETTE_SIZE])


@cache
def palette() -> Ints:
    """Each further color is the one least like the earlier ones and the grays, in its worst vision."""
    levels = np.arange(0, 256, 17)
    candidates = (levels[:, None, None] << 16 | levels[:, None] << 8 | levels).ravel()
    looks = appearances(candidates)
    lightness, chroma = looks[0, :, 0], np.hypot(looks[0, :, 1], looks[0, :, 2])
    usable = (lightness > 0.42) & (lightness < 0.82) & (chroma > 0.07) & (chroma < 0.19)
    candidates, looks = candidates[usable], looks[:, usable]

    def difference(color: int) -> Floats:
        return _differences(looks, appearances(np.array([color])))

    chosen = list(FIRST_COLORS)
    nearest = np.min([difference(color) for color in (*chosen, NOISE_COLOR, UNREAD_COLOR)], axis=0)
    while len(chosen) < PALETTE_SIZE:
        chosen.append(int(candidates[nearest.argmax()]))
        nearest = np.minimum(nearest, difference(chosen[-1]))
    return np.array(chosen)


def appearances(colors: Ints) -> Floats:
    """Oklab coordinates, by vision and color."""
    linear = (_channels(colors) / 255) ** 2.2
    seen = np.clip(linear @ _VISIONS.transpose(0, 2, 1), 0, 1)
    return np.asarray(np.cbrt(seen @ _TO_CONES.T) @ _TO_OKLAB.T)


def _differences(these: Floats, those: Floats) -> Floats:
    """Between appearances, in the vision where it is least."""
    apart = these - those
    apart[0] *= _NAMING
    return np.asarray(np.linalg.norm(apart, axis=-1).min(axis=0))


@cache
def _palette_differences() -> Floats:
    looks = appearances(palette())
    return _differences(looks[:, :, None], looks[:, None])


def _channels(colors: Ints) -> Ints:
    return np.asarray(colors[:, None] >> np.array([16, 8, 0]) & 0xFF)


def fill_slots(slots: Ints, reserved: Sequence[int] = ()) -> Ints:
    """Give the clusters whose slot is negative the lowest slots that are free."""
    free = ~np.isin(np.arange(len(slots) + len(reserved)), np.append(slots, np.array(reserved, np.int64)))
    filled = slots.copy()
    filled[slots < 0] = np.flatnonzero(free)[: np.count_nonzero(slots < 0)]
    return filled


def fill_slots_apart(slots: Ints, touching: Flags, reserved: Sequence[int] = ()) -> Ints:
    """As `fill_slots`, but past the first colors a cluster skips those like a cluster's that it touches."""
    free = np.setdiff1d(np.arange(len(slots) + len(reserved) + _SPARE_SLOTS), [*slots, *reserved])
    filled = slots.copy()
    for cluster in np.flatnonzero(slots < 0):
        beside = filled[touching[cluster] & (filled >= 0)] % PALETTE_SIZE
        unlike = _palette_differences()[np.ix_(free % PALETTE_SIZE, beside)].min(axis=1, initial=_UNLIKE)
        choice = 0 if free[0] < len(FIRST_COLORS) else int(unlike.argmax())
        filled[cluster], free = free[choice], np.delete(free, choice)
    return filled
