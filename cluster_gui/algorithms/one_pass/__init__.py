"""One-pass clustering: a threshold method whose centers follow their clusters' means."""

from dataclasses import dataclass
from functools import partial

from cluster_gui.core.arrays import Floats, Ints
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import Dataset
from cluster_gui.data.geometry import Need
from cluster_gui.kernels.centers.sequential import SequentialPass
from cluster_gui.kernels.labels import cluster_means
from cluster_gui.methods.algorithm import About, Family
from cluster_gui.methods.captions import OUTPUT, FormulaLine
from cluster_gui.methods.common_parameters import METRIC, POWER
from cluster_gui.methods.estimate_threshold import estimate_threshold
from cluster_gui.methods.steps import Step, Steps
from cluster_gui.methods.threshold_method import THRESHOLD, Arrivals, ThresholdMethod, ThresholdModel


@dataclass(frozen=True, kw_only=True)
class OnePass(ThresholdMethod[ThresholdModel]):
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
            FormulaLine(Text("For each row, find the nearest center"), "min_j d(x, Z_j)"),
            FormulaLine(
                Text("    Within T: join it, and move it to the new mean"), "Z ← (N Z + x) / (N + 1)"
            ),
            Text("    Beyond T: become a new center"),
            OUTPUT,
        ),
        needs=Need.NORM,
    )

    threshold: float | None = THRESHOLD.default(None)
    metric: str | None = METRIC.default(None)
    p: float = POWER.default(2.0)

    def steps(self, data: Dataset) -> Steps[ThresholdModel]:
        geometry = data.normed
        straight = geometry.straighten(data.points)

        def start_pass(rows: Ints | slice, threshold: float) -> SequentialPass:
            return SequentialPass(geometry.points[rows], geometry.norm, threshold, straight=straight[rows])

        threshold = self.threshold
        if threshold is None:
            threshold = estimate_threshold(geometry, start_pass=start_pass)
        reader = start_pass(slice(None), threshold)
        arrivals = _arrivals(data, threshold, reader.labels)
        yield Step(0.0, arrivals.opening_scene)
        for start, stop in data.spans(len(data)):
            reader.read(start, stop)
            if stop > 1:
                yield Step(stop / len(data), partial(arrivals.scene, start, stop))
        centers = arrivals.centers_before(len(data))
        return ThresholdModel(
            labels=reader.labels,
            centers=centers,
            threshold=threshold,
            estimates=self.estimated(threshold=threshold),
        )

    def explain(self, data: Dataset, model: ThresholdModel, point: int) -> Text:
        reason = _arrivals(data, model.threshold, model.labels).reason(point)
        return Text("When it was read: {reason}", reason=reason)


def _arrivals(data: Dataset, threshold: float, labels: Ints) -> Arrivals:
    def centers_before(row: int) -> Floats:
        read = labels[: max(row, 1)]
        return cluster_means(data.points, read, int(read.max()) + 1)[0]

    return Arrivals(data, threshold, labels, centers_before, moving=True)
