"""A made-up survey on commuting, as an example of numbers and categories together."""

from dataclasses import replace

import numpy as np

from cluster_gui.core.table import Column, Measure, Role, Table
from cluster_gui.core.text import Text, tr

_SIZES = 70, 50, 40  # Drivers from the suburbs, riders from the city, and students.


def commuting_survey() -> Table:
    random, groups = np.random.default_rng(0), np.repeat(np.arange(len(_SIZES)), _SIZES)
    random.shuffle(groups)

    def amounts(name: str, means: list[float], deviations: list[float]) -> Column:
        values = random.normal(np.array(means)[groups], np.array(deviations)[groups])
        return Column(name, Role.FEATURE, values.round().clip(1))

    def answers(name: str, odds: dict[str, list[int]]) -> Column:
        """Each answer has its odds in each group."""
        limits = np.cumsum(list(odds.values()), axis=0)[:, groups]
        chosen = (random.random(len(groups)) * limits[-1] >= limits).sum(axis=0)
        return Column(name, Role.FEATURE, texts=np.array(list(odds), object)[chosen])

    ways = {
        tr("car"): [17, 1, 0],
        tr("metro"): [2, 16, 2],
        tr("bicycle"): [1, 2, 14],
        tr("on foot"): [0, 1, 4],
    }
    homes = {tr("suburb"): [17, 3, 1], tr("downtown"): [3, 17, 2], tr("campus"): [0, 0, 17]}
    exercise = {tr("seldom"): [13, 5, 2], tr("weekly"): [6, 12, 5], tr("daily"): [1, 3, 13]}
    columns = (
        amounts(tr("Age"), [46, 31, 21], [7, 4, 1.5]),
        amounts(tr("Minutes to work"), [34, 48, 12], [7, 8, 4]),
        answers(tr("Travels by"), ways),
        answers(tr("Lives in"), homes),
        answers(tr("Owns a car"), {tr("yes"): [19, 4, 1], tr("no"): [1, 16, 19]}),
        replace(answers(tr("Exercise"), exercise), declared=Measure.ORDINAL, order=tuple(exercise)),
    )
    return Table(columns, tr("Commuting survey"), notes=(Text("The answers are made up."),))
