"""CURE: clusters merge by a few scattered points of each, drawn in toward its mean."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from cluster_gui.algorithms.cure.kernels import Merging
from cluster_gui.core.arrays import NOISE, UNREAD, Flags, Floats, Ints, as_ints, sample_rows
from cluster_gui.core.marks import MOST_MARKS, Highlight, Links, Mark, Symbols
from cluster_gui.core.parameters import Integer, Number
from cluster_gui.core.text import Text
from cluster_gui.data.dataset import DETAILED_ROWS, TABLE_ROWS, Dataset
from cluster_gui.kernels.centers.assignment import nearest_centers
from cluster_gui.kernels.distances import EUCLIDEAN, distance_table
from cluster_gui.kernels.distinct import distinct_rows
from cluster_gui.kernels.labels import number_by_first_row
from cluster_gui.kernels.merges import least_cell
from cluster_gui.methods.algorithm import About, Algorithm, Cost, Family
from cluster_gui.methods.captions import listing
from cluster_gui.methods.common_parameters import SEED, K
from cluster_gui.methods.estimate_k import estimate_k
from cluster_gui.methods.notes import too_few_distinct
from cluster_gui.methods.steps import Outcome, Scene, Step, Steps, StepTable, unread
from cluster_gui.methods.stored import FLAG_PER_POINT, Shape, Stored

START, MERGE, DROP, LABEL = range(4)
FEWEST_FOR_DROPPING = 50  # Among fewer points, a small group is no sign of outliers.
EARLY_SIZE = 2  # Groups this small are dropped when a third of the clusters are left.
LATE_CLUSTERS, LATE_SHARE = 3, 0.1  # And at 3k clusters, those within a tenth of the mean size.

REPRESENTATIVES = Integer(Text("Representatives"), Text("How many scattered points stand for a cluster."))
SHRINK = Number(
    Text("Shrink α"),
    Text("How far representatives move toward the mean: 0 follows any outline, 1 is the mean alone."),
    maximum=1.0,
)
SAMPLE = Integer(
    Text("Sample size"),
    Text("At most this many rows are merged; the rest are placed afterward."),
    advanced=True,
)


def _represents_every_cluster(outcome: Outcome) -> bool:
    return bool(np.bincount(outcome.details["owners"], minlength=max(1, outcome.labels.max() + 1)).all())


@dataclass(frozen=True, kw_only=True)
class Cure(Algorithm):
    about = About(
        Text("CURE"),
        Family.HIERARCHY,
        Text(
            "Merges clusters by a few representative points of each. "
            "Finds long and unequal clusters despite outliers."
        ),
        "Guha, Rastogi and Shim (1998). CURE: an efficient clustering algorithm for large databases. "
        "SIGMOD, 73-84.",
        (
            Text("Draw a sample; each of its points is a cluster"),
            Text("Merge the two closest clusters; choose scattered points and shrink them"),
            Text("On the way to k clusters, drop the groups that grow slowly"),
            Text("Give every other point to its nearest representative"),
        ),
    )
    stored = Stored(
        details={
            "representatives": Shape("f", "md"),
            "owners": Shape("i", "m", below="k"),
            "merged": FLAG_PER_POINT,
        },
        check=_represents_every_cluster,
    )

    k: int | None = K.default(None)
    representatives: int = REPRESENTATIVES.default(10)
    shrink: float = SHRINK.default(0.3)
    sample: int = SAMPLE.default(5000)
    seed: int = SEED.default(0)

    def steps(self, data: Dataset) -> Steps:
        k = self.k or estimate_k(data.points, self.seed)
        rows = self._draw(data.points, k)
        firsts, groups, counts = distinct_rows(data.points[rows])
        merging = Merging(data.points[rows[firsts]], counts, self.representatives, self.shrink)
        replay, size = _Replay(data, rows, groups, rows[firsts], merging, self.shrink), len(firsts)
        yield Step(0.0, replay.start)
        for goal, outlier_size in _stages(size, len(rows), k):
            begun = merging.count
            for start, stop in data.spans(begun - goal):
                single = stop - start == 1 and len(data) <= DETAILED_ROWS
                before = merging.representatives() if single else None
                merging.merge_down_to(begun - stop)
                yield Step(
                    0.8 * (1 - merging.count / size),
                    replay.batch if before is None else partial(replay.merge, *before),
                )
            clusters, weights = merging.remaining()
            smallest = np.argsort(weights, kind="stable")[: max(0, merging.count - k)]
            if len(dropped := clusters[smallest[weights[smallest] <= outlier_size]]):
                members = rows[np.isin(merging.owners[groups], dropped)]
                merging.drop(dropped)
                yield Step(0.8 * (1 - merging.count / size), partial(replay.drop, members, outlier_size))
        positions, owners = merging.representatives()
        found, merged = owners[nearest_centers(data.points, positions)[0]], np.zeros(len(data), np.bool_)
        merged[rows] = merging.owners[groups] != NOISE
        found[merged] = merging.owners[groups][merged[rows]]
        labels = number_by_first_row(found)
        owners = labels[rows[firsts[owners]]]
        marks = _symbols(positions, owners)
        yield Step(1.0, partial(_label_scene, data, labels, merged, marks))
        return Outcome(
            labels,
            estimates=self.estimated(k=k),
            details={"representatives": positions, "owners": owners, "merged": merged},
            notes=[too_few_distinct(size, k)] * (size < k),
            marks=marks,
        )

    def _draw(self, points: Floats, k: int) -> Ints:
        """The sample, with the rare values that it missed if there would otherwise be fewer than `k`."""
        rows = sample_rows(len(points), self.sample, self.seed)
        if len(distinct_rows(points[rows]).firsts) >= k:
            return rows
        firsts = distinct_rows(points).firsts
        return np.union1d(rows, firsts[sample_rows(len(firsts), k, self.seed)])

    def explain(self, data: Dataset, outcome: Outcome, point: int) -> Text:
        label, positions = outcome.labels[point], outcome.details["representatives"]
        distance = nearest_centers(data.points[[point]], positions[outcome.details["owners"] == label])[1][0]
        values = {"name": data.name(point), "cluster": label + 1, "distance": distance}
        if outcome.details["merged"][point]:
            return Text(
                "{name} was merged into cluster {cluster}, whose nearest representative is {distance} away.",
                **values,
            )
        return Text(
            "{name} was outside the sample or dropped as an outlier. "
            "The nearest representative, {distance} away, is of cluster {cluster}.",
            **values,
        )

    def predict(self, data: Dataset, outcome: Outcome, points: Floats) -> Ints:
        return as_ints(
            outcome.details["owners"][nearest_centers(points, outcome.details["representatives"])[0]]
        )

    def cost(self, rows: int, columns: int) -> Cost:
        size = min(rows, self.sample)
        marks = min(size, (self.k or 16) * self.representatives)
        return Cost(
            (size**2 * 3 + rows * marks) * (columns + 2) * 5e-10, rows * 48 + size * (columns * 56 + 200)
        )


def _stages(distinct: int, rows: int, k: int) -> list[tuple[int, int]]:
    """Numbers of clusters to merge down to, each with the size of the groups that are then dropped."""
    early, late = distinct // 3, LATE_CLUSTERS * k
    if distinct < FEWEST_FOR_DROPPING or early <= late:
        return [(k, 0)]
    return [(early, EARLY_SIZE), (late, int(LATE_SHARE * rows / late)), (k, 0)]


def _symbols(positions: Floats, clusters: Ints) -> list[Mark]:
    return [Symbols(positions, clusters, "diamond", Text("Representative"))] * (len(positions) <= MOST_MARKS)


def _label_scene(data: Dataset, labels: Ints, merged: Flags, marks: list[Mark]) -> Scene:
    caption = Text(
        "Points that go to their nearest representative: {names}.",
        names=listing(np.flatnonzero(~merged), data.name),
    )
    return Scene(Text("Place the other points"), caption, labels, LABEL, marks)


@dataclass(frozen=True, eq=False)
class _Replay:
    """A cluster is called by its first row, as in C5, and keeps that row's color."""

    data: Dataset
    rows: Ints  # The sample.
    groups: Ints  # The distinct point of each of `rows`.
    firsts: Ints  # The first row of each distinct point.
    merging: Merging
    shrink: float

    def start(self) -> Scene:
        caption = Text(
            "The sample has {count} of the {total} points. Each starts as a cluster that represents itself.",
            count=len(self.rows),
            total=len(self.data),
        )
        return Scene(Text("Each point is a cluster"), caption, unread(self.data), START, table=self._table())

    def merge(self, positions: Floats, owners: Ints) -> Scene:
        """Given the representatives before the merge."""
        kept, absorbed, distance = self.merging.last
        these, those = positions[owners == kept], positions[owners == absorbed]
        this, that = divmod(int(distance_table(these, those, EUCLIDEAN).argmin()), len(those))
        members = self.rows[self.merging.owners[self.groups] == kept]
        positions, owners = self.merging.representatives()
        a, b = self._name(kept), self._name(absorbed)
        caption = Text(
            "{a} and {b} have the closest representatives, {distance} apart. Now {a} holds {members}, with "
            "mean {mean}. Its scattered points move α = {shrink} of the way to the mean, to {positions}.",
            a=a,
            b=b,
            distance=distance,
            members=listing(members, self.data.name),
            mean=self.data.points[members].mean(axis=0),
            shrink=self.shrink,
            positions=list(positions[owners == kept]),
        )
        link = Links(these[[this]], those[[that]], np.array([NOISE]), np.array([distance]))
        return self._scene(
            Text("Merge {a} and {b}", a=a, b=b), caption, MERGE, link, Highlight(self.data.points[members])
        )

    def batch(self) -> Scene:
        caption = Text(
            "The last two clusters to merge were {distance} apart.", distance=self.merging.last.distance
        )
        return self._scene(Text("Clusters left: {count}", count=self.merging.count), caption, MERGE)

    def drop(self, members: Ints, size: int) -> Scene:
        caption = Text(
            "Groups that still have at most {size} {size:point|points} are set aside as outliers: {names}.",
            size=size,
            names=listing(members, self.data.name),
        )
        return self._scene(Text("Drop the outliers"), caption, DROP)

    def _name(self, cluster: int) -> str:
        return f"C{self.data.rows[self.firsts[cluster]] + 1}"

    def _scene(self, title: Text, caption: Text, line: int, *marks: Mark) -> Scene:
        """A point on its own has no color yet."""
        owners, labels = self.merging.owners[self.groups], unread(self.data)
        grown = np.bincount(owners[owners != NOISE], minlength=len(self.firsts)) > 1
        labels[self.rows] = np.where(owners == NOISE, NOISE, np.where(grown[owners], owners, UNREAD))
        positions, clusters = self.merging.representatives()
        symbols = _symbols(positions[grown[clusters]], clusters[grown[clusters]])
        return Scene(title, caption, labels, line, [*symbols, *marks], self._table())

    def _table(self) -> StepTable | None:
        if len(self.data) > TABLE_ROWS:
            return None
        positions, owners = self.merging.representatives()
        clusters, starts = np.unique(owners, return_index=True)
        table = distance_table(positions, positions, EUCLIDEAN)
        table = np.minimum.reduceat(np.minimum.reduceat(table, starts), starts, axis=1)
        table[np.triu_indices(len(table))] = np.nan
        names = [self._name(cluster) for cluster in clusters]
        return StepTable(
            Text("Distances between the closest representatives"), names, names, table, least_cell(table)
        )
