"""What methods share whose clusters are the regions around their centers."""

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.kernels.centers.assignment import nearest_centers
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.methods.center_scenes import explain_nearest
from cluster_gui.methods.steps import Outcome
from cluster_gui.methods.stored import Stored


class CenterMethod(Algorithm):
    stored = Stored(parts=("centers",))

    def explain(self, data: Dataset, outcome: Outcome, point: int) -> Text:
        assert outcome.centers is not None
        return explain_nearest(data, outcome.centers, point, outcome.labels[point])

    def predict(self, data: Dataset, outcome: Outcome, points: Floats) -> Ints:
        assert outcome.centers is not None
        return nearest_centers(points, outcome.centers)[0]
