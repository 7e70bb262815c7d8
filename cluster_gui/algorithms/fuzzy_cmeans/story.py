"""How the replay shows fuzzy c-means."""

import numpy as np

from cluster_gui.algorithms.fuzzy_cmeans.kernels import memberships_of
from cluster_gui.core.arrays import Floats
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.kernels.centers.assignment import nearest_centers
from cluster_gui.methods.captions import round_phase
from cluster_gui.methods.center_scenes import (
    center_marks,
    center_table,
    list_centers,
    list_memberships,
    membership_sheet,
)
from cluster_gui.methods.steps import Objective, Scene

START, SHARE, MOVE, STOP = range(4)


def share_scene(
    data: Dataset, centers: Floats, path: list[Floats], objective: float, fuzziness: float
) -> Scene:
    small = len(data) <= TABLE_ROWS
    memberships = memberships_of(data.points if small else data.points[:1], centers, fuzziness)
    caption = Text(
        "The nearer a center, the greater the membership: {point} has {shares}. "
        "The objective J is {objective}.",
        point=data.name(0),
        shares=list_memberships(memberships[0]),
        objective=objective,
    )
    title = Text("Round {round}: update the memberships", round=len(path) + 1)
    labels = nearest_centers(data.points, centers)[0]
    table = membership_sheet(Text("Memberships"), data, memberships) if small else None
    return Scene(
        title,
        caption,
        labels,
        SHARE,
        center_marks(centers, path),
        table,
        phase=round_phase(len(path) + 1),
        criterion=Objective(Text("Criterion J"), objective),
    )


def move_scene(data: Dataset, centers: Floats, path: list[Floats], converged: bool) -> Scene:
    shifts = np.linalg.norm(centers - path[-1], axis=1)
    caption = Text(
        "The weighted means are {centers}. The longest move is {shift}.",
        centers=list_centers(centers),
        shift=shifts.max(),
    )
    if converged:
        caption = Text("{rest} That is within the tolerance, so the run stops.", rest=caption)
    title = Text("Round {round}: move the centers", round=len(path))
    labels = nearest_centers(data.points, path[-1])[0]
    table = center_table(data, centers, [(Text("Moved by"), shifts)])
    return Scene(title, caption, labels, STOP if converged else MOVE, center_marks(centers, path), table)
