"""Clusters from a reachability plot. Arrays are in the order of the walk."""

from dataclasses import dataclass

import numpy as np

from cluster_gui.core.arrays import NOISE, Flags, Floats, Ints
from cluster_gui.core.progress import checkpoint
from cluster_gui.kernels.distances import TIE


def below_line(reach: Floats, cores: Floats, limit: float) -> Ints:
    """A point above the line starts a cluster if it is a core point, and is noise if not."""
    above, is_core = reach > limit, cores <= limit
    return np.where(above & ~is_core, NOISE, np.cumsum(above & is_core) - 1)


@dataclass
class _Descent:
    start: int
    end: int
    highest_since: float = 0.0


def between_steep_walls(reach: Floats, predecessors: Ints, xi: float, min_samples: int) -> Ints:
    """The innermost valleys whose walls change by the share `xi` in a step. `predecessors` are places."""
    labels, heights, keep = np.full(len(reach), NOISE), np.append(reach, np.inf), 1 - xi
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = heights[:-1] / heights[1:]
        steep_up, steep_down = ratios <= keep, ratios * keep >= 1
    falling, rising = ratios > 1 + TIE, ratios < 1 - TIE
    descents: list[_Descent] = []
    unseen = 0
    for start in np.flatnonzero(steep_up | steep_down).tolist():
        if start < unseen:
            continue
        checkpoint()
        highest = heights[unseen : start + 1].max()
        descents = [each for each in descents if highest <= heights[each.start] * keep and highest < np.inf]
        for each in descents:
            each.highest_since = max(each.highest_since, highest)
        if steep_down[start]:
            end = _end_of_wall(steep_down, rising, start, min_samples)
            descents.append(_Descent(start, end))
        else:
            end = _end_of_wall(steep_up, falling, start, min_samples)
            for descent in reversed(descents):
                valley = _valley(heights, predecessors, descent, start, end, keep)
                if len(valley) >= min_samples and (labels[valley] == NOISE).all():
                    labels[valley] = valley[0]
        unseen = end + 1
    return labels


def _end_of_wall(steep: Flags, reversing: Flags, start: int, min_samples: int) -> int:
    """A wall may have `min_samples` gentle steps in a row, but none the other way."""
    end = start
    for place in range(start, len(steep)):
        if steep[place]:
            end = place
        elif reversing[place] or place - end > min_samples:
            break
    return end


def _valley(
    heights: Floats, predecessors: Ints, descent: _Descent, rise: int, last: int, keep: float
) -> range:
    """The places between two walls, the higher trimmed to the lower; none if they bound no valley."""
    first, left, right = descent.start, heights[descent.start], heights[last + 1]
    if right * keep < descent.highest_since:
        return range(0)
    if left * keep >= right:
        while first < descent.end and heights[first + 1] > right:
            first += 1
    elif right * keep >= left:
        while last > rise and heights[last - 1] > left:
            last -= 1
    # Schubert and Gertz (2018): a last point that was reached from outside is no member.
    while last >= rise and heights[first] <= heights[last] and not first <= predecessors[last] < last:
        last -= 1
    return range(first, last + 1) if last >= rise else range(0)
