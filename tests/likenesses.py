"""Data of our own making, of the kinds of the public sets, so that their tests also run without those."""

import numpy as np


def fifteen_blobs(random):
    classes = np.arange(1500) % 15
    centers = 10.0 * np.column_stack(np.divmod(np.arange(15), 4)) + random.uniform(-1, 1, (15, 2))
    return centers[classes] + random.normal(size=(1500, 2)) * random.uniform(0.6, 1.2, (15, 2))[
        classes
    ], classes


def unequal_blobs(random):
    classes = np.repeat(np.arange(5), [700, 700, 40, 40, 40])
    centers = np.array([[0, 0], [14, 0], [60, 0], [60, 30], [85, 15]])
    return centers[classes] + random.normal(size=(len(classes), 2)) * np.where(classes < 2, 1, 2)[
        :, None
    ], classes


def linked_rings(random):
    classes, angles = np.arange(600) % 2, np.linspace(0, 2 * np.pi, 600)
    points = np.column_stack(
        [np.cos(angles) + classes, np.sin(angles) * (1 - classes), np.sin(angles) * classes]
    )
    return points + random.normal(0, 0.04, points.shape), classes


def three_arms(random):
    """Spirals that thin out from the middle."""
    classes, along = np.arange(330) % 3, np.linspace(0.35, 1, 330) ** 2
    angles = 2 * np.pi * (0.8 * along + classes / 3)
    points = (4 + 12 * along)[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    return points + random.normal(0, 0.02, points.shape), classes


def large_and_small_discs(random):
    classes = np.repeat(np.arange(5), [1200, 150, 150, 250, 250])
    centers = np.array([[0, 0], [7.5, 1.8], [7.5, -1.8], [-3.5, 7], [3.5, 7]])
    axes = np.array([[4, 4], [0.5, 0.5], [0.5, 0.5], [2, 0.6], [2, 0.6]])
    radii, angles = np.sqrt(random.random(len(classes))), random.uniform(0, 2 * np.pi, len(classes))
    offsets = radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    return centers[classes] + offsets * axes[classes], classes


MADE = {
    make.__name__: make
    for make in (fifteen_blobs, unequal_blobs, linked_rings, three_arms, large_and_small_discs)
}


def write_stations(path):
    """Weather stations with no header: three bands of temperature, from north to south."""
    random, lines = np.random.default_rng(0), []
    for row, band in enumerate(np.repeat([0, 1, 2], [30, 20, 10])):
        low, high = np.array([-20, 20]) + 15 * band + random.uniform(-2, 2, 2)
        east, north = random.uniform(90, 125), 48 - 10 * band + random.uniform(-3, 3)
        lines.append(f"站{row},{low:.1f},{high:.1f},{east:.3f},{north:.3f}")
    path.write_text("\n".join(lines), "utf-8-sig")
    return path
