"""The history of runs: recent results to return to, and pinned ones that stay."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from cluster_gui.core.parameters import Choice, Flag, Labels, Points, Purpose
from cluster_gui.core.text import show, tr
from cluster_gui.data.settings import MISSING, PER_ROW, SCALE, TRANSFORM
from cluster_gui.methods.algorithm import Algorithm
from cluster_gui.methods.result import Result
from cluster_gui.workspace.clustering import Clustering
from cluster_gui.workspace.document import Document

MOST_UNPINNED = 8
BYTE_BUDGET = 2**29
_TRAITS: list[Callable[[Clustering], str]] = [
    lambda each: "" if (scale := each.document.preparation.scale) == "none" else str(SCALE.options[scale]),
    lambda each: "" if (way := each.document.preparation.missing) == "drop" else str(MISSING.options[way]),
    lambda each: " › ".join(subset.name or tr("Selection") for subset in each.document.preparation.subsets),
    lambda each: show(list(map(str, each.document.preparation.where))),
    lambda each: _transforms(each.document),
    lambda each: "" if (way := each.document.preparation.per_row) == "none" else str(PER_ROW.options[way]),
    lambda each: show([f"{name} × {show(weight)}" for name, weight in each.document.preparation.weights[:3]]),
    lambda each: (
        tr("{count} {count:component|components}", count=len(each.result.data.axes))
        if each.document.preparation.components
        else ""
    ),
    lambda each: (
        tr("{count} {count:category|categories}", count=count)
        if (count := len(each.result.data.encoding.levels))
        else ""
    ),
    lambda each: tr("{count} left out", count=count) if (count := each.result.data.excluded.by_hand) else "",
    lambda each: tr("order {seed}", seed=seed) if (seed := each.document.preparation.row_order) else "",
    lambda each: tr("{count} {count:feature|features}", count=len(each.result.data.features)),
    lambda each: tr("{count} {count:row|rows}", count=len(each.document.table)),
]


@dataclass(eq=False)
class Run:
    clustering: Clustering
    pinned: bool = False
    gesture: object = None


class Runs:
    def __init__(self) -> None:
        self._runs: list[Run] = []  # Newest first.

    def of(self, document: Document) -> list[Run]:
        """Those on the table that the document comes from."""
        return [run for run in self._runs if run.clustering.document.lineage is document.lineage]

    def pinned(self, document: Document) -> list[Clustering]:
        return [run.clustering for run in self.of(document) if run.pinned]

    def restore(self, pinned: Sequence[Clustering]) -> None:
        self._runs[:0] = [Run(clustering, pinned=True) for clustering in pinned]

    def record(self, clustering: Clustering, gesture: object = None) -> None:
        """One drag is one run, and so are the same settings while points are drawn or erased."""
        document, runs = clustering.document, self.of(clustering.document)
        for run in runs:
            before = run.clustering
            if before.document.prepares_like(document) and before.result.settled == clustering.result.settled:
                run.clustering = clustering
                return
        if runs and not runs[0].pinned:
            last = runs[0].clustering.document
            edited = (last.algorithm, last.preparation) == (document.algorithm, document.preparation)
            if (gesture and gesture is runs[0].gesture) or (edited and not same_rows(last, document)):
                self._runs.remove(runs[0])
        self._runs.insert(0, Run(clustering, gesture=gesture))
        self._forget_old(document)

    def _forget_old(self, document: Document) -> None:
        held: dict[int, int] = {}
        unpinned = [run for run in self._runs if not run.pinned]
        for age, run in enumerate(unpinned):
            result = run.clustering.result
            arrays = (
                result.data.points,
                result.labels,
                result.tree,
                result.memberships,
                run.clustering.row_labels,
            )
            held |= {id(array): array.nbytes for array in arrays if array is not None}
            foreign = run.clustering.document.lineage is not document.lineage
            if foreign or age >= MOST_UNPINNED or (age > 1 and sum(held.values()) > BYTE_BUDGET):
                self._runs.remove(run)


def same_rows(one: Document, other: Document) -> bool:
    """Whether the tables differ in their columns' roles at most."""
    these, those = one.table.columns, other.table.columns
    return len(these) == len(those) and all(a.values is b.values for a, b in zip(these, those, strict=True))


def run_name(run: Run, among: Sequence[Run], *, with_count: bool = True) -> str:
    """Its settings, and whatever of its data is not the same in all the runs.

    What the method's other runs share comes last, since a narrow list cuts off the end.
    """
    traits = [trait for trait in _TRAITS if len({trait(each.clustering) for each in (run, *among)}) > 1]

    def parts(clustering: Clustering) -> list[str]:
        count = f"k = {clustering.result.cluster_count}" if with_count else ""
        found = [*_unusual(clustering.document.algorithm), count, *(trait(clustering) for trait in traits)]
        return list(filter(None, found))

    about = run.clustering.document.algorithm.about
    alike = [each.clustering for each in among if each.clustering.document.algorithm.about is about]
    sharers = Counter(part for clustering in alike for part in parts(clustering))
    return show([about.name, *sorted(parts(run.clustering), key=sharers.__getitem__)])


def short_name(algorithm: Algorithm) -> str:
    return show([algorithm.about.name, *_unusual(algorithm)])


def _unusual(algorithm: Algorithm) -> list[str]:
    """The settings that are not its defaults, apart from the number of clusters."""
    defaults = type(algorithm)().values()
    parts = []
    for name, parameter in algorithm.parameters().items():
        value = getattr(algorithm, name)
        if (
            parameter.purpose is not Purpose.CLUSTER_COUNT
            and value != defaults[name]
            and algorithm.applies(name)
        ):
            if isinstance(parameter, Choice):
                parts.append(parameter.describe(value))
            elif isinstance(parameter, Flag):
                parts.append(str(parameter.label) if value else tr("{setting} off", setting=parameter.label))
            else:
                shown = (
                    parameter.describe(value)[:30] if isinstance(parameter, Points | Labels) else show(value)
                )
                parts.append(f"{parameter.label} {shown}")
    return parts


def _transforms(document: Document) -> str:
    transform = document.preparation.transform
    if isinstance(transform, str):
        return "" if transform == "none" else str(TRANSFORM.options[transform])
    counts = Counter(kind for _, kind in transform)
    return show([f"{TRANSFORM.options[kind]} ({count})" for kind, count in counts.items()])


def count_facts(result: Result) -> list[str]:
    clusters = tr("{count} {count:cluster|clusters}", count=result.cluster_count)
    return [clusters, tr("{count} noise", count=result.noise_count)] if result.noise_count else [clusters]
