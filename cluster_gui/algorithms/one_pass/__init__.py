"""One-pass clustering: a threshold method whose centers follow their clusters' means."""

from dataclasses import dataclass
from functools import partial

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.normed import Space, measure
from cluster_gui.kernels.centers.sequential import SequentialPass
from cluster_gui.kernels.labels import cluster_means
from cluster_gui.methods.algorithm import About, Family
from cluster_gui.methods.captions import OUTPUT
from cluster_gui.methods.common_parameters import METRIC, POWER
from cluster_gui.methods.estimate_threshold import estimate_threshold
from cluster_gui.methods.measuring import threshold_marks
from cluster_gui.methods.steps import Outcome, Step, Steps
from cluster_gui.methods.stored import Stored
from cluster_gui.methods.threshold_method import THRESHOLD, Arrivals, ThresholdMethod


@dataclass(frozen=True, kw_only=True)
class OnePass(ThresholdMethod):
    about = About(
        Text("One-pass"),
        Family.THRESHOLD,
        Text(
            "Reads each row once. It joins the nearest centroid within T, which moves, or starts a cluster."
        ),
        "Theodoridis, S. and Koutroumbas, K. (2009). Pattern Recognition, 4th ed., chapter 12: the basic "
        "sequential algorithmic scheme. Academic Press.",
        (
            Text("Make the first row center Z1"),
            Text("For each row, find the nearest center"),
            Text("    Within T: join it, and move it to the new mean"),
            Text("    Beyond T: become a new center"),
            OUTPUT,
        ),
    )
    stored = Stored(parts=("centers",), settled=("threshold",))

    threshold: float | None = THRESHOLD.default(None)
    metric: str = METRIC.default("euclidean")
    p: float = POWER.default(2.0)

    def steps(self, data: Dataset) -> Steps:
        space, points = measure(data, self.metric, self.p)
        straight = space.straighten(data.points)
        threshold = self.threshold
        if threshold is None:
            threshold = estimate_threshold(points, space.norm, straight=straight)
        reader = SequentialPass(points, space.norm, threshold, straight=straight)
        arrivals = _arrivals(data, space, threshold, reader.labels)
        yield Step(0.0, arrivals.opening_scene)
        for start, stop in data.spans(len(data)):
            reader.read(start, stop)
            if stop > 1:
                yield Step(stop / len(data), partial(arrivals.scene, start, stop))
        centers = arrivals.centers_before(len(data))
        return Outcome(
            reader.labels,
            centers,
            estimates=self.estimated(threshold=threshold),
            marks=threshold_marks(space, centers, threshold),
        )

    def explain(self, data: Dataset, outcome: Outcome, point: int) -> Text:
        assert self.threshold is not None
        space, _ = measure(data, self.metric, self.p)
        reason = _arrivals(data, space, self.threshold, outcome.labels).reason(point)
        return Text("When it was read: {reason}", reason=reason)


def _arrivals(data: Dataset, space: Space, threshold: float, labels: Ints) -> Arrivals:
    def centers_before(row: int) -> Floats:
        read = labels[: max(row, 1)]
        return cluster_means(data.points, read, int(read.max()) + 1)[0]

    return Arrivals(data, space, threshold, labels, centers_before, moving=True)
