"""How the replay shows k-prototypes."""

import numpy as np

from cluster_gui.algorithms.kprototypes.prototypes import Prototypes, costs
from cluster_gui.core.arrays import Floats
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import TABLE_ROWS, Dataset
from cluster_gui.methods.captions import TRIALS_CRITERION, join, round_phase
from cluster_gui.methods.center_scenes import (
    center_marks,
    center_table,
    list_centers,
    list_members,
    point_table,
    spokes,
)
from cluster_gui.methods.steps import Objective, Scene, unread

TRY, START, ASSIGN, UPDATE, STOP = range(5)


def trial_scene(data: Dataset, trial: Prototypes, number: int, total: int, least: float) -> Scene:
    caption = Text(
        "After {rounds} {rounds:round|rounds}, this start has a cost of {cost}. The least so far is {least}.",
        rounds=trial.rounds,
        cost=trial.cost,
        least=least,
    )
    labels = trial.labels if trial.data is data else unread(data)
    title = Text("Trial start {number} of {total}", number=number, total=total)
    marks, criterion = center_marks(trial.centers), Objective(TRIALS_CRITERION, trial.cost)
    return Scene(title, caption, labels, TRY, marks, phase=Text("Trials"), criterion=criterion)


def assignment_scene(run: Prototypes, path: list[Floats]) -> Scene:
    data = run.data
    sentences = [
        Text(
            "With γ = {gamma}, each point goes to the center of least cost: {members}. The total is {cost}.",
            gamma=run.gamma,
            members=list_members(data, run.labels, len(run.centers)),
            cost=run.cost,
        )
    ]
    if not run.changed:
        sentences.append(
            Text(
                "No point changes cluster, so the centers stay at {centers}.",
                centers=list_centers(run.centers),
            )
        )
    elif path:
        sentences.append(Text("{count} {count:point changes|points change} cluster.", count=run.changed))
    table = None
    if max(len(data), len(run.centers)) <= TABLE_ROWS:
        errors, mismatches = costs(data.encoding, data.points, run.centers)
        table = point_table(
            Text("Squared error + γ × mismatches"), data, errors + run.gamma * mismatches, run.labels
        )
    title = Text("Round {round}: assign the points", round=run.rounds)
    marks = [*spokes(data, run.labels, run.centers), *center_marks(run.centers, path)]
    return Scene(
        title,
        join(sentences),
        run.labels,
        ASSIGN if run.changed else STOP,
        marks,
        table,
        phase=round_phase(run.rounds),
        criterion=Objective(Text("Criterion J"), run.cost),
    )


def update_scene(run: Prototypes, path: list[Floats]) -> Scene:
    caption = Text("The means and most common categories are {centers}.", centers=list_centers(run.centers))
    sizes = np.bincount(run.labels, minlength=len(run.centers))
    table = center_table(run.data, run.centers, [(Text("Points"), sizes)])
    title = Text("Round {round}: move the centers", round=run.rounds)
    return Scene(title, caption, run.labels, UPDATE, center_marks(run.centers, path), table)


def explain_costs(data: Dataset, centers: Floats, gamma: float, point: int, label: int) -> Text:
    [errors], [mismatches] = costs(data.encoding, data.points[[point]], centers)
    totals = errors + gamma * mismatches
    own = Text(
        "{point} costs {cost} at Z{own}: a squared error of {error}, and {gamma} × {mismatches} for the "
        "categories that differ.",
        point=data.name(point),
        cost=totals[label],
        own=label + 1,
        error=errors[label],
        gamma=gamma,
        mismatches=mismatches[label],
    )
    if len(centers) == 1:
        return own
    totals[label] = np.inf
    return join(
        [
            own,
            Text(
                "At the next best, Z{other}, it would cost {cost}.",
                other=totals.argmin() + 1,
                cost=totals.min(),
            ),
        ]
    )
